"""An agent's settings, and its intents as nodes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dimmi.bot.fields import time_zone_name
from dimmi.errors import DimmiError
from dimmi.importers import names
from dimmi.importers.dialogflow import examples, export
from dimmi.importers.dialogflow.export import Agent, Intent
from dimmi.importers.dialogflow.messages import EVENT
from dimmi.importers.dialogflow.replies import Speaker
from dimmi.importers.draft import Draft
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source

WEBHOOK = "fulfillment"
IGNORED = "never"
"""A context that nothing opens."""

_SHAPED = ("@sys.person", "@sys.location", "@sys.date-period", "@sys.time-period", "@sys.date-time")
"""Types whose values a webhook expects in another shape than their entity here suggests."""


def _agents(source: Source) -> list[Path]:
    return [path for path in source.files if path.name == "agent.json"]


def recognises(source: Source) -> bool:
    signs = {"language", "defaultTimezone", "mlMinConfidence", "defaultLanguageCode"}
    return any(signs & set(source.json(path)) for path in _agents(source))


def convert(source: Source) -> Draft:
    path, *others = _agents(source)
    if others:
        raise source.several([path, *others])
    if "defaultLanguageCode" in source.json(path):
        raise DimmiError(
            f"{path}: this is a Dialogflow CX agent, made of flows and pages. Only ES agents import."
        )
    if path == source.path:
        raise DimmiError(f"{path}: this file has only the agent's settings. Import its folder, or the zip.")
    agent, intents = export.read_agent(source, path), export.read_intents(source, path.parent)
    draft = Draft("dialogflow", intents=len(intents), examples=sum(len(i.user_says) for i in intents))
    spoken = [phrase.lang for intent in intents for phrase in intent.user_says if phrase.lang]
    languages = list(dict.fromkeys([agent.language, *agent.supported_languages, *spoken]))
    draft.tree["language"] = languages if len(languages) > 1 else agent.language
    _add_settings(draft, agent)
    examples.add_entities(draft, export.read_entities(source, path.parent))

    slots = Slots(draft)
    # Typed parameters come first, so that one that only copies a value shares its variable.
    typed_first = sorted(intents, key=lambda intent: not all(p.data_type for p in intent.response.parameters))
    variables = {intent.name: examples.declare_parameters(slots, intent) for intent in typed_first}
    held: dict[str, dict[str, str]] = {}
    for intent in intents:
        examples.add_examples(
            slots, intent, variables[intent.name], agent.language if len(languages) > 1 else None
        )
        for context in (*intent.contexts, *(context.name for context in intent.response.affected_contexts)):
            held.setdefault(context, {}).update(variables[intent.name])

    # An intent that needs more contexts is the more particular, and so is tried first.
    ranked = sorted(intents, key=lambda intent: (-len(intent.contexts), -intent.priority))
    ordered = [*(i for i in intents if not i.fallback_intent), *(i for i in ranked if i.fallback_intent)]
    nodes = [
        _node(Speaker(draft, intent, {}, variables[intent.name], held, agent.language)) for intent in ordered
    ]
    draft.tree["dialog"] = [*_event_nodes(draft, ranked), *nodes]
    if not any(intent.fallback_intent and not intent.contexts for intent in intents):
        draft.tree["wording"] = {"not_understood": ""}
    if any(intent.webhook_used for intent in intents):
        draft.tree["webhooks"] = {WEBHOOK: _webhook(draft, agent, intents, variables)}
    return draft


def _add_settings(draft: Draft, agent: Agent) -> None:
    try:
        draft.tree["time_zone"] = time_zone_name(agent.default_timezone or "UTC")
    except ValueError:
        draft.lose("agent.json", f'the time zone "{agent.default_timezone}", which is unknown. It is UTC.')
    # Dialogflow itself lets a user leave its questions with "cancel", and forgets a session after 20 minutes.
    draft.tree |= {"repair": ["cancel"], "idle": 20}
    for name in agent.enabled_knowledge_base_names:
        draft.lose(
            "agent.json", f"the knowledge base {name}, which no export holds. Import its FAQ as a sheet."
        )
    if agent.enabled_domain_features:
        draft.lose("agent.json", "Dialogflow's own small talk, which no export holds.")


def _active(contexts: Sequence[str]) -> list[str]:
    return [names.reference(context, "contexts") for context in contexts]


def _node(speaker: Speaker) -> dict[str, Any]:
    draft, intent, node, response = speaker.draft, speaker.intent, speaker.node, speaker.intent.response
    if intent.fallback_intent:
        when = "false" if intent.priority < 0 else " and ".join(_active(intent.contexts))
        node |= {"name": intent.name, "fallback": True, "when": when}
    else:
        node["intent"] = intent.name
        if needed := [*intent.contexts, *[IGNORED] * (intent.priority < 0)]:
            draft.tree.setdefault("requires", {})[intent.name] = needed
            reason = (
                "Its priority was Ignore."
                if intent.priority < 0
                else f"Needs the context {', '.join(needed)}."
            )
            draft.comment(node, f"{reason} See `requires`.")
    node["ask"] = {speaker.variables[p.name]: _question(speaker, p) for p in response.parameters if p.name}
    ended = speaker.held if response.reset_contexts or intent.end_interaction else ()
    opened = () if intent.end_interaction else response.affected_contexts
    node["contexts"] = dict.fromkeys(ended, 0) | {
        context.name: max(context.lifespan, 0) for context in opened
    }
    replies = speaker.replies()
    if intent.webhook_used:
        send = {
            name: f"{{{{ {names.reference(variable)} }}}}" for name, variable in speaker.variables.items()
        }
        call = {"action": WEBHOOK, "send": send, "backup": replies, "optional": not replies}
        node["do"] = {key: value for key, value in call.items() if value}
    else:
        node["say"] = replies
    if intent.live_agent_handoff:
        said = node.get("say") or []
        node["say"] = [*(said if isinstance(said, list) else [said]), {"handoff": True}]
    for happens, what in (
        (
            intent.webhook_for_slot_filling,
            "the webhook's calls during slot filling. It is called once all is filled.",
        ),
        (intent.condition, f"the condition {intent.condition}."),
        (
            intent.conditional_responses or intent.conditional_followup_events,
            "its conditional responses and events.",
        ),
        (
            intent.priority > 0 and intent.priority != export.NORMAL_PRIORITY,
            "its priority. The nearest intent wins.",
        ),
        (not intent.auto and intent.user_says, '"Disable ML". Sentences like its examples match it too.'),
    ):
        if happens:
            speaker.lose(what)
    return {key: value for key, value in node.items() if value}


def _question(speaker: Speaker, parameter: export.Parameter) -> Any:
    question = {"prompt": speaker.prompt(parameter)} if parameter.required else {"required": False}
    if default := speaker.default(parameter):
        question["default"] = default
    if parameter.is_list:
        question["many"] = True
    return question["prompt"] if len(question) == 1 and isinstance(question.get("prompt"), str) else question


def _event_nodes(draft: Draft, ranked: Sequence[Intent]) -> list[dict[str, Any]]:
    """WELCOME opens a conversation. The webhook, a button or the host raises another event by setting a variable."""
    nodes: list[dict[str, Any]] = []
    cases: list[dict[str, Any]] = []
    for intent in ranked:
        events = [event.name.lower() for event in intent.events]
        if not nodes and not intent.contexts and any(event.endswith("welcome") for event in events):
            draft.tree["opening"] = True
            nodes.append({"name": "opening", "when": "message.first and not text", "jump": intent.name})
        if events := [event for event in events if not event.endswith("_welcome")]:
            test = f"== {names.quoted(events[0])}" if len(events) == 1 else f"in {names.quoted(events)}"
            when = " and ".join([f"{EVENT} | lower {test}", *_active(intent.contexts)])
            cases.append({"when": when, "set": {EVENT: None}, "jump": intent.name})
    if len(cases) > len(nodes) or any(intent.webhook_used for intent in ranked):
        nodes.append({"name": EVENT, "when": EVENT, "cases": [*cases, {"set": {EVENT: None}}]})
        draft.comment(nodes[-1], f"The webhook or a host application raises an event by setting `{EVENT}`.")
    return nodes


def _webhook(
    draft: Draft, agent: Agent, intents: Sequence[Intent], variables: dict[str, dict[str, str]]
) -> dict[str, Any]:
    given, where = agent.webhook, "agent.json, webhook"
    webhook: dict[str, Any] = {"url": draft.address(given.url, where), "protocol": "dialogflow", "timeout": 5}
    if given.cloud_functions_enabled or not given.url:
        draft.lose(
            where, "the fulfilment's code, which no export holds. Run it and put its address here.", webhook
        )
    headers = {
        name: f"${{{draft.secret(name, f'{where}, header {name}')}}}" for name in given.headers if name
    }
    if given.username or given.password:
        headers["Authorization"] = (
            f"Basic ${{{draft.secret('webhook login', f'{where} (user:password in base64)')}}}"
        )
    options = {
        "actions": {i.name: i.response.action for i in intents if i.webhook_used and i.response.action},
        "types": {
            variables[intent.name][parameter.name]: parameter.data_type[1:]
            for intent in intents
            for parameter in intent.response.parameters
            if parameter.name and parameter.data_type in _SHAPED and not parameter.value.endswith(".original")
        },
    }
    options = {key: value for key, value in options.items() if value}
    return webhook | {key: value for key, value in (("headers", headers), ("options", options)) if value}
