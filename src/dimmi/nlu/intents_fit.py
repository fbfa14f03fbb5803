"""Fit the intent head. Its confidence and its threshold come from leave-one-out scores, in closed form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.intents import COUNTEREXAMPLE, Calibration, IntentHead, Landmarks, Stage, lead
from dimmi.nlu.terms import TermIndex, Terms

RIDGE = 0.05
MAX_LANDMARKS = 2400
"""Past this many examples the kernel is cut down to landmarks (Nyström), and the cost grows linearly."""
MAX_PROBES = 3000
BLOCK = 2048
BALANCE = 0.5
USUAL_SLOPE, USUAL_OFFSET = 9.0, -0.6


@dataclass(frozen=True, slots=True)
class Points:
    """Sentences as the head sees them."""

    vectors: Floats
    """(sentence, stage, width)."""
    terms: Sequence[Terms]

    def take(self, rows: Ints) -> "Points":
        return Points(self.vectors[rows], [self.terms[row] for row in rows])


def fit_intents(
    points: Points, labels: Ints, typical: Ints, background: Points, shares: Mapping[str, float]
) -> IntentHead:
    """`typical` are the rows that are like real messages. `background` is what the bot is not about."""
    chance = np.random.default_rng(0)
    total = points.vectors.sum(axis=0) + 20 * background.vectors.mean(axis=0)
    problem = _Problem(points, labels, total / (len(labels) + 20), shares)
    rows = np.arange(len(labels), dtype=np.int32)
    if len(rows) > MAX_LANDMARKS:
        rows = _select(problem, chance)
    probes = chance.permutation(typical)[:MAX_PROBES]
    landmarks, rows = problem.landmarks(rows)
    solved = problem.solve(landmarks, rows, probes)
    outside = _compare(landmarks, background)
    stages = []
    for (weights, scores, plain), (kernel, plain_outside) in zip(solved, outside, strict=True):
        scopes = landmarks.scope(scores, plain), landmarks.scope(kernel @ weights, plain_outside)
        stages.append(
            Stage(weights, Calibration(*_odds(scores, labels[probes], labels), *_thresholds(*scopes)))
        )
    return IntentHead(landmarks, tuple(stages))


def _compare(landmarks: Landmarks, points: Points) -> list[tuple[Floats, Floats]]:
    """For each stage, the kernel and the plain cosines of the points with the landmarks."""
    lexical = np.array([landmarks.lexical(terms) for terms in points.terms])
    (plain, first), (plain_last, second) = (
        landmarks.cosines(stage, points.vectors[:, stage]) for stage in (0, 1)
    )
    return [
        (landmarks.kernel(first, lexical), plain),
        (landmarks.kernel((first + second) / 2, lexical), plain_last),
    ]


class _Problem:
    def __init__(self, points: Points, labels: Ints, centre: Floats, shares: Mapping[str, float]) -> None:
        self.points, self.labels, self.centre, self.shares = points, labels, centre, shares
        self.intents = int(labels.max()) + 1
        # A small intent's examples count for more, or a large one's would drown them.
        counts = np.bincount(labels + 1)[labels + 1]
        self.importance = (np.median(counts) / counts).clip(1, 400) ** BALANCE
        self.blocks = np.array_split(np.arange(len(labels), dtype=np.int32), len(labels) // BLOCK + 1)

    def targets(self, rows: Ints) -> Floats:
        return (self.labels[rows, None] == np.arange(self.intents)).astype(np.float32)

    def landmarks(self, rows: Ints) -> tuple[Landmarks, Ints]:
        rows = rows[np.argsort(self.labels[rows] == COUNTEREXAMPLE, kind="stable")]
        chosen = self.points.take(rows)
        indexes = {group: TermIndex.of([terms[group] for terms in chosen.terms]) for group in self.shares}
        vectors = np.ascontiguousarray(chosen.vectors.swapaxes(0, 1))
        return Landmarks(vectors, self.centre, self.labels[rows], indexes, self.shares), rows

    def solve(self, landmarks: Landmarks, rows: Ints, probes: Ints) -> list[tuple[Floats, Floats, Floats]]:
        """For each stage: its weights, and each probe's scores and plain cosines had it been left out."""
        own = _compare(landmarks, self.points.take(rows))
        exact = len(rows) == len(self.labels)
        solved = self._exact(own, rows, probes) if exact else self._on_landmarks(landmarks, own, probes)
        return [
            (weights, scores, np.where(probes[:, None] == rows, -1, plain))
            for weights, scores, plain in solved
        ]

    def _exact(
        self, own: list[tuple[Floats, Floats]], rows: Ints, probes: Ints
    ) -> list[tuple[Floats, Floats, Floats]]:
        solved, targets, places = [], self.targets(rows), np.argsort(rows)[probes]
        for kernel, plain in own:
            inverse = np.linalg.inv(kernel + np.diag(RIDGE / self.importance[rows]).astype(np.float32))
            weights = inverse @ targets
            solved.append((weights, (targets - weights / inverse.diagonal()[:, None])[places], plain[places]))
        return solved

    def _on_landmarks(
        self, landmarks: Landmarks, own: list[tuple[Floats, Floats]], probes: Ints
    ) -> list[tuple[Floats, Floats, Floats]]:
        size = len(landmarks.labels)
        # In double precision: these sums square the kernel's condition number.
        grams = [RIDGE * (kernel + 1e-3 * np.eye(size)) for kernel, _ in own]
        sums = np.zeros((2, size, self.intents))
        for block in self.blocks:
            root = np.sqrt(self.importance[block])[:, None]
            for stage, (kernel, _) in enumerate(_compare(landmarks, self.points.take(block))):
                weighted = kernel * root
                grams[stage] += weighted.T @ weighted
                sums[stage] += weighted.T @ (self.targets(block) * root)
        solved, targets = [], self.targets(probes)
        for gram, total, (kernel, plain) in zip(
            grams, sums, _compare(landmarks, self.points.take(probes)), strict=True
        ):
            inverse = np.linalg.inv(gram)
            weights = (inverse @ total).astype(np.float32)
            leverage = ((kernel @ inverse) * kernel).sum(axis=1) * self.importance[probes]
            scores = targets - (targets - kernel @ weights) / (1 - leverage.clip(0, 0.999))[:, None]
            solved.append((weights, scores.astype(np.float32), plain))
        return solved


