"""What an action gives back: replies, scheduled messages, records and its other effects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
)

from dimmi.dialogue.state import Id, Offer
from dimmi.turn import Reply


@dataclass(frozen=True, slots=True)
class Said:
    """An action's reply: one of its own, or the bot's response `use` with `values` for its templates."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    reply: Reply | None = None
    offers: tuple[Offer, ...] = ()
    use: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)


def as_said(said: "str | Reply | Said") -> Said:
    if isinstance(said, Said):
        return said
    reply = Reply(said) if isinstance(said, str) else said
    return Said(reply, tuple(Offer(button.label, button.value) for button in reply.buttons if not button.url))


Next = Literal["ask_again", "skip", "finish", "cancel", "wait"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Later:
    """A message that an action schedules. With only a `name`, it cancels that message."""

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)

    seconds: float = 0
    at: AwareDatetime | None = None
    replies: tuple[str | Reply, ...] = ()
    intent: str | None = None
    """The bot answers as if the user had asked for this."""
    node: str | None = None
    """This node fires, aside from the conversation. If it says nothing, there is no turn."""
    slots: Mapping[str, Any] = field(default_factory=dict)
    """What the node or the intent gets."""
    every: Annotated[float, Field(ge=1)] | None = None
    """Seconds between repeats."""
    daily: Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")] | None = None
    """Repeats at this time of day, in the conversation's zone."""
    days: Annotated[Sequence[Literal[0, 1, 2, 3, 4, 5, 6]], Field(min_length=1)] = (0, 1, 2, 3, 4, 5, 6)
    """Those of `daily`. Monday is 0."""
    until: AwareDatetime | None = None
    """It is not sent, or repeated, after this."""
    name: Id | None = None
    """It replaces the conversation's waiting message of that name."""
    if_silent: bool = False
    """It is dropped if the user has written since."""

    def __post_init__(self) -> None:
        if isinstance(self.replies, str):
            object.__setattr__(self, "replies", (self.replies,))
        if (self.every or self.daily) and not self.name:
            raise ValueError("a message that repeats needs a `name`, by which it can be cancelled")

    def due(self, now: datetime) -> float:
        start = (self.at or now).timestamp() + self.seconds
        if not self.daily:
            return start
        # By the wall clock: a time that summer time skips comes an hour later, and one that it doubles comes once.
        hour, minute = map(int, self.daily.split(":"))
        day = datetime.fromtimestamp(start, now.tzinfo)
        first = day.replace(hour=hour, minute=minute, second=0, microsecond=0, fold=0)
        moments = (first + timedelta(days) for days in range(8))
        return next(m.timestamp() for m in moments if m.weekday() in self.days and m.timestamp() > start)

    def again(self) -> "tuple[Later, ...]":
        return (replace(self, at=None, seconds=self.every or 0),) if self.every or self.daily else ()


@dataclass(frozen=True, slots=True)
class Record:
    """Something that a user did, for all users' actions to read. It is erased with that user."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    kind: Id
    value: Any = None
    key: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] = ""
    """What it can be looked up by."""
    user: str = ""
    """A pseudonym. This and the Unix `time` are filled in when it is stored."""
    time: float = 0


@dataclass(frozen=True, slots=True)
class Result:
    """What an action does to the conversation. Nothing in it is a template."""

    variables: Mapping[str, Any] = field(default_factory=dict)
    replies: Sequence[str | Reply | Said] = ()
    contexts: Mapping[str, int] = field(default_factory=dict)
    jump: str | None = None
    """A node to go on with, or else an action to end the turn with. "" just ends it."""
    next: Next | None = None
    restart: bool = False
    aside: bool = False
    handoff: bool = False
    value: Any = None
    """What `into` takes, if not `variables`."""
    later: Annotated[Sequence[Later], Field(max_length=100)] = ()
    remember: Mapping[str, Any] = field(default_factory=dict)
    """Values for the user's memory. None deletes one."""
    entities: Mapping[str, Sequence[str] | Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """Values, or values with synonyms, that replace an entity's own for this user. Having none undoes that."""
    records: Annotated[Sequence[Record], Field(max_length=100)] = ()
    feedback: Literal[1, -1] | None = None
    rated: int | None = None
    """The turn that `feedback` is about, if not the one before."""
    forget: bool = False
    """Erases the user, with this turn."""

    def __or__(self, other: "Result") -> "Result":
        """Both results' effects. Where only one can hold, it is the later."""

        def joined(name: str) -> Any:
            first, second = getattr(self, name), getattr(other, name)
            if name in ("replies", "later", "records"):
                return (*items(first), *items(second))
            if name in ("variables", "contexts", "remember", "entities"):
                return {**first, **second}
            return first if second is None or second is False else second

        return Result(**{name: joined(name) for name in Result.__slots__})


def items(given: Any) -> tuple[Any, ...]:
    """One item is short for a list of it."""
    return (given,) if isinstance(given, str | Reply | Said | Later | Record) else tuple(given)


Returned = Result | Mapping[str, Any] | None
"""An action's result, only the variables that it sets, or None if it failed."""
