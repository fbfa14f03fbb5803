"""The shape of a dialog: coordinates, depth, widths and paths (Herzig et al. 2019, section 2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Vertex:
    """A node's place in the graph, without its conditions and replies."""

    name: str
    coordinate: tuple[int, ...]
    """(4, 1) is the first child of the fourth top-level node. The root has no coordinate."""
    sink: bool = False
    form: bool = False
    waits: bool = True
    jump: str | None = None
    id: str | None = None
    """What older logs call the node."""
    exits: tuple[str, ...] = ()
    """The nodes that its cases jump to."""
    tries: tuple[str, ...] = ()
    """The nodes whose conditions it or its cases jump to."""

    @property
    def depth(self) -> int:
        return len(self.coordinate)


class Graph:
    """A first child is the paper's positive edge, and a next sibling is its negative edge."""

    def __init__(self, vertices: Iterable[Vertex]) -> None:
        self.vertices = {vertex.name: vertex for vertex in sorted(vertices, key=lambda v: v.coordinate)}
        self._below: dict[tuple[int, ...], list[Vertex]] = {}
        for vertex in self.vertices.values():
            self._below.setdefault(vertex.coordinate[:-1], []).append(vertex)

    @cached_property
    def has_sink(self) -> bool:
        return any(vertex.sink for vertex in self.vertices.values())

    @cached_property
    def names(self) -> dict[str, str]:
        """The node that each name or id in a log stands for."""
        ids = {vertex.id: name for name, vertex in self.vertices.items() if vertex.id}
        return {name: name for name in self.vertices} | ids

    @property
    def depth(self) -> int:
        return max((vertex.depth for vertex in self.vertices.values()), default=0)

    @property
    def widths(self) -> tuple[int, ...]:
        """For each level, its longest run of nodes joined by negative edges."""
        widths = [0] * self.depth
        for parent, children in self._below.items():
            widths[len(parent)] = max(widths[len(parent)], len(children))
        return tuple(widths)

    def path(self, fired: Sequence[str], previous: Sequence[str] = ()) -> list[Vertex]:
        """Every node that a turn evaluated: those that fired, each after the siblings that refused.

        `previous` is what fired in the turn before, which tells where this one began.
        Names that the graph lacks are passed over.
        """
        path: list[Vertex] = []
        last = self.vertices.get(previous[-1]) if previous else None
        for vertex in filter(None, map(self.vertices.get, fired)):
            if not _reached_directly(vertex, last, same_turn=bool(path)):
                path += self._refused(vertex, last)
            path.append(vertex)
            last = vertex
        return path

    def _refused(self, vertex: Vertex, last: Vertex | None) -> list[Vertex]:
        parent, number = vertex.coordinate[:-1], vertex.coordinate[-1]
        elders = self._below[parent][: number - 1]
        if last is None:
            return elders
        targets = (self.vertices[name].coordinate for name in last.tries if name in self.vertices)
        if starts := [place[-1] for place in targets if place[:-1] == parent and place[-1] <= number]:
            return elders[max(starts) - 1 :]
        return elders if last.coordinate == parent else [*self._below.get(last.coordinate, []), *elders]


def _reached_directly(vertex: Vertex, last: Vertex | None, same_turn: bool) -> bool:
    """True for a jump's target, and for a form that takes an answer or asks again after a digression."""
    if last is None:
        return False
    if same_turn:
        return vertex.name in (last.jump, *last.exits) or (vertex.form and last.waits)
    return vertex.form and vertex is last
