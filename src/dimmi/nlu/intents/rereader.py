"""A second opinion for many examples: a bidirectional GRU over the words, pooled by attention.

A sentence vector is a mean, in which the one word that marks a rare intent is lost. This finds that word.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dimmi.nlu.arrays import Floats, softmax
from dimmi.nlu.recurrent import NUMPY, Array, Backend, Parameters, bidirectional, linear

GAIN = 2.5


def read(backend: Backend, weights: Parameters, vectors: Array, real: Array, kept: Array = 1) -> Array:
    """From (time, row, width). `real` is 0 past a sentence's end. In training, `kept` is the dropout mask."""
    return bidirectional(backend, GAIN * linear(vectors, weights["project"]) * kept, real, weights)


def logits(backend: Backend, weights: Parameters, states: Array, real: Array, kept: Array = 1) -> Array:
    attention = backend.xp.exp(linear(states, weights["attend"]).clip(-30, 30)) * real[..., None]
    pooled = (attention * states).sum(axis=0) / (attention.sum(axis=0) + 1e-20)
    return (pooled * kept) @ weights["intents"] + weights["intent_bias"]


@dataclass(frozen=True, slots=True)
class Rereader:
    weights: Mapping[str, Floats]

    def chances(self, words: Floats) -> Floats:
        """Of each intent, from a sentence's word vectors."""
        if not len(words):
            return softmax(self.weights["intent_bias"])
        real = np.ones((len(words), 1), np.float32)
        states = read(NUMPY, self.weights, words.astype(np.float32)[:, None], real)
        return softmax(logits(NUMPY, self.weights, states, real)[0])


def agreed(scores: Floats, opinion: Floats | None) -> Floats:
    """The geometric mean of two sets of chances. The opinion, which is wrong more often, counts for half."""
    if opinion is None:
        return scores
    both = np.cbrt(scores**2 * opinion)
    chances: Floats = both / both.sum(axis=-1, keepdims=True)
    return chances
