"""The bots as vectors: by structure where there are graphs, and by content where there is text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from dimmi.analytics.bins import bin_vectors, fit_bins, steps
from dimmi.logs.conversation import Conversation
from dimmi.logs.graphs import Graphs
from dimmi.nlu.arrays import Floats

Basis = Literal["structure", "content"]
NEIGHBOURS = 3


@dataclass(frozen=True, slots=True)
class Neighbour:
    bot: str
    similarity: float
    """A cosine about the fleet's centre: it compares pairs of this fleet, and no other."""


@dataclass(frozen=True, slots=True, eq=False)
class Space:
    """Vectors that can be compared with each other, and not with those of another space."""

    basis: Basis
    bots: tuple[str, ...]
    vectors: Floats

    def neighbours(self, bot: str, count: int = NEIGHBOURS) -> tuple[Neighbour, ...]:
        own = self.bots.index(bot)
        similarities = self.vectors @ self.vectors[own]
        order = [index for index in np.argsort(-similarities, kind="stable")[: count + 1] if index != own]
        return tuple(Neighbour(self.bots[index], float(similarities[index])) for index in order[:count])


def fit_spaces(
    conversations: Sequence[Conversation], graphs: Graphs, terms: sparse.csr_array
) -> tuple[Space, ...]:
    """Each space that two bots or more can enter. The conversations are in order of their bots."""
    inputs: dict[Basis, sparse.csr_array] = {}
    if used := {graph for conversation in conversations for graph, _, _ in steps(conversation, graphs)}:
        inputs["structure"] = bin_vectors(conversations, graphs, fit_bins(list(used)))
    inputs["content"] = terms
    spaces = (_fit(basis, counts, conversations) for basis, counts in inputs.items())
    return tuple(filter(None, spaces))


def _fit(basis: Basis, counts: sparse.csr_array, conversations: Sequence[Conversation]) -> Space | None:
    rows = np.flatnonzero(counts.sum(axis=1)).tolist()
    bots: dict[str, int] = {}
    numbers = np.array([bots.setdefault(conversations[row].bot, len(bots)) for row in rows], np.int32)
    if len(bots) < 2:
        return None
    from dimmi.analytics import bot2vec  # JAX takes a second to load, and one bot has no use for it.

    shape = bot2vec.STRUCTURE if basis == "structure" else bot2vec.CONTENT
    return Space(basis, tuple(bots), bot2vec.train_vectors(counts[rows], numbers, shape))
