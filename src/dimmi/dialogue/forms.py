"""Which of a form's questions a message answers."""

import re
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.schema import FREE_TEXT
from dimmi.dialogue.state import Form, Message, State
from dimmi.nlu.data import Understanding
from dimmi.nlu.phrases import bare_answer

MAX_CORRECTION = 100

_CORRECTS = re.compile(
    r"(?:\W*\b(?:no|oh|oops|sorry|wait|scusa|aspetta)\b)*"
    r"\W*\b(?:no|actually|i meant?|make (?:it|that)|anzi|cioè|volevo dire|facciamo)\b\W*",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"\W*(?:(?:please|sorry|thanks|instead|grazie|scusa|per favore)\W*)?", re.IGNORECASE)


def open_form(bot: Bot, state: State) -> Form | None:
    """The form that a conversation waits at, unless a new version of the bot lacks its question."""
    form = state.form
    return form if form and form.node in bot.nodes and form.asking in bot.nodes[form.node].ask else None


def type_of(bot: Bot, node: str, slot: str) -> str | None:
    return FREE_TEXT if bot.nodes[node].ask[slot].type == FREE_TEXT else bot.entities.type_of(slot)


def answers(bot: Bot, form: Form, heard: Understanding, text: str) -> dict[str, Any]:
    """Slots answer the questions of their name. Any other value goes to a question of its type."""
    types = {slot: type_of(bot, form.node, slot) for slot in bot.nodes[form.node].ask}
    for value in heard.entities[:1]:
        # A bare "8" answers "What time?", whichever slot it looks like.
        if value.entity == types.get(form.asking) and text[value.start : value.end] == text.strip(" .!"):
            return {form.asking: value.value}
    # A typed question takes only a value that resolved to its type: never "soonish" for a date.
    named = [s for s in heard.slots if s.slot in types and types[s.slot] in (None, FREE_TEXT, s.entity)]
    found = {slot.slot: slot.value for slot in reversed(named)}
    for value in heard.entities:
        if any(
            slot.start < value.end and value.start < slot.end
            for slot in heard.slots
            if slot.slot != value.slot or slot in named
        ):
            continue
        fitting = [slot for slot, kind in types.items() if kind == value.entity and slot not in found]
        # One question of the type takes it, also as a correction. Among several, only the pending one may.
        if form.asking in fitting or (len(fitting) == 1 and list(types.values()).count(value.entity) == 1):
            found[form.asking if form.asking in fitting else fitting[0]] = value.value
    return found


def answered(bot: Bot, form: Form) -> list[str]:
    """The questions that have an answer, the last first."""
    return [slot for slot in reversed(bot.nodes[form.node].ask) if slot in form.values]


def starts_correction(text: str) -> bool:
    return _CORRECTS.match(text[:MAX_CORRECTION]) is not None


def correction(bot: Bot, form: Form, heard: Understanding, text: str) -> dict[str, Any]:
    """The latest answer of its type that "no, three" mends, even if the pending question could take it too."""
    if len(heard.entities) != 1 or len(text) > MAX_CORRECTION:
        return {}
    [value] = heard.entities
    if not (_CORRECTS.fullmatch(text[: value.start]) and _CLOSES.fullmatch(text[value.end :])):
        return {}
    latest = next((s for s in answered(bot, form) if type_of(bot, form.node, s) == value.entity), None)
    return {latest: value.value} if latest else {}


def open_answer(kind: str | None, message: Message, text: str) -> Any:
    """The answer to a question that takes any words, or None."""
    if kind is None and message.location:
        return message.location.model_dump()
    if kind == FREE_TEXT:
        return text.strip() or None
    span = bare_answer(text) if kind is None else None
    return span and text[span[0] : span[1]]
