"""A Rasa button's payload, such as `/inform{"city": "Rome"}`."""

import re
from typing import Any

from dimmi.records import loaded

FALLBACK_INTENT = "nlu_fallback"
"""What Rasa calls a message that is out of scope."""
OF_EVERY_BOT = ("restart", "session_start")
"""Intents that clients send to any bot, and that need no examples."""

_PAYLOAD = re.compile(r"/([^{@\s]+)(?:@[\d.]+)?\s*(\{.*\})?\s*", re.DOTALL)


def read_payload(payload: str) -> tuple[str, dict[str, Any]] | None:
    """The intent and entities that a payload stands for. None for one that is ordinary words."""
    if not (parts := _PAYLOAD.fullmatch(payload.strip())):
        return None
    return parts[1], loaded(parts[2] or "") or {}  # Rasa too keeps the intent if the rest is broken.
