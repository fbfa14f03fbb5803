"""What Watson's expressions read of the message: `intents`, `entities` and their properties."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dimmi.importers.watson.code import (
    NONE,
    Code,
    Kind,
    Tightness,
    called,
    choice,
    constant,
    item,
    listed,
    piped,
)
from dimmi.importers.watson.spel import Call, Item, Literal, Name, Short, SpelError, Tree

INTENT, CONFIDENCE = Code("intent", "text"), Code("confidence", "float")
RANKING = Code("message.ranking if intent else []", "list", Tightness.CHOICE)
"""Watson lists no intents for a message that is out of scope."""

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("number", "money", "percentage"), "number"),
    **dict.fromkeys(("date", "time"), "text"),
}
_DATE_PARTS = {"year": "y", "month": "M", "day": "d", "hour": "H", "minute": "m", "second": "s"}


def key_of(tree: Tree) -> tuple[Tree, Tree] | None:
    """The owner and key of `a.b`, `a['b']` and `a.get('b')`, which are the same."""
    match tree:
        case Item(owner, key) | Call(owner, "get", (key,)) if owner is not None:
            return owner, key
    return None


def entity_of(tree: Tree | None) -> str | None:
    """The entity that `@city` or `entities['city']` names."""
    if isinstance(tree, Short) and tree.sign == "@" and tree.value is None:
        return tree.name
    match tree and key_of(tree):
        case (Name("entities"), Literal(str(name))):
            return name
    return None


def is_top_intent(tree: Tree | None) -> bool:
    return tree == Name("intent") or (tree is not None and key_of(tree) == (Name("intents"), Literal(0)))


def with_seconds(time: Code) -> Code:
    """Watson's times have seconds, and dimmi's have none."""
    return replace(piped(time, "date", constant("HH:mm:ss"), kind="text"), nullable=True)


@dataclass(frozen=True, slots=True)
class Mentioned:
    """What the message says of one entity."""

    name: str
    patterns: Mapping[str, str]
    system: bool
    """A skill's own entity may have the name of a built-in one."""

    @property
    def is_time(self) -> bool:
        return self.system and self.name == "time"

    @property
    def first(self) -> Code:
        return item(Code("entities"), self.name, _KINDS.get(self.name, "any") if self.system else "any")

    @property
    def words(self) -> Code:
        return called("words_of", constant(self.name), kind="text")

    @property
    def mentions(self) -> Code:
        return called("all_found", constant(self.name), kind="mentions")

    @property
    def value(self) -> Code:
        """Watson's value of a pattern is its name, and dimmi's the words."""
        value = with_seconds(self.first) if self.is_time else self.first
        for name in reversed(list(self.patterns)):
            value = choice(self.includes(constant(name)), constant(name), value)
        return value

    def includes(self, value: Code) -> Code:
        for name, pattern in self.patterns.items():
            if constant(name.casefold()).text == value.text.casefold():
                return piped(self.words, "matches", constant(f"(?i){pattern}"), kind="bool")
        if self.is_time:
            return piped(self.first, "same_moment", value, kind="bool")
        return called("found", constant(self.name), value, kind="bool")

    def part(self, name: str) -> Code:
        if name in ("value", "numeric_value"):
            return self.value
        if name == "literal":
            return self.words
        if name in ("values", "literals"):
            return piped(
                self.mentions, "pluck", constant("value" if name == "values" else "text"), kind="list"
            )
        if name in _DATE_PARTS:
            return piped(piped(self.first, "date", constant(_DATE_PARTS[name])), "int", kind="int")
        if name == "day_of_week":
            return piped(piped(self.first, "date", constant("EEEE")), "lower", kind="text")
        if name == "groups" and len(self.patterns) == 1:
            return piped(
                self.words, "groups", constant("(?i)" + "".join(self.patterns.values())), kind="list"
            )
        return mention_property(item(self.mentions, constant(0)), name)


def mention_property(mention: Code, name: str) -> Code:
    match name:
        case "value" | "numeric_value":
            return item(mention, "value")
        case "literal" | "entity":
            return item(mention, "text" if name == "literal" else name, "text")
        case "location":
            return listed([item(mention, "start"), item(mention, "end")])
        case "unit":
            return item(item(mention, "details"), "currency", "text")
        case "confidence":
            return replace(choice(mention, constant(1), NONE), kind="number")
        case "metadata" | "interpretation":
            return replace(mention, kind="mention")
    raise SpelError(f'an entity\'s "{name}" has no equivalent')
