"""The examples that every message is compared with: all of a small set, a selection of a large one."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dimmi.nlu.arrays import Floats


class View(NamedTuple):
    """One sentence, or many, after one half of the encoder."""

    centred: Floats
    """The sentence vector without what all sentences have in common, of length 1."""
    cosines: Floats
    """With each landmark, as the vectors are."""
    centred_cosines: Floats


@dataclass(frozen=True, eq=False)
class Landmarks:
    vectors: NDArray[np.int8]
    """(stage, landmark, width). Only their directions count, and these need no more than a byte."""
    centre: Floats
    """(stage, width)."""
    names: int
    """How many, at the start, are only an intent's name."""
    known: int
    """How many are examples of an intent. Counterexamples come after them."""

    @classmethod
    def of(cls, vectors: Floats, centre: Floats, names: int, known: int) -> "Landmarks":
        """`vectors` are (landmark, stage, width)."""
        scaled = 127 * vectors / (np.abs(vectors).max(axis=2, keepdims=True) + 1e-9)
        return cls(np.ascontiguousarray(scaled.round().swapaxes(0, 1), np.int8), centre, names, known)

    @cached_property
    def _measures(self) -> tuple[Floats, Floats, Floats]:
        """What scales each landmark to length 1, its product with the centre, and what scales it once centred."""
        squares = np.einsum("slw,slw->sl", self.vectors, self.vectors, dtype=np.float32, casting="unsafe")
        scales = 1 / np.sqrt(np.maximum(squares, 1))
        along = np.einsum("slw,sw->sl", self.vectors, self.centre) * scales
        apart = 1 - 2 * along + np.square(self.centre).sum(axis=1, keepdims=True)
        return scales, along, 1 / np.sqrt(np.maximum(apart, 1e-6))

    def view(self, stage: int, vectors: Floats) -> View:
        scales, along, centred_scales = self._measures
        cosines = vectors @ _in_floats(self, stage).T * scales[stage]
        moved = vectors - self.centre[stage]
        length = np.sqrt(np.square(moved).sum(axis=-1, keepdims=True)) + np.float32(1e-6)
        products = cosines - along[stage] - (moved @ self.centre[stage])[..., None]
        return View(moved / length, cosines, products * centred_scales[stage] / length)

    def scope(self, scores: Floats, cosines: Floats) -> Floats:
        """How much a message is like what the bot knows, less how much more it is like a counterexample."""
        nearest = cosines[..., : self.known].max(axis=-1)
        against = cosines[..., self.known :].max(axis=-1, initial=-1)
        # A name such as "book" is near every use of its word, so it has no say against a counterexample.
        example = cosines[..., self.names : self.known].max(axis=-1, initial=0)
        scope: Floats = (scores.max(axis=-1) + 2 * nearest) / 3 - np.maximum(against - example, 0)
        return scope


@lru_cache(maxsize=4)
def _in_floats(landmarks: Landmarks, stage: int) -> Floats:
    """Kept for the bots that spoke last. Converting takes longer than the product that follows."""
    return np.asarray(landmarks.vectors[stage], np.float32)
