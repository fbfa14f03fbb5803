"""The turn record: what every runtime writes and every log reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Outcome = Literal["answered", "fallback", "error"]


@dataclass(frozen=True, slots=True)
class Slot:
    """A value found in a message. `text[start:end]` is how the user wrote it."""

    start: int
    end: int
    slot: str
    value: Any
    entity: str | None = None
    details: Mapping[str, Any] | None = None
    """More about a built-in value: a date's grain, the end of a range, a currency."""

    def to_json(self) -> dict[str, Any]:
        more = {name: value for name in ("entity", "details") if (value := getattr(self, name))}
        return {"start": self.start, "end": self.end, "slot": self.slot, "value": self.value, **more}


@dataclass(frozen=True, slots=True)
class Button:
    """A choice under a reply. A client shows `label` and sends `value` back."""

    label: str
    value: str


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    buttons: tuple[Button, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.text, *(f"[{button.label}]" for button in self.buttons)])


@dataclass(frozen=True, slots=True)
class Turn:
    """One message of a user and the bot's replies to it. What a foreign log lacks is None or empty."""

    bot: str
    conversation: str
    number: int
    """Counts from 1 within the conversation."""
    text: str = ""
    replies: tuple[Reply, ...] = ()
    nodes: tuple[str, ...] = ()
    """The nodes that fired, in order. `Graph.path` adds those that were tried and refused."""
    outcome: Outcome | None = None
    intent: str | None = None
    confidence: float | None = None
    slots: tuple[Slot, ...] = ()
    version: str | None = None
    user: str | None = None
    """A pseudonym, never the channel's own id."""
    time: float | None = None
    """Unix seconds."""
    channel: str | None = None
    latency_ms: float | None = None
    feedback: int | None = None
