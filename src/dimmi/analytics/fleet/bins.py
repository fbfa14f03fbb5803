"""A turn as a bin vector of the path that it took (Herzig et al. 2019, section 3.3)."""

from collections.abc import Sequence
from statistics import mean

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.analytics.fleet.counts import Counts, distinct, sums_at
from dimmi.analytics.shards import opens
from dimmi.bot.graph import Graph, Vertex
from dimmi.logs.graphs import Graphs, graph_of

SUCCESS, FAILURE, REGULAR, UNINVOLVED = range(4)
COUNTERS = 4

Bins = tuple[int, ...]
"""How many bins each section has."""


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


def graphs_used(turns: pl.DataFrame, graphs: Graphs) -> list[Graph]:
    """The graph of each bot that has nodes in the log: of its busiest version, so that each bot counts once."""
    traced = turns.filter(pl.col("nodes").list.len() > 0).group_by("bot", "version").len()
    found = {
        bot: graph
        for bot, version, _ in traced.sort("bot", "len", "version").iter_rows()
        if (graph := graph_of(bot, version, graphs))
    }
    return list(found.values())


def bin_counts(turns: pl.DataFrame, graphs: Graphs, bins: Bins) -> Counts:
    """A row for each turn, with the four counters of each bin side by side. It is empty if there is no path."""
    which, firings = distinct(turns.select("bot", "version", "nodes"))
    fired = [
        (graph, [name for name in nodes if name in graph.vertices] if graph else [])
        for bot, version, nodes in firings.iter_rows()
        for graph in [graph_of(bot, version, graphs)]
    ]
    rows = np.flatnonzero(np.array([bool(nodes) for _, nodes in fired])[which])
    conversations = turns.select(opens().cum_sum()).to_series().gather(rows)
    steps = pl.DataFrame({"now": which[rows], "conversation": conversations}).select(
        "now", before=pl.when(pl.col("conversation").diff() == 0).then(pl.col("now").shift())
    )
    taken, paths = distinct(steps)

    # A turn is its graph with every node uninvolved, plus what its path changes. Both are sparse.
    numbers = {graph: n for n, graph in enumerate(dict.fromkeys(g for g, nodes in fired if g and nodes))}
    places = {graph: _places(graph, bins) for graph in numbers}
    idle = [list(places[graph].values()) for graph in numbers]
    visited, ends, owners = [], [], []
    for now, before in paths.iter_rows():
        graph, nodes = fired[now]
        assert graph
        *passed, last = graph.path(nodes, () if before is None else fired[before][1])
        place = places[graph]
        visited.append([place[name] for name in {v.name for v in passed} | {last.name}])
        ends.append(place[last.name] + (FAILURE if last.sink else SUCCESS))
        owners.append(numbers[graph])
    width = sum(bins) * COUNTERS
    reached = np.array(ends, int)
    changes = (
        _counters(visited, REGULAR, width)
        - _counters(visited, UNINVOLVED, width)
        + sums_at(np.arange(len(paths)), reached, (len(paths), width))
        - sums_at(np.arange(len(paths)), reached - reached % COUNTERS + REGULAR, (len(paths), width))
    )
    uses = [
        sums_at(rows, np.array(owners, int)[taken], (len(turns), len(numbers))),
        sums_at(rows, taken, (len(turns), len(paths))),
    ]
    parts = [_counters(idle, UNINVOLVED, width), changes]
    return Counts(sparse.hstack(uses, format="csr"), sparse.vstack(parts, format="csr"))


def _places(graph: Graph, bins: Bins) -> dict[str, int]:
    """The column of the first counter of each node's bin."""
    widths = graph.widths
    return {name: bin_of(v, widths, bins) * COUNTERS for name, v in graph.vertices.items() if v.coordinate}


def _counters(places: Sequence[Sequence[int]], kind: int, width: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(places)), np.array([len(row) for row in places], int))
    columns = np.fromiter((place for row in places for place in row), np.int32, len(rows))
    return sums_at(rows, columns + kind, (len(places), width))
