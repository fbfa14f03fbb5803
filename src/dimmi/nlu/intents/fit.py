"""Fit the intent head. Its confidence and threshold come from examples that it was fitted without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dimmi.nlu.arrays import Floats, Ints, unit
from dimmi.nlu.intents.calibration import calibrate
from dimmi.nlu.intents.head import IntentHead
from dimmi.nlu.intents.kernel import LIFT, TUNED_LIFT, Kernel, fit_kernel
from dimmi.nlu.intents.landmarks import Landmarks, View
from dimmi.nlu.intents.perceptron import Perceptron
from dimmi.nlu.intents.rereader import Rereader, agreed
from dimmi.nlu.intents.terms import Terms

COUNTEREXAMPLE = -1
MAX_KERNEL = 3000
"""Examples past which the perceptron takes over, since the kernel's cost grows with their cube."""
MAX_REREAD = 30_000
"""Examples past which the perceptron does alone, since every word's vector would have to be kept."""
LANDMARKS = 1500
"""How many a large set keeps, unless it has so many intents that each would get fewer than three."""
MAX_PROBES = 1500
BALANCE = 0.5
SAME = 0.999
"""The cosine past which a landmark is the probe itself, in this context or another."""


@dataclass(frozen=True, slots=True)
class Points:
    """Sentences as the head sees them."""

    vectors: Floats
    """(sentence, stage, width)."""
    terms: Sequence[Terms]
    words: Sequence[Floats]
    """The word vectors of each sentence, or of none if they are not to be reread."""
    roles: Sequence[Ints] = ()
    """The number of each of those words' slot, or 0."""

    def take(self, rows: Ints) -> "Points":
        words = [self.words[row] for row in rows if self.words]
        return Points(self.vectors[rows], [self.terms[row] for row in rows], words)

    def views(self, landmarks: Landmarks) -> list[View]:
        return [landmarks.view(stage, self.vectors[:, stage]) for stage in (0, 1)]

    def scores(
        self, scorer: Kernel | Perceptron, rereader: Rereader | None, views: Sequence[View]
    ) -> list[Floats]:
        lexical = np.array([scorer.lexical(terms) for terms in self.terms])
        opinions = np.array([rereader.chances(words) for words in self.words]) if rereader else None
        return [agreed(scorer.scores(lexical, views[:stages]), opinions) for stages in (1, 2)]


def is_large(examples: int) -> bool:
    """Whether the perceptron takes the kernel's place."""
    return examples > MAX_KERNEL


def is_reread(examples: int, intents: int) -> bool:
    """On held-out data, the rereader helped sets of 7 and 21 intents, and none of 60 or more."""
    return is_large(examples) and examples <= MAX_REREAD and intents <= 40


def fit_intents(
    points: Points, labels: Ints, typical: Ints, background: Points, shares: Mapping[str, float], tuned: bool
) -> IntentHead:
    """The intents' names come first and counterexamples last.

    `typical` are the rows like real messages; the bot is not about `background`.
    """
    chance, sizes = np.random.default_rng(0), np.bincount(labels + 1).astype(np.int32)
    centre = (points.vectors.sum(axis=0) + 20 * background.vectors.mean(axis=0)) / (len(labels) + 20)
    # A small intent's examples count for more, or a large one's would drown them.
    importance = ((np.median(sizes[labels + 1]) / sizes[labels + 1]).clip(1, 400) ** BALANCE).astype(
        np.float32
    )
    small = not is_large(len(labels))
    rows = np.arange(len(labels), dtype=np.int32) if small else evenly(labels, chance)
    names, known = int((rows <= labels.max()).sum()), int((labels[rows] != COUNTEREXAMPLE).sum())
    landmarks = Landmarks.of(points.vectors[rows], centre, names, known)
    scorer: Kernel | Perceptron
    tried: Kernel | Perceptron
    rereader = tried_rereader = None
    if small:
        probes, views = typical, points.views(landmarks)
        scorer, left_out = fit_kernel(
            views, points.terms, labels, importance, shares, TUNED_LIFT if tuned else LIFT
        )
        scores, cosines, tried = (
            [each[probes] for each in left_out],
            [v.cosines[probes] for v in views],
            scorer,
        )
    else:
        # Here, so that few examples need no JAX.
        from dimmi.nlu.intents.lessons import Lessons
        from dimmi.nlu.intents.perceptron_fit import fit_perceptron
        from dimmi.nlu.intents.rereader_fit import fit_rereader

        probes = chance.permutation(typical)[: min(MAX_PROBES, len(typical) // 8 + 1)]
        lessons = Lessons(labels, importance, probes)
        scorer, tried = fit_perceptron(unit(points.vectors - centre), points.terms, lessons)
        if points.words:
            rereader, tried_rereader = fit_rereader(points.words, points.roles, lessons)
        views = points.take(probes).views(landmarks)
        scores = points.take(probes).scores(tried, tried_rereader, views)
        cosines = [view.cosines for view in views]
    outside = background.views(landmarks)
    early, late = (
        calibrate(
            scores[stage],
            labels[probes],
            sizes[1:],
            landmarks.scope(scores[stage], np.where(cosines[stage] > SAME, -1, cosines[stage])),
            landmarks.scope(far, outside[stage].cosines),
        )
        for stage, far in enumerate(background.scores(tried, tried_rereader, outside))
    )
    return IntentHead(landmarks, scorer, rereader, early, late, reads_context="previous" in shares)


def evenly(labels: Ints, chance: np.random.Generator) -> Ints:
    """As many examples of each intent as of another, as far as they go."""
    order = np.lexsort((chance.random(len(labels)), labels))
    rank = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    chosen = order[np.argsort(rank, kind="stable")][: max(LANDMARKS, 3 * (labels.max() + 2))]
    return np.sort(chosen).astype(np.int32)
