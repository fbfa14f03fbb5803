"""What the network is given for each word: a row of its own table, a pretrained vector or a contextual one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dimmi.nlu.arrays import unit
from dimmi.nlu.encoder import Encoder, load_encoder
from dimmi.nlu.network import Arrays
from dimmi.nlu.recurrent import Array
from dimmi.nlu.tagger import word_vectors
from dimmi.nlu.words import Word

UNKNOWN = 0


@dataclass(frozen=True)
class Vocabulary:
    words: Sequence[str]
    vectors: Array | None = None
    """Fixed ones, with a row of zeros first for an unknown word. None if the network learns its own."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    def of(self, text: str, words: Sequence[Word]) -> Array:
        rows = np.array([self._rows.get(word.text, UNKNOWN) for word in words], np.int32)
        return rows if self.vectors is None else self.vectors[rows]

    def rare(self, text: str, words: Sequence[Word]) -> list[Word]:
        """None with a table learnt from the examples, which lacks most words that are spelt right too."""
        return [] if self.vectors is None else [word for word in words if word.text not in self._rows]

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        return {"words": self.words}, {} if self.vectors is None else {"vectors": self.vectors}


@dataclass(frozen=True, slots=True)
class Contextual:
    encoder: Encoder

    def of(self, text: str, words: Sequence[Word]) -> Array:
        """Fewer vectors than words if the encoder stops before the text does."""
        return unit(word_vectors(self.encoder.encode(text), words)).astype(np.float16)

    def rare(self, text: str, words: Sequence[Word]) -> list[Word]:
        """Those that fall into several pieces."""
        whole = set(self.encoder.encode(text).offsets)
        return [word for word in words if (word.start, word.end) not in whole]

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        return {"encoder": self.encoder.name}, {}


Inputs = Vocabulary | Contextual


def restore_inputs(settings: Mapping[str, Any], arrays: Arrays) -> Inputs:
    if "encoder" in settings:
        return Contextual(load_encoder(settings["encoder"]))
    return Vocabulary(settings["words"], arrays.get("vectors"))
