"""What the engine takes and gives: a message, a conversation's state, a turn that is finished or waiting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    model_validator,
)

from dimmi.bot.expressions import as_data
from dimmi.bot.fields import Name, time_zone_name
from dimmi.bot.sandbox import shown
from dimmi.dialogue import phrases
from dimmi.dialogue.history import Event
from dimmi.nlu.data import Context, Understanding
from dimmi.nlu.languages import Language
from dimmi.nlu.words import key_of
from dimmi.turn import MAX_TEXT, Acted, Location, Outcome, Reply

NEITHER = "(neither)"
"""The value of the last button under "Which did you mean?"."""
LISTS = "(entities)"
"""Where the memory holds the entities' values that actions gave."""

# PostgreSQL cannot store the character NUL.
Id = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$", coerce_numbers_to_str=True)]
Words = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(lambda text: text.replace("\0", "\ufffd"))]


class Message(BaseModel):
    """What a user sends: one of a text, a button's value and a location."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    conversation: Id
    text: Words | None = None
    button: Words | None = None
    location: Location | None = None
    id: Id | None = None
    """A message that is sent again with the same id gets its first answer."""
    user: Id | None = None
    time_zone: Annotated[str, AfterValidator(time_zone_name)] | None = None
    language: Language | None = None
    variables: Annotated[dict[Name, Any], AfterValidator(as_data)] | None = None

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
    text: str | None = None
    """The words to understand, if not the label."""
    slots: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Form:
    """One run of a node's questions. The answers themselves are variables."""

    node: str
    asking: str = ""
    stage: Literal["asking", "confirming", "changing"] = "asking"
    answered: tuple[str, ...] = ()
    """The latest last."""
    skipped: tuple[str, ...] = ()
    before: Mapping[str, Any] = field(default_factory=dict)
    """What cancelling puts back."""
    misses: int = 0
    """Messages in a row that did not answer the question."""
    digressions: int = 0
    """Other requests since the last answer."""
    acted: bool = False
    """Whether an action has run on the answers, so that a correction cannot simply take it back."""
    words: dict[str, str] = field(default_factory=dict)
    """What the user wrote for a value that is shown otherwise."""
    near: dict[str, str] = field(default_factory=dict)
    """The last day or hour that each question took, or a hint of it. What is said in part is read by these."""

    def words_for(self, value: Any) -> list[str]:
        """ "Tuesday", and not the date that it stands for."""
        values = map(shown, value if isinstance(value, list) else [value])
        return [self.words.get(each, each) for each in values]


@dataclass(frozen=True, slots=True)
class Paused:
    """What a digression returns to: a form, or else a node whose children wait."""

    node: str
    form: Form | None = None
    answers: Mapping[str, Any] = field(default_factory=dict)
    """The form's, which the digression's own form may ask for too."""


@dataclass(frozen=True, slots=True)
class State:
    """All that a conversation remembers. Its size does not grow with the number of turns."""

    started: bool = False
    turns: int = 0
    at: str | None = None
    """The node whose children wait for the next message."""
    resume: bool = False
    """Whether it is `at` itself and its later siblings that wait."""
    form: Form | None = None
    paused: tuple[Paused, ...] = ()
    completed: Form | None = None
    """The form that the last message completed. Its `before` undoes what followed."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    spent: tuple[str, ...] = ()
    """Variables that answered a finished form, which the next form asks for afresh."""
    hosted: tuple[str, ...] = ()
    """Variables that the host application sent, which outlive starting over."""
    contexts: Mapping[str, int] = field(default_factory=dict)
    """How many more messages each lasts for."""
    offers: tuple[Offer, ...] = ()
    said: tuple[Reply, ...] = ()
    """The last replies, to say again."""
    cycles: Mapping[str, int] = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    fallbacks: int = 0
    """In a row."""
    context: Context = field(default_factory=Context)
    time_zone: str | None = None
    time: float | None = None
    """Of the last message, in a bot whose conversations expire."""
    memory: Mapping[str, Any] = field(default_factory=dict)
    """The user's, which is stored apart and outlives the conversation."""
    feedback: int | None = None
    """The thumb that the last turn has had since, which is stored with that turn."""

    @property
    def waiting(self) -> str | None:
        """The node whose form or children wait for the next message."""
        return self.form.node if self.form else self.at

    def offered(self, value: str) -> Offer | None:
        return next((offer for offer in self.offers if offer.value == value), None)

    def pressed(self, message: Message) -> Offer | None:
        """The offered button that a message presses, or whose label it types."""
        if message.button is not None:
            return self.offered(message.button)
        typed = (message.text or "").strip().casefold()
        named = [offer for offer in self.offers if offer.label.casefold() == typed]
        named += (offer for offer in self.offers if offer.label.casefold() == phrases.without_courtesy(typed))
        if self.offers and self.offers[-1].value == NEITHER:
            named += _meant(self.offers, typed)
        return next(iter(named), None)

    def words(self, message: Message) -> str:
        """The text of a message. A button that is no longer offered is only its words."""
        offer = self.pressed(message)
        if offer and (offer.text or message.button is not None):
            return (offer.text or offer.label)[:MAX_TEXT]
        return message.text or message.button or ""


def _meant(offers: Sequence[Offer], text: str) -> list[Offer]:
    """An answer to "Which did you mean?" may give a choice's place, or words that only its label has."""
    *choices, neither = offers
    places = (*zip(choices, ("first", "second", "third"), strict=False), (neither, "neither"))
    words = set(key_of(text).split()) - {"the", "one"}
    worded = [offer for offer in choices if words <= set(key_of(offer.label).split())]
    return [offer for offer, place in places if phrases.says(place, text)] or (
        worded if len(worded) == 1 else []
    )


@dataclass(frozen=True, slots=True)
class Pending:
    """The turn needs an action's result before it can go on."""

    action: str
    variables: Mapping[str, Any]
    slots: Mapping[str, Any]
    intent: str | None
    node: str
    arguments: Mapping[str, Any]
    text: str
    heard: Understanding
    events: tuple[Event, ...]
    contexts: Mapping[str, int]
    asking: str | None
    backup: tuple[Reply, ...]
    """What the bot says if the action gives no reply."""
    corrected: Mapping[str, Any]
    """The answers that a correction replaced, if the action has already run with them."""
    memory: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Finished:
    state: State
    replies: tuple[Reply, ...]
    nodes: tuple[str, ...]
    outcome: Outcome
    heard: Understanding
    """The understanding that was acted on, which a button may have overruled."""
    error: str | None = None
    actions: tuple[str, ...] = ()
    """As the history has them: responses count, and a node's `record` stands for its own."""
    calls: tuple[Acted, ...] = ()
    """The functions and webhooks that were called."""
