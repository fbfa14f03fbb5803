"""What has lately happened in a conversation, for conditions and actions to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from dimmi.names import family_of

START = "(start)"
NO_INTENT = "(none)"


@dataclass(frozen=True, slots=True)
class Event:
    kind: Literal["message", "action", "reply", "set"]
    name: str | None
    """A message's intent, an action's or a variable's name."""
    time: float
    value: Any = None
    """A message's `text`, `confidence` and `slots`; a reply's text; a variable's new value."""
    aside: bool = False


def last_action(events: Sequence[Event]) -> str | None:
    return next((event.name for event in reversed(events) if event.kind == "action"), None)


def set_aside(events: Sequence[Event]) -> list[Event]:
    """The events, with those of the latest turn so far hidden from `after`."""
    start = _turn_start(events)
    return [*events[:start], *(replace(event, aside=True) for event in events[start:])]


def thread(names: Iterable[str]) -> tuple[str, ...]:
    """A form that asks five questions is one step of a conversation, so repeats count once."""
    return tuple(name for name, _ in groupby(names))


def came_after(events: Sequence[Event], wanted: Sequence[Any]) -> bool:
    """Whether the intents and actions so far end with these. A list stands for any one of its names.

    This message's own intent counts only once an action has followed it. "(start)" comes before all.
    """
    steps = [event for event in events if event.kind in ("message", "action") and not event.aside]
    if steps and steps[-1].kind == "message" and steps[-1] is events[_turn_start(events)]:
        steps.pop()
    names = (START, *thread(map(_step, steps)))
    return len(wanted) <= len(names) and all(
        name in (one if isinstance(one, list | tuple) else (one,))
        for one, name in zip(reversed(wanted), reversed(names), strict=False)
    )


def was_filled(events: Sequence[Event], names: Sequence[Any]) -> bool:
    """Whether this turn has given a value to one of these variables."""
    return any(
        event.kind == "set" and event.name in names and event.value is not None
        for event in events[_turn_start(events) :]
    )


def _step(event: Event) -> str:
    """A message of the intent `faq/hours` counts as `faq`."""
    name = event.name or NO_INTENT
    return family_of(name) if event.kind == "message" else name


def _turn_start(events: Sequence[Event]) -> int:
    return next((at for at in reversed(range(len(events))) if events[at].kind == "message"), 0)
