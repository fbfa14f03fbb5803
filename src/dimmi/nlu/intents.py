"""The intent head: kernel ridge regression over sentence vectors, words and context.

It has a stage for each half of the encoder. The first answers alone when it is sure, which halves the cost.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dimmi.nlu.arrays import Floats, Ints, sigmoid
from dimmi.nlu.terms import TermIndex, Terms

SHARPNESS = 1.5
SCOPE_SOFTNESS = 0.015
EARLY_CONFIDENCE = 0.9
COUNTEREXAMPLE = -1


@dataclass(frozen=True)
class Landmarks:
    """The examples that every message is compared with: all of a small set, a selection of a large one."""

    vectors: Floats
    """(stage, landmark, width), of length 1."""
    centre: Floats
    """(stage, width). What all sentences have in common says nothing about the intent, so it is taken out."""
    labels: Ints
    """Counterexamples come last."""
    indexes: Mapping[str, TermIndex]
    shares: Mapping[str, float]
    """Each term group's part of the likeness. The vectors have the rest."""

    @cached_property
    def _centring(self) -> tuple[Floats, Floats, int]:
        along = np.einsum("slw,sw->sl", self.vectors, self.centre)
        lengths = np.linalg.norm(self.vectors - self.centre[:, None], axis=2) + 1e-6
        return along, 1 / lengths, int((self.labels != COUNTEREXAMPLE).sum())

    def lexical(self, terms: Terms) -> Floats:
        total: Floats = sum(
            share * self.indexes[group].cosines(terms[group]) for group, share in self.shares.items()
        )  # type: ignore[assignment]
        return total

    def cosines(self, stage: int, vectors: Floats) -> tuple[Floats, Floats]:
        """Of one vector or many with each landmark: as they are, and with the centre taken out of both."""
        along, scales, _ = self._centring
        plain = vectors @ self.vectors[stage].T
        moved = vectors - self.centre[stage]
        length = np.sqrt(np.square(moved).sum(axis=-1, keepdims=True)) + np.float32(1e-6)
        return plain, (plain - along[stage] - (moved @ self.centre[stage])[..., None]) * scales[
            stage
        ] / length

    def kernel(self, centred: Floats, lexical: Floats) -> Floats:
        return np.exp(SHARPNESS * ((1 - sum(self.shares.values())) * centred + lexical - 1))

    def scope(self, scores: Floats, plain: Floats) -> Floats:
        """How much a message is like what the bot knows, less how much more it is like a counterexample."""
        known = self._centring[2]
        nearest = plain[..., :known].max(axis=-1)
        against = plain[..., known:].max(axis=-1, initial=-1)
        scope: Floats = (scores.max(axis=-1) + 2 * nearest) / 3 - np.maximum(against - nearest, 0)
        return scope


def lead(scores: Floats) -> Floats:
    """How far the best intent is ahead, which tells how often it is right better than its score does."""
    ordered = np.sort(scores, axis=-1)
    best, second = ordered[..., -1], ordered[..., -2] if scores.shape[-1] > 1 else 0
    ahead: Floats = (best - second) / np.sqrt(np.maximum(best, 0.02))
    return ahead


@dataclass(frozen=True, slots=True)
class Calibration:
    slope: float
    offset: float
    """With the slope, turns the lead into the log-odds that the best intent is right."""
    threshold: float
    """The scope below which a message is rejected."""
    clear: float
    """The scope above which a message is surely not to be rejected."""

    def confidence(self, scores: Floats) -> float:
        return sigmoid(self.slope * float(lead(scores)) + self.offset) if len(scores) > 1 else 1.0

    def chances(self, scores: Floats, confidence: float) -> Floats:
        """The best intent has its confidence. The others share the rest, and none overtakes it."""
        best = scores.argmax()
        others = np.exp(self.slope * (scores - scores[best]))
        others[best] = 0
        chances: Floats = np.minimum(others * ((1 - confidence) / (others.sum() + 1e-30)), 0.999 * confidence)
        chances[best] = confidence
        return chances

    def in_scope(self, scope: float) -> float:
        """One half at the threshold. It falls off slowly below, where many messages are in scope after all."""
        if scope >= self.threshold:
            return sigmoid((scope - self.threshold) / SCOPE_SOFTNESS)
        return 0.499 * (max(scope, 0) / self.threshold) ** 3


@dataclass(frozen=True, slots=True)
class Stage:
    weights: Floats
    """(landmark, intent)."""
    calibration: Calibration


@dataclass(frozen=True, slots=True)
class Verdict:
    chances: Floats
    """Of each intent, if the message is in scope."""
    in_scope: float
    """The chance that it is."""


@dataclass(frozen=True, slots=True)
class IntentHead:
    landmarks: Landmarks
    stages: tuple[Stage, ...]

    @property
    def reads_context(self) -> bool:
        return "previous" in self.landmarks.shares

    def judge(self, middle: Floats, last: Callable[[], Floats], terms: Terms) -> Verdict:
        """`last` gives the sentence vector of the whole encoder, and is called only if it is needed."""
        landmarks, (early, late) = self.landmarks, self.stages
        lexical = landmarks.lexical(terms)
        plain, first = landmarks.cosines(0, middle)
        scores = landmarks.kernel(first, lexical) @ early.weights
        confidence = early.calibration.confidence(scores)
        if confidence >= EARLY_CONFIDENCE and landmarks.scope(scores, plain) >= early.calibration.clear:
            return Verdict(early.calibration.chances(scores, confidence), 1.0)
        plain, second = landmarks.cosines(1, last())
        scores = landmarks.kernel((first + second) / 2, lexical) @ late.weights
        chances = late.calibration.chances(scores, late.calibration.confidence(scores))
        return Verdict(chances, late.calibration.in_scope(float(landmarks.scope(scores, plain))))
