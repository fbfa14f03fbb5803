"""The trainable relationship: a feed-forward network from a user's features to the categories they like."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

HIDDEN, STEPS, RATE, FOLDS = 16, 120, 0.03, 3
DECAY = 8.0
"""The precision of a Gaussian prior on the weights: it fades as ratings add up."""
FEWEST_USERS = 15
SURE = 2.0
"""By how many standard errors the network must beat the categories' plain rates."""


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer. The first axis of each array is the fold, and the folds' answers are averaged."""

    inner: Array
    shift: Array
    outer: Array
    bias: Array

    def chances(self, features: Array) -> Array:
        """That this user likes a place of each category."""
        chances: Array = self._forward(features[None])[1].mean(axis=(0, 1))
        return chances

    def _forward(self, features: Array) -> tuple[Array, Array]:
        hidden = np.tanh(features @ self.inner + self.shift)
        return hidden, 1 / (1 + np.exp(-(hidden @ self.outer + self.bias)))


def rates(likes: Array, rated: Array) -> Array:
    """The share of likes in each category over all users (rows), drawn to a half where ratings are few."""
    smoothed: Array = (likes.sum(axis=-2) + 2) / (rated.sum(axis=-2) + 4)
    return smoothed


def fit(features: Array, likes: Array, rated: Array) -> Network | None:
    """A row is a user. None unless the features tell something about users who were left out of the fit."""
    users = np.arange(len(features))
    if len(users) < FEWEST_USERS:
        return None
    fold = users % FOLDS
    shown = (fold != np.arange(FOLDS)[:, None])[..., None]
    plain = rates(likes * shown, rated * shown)
    network = _trained(features, likes * shown, rated * shown, plain[:, None])

    def loss(chances: Array) -> Array:
        losses: Array = -(likes * np.log(chances) + (rated - likes) * np.log1p(-chances)).sum(axis=1)
        return losses

    gains = loss(plain[fold]) - loss(network._forward(features)[1][fold, users].clip(1e-6, 1 - 1e-6))
    return network if gains.mean() > SURE * gains.std() / np.sqrt(len(users)) else None


def _trained(features: Array, likes: Array, rated: Array, plain: Array) -> Network:
    """Adam (Kingma and Ba 2015) on the cross-entropy of the ratings, starting from the plain rates."""
    start = np.log(plain / (1 - plain))
    weights = [
        np.random.default_rng(0).normal(0, 0.1, (FOLDS, features.shape[1], HIDDEN)),
        np.zeros((FOLDS, 1, HIDDEN)),
        np.zeros((FOLDS, HIDDEN, likes.shape[-1])),
        start.copy(),
    ]
    network = Network(*weights)
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step in range(1, STEPS + 1):
        hidden, chances = network._forward(features)
        errors = rated * chances - likes
        back = errors @ network.outer.mT * (1 - hidden**2)
        slopes = (
            features.T @ back + DECAY * network.inner,
            back.sum(axis=1, keepdims=True) + DECAY * network.shift,
            hidden.mT @ errors + DECAY * network.outer,
            errors.sum(axis=1, keepdims=True) + DECAY * (network.bias - start),
        )
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return network
