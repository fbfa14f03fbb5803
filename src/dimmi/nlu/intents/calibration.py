"""From scores to chances: that the best intent is right, and that a message is in scope at all."""

from dataclasses import dataclass

import numpy as np

from dimmi.nlu.arrays import Floats, Ints, sigmoid

SCOPE_SOFTNESS = 0.015
USUAL_SLOPE, USUAL_OFFSET = 9.0, -0.6
MAX_RISE = 0.12
"""How far above the background the threshold may lie. Examples made from templates would push it further."""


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
        return sigmoid(self.slope * float(_lead(scores)) + self.offset) if len(scores) > 1 else 1.0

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


def calibrate(scores: Floats, truth: Ints, sizes: Ints, inside: Floats, outside: Floats) -> Calibration:
    """From examples that were left out (their scores, intents and scopes) and the background's scopes.

    `sizes` counts the examples of each intent.
    """
    # The more examples an intent has, the fewer of its messages look strange, and the fewer may be lost.
    lost = 0.04 if sizes[truth].mean() < 20 else 0.02
    examples = int((sizes - 1).sum())  # Without the intents' names.
    return Calibration(*_odds(scores, truth, sizes), *_thresholds(inside, outside, lost, examples))


def _lead(scores: Floats) -> Floats:
    """How far the best intent is ahead, which tells how often it is right better than its score does."""
    ordered = np.sort(scores, axis=-1)
    best, second = ordered[..., -1], ordered[..., -2] if scores.shape[-1] > 1 else 0
    ahead: Floats = (best - second) / np.sqrt(np.maximum(best, 0.02))
    return ahead


def _odds(scores: Floats, truth: Ints, sizes: Ints) -> tuple[float, float]:
    """The slope and offset of a logistic curve from lead to being right. Few examples leave it near the usual."""
    usual = np.array([USUAL_SLOPE, USUAL_OFFSET * (1 - 2 / scores.shape[1])])
    stiffness = np.diag([60 / USUAL_SLOPE**2, 20])
    # An intent that has few examples and loses one is worse off than it will be with real messages.
    others = sizes[truth] - 2.0
    trust = others**2 / (others**2 + 25)
    x, right = np.stack([_lead(scores), np.ones(len(scores))], axis=1), scores.argmax(axis=1) == truth
    fitted = usual.copy()
    for _ in range(30):
        chance = (1 + np.tanh(x @ fitted / 2)) / 2
        gradient = x.T @ (trust * (chance - right)) + stiffness @ (fitted - usual)
        fitted -= np.linalg.solve((x.T * (trust * chance * (1 - chance))) @ x + stiffness, gradient) / 2
    return max(float(fitted[0]), 1.0), float(fitted[1])


def _thresholds(inside: Floats, outside: Floats, lost: float, examples: int) -> tuple[float, float]:
    """The scope that rejects, and the scope that is beyond doubt."""
    low, usual = np.quantile(inside, [lost, 0.25]).tolist()
    high, highest = np.quantile(outside, [0.9, 0.98]).tolist()
    # Where the two kinds are apart, the line goes between them. Where they overlap, the bot's own examples
    # decide as far as there are enough of them: it may well be about some of the background.
    trust = 0.4 if low > high else examples / (examples + 100)
    threshold = max(high + min(trust * (low - high), MAX_RISE), 0.01)
    return threshold, (threshold + max(usual, highest)) / 2
