"""Array types, and the few formulas that several heads share."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Arrays = Mapping[str, Any]
"""The arrays of a model's file, by name."""


def prefixed(part: str, arrays: Arrays) -> dict[str, Any]:
    return {f"{part}.{name}": array for name, array in arrays.items()}


def under(part: str, arrays: Arrays) -> dict[str, Any]:
    return {name[len(part) + 1 :]: array for name, array in arrays.items() if name.startswith(f"{part}.")}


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
