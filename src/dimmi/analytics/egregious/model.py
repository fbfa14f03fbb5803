"""Logistic regression that starts from the score without labels, and moves as far as the labels warrant."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse, special

from dimmi.analytics.egregious.features import Features
from dimmi.nlu.arrays import Floats
from dimmi.nlu.blas import one_thread

FOLDS = 10
SPREAD = {
    "signals": 0.7,
    "profile": 0.45,
    "meaning": 0.6,
    "agreement": 0.4,
    "ending": 0.4,
    "terms": 1.1,
    "bots": 0.2,
}
"""How far each block may be expected to move the log-odds: the standard deviation of a Gaussian prior."""
STANDARDISED = ("signals", "profile")
LIMIT = 3
"""In standard deviations. A rare sign lies dozens of them out, and would decide a score alone."""
TRUST, FEW = 0.25, 50
"""The weight of the log-odds without labels falls from 1 towards TRUST, and is halfway at FEW labels."""


@dataclass(frozen=True, slots=True, eq=False)
class Scaling:
    """Gives each block rows of about the length of its SPREAD. It is fitted without labels."""

    centres: dict[str, Floats]
    units: dict[str, Floats]
    terms: Any
    """The columns that two conversations or more use."""
    rarity: Floats

    @classmethod
    def of(cls, features: Features) -> "Scaling":
        centres, units = {}, {}
        for name, block in features.dense.items():
            known = np.maximum((~np.isnan(block)).sum(axis=0, dtype=np.float32), 1)
            centres[name] = np.nansum(block, axis=0, dtype=np.float64).astype(np.float32) / known
            variances = np.nansum((block - centres[name]) ** 2, axis=0) / known
            if name not in STANDARDISED:
                variances = np.full_like(variances, variances.mean())
            units[name] = np.where(variances > 1e-8, np.sqrt(variances), np.float32("inf"))
        uses = np.bincount(features.terms.indices[features.terms.data > 0])
        terms = np.flatnonzero(uses > 1)
        return cls(centres, units, terms, 1 + np.log(len(features.prior) / uses[terms]).astype(np.float32))

    def __call__(self, features: Features) -> dict[str, Any]:
        blocks: dict[str, Any] = {}
        for name, block in features.dense.items():
            blocks[name] = scaled = block - self.centres[name]
            scaled /= self.units[name]
            scaled[np.isnan(scaled)] = 0
            scaled.clip(-LIMIT, LIMIT, out=scaled)
            scaled *= np.float32(SPREAD[name] / np.sqrt(block.shape[1]))
        terms = features.terms[:, self.terms] @ sparse.diags_array(self.rarity)
        lengths = np.sqrt(terms.power(2).sum(axis=1)) + 1e-9
        blocks["terms"] = sparse.diags_array(SPREAD["terms"] / lengths) @ terms
        blocks["bots"] = features.bots * SPREAD["bots"]
        # The intercept is all but free.
        blocks["intercept"] = np.full((len(features.prior), 1), 3, np.float32)
        return blocks


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    scaling: Scaling
    weights: dict[str, Floats]
    labelled: int

    def parts(self, features: Features) -> dict[str, Any]:
        """What each block adds to each conversation's log-odds."""
        with one_thread():
            parts = {name: block @ self.weights[name] for name, block in self.scaling(features).items()}
        return parts | {"prior": _offset(features, self.labelled)}

    def chances(self, features: Features) -> Any:
        return special.expit(sum(self.parts(features).values()))

    def weigh(self, terms: sparse.csr_array) -> Any:
        """How much the words of each row speak for an egregious conversation."""
        return terms[:, self.scaling.terms] @ (self.scaling.rarity * self.weights["terms"])


def fit_model(features: Features, labels: Any) -> Model:
    scaling, offset = Scaling.of(features), _offset(features, len(labels))
    return Model(scaling, _fit(scaling(features), offset, labels, np.ones(len(labels))), len(labels))


def out_of_fold(features: Features, labels: Any, folds: Any) -> Any:
    """Each row's chance by a model that saw no label of the row's fold."""
    blocks, offset = Scaling.of(features)(features), _offset(features, len(labels))
    odds, kinds = np.zeros(len(labels), np.float32), labels.astype(int)
    for fold in np.unique(folds):
        test = folds == fold
        # Every fold learns the same base rate. Otherwise one with more bad conversations would score lower.
        counts = ~test * (np.bincount(kinds) / np.bincount(kinds[~test]))[kinds]
        odds[test] = _odds(blocks, offset, _fit(blocks, offset, labels, counts))[test]
    return special.expit(odds)


def _fit(blocks: dict[str, Any], offset: Any, labels: Any, counts: Any) -> dict[str, Floats]:
    """Each block's weights. `counts` say how many times each row's label counts."""
    from scipy import optimize  # A log without labels is spared its loading.

    ends = np.cumsum([block.shape[1] for block in blocks.values()])

    def split(weights: Any) -> dict[str, Floats]:
        return dict(zip(blocks, np.split(weights.astype(np.float32), ends[:-1]), strict=True))

    def loss(weights: Any) -> tuple[float, Any]:
        odds = _odds(blocks, offset, split(weights))
        errors = (counts * (special.expit(odds) - labels)).astype(np.float32)
        slope = np.concatenate([errors @ block for block in blocks.values()])
        return counts @ (np.logaddexp(0, odds) - labels * odds) + weights @ weights / 2, slope + weights

    with one_thread():  # At this size BLAS threads cost more than they give.
        return split(optimize.minimize(loss, np.zeros(ends[-1]), jac=True, method="L-BFGS-B", tol=1e-6).x)


def _odds(blocks: dict[str, Any], offset: Any, weights: dict[str, Floats]) -> Any:
    return sum((blocks[name] @ part for name, part in weights.items()), offset.astype(np.float64))


def deal(labels: Any) -> Any:
    """A fold for each row, with the labels spread evenly over the folds."""
    order = np.random.default_rng(0).permutation(len(labels))
    folds = np.empty(len(labels), int)
    folds[order[np.argsort(labels[order], kind="stable")]] = np.arange(len(labels))
    return folds % min(FOLDS, labels.sum(), (~labels).sum())


def best_threshold(chances: Any) -> float:
    """The cut with the highest expected F1 if the chances are right. It looks at no label."""
    ranked = np.sort(chances)[::-1].astype(np.float64)
    expected = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    # One more flag raises the expected F1 just when its chance is over half of that F1.
    return float(expected.max() / 2)


def auc(labels: Any, chances: Any) -> float:
    """From the sum of ranks. Loading scikit-learn for it would take longer than the training."""
    ranks, bad = pl.Series(chances).rank().to_numpy(), labels.sum()
    return float((ranks[labels].mean() - (bad + 1) / 2) / (len(labels) - bad))


def _offset(features: Features, labelled: int) -> Any:
    trust = TRUST + (1 - TRUST) * FEW / (FEW + labelled)
    return trust * special.logit(features.prior.clip(0.02, 0.95))
