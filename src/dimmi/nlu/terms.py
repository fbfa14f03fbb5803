"""The sparse side of a message (its words and its context), and its likeness to stored examples."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.data import Context
from dimmi.nlu.words import MAX_PIECES, Word, split_words

Terms = Mapping[str, Sequence[str]]
"""Terms by group. Each group is a TF-IDF vector of its own."""

STEM = 5


def terms_of(words: Sequence[Word], context: Context | None = None) -> Terms:
    terms = {"words": _grams(words)}
    if context is None:
        return terms
    return terms | {
        "agent": [*_grams(split_words(context.agent[-300:])), *(f"? {slot}" for slot in context.requested)]
        or [""],
        "previous": [context.intent or ""],
    }


def _grams(words: Sequence[Word]) -> list[str]:
    texts = [word.text for word in words[:MAX_PIECES] if word.text[:1].isalnum()]
    pairs = [f"{first} {second}" for first, second in pairwise(texts)]
    return [*texts, *pairs, *(text[:STEM] + "-" for text in texts if len(text) > 3)]


class TermIndex:
    """One group's inverted index, so that a message costs its own terms' lists and no more."""

    def __init__(
        self, vocabulary: Sequence[str], starts: Ints, rows: Ints, weights: Floats, size: int
    ) -> None:
        self.vocabulary, self.starts, self.rows, self.weights, self.size = (
            vocabulary,
            starts,
            rows,
            weights,
            size,
        )
        self._numbers = {term: number for number, term in enumerate(vocabulary)}
        self._bounds = memoryview(starts)

    @classmethod
    def of(cls, examples: Sequence[Sequence[str]]) -> "TermIndex":
        distinct = [dict.fromkeys(terms) for terms in examples]
        counts = Counter(term for terms in distinct for term in terms)
        postings: dict[str, list[tuple[int, float]]] = {term: [] for term in counts}
        for row, terms in enumerate(distinct):
            rarities = [_rarity(counts[term], len(examples)) for term in terms]
            length = math.hypot(*rarities)
            for term, rarity in zip(terms, rarities, strict=True):
                postings[term].append((row, rarity * rarity / length))
        flat = np.array([entry for entries in postings.values() for entry in entries]).reshape(-1, 2)
        starts = np.cumsum([0, *counts.values()], dtype=np.int32)
        return cls(
            list(counts), starts, flat[:, 0].astype(np.int32), flat[:, 1].astype(np.float32), len(examples)
        )

    def rows_with(self, term: str) -> Ints:
        return self.rows[self._span(term)]

    def cosines(self, terms: Sequence[str]) -> Floats:
        """The cosine with each example. Terms that no example has count against all of them."""
        spans = [self._span(term) for term in dict.fromkeys(terms)] or [slice(0, 0)]
        length = math.hypot(*(_rarity(span.stop - span.start, self.size) for span in spans))
        rows = np.concatenate([self.rows[span] for span in spans])
        weights = np.concatenate([self.weights[span] for span in spans])
        return (np.bincount(rows, weights, self.size) / length).astype(np.float32)

    def _span(self, term: str) -> slice:
        number = self._numbers.get(term)
        return slice(0, 0) if number is None else slice(self._bounds[number], self._bounds[number + 1])


def _rarity(count: int, total: int) -> float:
    return math.log((total + 1) / (count + 1)) + 1
