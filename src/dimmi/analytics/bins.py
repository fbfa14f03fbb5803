"""A conversation as a bin vector of the paths it took (Herzig et al. 2019, section 3.3)."""

from collections.abc import Iterator, Sequence
from functools import cache
from statistics import mean

import numpy as np
from scipy import sparse

from dimmi.analytics.terms import tally
from dimmi.bot.graph import Graph, Vertex
from dimmi.logs.conversation import Conversation
from dimmi.logs.graphs import Graphs, graph_of

SUCCESS, FAILURE, REGULAR, UNINVOLVED = range(4)
COUNTERS = 4

Bins = tuple[int, ...]
"""How many bins each section has."""

Step = tuple[Graph, tuple[str, ...], tuple[str, ...]]
"""What decides a turn's path: the graph, the nodes that fired, and the node that fired last before them."""


def fit_bins(graphs: Sequence[Graph]) -> Bins:
    """As many sections as the mean depth, each with as many bins as its level's mean width (section 5.2)."""
    widths = [graph.widths for graph in graphs]
    sections = round(mean(map(len, widths)))
    return tuple(round(mean(w[level] for w in widths if level < len(w))) for level in range(sections))


def bin_of(vertex: Vertex, widths: Sequence[int], bins: Bins) -> int:
    """A node's bin, counted from zero through all sections (Algorithm 1)."""
    # Integers throughout: in floating point a node on a boundary can fall into the bin before.
    section = (vertex.depth - 1) * len(bins) // len(widths)
    return sum(bins[:section]) + (vertex.coordinate[-1] - 1) * bins[section] // widths[vertex.depth - 1]


def steps(conversation: Conversation, graphs: Graphs) -> Iterator[Step]:
    """The turns that can be traced on a graph."""
    previous: tuple[str, ...] = ()
    for turn in conversation.turns:
        if (graph := graph_of(turn, graphs)) and (fired := tuple(filter(graph.vertices.get, turn.nodes))):
            yield graph, fired, previous
            previous = fired[-1:]


def bin_vectors(conversations: Sequence[Conversation], graphs: Graphs, bins: Bins) -> sparse.csr_array:
    """A row for each conversation, with the four counters of each bin side by side."""
    # Turns are many and distinct paths few, so each path is traced once and the sums are one product.
    paths: dict[Step, int] = {}
    taken = [[paths.setdefault(step, len(paths)) for step in steps(c, graphs)] for c in conversations]

    @cache
    def places(graph: Graph) -> dict[str, int]:
        widths = graph.widths
        return {name: bin_of(v, widths, bins) for name, v in graph.vertices.items() if v.coordinate}

    counters = np.zeros((len(paths), sum(bins), COUNTERS), np.float32)
    for row, (graph, fired, previous) in zip(counters, paths, strict=True):
        path = graph.path(fired, previous)
        kinds = {vertex.name: REGULAR for vertex in path}
        kinds[path[-1].name] = FAILURE if path[-1].sink else SUCCESS
        for name, place in places(graph).items():
            row[place, kinds.get(name, UNINVOLVED)] += 1
    return tally(taken, len(paths)) @ sparse.csr_array(counters.reshape(len(paths), sum(bins) * COUNTERS))
