"""The entities that every bot knows: numbers, dates, times, amounts and contact details."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

ENTITIES: tuple[str, ...] = (
    "number",
    "ordinal",
    "date",
    "time",
    "duration",
    "money",
    "percentage",
    "email",
    "phone",
    "url",
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A built-in entity in a message. `text[start:end]` is how the user wrote it."""

    start: int
    end: int
    entity: str
    value: str | int | float
    """What a reply would print or an action would use first."""
    details: Mapping[str, Any]


def find(text: str, language: str, now: datetime, expected: str | None = None) -> list[Mention]:
    """The mentions in `text`, in order and without overlaps.

    `now` is aware and in the user's zone. `expected` names the entity that was asked for: unless the text
    holds a clear mention of it, a doubtful one counts, such as "4" for a time or "may" for a date.
    """
    return _finder(language)(text, now, expected)


@lru_cache(maxsize=32)
def _finder(language: str) -> Callable[[str, datetime, str | None], list[Mention]]:
    from dimmi.nlu.builtin.finder import Finder  # Here, so that importing the package loads no grammar.

    return Finder(language).find
