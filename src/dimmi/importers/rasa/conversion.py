"""Put a Rasa project's parts together as a bot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dimmi.bot.saving import Noted
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.action_server import webhook_of
from dimmi.importers.rasa.dialog import Dialog
from dimmi.importers.rasa.domain import (
    ASK_AFFIRMATION,
    BUILT_IN_RESPONSES,
    DEFAULT_FALLBACK,
    Domain,
    read_domain,
)
from dimmi.importers.rasa.file import typed
from dimmi.importers.rasa.filling import fill_rules, inert
from dimmi.importers.rasa.nlu import Vocabulary, convert_nlu
from dimmi.importers.rasa.policy import policy_of
from dimmi.importers.rasa.project import Project, read_project
from dimmi.importers.rasa.responses import convert_responses
from dimmi.importers.rasa.scripts import ENTER, script_of
from dimmi.importers.rasa.stories import Did, Story, read_stories, triggered
from dimmi.importers.rasa_payloads import FALLBACK_INTENT, OF_EVERY_BOT
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog

HISTORY = 120
"""Events to keep: about twenty turns, with their replies and slots."""
MAX_INLINE_RESPONSES = 15

_KNOWN_COMPONENT = re.compile(
    "Tokenizer|Featurizer|Classifier|Extractor|SynonymMapper|ResponseSelector|NLP$"
    "|^(Rule|(Augmented)?Memoization|TED|UnexpecTEDIntent)Policy$|^(RasaFile|MultiProject)Importer$"
)
_ABOUT_REJECT = "The original had no FallbackClassifier. `true` turns away messages that are out of scope."
_ABOUT_FILL = "What any message sets. The first rule of a variable that gives a value counts."


@dataclass(frozen=True, slots=True)
class Reading:
    """A project as read, with its language model already in the draft."""

    project: Project
    domain: Domain
    words: Vocabulary
    stories: Sequence[Story]
    tests: Sequence[Story]
    draft: Draft


def convert(source: Source) -> Draft:
    return build(read(source))


def read(source: Source) -> Reading:
    draft = Draft("rasa")
    project = read_project(source, draft)
    domain = read_domain(project, draft)
    written = project.config.tree.get("language") or source.language or "en"
    if not (language := names.language(written)):
        draft.lose(
            project.config.name, f'the language "{written}", which is no language code. Set `language`.'
        )
    draft.tree["language"] = language or "en"
    words = convert_nlu(project, domain, draft)
    stories, tests = (read_stories(files, domain, draft) for files in (project.data, project.tests))
    return Reading(project, domain, words, [*triggered(domain), *stories], tests, draft)


def build(reading: Reading) -> Draft:
    project, domain, words, draft = reading.project, reading.domain, reading.words, reading.draft
    tree, last_resort = draft.tree, _last_resort(project, domain)
    for intent in OF_EVERY_BOT:
        domain.intents.setdefault(intent, {})
    responses = convert_responses(domain, draft)
    responses |= _other_responses(reading, last_resort)
    tree["dialog"] = Dialog(policy_of(reading.stories, domain, draft), domain, words, draft).nodes(
        last_resort
    )
    tree["fill"] = Noted(fill, _ABOUT_FILL) if (fill := fill_rules(domain, words)) else None
    # Every turn stores them all. Stories alone need half: they look back over at most 24 intents and actions.
    events = HISTORY if domain.actions or domain.forms else HISTORY // 2
    tree["history"] = Noted(events, "How many past events `after(...)` and the actions can see.")
    tree["variables"] = _variables(domain)
    tree["idle"] = _idle(domain)
    # Without a pipeline, Rasa uses one that has a FallbackClassifier.
    if project.components("pipeline", "") and not project.components("pipeline", "FallbackClassifier"):
        tree["reject"] = Noted(False, _ABOUT_REJECT)
    for intent in domain.intents:
        if intent not in (*words.families, FALLBACK_INTENT):
            draft.intent(intent)
    if len(responses) > MAX_INLINE_RESPONSES:
        draft.files["responses.yml"] = {"responses": responses}
        tree["include"] = ["responses.yml"]
    else:
        tree["responses"] = responses
    if domain.actions or domain.roles:  # `/model/parse` reads the roles there too.
        tree["webhooks"] = {"action_server": webhook_of(project, domain, words, draft)}
    if not (reading.stories or domain.responses or domain.actions):
        add_dialog(draft)
        draft.notice("dialog", "There are no rules or stories, so each node says what was understood.")
    if tests := _tests(reading):
        draft.files["tests/stories.yml"] = {"tests": tests}
    _report_config(project, draft)
    return draft


def _last_resort(project: Project, domain: Domain) -> str | None:
    """Rasa's fallback says nothing without an `utter_default`. A bot that stays silent looks broken."""
    named = (
        policy.get("core_fallback_action_name") for policy in project.components("policies", "RulePolicy")
    )
    action = str(next(filter(None, named), DEFAULT_FALLBACK))
    speaks = action in domain.actions or (BUILT_IN_RESPONSES.get(action) or action) in domain.responses
    return action if speaks else None


