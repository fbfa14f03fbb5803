"""A bot, ready to run: its file with every node named, placed and indexed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dimmi.bot import parts
from dimmi.bot.examples import example_lines
from dimmi.bot.graph import Graph, Vertex
from dimmi.bot.index import Clause, Index, clauses_of, fact
from dimmi.bot.nodes import FREE_TEXT, Node
from dimmi.bot.parts import cases_of
from dimmi.bot.schema import BotFile
from dimmi.bot.twins import Twins
from dimmi.names import family_of
from dimmi.nlu.data import Entities
from dimmi.nlu.markup import read_markup

Coordinate = tuple[int, ...]

FEW_SIBLINGS = 12
"""Trying this many costs no more than looking them up."""


@dataclass(frozen=True, slots=True)
class Origin:
    """What is known of a bot beyond its file. A cache keeps it, so that nothing need be parsed again."""

    version: str = ""
    environment: Sequence[str] = ()
    """The environment variables that its expressions read."""
    clauses: Mapping[str, Sequence[Clause]] | None = None


class _Placed(NamedTuple):
    coordinate: Coordinate
    node: Node
    path: parts.Path
    folders: tuple[Coordinate, ...]


class Bot:
    def __init__(
        self, file: BotFile, name: str, origin: Origin | None = None, folder: Path | None = None
    ) -> None:
        origin = origin or Origin()
        self.file, self.name, self.folder = file, name, folder
        self.version, self.environment = origin.version, origin.environment
        placed = list(_placed(file.dialog, (), ("dialog",), (), Counter()))
        names = _names(placed)
        self.nodes = {names[each.coordinate]: each.node for each in placed}
        self.paths = {names[each.coordinate]: each.path for each in placed}
        self.parents = {name: names.get(place[:-1]) for place, name in names.items()}
        self.folders = {names[p.coordinate]: [names[f] for f in p.folders] for p in placed if p.folders}
        """The folders round a node, the outermost first."""
        self.children: dict[str | None, list[str]] = {}
        """By parent, which is None at the top level. A folder's nodes follow it as its siblings."""
        for child, parent in self.parents.items():
            self.children.setdefault(parent, []).append(child)
        self.graph = Graph(_vertex(names[each.coordinate], each.coordinate, each.node) for each in placed)
        asked = {
            slot: q.type
            for node in self.nodes.values()
            for slot, q in node.ask.items()
            if q.type and q.type != FREE_TEXT
        }
        self.entities = Entities(
            file.entities, file.patterns, asked | file.slots, file.built_in, file.overlapping
        )
        self.clauses = dict(origin.clauses or {})
        self._indexes = {
            parent: Index([self._needs(self.nodes[child]) for child in children])
            for parent, children in self.children.items()
            if len(children) > FEW_SIBLINGS
        }

    def candidates(self, parent: str | None, scope: Mapping[str, Any], start: int = 0) -> Iterator[str]:
        """In order from `start`, the children of a node (of the root, for None) that only `when` may yet rule out."""
        children, intent = self.children.get(parent, ()), scope["intent"]
        index = self._indexes.get(parent)
        for place in index.places(scope, start) if index else range(start, len(children)):
            node = self.nodes[children[place]]
            if not (node.folder or node.disabled) and (not node.intent or is_among(intent, node.intent)):
                yield children[place]

    def top_of(self, name: str) -> str:
        """The top-level node that a node is, or lies under."""
        return self.children[None][self.graph.vertices[name].coordinate[0] - 1]

    def position_of(self, name: str) -> int:
        """Among its siblings, from 0."""
        return self.graph.vertices[name].coordinate[-1] - 1

    def is_disabled(self, name: str) -> bool:
        """A node is if a folder round it is."""
        return any(self.nodes[each].disabled for each in (name, *self.folders.get(name, ())))

    def digress_in(self, name: str) -> str | None:
        """A node's own, or that of the nearest folder that has one."""
        around = (name, *reversed(self.folders.get(name, ())))
        return next(filter(None, (self.nodes[each].digress_in for each in around)), None)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.file.time_zone)

    @cached_property
    def served(self) -> set[str]:
        """The actions that its webhooks serve."""
        return {action for name, webhook in self.file.webhooks.items() for action in (name, *webhook.actions)}

    @cached_property
    def actions(self) -> dict[str, str]:
        """Each function or webhook in a `do`, and a node that calls it."""
        families = {family_of(name) for name in self.file.responses} | self.file.responses.keys()
        return {
            part.action: name
            for name, node in self.nodes.items()
            for case in cases_of(node)
            for part in case.do
            if part.action not in families and not node.disabled
        }

    @cached_property
    def twins(self) -> Twins:
        lines = example_lines(self.file) if self.file.requires else ()
        examples = ((intent, read_markup(line)[0]) for _, intent, _, line in lines if intent)
        return Twins.of(examples, self.file.requires)

    @cached_property
    def is_labelled(self) -> bool:
        return any(node.label for node in self.nodes.values())

    def _needs(self, node: Node) -> list[Clause]:
        if node.folder or node.disabled:
            return [[]]
        if node.when and node.when not in self.clauses:
            self.clauses[node.when] = clauses_of(node.when)
        intents = [[fact("intent", intent) for intent in node.intent]] if node.intent else []
        return [*intents, *self.clauses.get(node.when or "", ())]


def is_among(intent: str | None, wanted: Sequence[str]) -> bool:
    """`faq` also stands for `faq/hours`."""
    return intent is not None and (intent in wanted or family_of(intent) in wanted)


def _placed(
    nodes: Sequence[Node],
    above: Coordinate,
    path: parts.Path,
    folders: tuple[Coordinate, ...],
    counts: Counter[Coordinate],
) -> Iterator[_Placed]:
    for number, node in enumerate(nodes):
        counts[above] += 1
        place = (*above, counts[above])
        yield _Placed(place, node, (*path, number), folders)
        if node.then:
            level, around = (above, (*folders, place)) if node.folder else (place, ())
            yield from _placed(node.then, level, (*path, number, "then"), around, counts)


def _vertex(name: str, place: Coordinate, node: Node) -> Vertex:
    jumps = [case for case in cases_of(node) if case.jump]
    exits = tuple(case.jump for case in jumps if case.jump and case.at == "reply" and case is not node)
    tries = tuple(case.jump for case in jumps if case.jump and case.at != "reply")
    jump = node.jump if node.at == "reply" else None
    return Vertex(name, place, node.fallback, bool(node.ask), node.wait, jump, node.id, exits, tries)


def _names(placed: Sequence[_Placed]) -> dict[Coordinate, str]:
    """A node without a name takes its intent's, after its parent's if that is needed to tell it apart.

    Conversations wait at a name, so a name should outlive edits elsewhere; a position would not.
    """
    wanted = Counter(each.node.name or "+".join(each.node.intent) for each in placed)
    names: dict[Coordinate, str] = {}
    taken = {each.node.name for each in placed}
    for place, node, _, _ in placed:
        name = node.name
        if name is None or wanted[name] < 0:
            kind = "fallback" if node.fallback else "folder" if node.folder else node.when or "next"
            own = node.name or "+".join(node.intent) or kind
            alone = len(place) == 1 or (node.intent and wanted[own] == 1)
            name = own if alone else f"{names[place[:-1]]}.{own}"
            while name in taken:
                name += f".{place[-1]}"
        else:
            # A second node of this name is a mistake, which must be told apart to be reported.
            wanted[name] = -1
        names[place] = name
        taken.add(name)
    return names
