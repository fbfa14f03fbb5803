"""What the engine takes and gives: a message, a conversation's state, a turn that is finished or waiting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, model_validator

from dimmi.bot.expressions import as_data
from dimmi.bot.schema import Variable, time_zone_name
from dimmi.nlu.data import MAX_TEXT, Context, Understanding
from dimmi.nlu.languages import Language
from dimmi.turn import Outcome, Reply

# PostgreSQL cannot store the character NUL.
Id = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$", coerce_numbers_to_str=True)]
Said = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(lambda text: text.replace("\0", "\ufffd"))]


class Location(BaseModel):
    model_config = ConfigDict(frozen=True)

    latitude: float = Field(ge=-90, le=90, validation_alias=AliasChoices("latitude", "lat"))
    longitude: float = Field(ge=-180, le=180, validation_alias=AliasChoices("longitude", "lon", "lng"))


class Message(BaseModel):
    """What a user sends: one of a text, a button's value and a location."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    conversation: Id
    text: Said | None = None
    button: Said | None = None
    location: Location | None = None
    id: Id | None = None
    """A message that is sent again with the same id gets its first answer."""
    user: Id | None = None
    time_zone: Annotated[str, AfterValidator(time_zone_name)] | None = None
    language: Language | None = None
    variables: Annotated[dict[Variable, Any], AfterValidator(as_data)] | None = None

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if sum(part is not None for part in (self.text, self.button, self.location)) != 1:
            raise ValueError('send exactly one of "text", "button" and "location"')
        return self


@dataclass(frozen=True, slots=True)
class Offer:
    """A button that is on the user's screen, and what pressing it does."""

    label: str
    value: str
    intent: str | None = None
    set: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Form:
    """A node that is collecting its answers."""

    node: str
    asking: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    misses: int = 0
    """Messages in a row that did not answer the question."""
    interrupted: bool = False
    """Whether the question has been asked again after another request, which happens once."""


@dataclass(frozen=True, slots=True)
class State:
    """All that a conversation remembers. Its size does not grow with the number of turns."""

    started: bool = False
    at: str | None = None
    """The node whose children wait for the next message."""
    form: Form | None = None
    variables: Mapping[str, Any] = field(default_factory=dict)
    spent: tuple[str, ...] = ()
    """Variables that answered a finished form, which the next form asks for afresh."""
    offers: tuple[Offer, ...] = ()
    context: Context = field(default_factory=Context)
    time_zone: str | None = None

    def pressed(self, message: Message) -> Offer | None:
        """The offered button that a message presses, or whose label it types."""
        if message.button is not None:
            return next((offer for offer in self.offers if offer.value == message.button), None)
        typed = (message.text or "").strip().casefold()
        return next((offer for offer in self.offers if offer.label.casefold() == typed), None)

    def words(self, message: Message) -> str:
        """The text of a message. A button that is no longer offered is only its words."""
        offer = self.pressed(message) if message.button is not None else None
        return offer.label if offer else message.text or message.button or ""


@dataclass(frozen=True, slots=True)
class Pending:
    """The turn needs an action's result before it can go on."""

    action: str
    variables: Mapping[str, Any]
    slots: Mapping[str, Any]
    intent: str | None


@dataclass(frozen=True, slots=True)
class Finished:
    state: State
    replies: tuple[Reply, ...]
    nodes: tuple[str, ...]
    outcome: Outcome
    heard: Understanding
    """The understanding that was acted on, which a button may have overruled."""
    error: str | None = None


Result = Mapping[str, Any] | None
"""The variables that an action sets, or None if it failed."""
