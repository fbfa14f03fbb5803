"""An agent's intents as top-level nodes."""

from collections.abc import Iterator, Sequence
from typing import Any

from dimmi.bot.saving import Noted
from dimmi.importers import names
from dimmi.importers.dialogflow import export
from dimmi.importers.dialogflow.messages import EVENT
from dimmi.importers.dialogflow.replies import Speaker
from dimmi.importers.shapes import filled

WEBHOOK = "fulfillment"
IGNORED = "never"
"""A context that nothing opens."""
MAX_BARE_WORDS = 3
"""A longer message is more than a name or a place."""
PLAIN_REQUEST = 0.9
"""A bare name resembles no example, and may pass for a short one such as "hello" with less confidence than this."""

_OPENING = "`true` says the welcome before the user has written. An empty first message also asks for it."
_CANCELLING = {
    "de": ("abbrechen|abbruch|stopp", "Okay, abgebrochen."),
    "es": ("cancelar|cancela|olvídalo", "De acuerdo, cancelado."),
    "fr": ("annuler|annule|laisse tomber", "D'accord, c'est annulé."),
    "ja": ("キャンセル|やめる", "キャンセルしました。"),
    "nl": ("annuleren|annuleer|laat maar", "Oké, geannuleerd."),
    "pt": ("cancelar|cancela|esquece", "Certo, cancelado."),
    "ru": ("отмена|отменить|отмени|стоп", "Хорошо, отменено."),
    "uk": ("скасувати|скасуй|стоп", "Добре, скасовано."),
    "zh": ("取消|算了", "好的，已取消。"),
}
"""Dialogflow lets a user leave its questions in every language, and the engine only in English and Italian."""


def dialog(speakers: Sequence[Speaker]) -> list[dict[str, Any]]:
    # An intent that needs more contexts is the more particular, and so is tried first.
    ranked = sorted(speakers, key=lambda each: (-len(each.intent.contexts), -each.intent.priority))
    # The node of "faq" would also accept "faq/hours".
    plain = sorted(speakers, key=lambda each: "/" not in each.intent.name)
    heard = [each for each in ranked if not each.intent.fallback_intent and each.intent.priority >= 0]
    return [
        *_event_nodes(ranked),
        *(node for each in heard for node in _any_words_nodes(each, ranked)),
        *(_node(each) for each in plain if not each.intent.fallback_intent),
        *(node for each in heard for node in _value_nodes(each)),
        *(_node(each) for each in ranked if each.intent.fallback_intent),
    ]


def _active(contexts: Sequence[str]) -> list[str]:
    return [names.reference(context, "contexts") for context in contexts]


def _node(speaker: Speaker) -> dict[str, Any]:
    draft, intent, node, response = speaker.draft, speaker.intent, speaker.node, speaker.intent.response
    ignored = intent.priority < 0
    if intent.fallback_intent:
        when = "false" if ignored else " and ".join(_active(intent.contexts))
        node |= {"name": intent.name, "fallback": True, "when": when}
    else:
        node["intent"] = intent.name
        if needed := [*intent.contexts, *[IGNORED] * ignored]:
            draft.tree.setdefault("requires", {})[intent.name] = needed
            reason = "Its priority was Ignore." if ignored else f"Needs the context {' and '.join(needed)}."
            draft.comment(node, f"{reason} See `requires`.")
    node["ask"] = {speaker.variables[each.name]: _question(speaker, each) for each in intent.parameters}
    if any(parameter.required for parameter in intent.parameters):
        cancelling = filter(None, map(_CANCELLING.get, dict.fromkeys(speaker.slots.languages)))
        node["handlers"] = [
            {"when": f"text | lower in {names.quoted(words.split('|'))}", "say": reply, "next": "cancel"}
            for words, reply in cancelling
        ]
    ended = speaker.held if response.reset_contexts or intent.end_interaction else ()
    opened = () if intent.end_interaction else response.affected_contexts
    node["contexts"] = dict.fromkeys(ended, 0) | {each.name: max(each.lifespan, 0) for each in opened}
    replies = speaker.replies()
    if intent.webhook_used:
        send = {name: names.printed(variable) for name, variable in speaker.variables.items()}
        node["do"] = filled({"action": WEBHOOK, "send": send, "backup": replies, "optional": not replies})
    else:
        node["say"] = replies
    if intent.live_agent_handoff:
        said = node.get("say") or []
        node["say"] = [*(said if isinstance(said, list) else [said]), {"handoff": True}]
    for what in _losses(intent):
        speaker.lose(what)
    return filled(node)


