"""Array types, and the few formulas that several heads share."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


def unit(vectors: Floats) -> Floats:
    """Each vector scaled to length 1; a zero vector stays zero."""
    scaled: Floats = vectors / np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True) + np.float32(1e-12))
    return scaled


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def sigmoid(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2
