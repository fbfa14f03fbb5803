"""The neutral message: what a channel hands to whatever answers, and what it gets back."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from dimmi.turn import MAX_TEXT, Location, Reply

Words = Annotated[str, Field(max_length=MAX_TEXT)]
Tag = Annotated[str, Field(max_length=64)]


class Content(BaseModel):
    """One of a text, a button's value, a location, feedback on a turn, and the opening of a chat."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Words | None = None
    button: Words | None = None
    location: Location | None = None
    feedback: Literal[1, -1] | None = None
    start: bool = False
    turn: int | None = Field(default=None, ge=1, lt=2**31)
    """The turn that `feedback` is about."""
    language: Tag | None = None
    locale: Tag | None = None
    """The language of the user's app, which need not be that of the message."""
    time_zone: Tag | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        kinds = (self.text, self.button, self.location, self.feedback, self.start or None)
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError('send exactly one of "text", "button", "location", "feedback" and "start"')
        return self


class Incoming(Content):
    bot: str
    channel: str
    conversation: str
    """The channel's name and a keyed hash, so that the log holds no phone number."""
    id: str
    user: str | None = None
    """Such as `telegram:12345`."""
    time: float | None = None


class Answered(BaseModel):
    turn: int = 0
    """0 for a welcome, which is no turn."""
    replies: tuple[Reply, ...] = ()


Answerer = Callable[[Incoming], Awaitable[Answered]]
"""Is given a conversation's messages in order, one at a time. After a crash it is given the last one again."""


class Away(Exception):  # noqa: N818
    """Nothing can answer just now. The message waits, for as long as that takes."""
