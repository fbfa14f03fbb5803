"""The scorer for few examples: kernel ridge regression over sentence vectors, words and context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.intents.landmarks import View
from dimmi.nlu.intents.terms import TermIndex, Terms

SHARPNESS = 1.5
RIDGE = 0.05
LIFT, TUNED_LIFT = 0.25, 0.1
"""Regression shrinks a small intent's scores most. This power of its lack of examples makes up for it.

A tuned encoder has set the intents apart already, and needs less.
"""


@dataclass(frozen=True, slots=True)
class Kernel:
    indexes: Mapping[str, TermIndex]
    shares: Mapping[str, float]
    """Each term group's part of the likeness. The vectors have the rest."""
    weights: Floats
    """(stage, landmark, intent)."""

    @property
    def vocabulary(self) -> Ints:
        return self.indexes["words"].vocabulary

    def lexical(self, terms: Terms) -> Floats:
        size = self.weights.shape[1]
        first, *others = (share * self.indexes[g].cosines(terms[g], size) for g, share in self.shares.items())
        return sum(others, first)

    def likeness(self, lexical: Floats, views: Sequence[View]) -> Floats:
        share = (1 - sum(self.shares.values())) / 2
        likeness: Floats = np.exp(
            SHARPNESS * (share * (views[0].centred_cosines + views[-1].centred_cosines) + lexical - 1)
        )
        return likeness

    def scores(self, lexical: Floats, views: Sequence[View]) -> Floats:
        scores: Floats = self.likeness(lexical, views) @ self.weights[len(views) - 1]
        return scores


def fit_kernel(
    views: Sequence[View],
    terms: Sequence[Terms],
    labels: Ints,
    importance: Floats,
    shares: Mapping[str, float],
    lift: float,
) -> tuple[Kernel, list[Floats]]:
    """The examples are the landmarks. Also gives each one's scores at each stage, had it been left out."""
    own = labels[:, None] == np.arange(labels.max() + 1)
    sizes = own.sum(axis=0)
    targets = (own * (np.median(sizes.repeat(sizes)) / sizes) ** lift).astype(np.float32)
    indexes = {group: TermIndex.of([each[group] for each in terms]) for group in shares}
    kernel = Kernel(indexes, shares, np.stack([targets, targets]))
    lexical, weights, left_out = np.array([kernel.lexical(each) for each in terms]), [], []
    for stages in (1, 2):
        inverse = np.linalg.inv(kernel.likeness(lexical, views[:stages]) + np.diag(RIDGE / importance))
        weights.append(inverse @ targets)
        left_out.append(targets - weights[-1] / inverse.diagonal()[:, None])
    return replace(kernel, weights=np.array(weights)), left_out
