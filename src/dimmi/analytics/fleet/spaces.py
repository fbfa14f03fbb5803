"""Bots as vectors: which are nearest, how they cluster, and how far their domains explain it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from dimmi.nlu.arrays import Floats

Basis = Literal["structure", "content", "sequence"]
NEIGHBOURS = 3
CUTS = 25
"""How many numbers of clusters are tried."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    bot: str
    similarity: float
    """A cosine about the fleet's centre: it compares pairs of this space, and no other."""


@dataclass(frozen=True, slots=True)
class Separation:
    """Mean cosine distances between bots of one domain and of two (Herzig et al. 2019, section 5.5)."""

    within: float
    between: float
    same: int
    """The bots whose nearest bot is of their own domain."""
    of: int
    """The bots that share their domain with another."""


@dataclass(frozen=True, slots=True, eq=False)
class Space:
    """Unit vectors that can be compared with each other, and not with those of another space."""

    basis: Basis
    bots: tuple[str, ...]
    vectors: Floats
    clusters: tuple[int, ...]
    """Of each bot, from 1 for the largest."""
    domains: Separation | None
    placed: frozenset[str] = frozenset()
    """The bots that were placed on a saved model. The others are then the model's, and not in the log."""

    def neighbours(self, bot: str, count: int = NEIGHBOURS) -> tuple[Neighbour, ...]:
        own = self.bots.index(bot)
        similarities = self.vectors @ self.vectors[own]
        order = [index for index in np.argsort(-similarities, kind="stable")[: count + 1] if index != own]
        return tuple(Neighbour(self.bots[index], float(similarities[index])) for index in order[:count])


def space_of(
    basis: Basis, bots: Sequence[str], vectors: Floats, domains: Mapping[str, str], placed: Sequence[str] = ()
) -> Space:
    distances = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(distances, 0)
    known = [index for index, bot in enumerate(bots) if bot in domains]
    apart = separation(distances[np.ix_(known, known)], [domains[bots[index]] for index in known])
    return Space(basis, tuple(bots), vectors, _clusters(distances), apart, frozenset(placed))


def separation(distances: Floats, domains: Sequence[str]) -> Separation | None:
    """None unless there are two domains, and two bots in one of them."""
    if not 1 < len(set(domains)) < len(domains):
        return None
    alike, others = (
        np.equal.outer(*[np.unique(domains, return_inverse=True)[1]] * 2),
        ~np.eye(len(domains), dtype=bool),
    )
    nearest = np.where(others, distances, np.inf).argmin(axis=1)
    return Separation(
        within=float(distances[alike & others].mean()),
        between=float(distances[~alike].mean()),
        same=int(alike[np.arange(len(domains)), nearest].sum()),
        of=int((alike & others).any(axis=1).sum()),
    )


def _clusters(distances: Floats) -> tuple[int, ...]:
    """Average linkage, cut where the silhouette is best. Fewer than four bots are one cluster."""
    if len(distances) < 4:
        return (1,) * len(distances)
    from scipy.cluster.hierarchy import fcluster, linkage
    from sklearn.metrics import silhouette_score

    tree = linkage(distances[np.triu_indices(len(distances), 1)], "average")
    counts = np.unique(np.geomspace(2, len(distances) - 1, CUTS).round())
    labels = max(
        (fcluster(tree, count, "maxclust") for count in counts),
        key=lambda cut: silhouette_score(distances, cut, metric="precomputed") if cut.max() > 1 else -1,
    ).tolist()
    ranks = {label: rank for rank, (label, _) in enumerate(Counter(labels).most_common(), 1)}
    return tuple(ranks[label] for label in labels)


def vector_table(spaces: Sequence[Space]) -> pl.DataFrame:
    """A row for each bot and basis: bot, basis, cluster, v1, v2 and so on."""
    heads = {"bot": pl.String, "basis": pl.String, "cluster": pl.Int64}
    tables = (
        pl.DataFrame(
            [space.bots, [space.basis] * len(space.bots), space.clusters], heads, orient="col"
        ).hstack(
            pl.DataFrame(space.vectors, [f"v{n + 1}" for n in range(space.vectors.shape[1])], orient="row")
        )
        for space in spaces
    )
    return pl.concat([pl.DataFrame(schema=heads), *tables], how="diagonal")
