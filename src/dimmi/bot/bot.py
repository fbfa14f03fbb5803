"""A bot, ready to run: its file with every node named, placed and indexed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import merge
from pathlib import Path

from dimmi.bot.graph import Graph, Vertex
from dimmi.bot.schema import FREE_TEXT, BotFile, Node
from dimmi.nlu.data import Entities

Coordinate = tuple[int, ...]


class Bot:
    def __init__(self, file: BotFile, name: str, version: str = "", folder: Path | None = None) -> None:
        self.file, self.name, self.version, self.folder = file, name, version, folder
        placed = list(walk(file.dialog))
        names = _names(placed)
        self.nodes = {names[place]: node for place, node in placed}
        self.graph = Graph(
            Vertex(names[place], place, node.fallback, bool(node.ask), node.wait, node.jump)
            for place, node in placed
        )
        asked = {
            slot: q.type
            for _, node in placed
            for slot, q in node.ask.items()
            if q.type and q.type != FREE_TEXT
        }
        self.entities = Entities(file.entities, file.patterns, asked | file.slots)
        # By parent and intent, so that a turn costs the same among 10 siblings or 5,000.
        self._children: dict[tuple[str | None, str | None], list[tuple[Coordinate, str]]] = {}
        for place, node in placed:
            for intent in node.intent or (None,):
                self._children.setdefault((names.get(place[:-1]), intent), []).append((place, names[place]))

    def candidates(self, parent: str | None, intent: str | None) -> Iterator[str]:
        """The children of a node (of the root, for None) that an intent does not rule out, in order."""
        runs = (self._children.get((parent, key), ()) for key in {intent, None})
        return (name for _, name in merge(*runs))


def walk(nodes: Sequence[Node], above: Coordinate = ()) -> Iterator[tuple[Coordinate, Node]]:
    for number, node in enumerate(nodes, 1):
        yield (*above, number), node
        yield from walk(node.then, (*above, number))


def _names(placed: Sequence[tuple[Coordinate, Node]]) -> dict[Coordinate, str]:
    """A node without a name takes its intent's, after its parent's if that is needed to tell it apart.

    Conversations wait at a name, so a name should outlive edits elsewhere; a position would not.
    """
    wanted = Counter(node.name or "+".join(node.intent) for _, node in placed)
    names: dict[Coordinate, str] = {}
    taken = {node.name for _, node in placed}
    for place, node in placed:
        name = node.name
        if name is None:
            own = "+".join(node.intent) or ("fallback" if node.fallback else node.when or "next")
            alone = len(place) == 1 or (node.intent and wanted[own] == 1)
            name = own if alone else f"{names[place[:-1]]}.{own}"
            while name in taken:
                name += f".{place[-1]}"
        names[place] = name
        taken.add(name)
    return names
