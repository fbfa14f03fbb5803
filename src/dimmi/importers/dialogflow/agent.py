"""An agent's settings and webhook, and the order in which its parts are converted."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dimmi.bot.fields import time_zone_name
from dimmi.errors import DimmiError
from dimmi.importers.dialogflow import examples, export, nodes
from dimmi.importers.dialogflow.export import Agent, Intent
from dimmi.importers.dialogflow.replies import Speaker
from dimmi.importers.draft import Draft
from dimmi.importers.shapes import filled
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source

_SHAPED = ("@sys.person", "@sys.location", "@sys.date-period", "@sys.time-period", "@sys.date-time")
"""Types whose values a webhook expects in another shape than their entity here suggests."""

Variables = dict[str, dict[str, str]]
"""For each intent, the variable of each of its parameters."""


def _folders(source: Source) -> list[Path]:
    """Each agent's folder. One that is kept in a repository often lacks agent.json, for its credentials."""
    signs = {"language", "defaultTimezone", "mlMinConfidence", "defaultLanguageCode"}
    found = [p.parent for p in source.files if p.name == "agent.json" and signs & set(source.json(p))]
    if found or all(path.parent.name != "intents" for path in source.files):
        return found
    intents = source.documents(lambda data: {"name", "responses", "contexts"} <= data.keys())
    return list({path.parent.parent: None for path, _ in intents if path.parent.name == "intents"})


def recognises(source: Source) -> bool:
    return bool(_folders(source))


def convert(source: Source) -> Draft:
    folder, *others = _folders(source)
    if others:
        raise source.several([folder, *others])
    if source.path.is_file():
        raise DimmiError(
            f"{source.path}: this is one file of a Dialogflow agent. Import its folder, or the zip."
        )
    agent, intents = export.read_agent(source, folder), export.read_intents(source, folder)
    draft = Draft("dialogflow", intents=len(intents), examples=sum(len(i.user_says) for i in intents))
    spoken = Counter(phrase.lang for intent in intents for phrase in intent.user_says if phrase.lang)
    language = agent.language or source.language or max(spoken, key=spoken.__getitem__, default="en")
    languages = list(dict.fromkeys([language, *agent.supported_languages, *spoken]))
    draft.tree["language"] = languages if len(languages) > 1 else language
    _add_settings(draft, agent)
    examples.add_entities(draft, export.read_entities(source, folder))

    slots = Slots(draft)
    # Typed parameters come first, so that one that only copies a value shares its variable.
    typed_first = sorted(intents, key=lambda intent: not all(p.data_type for p in intent.parameters))
    variables = {intent.name: examples.declare_parameters(slots, intent) for intent in typed_first}
    held: Variables = {}
    # Of two intents with the same sentence, the bot hears the earlier.
    for intent in sorted(intents, key=lambda intent: -intent.priority):
        examples.add_examples(slots, intent, variables[intent.name], language if len(languages) > 1 else None)
        for context in (*intent.contexts, *(context.name for context in intent.response.affected_contexts)):
            held.setdefault(context, {}).update(variables[intent.name])
    draft.tree["dialog"] = nodes.dialog(
        [Speaker(slots, intent, {}, variables[intent.name], held, language) for intent in intents]
    )
    if not any(intent.fallback_intent and not intent.contexts for intent in intents):
        draft.tree["wording"] = {"not_understood": ""}
    if any(intent.webhook_used for intent in intents):
        draft.tree["webhooks"] = {nodes.WEBHOOK: _webhook(draft, agent, intents, variables)}
        for name in sorted(draft.host_variables):
            draft.notice(f"parameter {name}", "No intent sets it. The webhook or the host application must.")
        draft.host_variables.clear()
    else:
        _tell_unopened(draft, intents)
    return draft


def _add_settings(draft: Draft, agent: Agent) -> None:
    where = "agent.json"
    try:
        draft.tree["time_zone"] = time_zone_name(agent.default_timezone or "UTC")
    except ValueError:
        draft.lose(where, f'the time zone "{agent.default_timezone}", which is unknown. It is UTC.')
    # Dialogflow itself lets a user leave its questions with "cancel", and forgets a session after 20 minutes.
    draft.tree |= {"repair": ["cancel"], "idle": 20}
    for name in agent.enabled_knowledge_base_names:
        draft.lose(where, f"the knowledge base {name}, which no export holds. Import its FAQ as a sheet.")
    if agent.enabled_domain_features:
        draft.lose(where, "Dialogflow's own small talk, which no export holds.")
    if agent.analyze_query_text_sentiment:
        draft.lose(where, "the sentiment of each message.")
    if agent.ml_min_confidence not in (None, export.USUAL_THRESHOLD):
        draft.confidence(
            where, f"mlMinConfidence is {agent.ml_min_confidence}. The bot learns when to reject."
        )


def _tell_unopened(draft: Draft, intents: Sequence[Intent]) -> None:
    opened = {each.name for intent in intents for each in intent.response.affected_contexts if each.lifespan}
    for context in sorted({context for intent in intents for context in intent.contexts} - opened):
        draft.notice(f"context {context}", "No intent opens it, so the intents that need it are never heard.")


def _webhook(draft: Draft, agent: Agent, intents: Sequence[Intent], variables: Variables) -> dict[str, Any]:
    given, where = agent.webhook, "agent.json, webhook"
    webhook: dict[str, Any] = {"url": draft.address(given.url, where), "protocol": "dialogflow", "timeout": 5}
    if given.cloud_functions_enabled or not given.url:
        draft.lose(
            where, "the fulfilment's code, which no export holds. Run it and give its address.", webhook
        )
    if agent.one_platform_api_version.startswith("v1"):
        draft.lose(where, "version 1 of the webhook's format. It is called in version 2.", webhook)
    headers = {name: draft.hidden(name, f"{where}, header {name}") for name in given.headers if name}
    if given.username or given.password:
        headers["Authorization"] = "Basic " + draft.hidden("login", f"{where} (user:password in base64)")
    options = {
        "actions": {i.name: i.response.action for i in intents if i.webhook_used and i.response.action},
        "names": {
            variable: name for own in variables.values() for name, variable in own.items() if variable != name
        },
        "types": {
            variables[intent.name][parameter.name]: parameter.data_type[1:]
            for intent in intents
            for parameter in intent.parameters
            if parameter.data_type in _SHAPED and not parameter.value.endswith(".original")
        },
    }
    return webhook | filled({"headers": headers, "options": filled(options)})
