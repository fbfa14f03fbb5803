"""Which of a form's questions a message answers."""

from collections.abc import Mapping
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.schema import FREE_TEXT
from dimmi.dialogue.state import Form
from dimmi.nlu.data import Understanding
from dimmi.nlu.phrases import bare_answer


def type_of(bot: Bot, node: str, slot: str) -> str | None:
    return FREE_TEXT if bot.nodes[node].ask[slot].type == FREE_TEXT else bot.entities.type_of(slot)


def answers(bot: Bot, form: Form, heard: Understanding) -> Mapping[str, Any]:
    """Slots answer the questions of their name. Any other value goes to a question of its type."""
    types = {slot: type_of(bot, form.node, slot) for slot in bot.nodes[form.node].ask}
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


def open_answer(kind: str | None, text: str) -> str | None:
    """The answer to a question that takes any words."""
    if kind == FREE_TEXT:
        return text.strip() or None
    span = bare_answer(text) if kind is None else None
    return span and text[span[0] : span[1]]