def _losses(intent: export.Intent) -> Iterator[str]:
    if intent.webhook_for_slot_filling and any(parameter.required for parameter in intent.parameters):
        yield "the webhook's calls during slot filling. It is called once all is filled."
    if intent.condition:
        yield f"the condition {intent.condition}."
    if intent.conditional_responses or intent.conditional_followup_events:
        yield "its conditional responses and events."
    if intent.priority > 0 and intent.priority != export.NORMAL_PRIORITY:
        yield "its priority, except against intents with the same examples. The nearest intent wins."
    if not intent.auto and intent.user_says:
        yield '"Disable ML". Sentences like its examples match it too.'


def _question(speaker: Speaker, parameter: export.Parameter) -> Any:
    variable = speaker.variables[parameter.name]
    question: dict[str, Any]
    question = {"prompt": speaker.prompt(parameter)} if parameter.required else {"required": False}
    if default := speaker.default(parameter):
        question["default"] = default
    elif (fits := _any_words(speaker, parameter)) is not None:
        question["default"] = f"{{{{ text if {fits} }}}}" if fits else "{{ text }}"
    if parameter.is_list:
        question["many"] = True
    if parameter.required:
        question |= speaker.slots.question(variable)
    return question["prompt"] if len(question) == 1 and isinstance(question.get("prompt"), str) else question


def _any_words(speaker: Speaker, parameter: export.Parameter) -> str | None:
    """The condition, perhaps empty, on which a whole message is the value of an intent that exists to take it.

    Dialogflow knows names and cities that no example has, and @sys.any takes anything.
    """
    intent = speaker.intent
    if (
        speaker.slots.types[speaker.variables[parameter.name]]
        or len(intent.parameters) > 1
        or intent.events
        or not intent.contexts
        or not (intent.has_bare(parameter) and intent.always_has(parameter))
    ):
        return None
    return "" if parameter.data_type == "@sys.any" else f"text | split | length <= {MAX_BARE_WORDS}"


def _by_value(intent: export.Intent, parameter: export.Parameter, *conditions: str) -> dict[str, Any]:
    when = " and ".join(filter(None, [*_active(intent.contexts), *conditions]))
    return {"name": f"{intent.name} (by its {parameter.name})", "when": when, "jump": intent.name}


def _any_words_nodes(speaker: Speaker, every: Sequence[Speaker]) -> Iterator[dict[str, Any]]:
    """While it waits, such an intent takes all but a plain request and the other intents of its contexts."""
    intent = speaker.intent
    for parameter in intent.parameters:
        if (fits := _any_words(speaker, parameter)) is not None:
            waiting = [each.intent.name for each in every if {*each.intent.contexts} & {*intent.contexts}]
            unsure = f"(not intent or confidence < {PLAIN_REQUEST})"
            yield _by_value(intent, parameter, f"intent not in {names.quoted(waiting)}", unsure, fits)


def _value_nodes(speaker: Speaker) -> Iterator[dict[str, Any]]:
    """Dialogflow matches an intent that is there for an entity by any value, however unlike the examples."""
    intent = speaker.intent
    for parameter in intent.parameters:
        entity = speaker.slots.types[speaker.variables[parameter.name]]
        if entity and intent.contexts and intent.always_has(parameter):
            yield _by_value(intent, parameter, f"found({names.quoted(entity)})")
        elif entity and intent.has_bare(parameter):
            yield _by_value(intent, parameter, f"words_of({names.quoted(entity)}) == text")


def _event_nodes(ranked: Sequence[Speaker]) -> Iterator[dict[str, Any]]:
    """WELCOME opens a conversation. The webhook, a button or the host raises another event by setting a variable."""
    cases, opening = [], list[dict[str, Any]]()
    for draft, intent in (
        (speaker.draft, speaker.intent) for speaker in ranked if speaker.intent.priority >= 0
    ):
        events = [event.name.lower() for event in intent.events]
        if not opening and not intent.contexts and any(event.endswith("welcome") for event in events):
            # Dialogflow waits for the first message. To speak first would greet a "hello" twice.
            draft.tree["opening"] = Noted(False, _OPENING) if intent.user_says else True
            opening.append({"name": "on opening", "when": "message.first and not text", "jump": intent.name})
        if events := [event for event in events if not event.endswith("_welcome")]:
            test = f"== {names.quoted(events[0])}" if len(events) == 1 else f"in {names.quoted(events)}"
            when = " and ".join([f"last_event {test}", *_active(intent.contexts)])
            cases.append({"when": when, "jump": intent.name})
    if len(cases) > len(opening) or any(speaker.intent.webhook_used for speaker in ranked):
        taken = {"last_event": f"{{{{ {EVENT} | lower }}}}", EVENT: None}
        node = filled({"name": EVENT, "when": EVENT, "set": taken, "cases": cases})
        ranked[0].draft.comment(
            node, f"The webhook or a host application raises an event by setting `{EVENT}`."
        )
        yield node
    yield from opening
