"""The turn record: what every runtime writes and every log reader yields."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

MAX_TEXT = 10_000
"""Characters in one message or example."""

Outcome = Literal["answered", "fallback", "error"]


class Location(BaseModel):
    model_config = ConfigDict(frozen=True)

    latitude: float = Field(ge=-90, le=90, validation_alias=AliasChoices("latitude", "lat"))
    longitude: float = Field(ge=-180, le=180, validation_alias=AliasChoices("longitude", "lon", "lng"))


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
    url: str | None = None
    """Makes the button a link, which sends nothing."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """May hold the user's own words: show it as text."""
    buttons: tuple[Button, ...] = ()
    html: str | None = None
    """The text with its author's formatting, if it has any. Safe to show."""
    image: str | None = None
    location: bool = False
    """Asks the client to offer to share the user's location."""
    pause: float | None = None
    """Seconds to wait before showing the reply."""
    payload: Any = None
    handoff: Mapping[str, Any] | None = None
    """Tells a help desk to take the conversation over."""

    def __str__(self) -> str:
        marks = {
            f"(image: {self.image})": self.image,
            "(share your location)": self.location,
            f"(payload: {json.dumps(self.payload, ensure_ascii=False)})": self.payload is not None,
            "(hand-off)": self.handoff is not None,
        }
        buttons = (f"[{b.label}]({b.url})" if b.url else f"[{b.label}]" for b in self.buttons)
        return " ".join(filter(None, [self.text, *(mark for mark in marks if marks[mark]), *buttons]))

    def to_json(self) -> dict[str, Any]:
        """`text` and `buttons`, and whichever other fields are in use."""
        buttons = [
            {"label": b.label, "value": b.value, **({"url": b.url} if b.url else {})} for b in self.buttons
        ]
        more = {name: getattr(self, name) for name in ("html", "image", "pause", "payload", "handoff")}
        more["location"] = self.location or None
        return {"text": self.text, "buttons": buttons} | {k: v for k, v in more.items() if v is not None}


@dataclass(frozen=True, slots=True)
class Acted:
    """An action that ran in a turn."""

    name: str
    variables: Mapping[str, Any] | None = None
    """What it set. None if it failed, or if a foreign log does not say."""
    effects: Mapping[str, Any] | None = None
    """The rest of its `Result`, such as replies and a jump, as JSON."""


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
    entities: tuple[Slot, ...] = ()
    ranking: tuple[tuple[str, float], ...] = ()
    actions: tuple[Acted, ...] = ()
    variables: Mapping[str, Any] | None = None
    """The conversation's variables before the message, if the log has them."""
    waiting: str | None = None
    """The node that the conversation waited at, if the log says. "" is the top level."""
    scheduled: bool = False
    """Whether a scheduled message made the turn, in which the user then said nothing."""
