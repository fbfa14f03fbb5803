"""A bottom-up chart parser, and the notation of its rules.

A pattern is a row of steps. `WEEKDAY` is a symbol and `noon` a word; `A|B` is either; `A?` may be absent;
`~A`, at either end, is a cue that must be there but stays outside the match. A rule's function receives
each step's value under the symbol's name in lower case, or under the name given by `name=A`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple, TypeVar

Action = TypeVar("Action", bound=Callable[..., Any])
Words = dict[str, str | dict[Any, str]]
"""For each symbol its phrases, parted by ", ", or its phrases for each value."""


class Context(NamedTuple):
    """What a rule may know besides its steps. A rule's function asks for it by a parameter `context`."""

    now: datetime
    orders: tuple[str, ...]
    """How 01/02 may be read, likeliest first: "dm", "md"."""
    twelve_hours: bool
    """Whether "3:30" can mean the afternoon."""
    dollar: str
    """The currency that "$" stands for."""
    asked: str
    """The one symbol ending in _ASKED that is worth building, such as "DATE_ASKED"."""


class Item(NamedTuple):
    symbol: str
    value: Any
    start: int
    end: int
    following: int
    """The position of the token after it."""
    cues: int = 0


class Rule(NamedTuple):
    """`action` returns None to refuse a match, and raises ValueError for something impossible."""

    symbol: str
    pattern: str
    action: Callable[..., Any]


class Rules(list[Rule]):
    def add(self, symbol: str, *patterns: str) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self.extend(Rule(symbol, pattern, action) for pattern in patterns)
            return action

        return register

    def same(self, symbol: str, *patterns: str) -> None:
        """Rules that pass on the value of the step named `it`."""
        self.add(symbol, *patterns)(_same)


def _same(it: Any) -> Any:
    return it


def numbered(listed: str, first: int = 0) -> dict[int, str]:
    return dict(enumerate(listed.split(), first))


def phrases(words: Words) -> Iterator[tuple[str, str, Any]]:
    """The symbol, pattern and value of each phrase in a word table."""
    for symbol, entry in words.items():
        for value, listed in entry.items() if isinstance(entry, dict) else [(True, entry)]:
            for phrase in listed.split(", "):
                yield symbol, phrase, value


class _Ending(NamedTuple):
    symbol: str
    action: Callable[..., Any] | None
    value: Any
    arguments: tuple[tuple[str, int], ...]
    wants_context: bool
    first: int
    last: int
    asked: bool


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    endings: list[_Ending] = field(default_factory=list)


class Grammar:
    """Words and rules in one trie. No rule repeats without bound, so parsing takes linear time."""

    def __init__(self, words: Sequence[Words], rules: Sequence[Rule]) -> None:
        self.root = _Node()
        for table in words:
            for symbol, phrase, value in phrases(table):
                self._insert(symbol, phrase, None, value)
        for rule in rules:
            self._insert(*rule, None)

    def _insert(self, symbol: str, pattern: str, action: Callable[..., Any] | None, value: Any) -> None:
        parameters = action.__code__.co_varnames[: action.__code__.co_argcount] if action else ()
        for choice in product(*map(_choices, pattern.split())):
            steps = [step for step in choice if step]
            node = self.root
            for key, _, _ in steps:
                node = node.children.get(key) or node.children.setdefault(key, _Node())
            inside = [i for i, (_, _, cue) in enumerate(steps) if not cue]
            arguments = tuple((name, i) for i, (_, name, _) in enumerate(steps) if name in parameters)
            wants_context, asked = "context" in parameters, symbol.endswith("_ASKED")
            ending = _Ending(symbol, action, value, arguments, wants_context, inside[0], inside[-1], asked)
            node.endings.append(ending)

    def parse(self, seeds: list[list[Item]], context: Context) -> list[Item]:
        """Every item that the rules build from the readings of each token."""
        chart: list[list[Item]] = [*seeds, []]
        starts = self.root.children

        def walk(node: _Node, items: tuple[Item, ...]) -> None:
            for ending in node.endings:
                if ending.asked and ending.symbol != context.asked:
                    continue
                if (item := _build(ending, items, context)) and (key := (item.symbol, item[2:])) not in seen:
                    seen.add(key)
                    cell.append(item)
            if children := node.children:
                for item in chart[items[-1].following]:
                    if item.symbol in children:
                        walk(children[item.symbol], (*items, item))

        # From right to left, so that whatever can follow an item is already known.
        for cell in reversed(seeds):
            seen: set[tuple[Any, ...]] = set()
            for item in cell:  # Grows meanwhile.
                if item.symbol == "VETO":
                    cell.clear()
                elif item.symbol in starts:
                    walk(starts[item.symbol], (item,))
        return [item for cell in seeds for item in cell]


def _choices(step: str) -> list[tuple[str, str, bool] | None]:
    """The key, the name and whether it is a cue, for each way to take a step."""
    optional = step.endswith("?") and step != "?"
    name, _, keys = (step[:-1] if optional else step).removeprefix("~").rpartition("=")
    choices = [(key, name or key.lower(), step[0] == "~") for key in keys.split("|")]
    return [*choices, None] if optional else [*choices]


def _build(ending: _Ending, items: tuple[Item, ...], context: Context) -> Item | None:
    symbol, action, value, arguments, wants_context, first, last, _ = ending
    if action is _same:
        value = items[arguments[0][1]].value
    elif action:
        values = {name: items[i].value for name, i in arguments}
        try:
            value = action(context=context, **values) if wants_context else action(**values)
        except (ValueError, OverflowError):
            symbol, value = "IMPOSSIBLE", True
        if value is None:
            return None
    head, tail = items[first], items[last]
    return Item(
        symbol, value, head.start, tail.end, tail.following, head.cues + len(items) + first - last - 1
    )
