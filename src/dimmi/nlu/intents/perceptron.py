"""The scorer for many examples: one hidden layer over sentence vectors, words and context.

Unlike the kernel's, its training grows linearly with the examples, and a message's cost not at all.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dimmi.nlu.arrays import Floats, Ints, softmax
from dimmi.nlu.intents.landmarks import View
from dimmi.nlu.intents.terms import Terms, look_up
from dimmi.nlu.recurrent import Array, Parameters

VECTOR_GAIN = 3.0
TERM_GAIN = 1.0


def bag(weights: Parameters, rows: Array, amounts: Array) -> Array:
    return (weights["terms"][rows] * amounts[..., None]).sum(axis=-2) + weights["hidden_bias"]


def logits(weights: Parameters, lexical: Array, vectors: Sequence[Array], kept: Array = 1) -> Array:
    """From the first stage's vector, or from both. In training, `kept` is the dropout mask."""
    hidden = lexical + VECTOR_GAIN * sum(v @ weights[f"stage_{stage}"] for stage, v in enumerate(vectors))
    return (hidden * (hidden > 0) * kept) @ weights["intents"] + weights["intent_bias"]


def rows_of(vocabulary: Ints, terms: Terms) -> tuple[Ints, Floats]:
    """The known terms' rows, and their amounts, which give each group the same say."""
    rows = [look_up(vocabulary, codes) for codes in terms.values()]
    amounts = np.array([TERM_GAIN / max(len(codes), 1) ** 0.5 for codes in terms.values()], np.float32)
    return np.concatenate(rows), amounts.repeat(list(map(len, rows)))


@dataclass(frozen=True, slots=True)
class Perceptron:
    vocabulary: Ints
    weights: Mapping[str, Floats]

    def lexical(self, terms: Terms) -> Floats:
        hidden: Floats = bag(self.weights, *rows_of(self.vocabulary, terms))
        return hidden

    def scores(self, lexical: Floats, views: Sequence[View]) -> Floats:
        return softmax(logits(self.weights, lexical, [view.centred for view in views]))
