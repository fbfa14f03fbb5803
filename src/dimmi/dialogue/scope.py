"""The names that conditions and templates can read."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from dimmi.dialogue.state import Message
from dimmi.nlu.data import Understanding
from dimmi.nlu.words import fold

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def message_scope(message: Message, text: str, heard: Understanding, now: datetime) -> dict[str, Any]:
    def mentions(*phrases: str) -> bool:
        plain = fold(text)
        return any(re.search(rf"(?<!\w){re.escape(fold(str(phrase)))}(?!\w)", plain) for phrase in phrases)

    return {
        "text": text,
        "intent": heard.intent,
        "confidence": heard.confidence,
        "slots": slot_values(heard),
        "entities": {found.slot: found.value for found in reversed(heard.entities)},
        "message": {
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
