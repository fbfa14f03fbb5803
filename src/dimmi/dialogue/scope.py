"""The names that conditions and templates can read."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any

from dimmi.bot.sandbox import shown
from dimmi.dialogue.state import Message, Offer
from dimmi.nlu.data import Understanding
from dimmi.nlu.words import key_of

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def message_scope(
    message: Message, text: str, pressed: Offer | None, heard: Understanding, now: datetime
) -> dict[str, Any]:
    @cache
    def words() -> str:
        return f" {key_of(text)} "

    def mentions(*phrases: Any) -> bool:
        """Whether the message has one of these phrases as whole words. Each may also be a list of them."""
        return any(
            mentions(*phrase)
            if isinstance(phrase, list | tuple)
            else (key := key_of(shown(phrase))) and f" {key} " in words()
            for phrase in phrases
        )

    return {
        "text": text,
        "intent": heard.intent,
        "confidence": heard.confidence,
        "slots": slot_values(heard),
        "entities": {found.slot: found.value for found in reversed(heard.entities)},
        "message": {
            "button": pressed and pressed.value,
            "location": message.location and message.location.model_dump(),
            "language": heard.language,
        },
        "now": {
            "date": now.date().isoformat(),
            "time": f"{now:%H:%M}",
            "hour": now.hour,
            "weekday": _WEEKDAYS[now.weekday()],
        },
        "mentions": mentions,
    }


def slot_values(heard: Understanding) -> Mapping[str, Any]:
    """Each slot's first value in the message, or else the one that a follow-up carries over."""
    return {**heard.carried, **{found.slot: found.value for found in reversed(heard.slots)}}