def _other_responses(reading: Reading, last_resort: str | None) -> dict[str, Any]:
    """Rasa's own actions, and those that stories name and the domain lacks."""
    domain, responses = reading.domain, dict[str, Any]()
    used = {step.action: s.where for s in reading.stories for step in s.steps if isinstance(step, Did)}
    for action, where in used.items():
        is_retrieval = action.removeprefix("utter_") in reading.words.families
        if action in (*domain.actions, *domain.responses, *BUILT_IN_RESPONSES) or domain.is_form(action):
            continue
        if action.startswith("utter_") or action == ASK_AFFIRMATION:
            responses[action] = []
            if not is_retrieval:
                reading.draft.lose(where, f'"{action}" has no response in the domain, so it says nothing.')
        else:
            domain.actions.append(action)
    wanted = {*used, last_resort, *(f"action_{intent}" for intent in domain.intents)}
    if any(domain.is_form(action) and action not in domain.forms for action in used):
        wanted |= {DEFAULT_FALLBACK, "action_default_ask_rephrase"}
    for action, response in BUILT_IN_RESPONSES.items():
        if action in wanted and action not in domain.actions:
            responses[action] = {"use": response} if response in domain.responses else []
            if action in ("action_back", "action_revert_fallback_events"):
                reading.draft.lose(used.get(action, "domain"), f'"{action}" does not undo earlier turns.')
    return responses


def _variables(domain: Domain) -> dict[str, Any]:
    values = {names.variable(name): inert(slot.initial) for name, slot in domain.slots.items()}
    del values["requested_slot"]
    if domain.forms or domain.actions:
        values |= {"active_loop": None, "requested_slot": None}
    verdict = Noted(None, "Set by a form's validation: `accepted` the message, `chose_question` to ask next.")
    return values | ({"form_validation": verdict} if any(map(domain.validator, domain.forms)) else {})


def _idle(domain: Domain) -> dict[str, Any] | None:
    if not (minutes := domain.session.get("session_expiration_time", 60)):
        return None
    kept = [names.variable(name) for name in domain.slots if name != "requested_slot"]
    carries = kept and domain.session.get("carry_over_slots_to_new_session", True)
    return {"minutes": minutes} | ({"carry_over": kept} if carries else {})


def _tests(reading: Reading) -> list[dict[str, Any]]:
    tests = []
    for story in reading.tests:
        script = script_of(story, reading.domain)
        if not script["turns"] or str(script["turns"][0]["intent"]).startswith(ENTER):
            reading.draft.lose(story.where, f'the test "{story.name}", which starts in the middle of a turn.')
            continue
        for turn in script["turns"]:
            if turn.get("slots") == [] and turn.get("variables", {}).get("requested_slot"):
                reading.draft.comment(turn, "Stands for the answers to the form, which the story leaves out.")
        if not story.waits:
            del script["turns"][-1]["expect"]
        tests.append(script)
    return tests


def _report_config(project: Project, draft: Draft) -> None:
    for section in ("pipeline", "policies", "importers"):
        for where, component in project.config.entries(section):
            name = str(component.get("name") if isinstance(component, dict) else component)
            if "." in name.removeprefix("rasa.") and not name.startswith("rasa."):
                draft.lose(where, f"the custom component {name}. Its code does not run.")
            elif not _KNOWN_COMPONENT.search(name.rpartition(".")[2]):
                draft.lose(where, f"the component {name}.")
            elif "FallbackClassifier" in name:
                threshold = typed(component).get("threshold", 0.3) if isinstance(component, dict) else 0.3
                draft.notice(
                    where, f"dimmi's model sets its own threshold for nlu_fallback, in place of {threshold}."
                )
    if "nlg" in project.endpoints.tree:
        draft.lose(project.endpoints.name, "the `nlg` server. Replies come from the domain's responses.")
