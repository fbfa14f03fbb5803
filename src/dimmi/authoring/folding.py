"""The part of a bot's drawing that matters now: the path of a turn, a picked node, the matches of a search."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from dimmi.authoring.outline import Card, Fact
from dimmi.bot.bot import Bot

SMALL = 60
"""A bot of no more nodes is unfolded until there is a path to show."""
MAX_RUN = 3


@dataclass(frozen=True, slots=True)
class View:
    fired: tuple[str, ...] = ()
    refused: Mapping[str, str] = field(default_factory=dict)
    """With the reason, where the node's condition does not say it all."""
    earlier: tuple[str, ...] = ()
    """What fired in the turns before."""
    waiting: str | None = None
    picked: str | None = None
    search: str = ""
    whole: bool = False
    folds: Mapping[str, bool] = field(default_factory=dict)
    """The branches that were opened or closed by hand."""


def folded(cards: Sequence[Card], view: View, matches: Collection[str] = ()) -> Iterator[Card]:
    """Beside a path, each other node shrinks to its condition and hides its branch, and a long run becomes one card."""
    children: dict[str | None, list[Card]] = {}
    parents: dict[str, str | None] = {}
    trail, sizes = list[str](), Counter[str]()
    for card in cards:
        del trail[card.depth :]
        sizes.update(trail)
        parents[card.name] = parent = trail[-1] if trail else None
        children.setdefault(parent, []).append(card)
        trail.append(card.name)

    def around(names: Iterable[str | None]) -> set[str]:
        above = {parent for name in names if (parent := parents.get(name or ""))}
        return above and above | around(above)

    lit = bool(view.fired or view.refused)
    whole = view.whole or (not lit and len(cards) <= SMALL)
    telling = {*view.fired, view.picked, *(name for name, why in view.refused.items() if why)}
    opened = around(telling) | {view.waiting}
    kept = {*telling, *opened, *view.earlier, *matches, *view.folds}
    folders = {card.name for card in cards if "folder" in card.marks}
    tried = {*view.fired, *view.refused, *(around(view.refused) & folders)}

    def shown(card: Card, reached: bool) -> Iterator[Card]:
        name, facts = card.name, card.facts
        is_open, fired = view.folds.get(name, whole or name in opened), name in view.fired
        marks = {
            "lit": fired,
            "passed": name in view.refused and not fired,
            "reached": reached,
            "earlier": name in view.earlier,
            "picked": name == view.picked,
            "match": name in matches,
        }
        if lit and not (whole or fired or marks["picked"] or marks["earlier"]):
            facts = tuple(fact for fact in facts[:1] if fact.shown != f"intent {name}")
        if marks["passed"] and view.refused[name]:
            facts = (*facts, Fact("fault", f"✕ {view.refused[name]}"))
        yield replace(
            card,
            facts=facts,
            marks=(*card.marks, *filter(marks.get, marks)),
            badge=str(view.fired.index(name) + 1) if fired else "",
            fold="" if not sizes[name] else "−" if is_open else f"+{sizes[name]}",
        )
        yield from level(name) if is_open else ()

    def level(parent: str | None) -> Iterator[Card]:
        siblings = children.get(parent, [])
        came = parent is None or parent in tried or parent in view.earlier[-1:]
        for (wanted, passed), group in groupby(
            siblings, lambda card: (card.name in kept, card.name in tried)
        ):
            run = list(group)
            name = f"from {run[0].name}"
            if lit and not (whole or wanted or view.folds.get(name)) and len(run) > MAX_RUN:
                title, marks = f"{len(run)} more nodes", ("run", "reached") if came and passed else ("run",)
                yield Card(name, run[0].depth, (), marks, title=title, fold="+")
            else:
                for number, card in enumerate(run):
                    yield from shown(card, passed and (came or number > 0))
            came = passed

    return level(None)


def matches_of(bot: Bot, search: str) -> list[str]:
    """The nodes that have these words anywhere in what their author wrote. Those named so come first."""
    if not (words := search.strip().casefold()):
        return []
    found = (name for name in bot.nodes if words in _text_of([name, source_of(bot, name)]).casefold())
    return sorted(found, key=lambda name: words not in name.casefold())


def source_of(bot: Bot, name: str) -> dict[str, Any]:
    """A node without its children, with what makes it fire first."""
    written = bot.nodes[name].model_dump(exclude_defaults=True, exclude={"name", "then"}, by_alias=True)
    return {key: written[key] for key in ("intent", "when", "ask") if key in written} | written


def _text_of(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [
            *value.values(),
            *(name for key in ("set", "ask") if isinstance(value.get(key), Mapping) for name in value[key]),
        ]
    return "\n".join(map(_text_of, value)) if isinstance(value, list | tuple) else str(value)
