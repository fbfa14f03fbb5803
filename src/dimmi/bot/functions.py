"""The expression language's functions of the message, the clock and chance."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from dimmi.bot.sandbox import ExpressionError, as_number, current_run, shown

Scope = Mapping[str, Any]


def _all_found(scope: Scope, entity: str) -> list[Mapping[str, Any]]:
    return [found for found in scope["message"]["entities"] if found["entity"] == entity]


def _found(scope: Scope, entity: str, *values: Any) -> bool:
    """Whether any of the message's values of an entity is one of these, in any letter case."""
    wanted = {shown(value).casefold() for value in values}
    return any(not wanted or shown(each["value"]).casefold() in wanted for each in _all_found(scope, entity))


def _score(scope: Scope, intent: str, among: int | None = None) -> Any:
    """The confidence of an intent, or 0 if it is not among the first so many."""
    return next(
        (each["confidence"] for each in scope["message"]["ranking"][:among] if each["intent"] == intent), 0
    )


def _clock(scope: Scope, zone: str | None = None) -> str:
    now = datetime.fromisoformat(scope["now"]["iso"])
    try:
        return f"{now.astimezone(ZoneInfo(zone)) if zone else now:%Y-%m-%d %H:%M:%S}"
    except (KeyError, OSError):
        raise ExpressionError(f'"{shown(zone)[:60]}" is not a time zone') from None


def _chance(_: Scope, below: Any = None) -> float:
    chance = current_run.get().chance
    return chance.random() if below is None else chance.randrange(int(as_number(below)))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "found": _found,
    "all_found": _all_found,
    "words_of": lambda scope, entity: next((found["text"] for found in _all_found(scope, entity)), None),
    "score": _score,
    "clock": _clock,
    "chance": _chance,
}
"""Each takes the scope first."""