def _select(problem: _Problem, chance: np.random.Generator) -> Ints:
    """Landmarks for a large set: a few of every intent, then the examples that those explain worst."""
    order = chance.permutation(len(problem.labels)).astype(np.int32)
    order = order[np.argsort(problem.labels[order], kind="stable")]
    rank = np.arange(len(order)) - np.searchsorted(problem.labels[order], problem.labels[order])
    seeds = order[np.argsort(rank, kind="stable")][: max(MAX_LANDMARKS // 2, 2 * problem.intents)]
    landmarks, seeds = problem.landmarks(seeds)
    weights = problem.solve(landmarks, seeds, seeds[:1])[-1][0]
    errors = np.concatenate(
        [
            np.square(
                _compare(landmarks, problem.points.take(block))[-1][0] @ weights - problem.targets(block)
            ).sum(1)
            for block in problem.blocks
        ]
    )
    # Drawn, not ranked: the very worst are often mislabelled.
    urgency = errors**2 / chance.exponential(size=len(errors))
    urgency[seeds] = np.inf
    return np.argsort(-urgency, kind="stable")[: len(seeds) + MAX_LANDMARKS // 2].astype(np.int32)


def _odds(scores: Floats, truth: Ints, labels: Ints) -> tuple[float, float]:
    """The slope and offset of a logistic curve from lead to being right. Few examples leave it near the usual."""
    usual = np.array([USUAL_SLOPE, USUAL_OFFSET * (1 - 2 / scores.shape[1])])
    stiffness = np.diag([60 / USUAL_SLOPE**2, 20])
    # An intent that has few examples and loses one is worse off than it will be with real messages.
    others = np.bincount(labels + 1)[truth + 1] - 2.0
    trust = others**2 / (others**2 + 25)
    x, right = np.stack([lead(scores), np.ones(len(scores))], axis=1), scores.argmax(axis=1) == truth
    fitted = usual.copy()
    for _ in range(30):
        chance = (1 + np.tanh(x @ fitted / 2)) / 2
        gradient = x.T @ (trust * (chance - right)) + stiffness @ (fitted - usual)
        fitted -= np.linalg.solve((x.T * (trust * chance * (1 - chance))) @ x + stiffness, gradient) / 2
    return max(float(fitted[0]), 1.0), float(fitted[1])


def _thresholds(inside: Floats, outside: Floats) -> tuple[float, float]:
    """The scope that rejects, and the scope that is beyond doubt."""
    low, usual = np.quantile(inside, [0.04, 0.25]).tolist()
    high, highest = np.quantile(outside, [0.9, 0.98]).tolist()
    # Where the two kinds are apart, the line goes between them. Where they overlap, the bot's own examples
    # decide as far as there are enough of them: it may well be about some of the background.
    trust = 0.4 if low > high else len(inside) / (len(inside) + 100)
    return max(high + trust * (low - high), 0.01), max(usual, highest)
