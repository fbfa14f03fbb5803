"""The bodies of dimmi's own API, as its OpenAPI description gives them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from dimmi.dialogue.state import Id
from dimmi.turn import Outcome, Reply, Slot

MAX_NUMBER = 2**31 - 1
MESSAGE = {
    "conversation": "An id of the caller's choice. A new one starts a conversation.",
    "text": "Send exactly one of text, button and location.",
    "button": "The value of a button in the last answer.",
    "id": "A message that repeats an id of its conversation gets the first answer again.",
    "user": "The caller's id for the person. The log keeps only a pseudonym.",
    "time_zone": "Such as Europe/Rome. It holds for the rest of the conversation.",
    "language": "One of the bot's languages, instead of detection.",
    "variables": "To set before the turn. Needs a token.",
}


class Answered(BaseModel):
    replies: list[Reply]
    intent: str | None = Field(description="Null is out of scope.")
    confidence: float | None
    slots: list[Slot]
    nodes: list[str] = Field(description="The nodes that fired, in order.")
    outcome: Outcome
    turn: int = Field(description="The turn's number in its conversation, from 1.")
    handoff: dict[str, Any] | None = Field(None, description="Present if a help desk should take over.")
    variables: dict[str, Any] | None = Field(None, description="Only for a caller with a token.")


class Scheduled(BaseModel):
    turn: int
    time: float = Field(description="Unix seconds.")
    replies: list[Reply]


class Feedback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    conversation: Id
    turn: int = Field(ge=1, le=MAX_NUMBER)
    value: Literal[1, -1] | None = Field(description="Helpful or not. Null takes it back.")


class Forget(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: Id = Field(description="As it was sent with the messages.")


class Hosted(BaseModel):
    name: str
    version: str | None = Field(description="Null while the bot is not in this worker's memory.")
