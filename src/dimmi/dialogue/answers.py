"""Which of a form's questions a message answers."""

import re
from collections.abc import Container, Sequence
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.schema import FREE_TEXT
from dimmi.dialogue.state import Form, Message
from dimmi.nlu.data import Understanding
from dimmi.nlu.phrases import bare_answer

MAX_CORRECTION = 100

_CORRECTS = re.compile(
    r"(?:\W*\b(?:no|oh|oops|sorry|wait|scusa|aspetta)\b)*"
    r"\W*\b(?:no|actually|i meant?|make (?:it|that)|anzi|cioè|volevo dire|intendevo|facciamo|meglio)\b\W*",
    re.IGNORECASE,
)
_MEANT = re.compile(
    r"\W*(?:(?:no|oh|oops|sorry|scusa)\W+)*(?:i meant|volevo dire|intendevo)\W+", re.IGNORECASE
)
_CLOSES = re.compile(r"\W*(?:(?:please|sorry|thanks|instead|grazie|scusa|per favore)\W*)?", re.IGNORECASE)


def type_of(bot: Bot, node: str, slot: str) -> str | None:
    return bot.nodes[node].ask[slot].type or bot.entities.type_of(slot)


def answers(
    bot: Bot, form: Form, slots: Sequence[str], missing: Container[str], heard: Understanding, text: str
) -> dict[str, Any]:
    """Slots answer the questions of their name. Any other value goes to a question of its type."""
    questions = bot.nodes[form.node].ask
    types = {slot: type_of(bot, form.node, slot) for slot in slots}
    found: dict[str, list[Any]] = {}
    # A typed question takes only a value that resolved to its type: never "soonish" for a date.
    named = [s for s in heard.slots if s.slot in types and types[s.slot] in (None, FREE_TEXT, s.entity)]
    values = [
        value
        for value in heard.entities
        if not any(
            slot.start < value.end and value.start < slot.end
            for slot in heard.slots
            if slot.slot != value.slot or slot in named
        )
    ]
    for value in heard.entities:
        # A bare "8" answers "What time?", whichever slot it looks like.
        if value.entity == types.get(form.asking) and text[value.start : value.end] == text.strip(" .!"):
            named, values = [], [value]
    for slot in named:
        found.setdefault(slot.slot, []).append(slot.value)
    for value in values:
        kindred = [slot for slot, kind in types.items() if kind and kind == value.entity]
        # The only question of the type takes it, also as a correction. Among several, the pending one does.
        takers = [form.asking, *(slot for slot in kindred if questions[slot].eager and slot in missing)]
        for taker in kindred if len(kindred) == 1 else takers:
            if taker in kindred and (taker not in found or questions[taker].many):
                found.setdefault(taker, []).append(value.value)
                break
    return {slot: every if questions[slot].many else every[0] for slot, every in found.items()}


def starts_correction(text: str) -> bool:
    return _CORRECTS.match(text[:MAX_CORRECTION]) is not None


def correction(bot: Bot, form: Form, heard: Understanding, text: str) -> dict[str, Any]:
    """The latest answer of its type that "no, three" mends, even if the pending question could take it too."""
    questions = bot.nodes[form.node].ask
    latest = [slot for slot in reversed(form.answered) if slot in questions]
    if len(text) > MAX_CORRECTION or not latest:
        return {}
    for value in heard.entities:
        if _CORRECTS.fullmatch(text[: value.start]) and _CLOSES.fullmatch(text[value.end :]):
            for slot in latest:
                if type_of(bot, form.node, slot) == value.entity:
                    return {slot: [value.value] if questions[slot].many else value.value}
    # Any words could follow a "no", so an answer without a type needs plainer ones.
    if (meant := _MEANT.match(text)) and (kind := type_of(bot, form.node, latest[0])) in (None, FREE_TEXT):
        words = _words(kind, text[meant.end() :])
        return {latest[0]: words} if words else {}
    return {}


def open_answer(kind: str | None, message: Message, text: str) -> Any:
    """The answer to a question that takes any words, or None."""
    if kind is None and message.location:
        return message.location.model_dump()
    return _words(kind, text)


def _words(kind: str | None, text: str) -> str | None:
    if kind == FREE_TEXT:
        return text.strip() or None
    span = bare_answer(text) if kind is None else None
    return text[span[0] : span[1]] if span else None
