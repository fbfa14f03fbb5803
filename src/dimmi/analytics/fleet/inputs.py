"""Conversations as a network reads them: counts of paths or terms, summed or turn by turn."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from dimmi.analytics.fleet.bins import bin_counts, fit_bins, graphs_used
from dimmi.analytics.fleet.counts import Counts
from dimmi.analytics.fleet.network import Design
from dimmi.analytics.fleet.terms import Terms, fit_terms
from dimmi.analytics.shards import by_conversation, opens
from dimmi.logs.graphs import Graphs
from dimmi.nlu.arrays import Floats, Ints

TURNS = 10
"""How many of a conversation's first turns a recurrent network reads."""


@dataclass(frozen=True, slots=True)
class Inputs:
    """The conversations that have something to read, in the order of their bots."""

    bots: tuple[str, ...]
    owners: Ints
    """Each conversation's bot."""
    counts: tuple[Counts, ...]
    """Of paths, of terms or of both. A row is a conversation, or a turn if there are `spans`."""
    spans: Ints | None
    """Each conversation's first turn and its number of turns."""

    @property
    def width(self) -> int:
        return sum(counts.parts.shape[1] for counts in self.counts)

    def some(self, bot: int, count: int) -> Any:
        """Rows spread over a bot's conversations, which repeat if it has fewer."""
        start, end = np.searchsorted(self.owners, [bot, bot + 1])
        return start + np.arange(count) * (end - start) // count

    def batch(self, rows: Any) -> tuple[Floats, ...]:
        if self.spans is None:
            return (self._read(rows),)
        starts, lengths = self.spans[rows].T
        numbers = np.arange(min(TURNS, self.spans[:, 1].max()))[:, None]
        present = numbers < lengths
        turns = np.zeros((len(numbers), len(rows), self.width), np.float32)
        turns[present] = self._read((starts + numbers)[present])
        return turns, present.astype(np.float32)

    def _read(self, rows: Any) -> Floats:
        # Counts grow with a conversation's length and a graph's size; their logarithms keep the largest in reach.
        return np.hstack([counts[rows].log1p().toarray() for counts in self.counts])


def fit_reading(design: Design, turns: pl.DataFrame, graphs: Graphs) -> tuple[Design, Terms]:
    """The design with its bins settled, and its vocabulary."""
    if design.bins is None:
        used = graphs_used(turns, graphs)
        design = replace(design, bins=fit_bins(used) if used else ())
    return design, fit_terms(turns, design.terms) if design.terms else Terms((), ())


def read_inputs(design: Design, terms: Terms, turns: pl.DataFrame, graphs: Graphs) -> Inputs:
    counts = [bin_counts(turns, graphs, design.bins)] if design.bins else []
    if terms.vocabulary:
        counts.append(terms.counts(turns))
    sums = by_conversation(turns)
    rows = np.flatnonzero(sums @ sum((part.totals() for part in counts), np.zeros(len(turns))))
    bots = turns["bot"].filter(turns.select(opens()).to_series()).gather(rows)
    spans = np.column_stack([sums.indptr[:-1], np.diff(sums.indptr)])[rows]
    return Inputs(
        tuple(bots.unique(maintain_order=True)),
        bots.rle_id().to_numpy().astype(np.int32),
        tuple(counts if design.state else (part.summed(sums[rows]) for part in counts)),
        spans if design.state else None,
    )
