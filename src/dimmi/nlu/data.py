"""What an NLU model learns from, and what it answers with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from dimmi.nlu.builtin import ENTITIES
from dimmi.turn import Slot

REMEMBERED_SLOTS = 20
SURE = 0.75
"""The confidence at which a message is a new request, not the answer to a pending question."""

Effort = Literal["fast", "best"]


@dataclass(frozen=True, slots=True)
class Ranked:
    intent: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Understanding:
    intent: str | None
    """None for a message that is out of scope."""
    confidence: float
    """The chance that the top-ranked intent is right."""
    ranking: tuple[Ranked, ...] = ()
    slots: tuple[Slot, ...] = ()
    entities: tuple[Slot, ...] = ()
    """Every listed, pattern and built-in value in the message, whether or not it fills a slot."""
    carried: Mapping[str, object] = field(default_factory=dict)
    """Values of the turn before that a follow-up ("and tomorrow?") leaves unsaid."""
    language: str | None = None

    @classmethod
    def given(cls, intent: str | None, confidence: float = 1.0, **found: Any) -> "Understanding":
        """One that no model made, and in which no other intent is ranked."""
        return cls(intent, confidence, (Ranked(intent, confidence),) if intent else (), **found)

    def to_json(self) -> dict[str, Any]:
        """What `dimmi parse` prints."""
        return {
            "intent": self.intent,
            "confidence": self.confidence,
            "ranking": [{"intent": each.intent, "confidence": each.confidence} for each in self.ranking],
            "slots": [slot.to_json() for slot in self.slots],
            "entities": [found.to_json() for found in self.entities],
            "carried": self.carried,
            "language": self.language,
        }


@dataclass(frozen=True, slots=True)
class Context:
    """What came before a message."""

    agent: str = ""
    """The bot's last words."""
    intent: str | None = None
    """The intent of the user's previous message."""
    requested: tuple[str, ...] = ()
    """The slots that the bot has just asked for."""
    expected: tuple[str, ...] = ()
    """The intents that the bot's question invites."""
    slots: tuple[Slot, ...] = ()
    """The latest value of each slot so far, the newest last."""
    request: Mapping[str, object] = field(default_factory=dict)
    """The values that belong to the previous intent."""
    language: str | None = None

    def after(self, heard: Understanding) -> "Context":
        """The context once a message is understood, before the bot has replied."""
        said = {slot.slot: slot.value for slot in heard.slots}
        slots = (*(slot for slot in self.slots if slot.slot not in said), *heard.slots)
        context = Context(slots=slots[-REMEMBERED_SLOTS:], language=heard.language)
        if heard.intent is None or (self.requested and heard.intent == self.intent):
            return replace(context, intent=self.intent, request={**self.request, **said})
        return replace(context, intent=heard.intent, request={**heard.carried, **said})


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    intent: str | None = None
    """None for a counterexample, which is a sentence to reject, and for a row that is yet to be parsed."""
    slots: tuple[Slot, ...] = ()
    language: str | None = None
    dialogue: str | None = None
    """Examples that share it are turns of one conversation, in order."""
    agent: str = ""
    requested: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Entities:
    """The types of value that a bot declares."""

    lists: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """For each entity, its values and their synonyms."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    """The entity of each slot that is not simply named after its entity."""
    built_in: Sequence[str] = ENTITIES
    """The built-in kinds that the bot uses."""
    overlapping: bool = False
    """Whether the same words may be a value of several entities."""

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.lists, *self.patterns, *ENTITIES)

    def declares(self, slot: str) -> bool:
        """False for a slot that only shares a built-in entity's name, whose examples may mark more than that."""
        return slot in self.types or slot in self.lists or slot in self.patterns

    def type_of(self, slot: str) -> str | None:
        """A slot's entity. None for a slot that takes any words."""
        return self.types.get(slot) or (slot if slot in self.names else None)


@dataclass(frozen=True, slots=True)
class Dataset:
    examples: tuple[Example, ...]
    entities: Entities = Entities()
    languages: tuple[str, ...] = ("en",)
    encoder: str | None = None
    """None chooses by language; "none" is no pretrained encoder at all."""
    effort: Effort = "fast"
    network: Mapping[str, str] | None = None
    """The `kind` and settings of a network other than the default."""
