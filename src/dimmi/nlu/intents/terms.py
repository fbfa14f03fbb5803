"""The sparse side of a message (its words and its context), and its likeness to stored examples."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.data import Context
from dimmi.nlu.words import MAX_PIECES, STEM, Word, split_words

Terms = Mapping[str, Ints]
"""The codes of a message's terms, by group. Codes make a vocabulary one small array."""


def terms_of(words: Sequence[Word], context: Context | None = None, phrases: bool = False) -> Terms:
    """`phrases` adds longer terms, which only many examples can teach."""
    groups = {"words": _grams(words, phrases)}
    if context is not None:
        asked = [f"? {slot}" for slot in context.requested]
        groups["agent"] = [*_grams(split_words(context.agent[-300:])), *asked] or [""]
        groups["previous"] = [context.intent or ""]
    return {group: codes_of(terms, group) for group, terms in groups.items()}


def codes_of(terms: Iterable[str], group: str = "words") -> Ints:
    seed = zlib.crc32(group.encode())
    return np.array(
        [zlib.crc32(t.encode(errors="replace"), seed) >> 1 for t in dict.fromkeys(terms)], np.int32
    )


def look_up(vocabulary: Ints, codes: Ints) -> Ints:
    """The places in a sorted vocabulary of the codes that it has."""
    places = vocabulary.searchsorted(codes)
    known: Ints = places[vocabulary.take(places, mode="clip") == codes] if len(vocabulary) else codes[:0]
    return known


def _grams(words: Sequence[Word], phrases: bool = False) -> list[str]:
    texts = [word.text for word in words[:MAX_PIECES] if word.text[:1].isalnum()]
    pairs = [f"{first} {second}" for first, second in pairwise(texts)]
    stems = [text[:STEM] + "-" for text in texts if len(text) > 3]
    # A request usually opens with what it asks for, and goes on with names that could be anything.
    opening = [*(f"^{text}" for text in texts[:4]), *(f"^^{' '.join(texts[:n])}" for n in (1, 2))]
    return [*texts, *pairs, *stems, *opening, *(_phrases(texts) if phrases and texts else ())]


def _phrases(texts: Sequence[str]) -> list[str]:
    """Triples, longer openings, the last word, and the first word with each later one ("play ... album")."""
    triples = [" ".join(texts[start : start + 3]) for start in range(len(texts) - 2)]
    openings = [f"^^{' '.join(texts[:n])}" for n in (3, 4)]
    return [*triples, *openings, f"{texts[-1]}$", *(f"{texts[0]}..{text}" for text in texts[2:])]


@dataclass(frozen=True, slots=True)
class TermIndex:
    """One group's TF-IDF vectors, inverted, so that a message costs its own terms' lists and no more."""

    vocabulary: Ints
    starts: Ints
    rows: Ints
    weights: Floats

    @classmethod
    def of(cls, examples: Sequence[Ints]) -> "TermIndex":
        vocabulary, places, counts = np.unique(
            np.concatenate(examples), return_inverse=True, return_counts=True
        )
        rows = np.repeat(np.arange(len(examples), dtype=np.int32), list(map(len, examples)))
        squares = _rarity(counts.astype(np.int32), len(examples))[places] ** 2
        weights = (squares / np.sqrt(np.bincount(rows, squares))[rows]).astype(np.float32)
        order = places.argsort(kind="stable")
        return cls(vocabulary, np.cumsum([0, *counts], dtype=np.int32), rows[order], weights[order])

    def cosines(self, codes: Ints, examples: int) -> Floats:
        """The cosine with each example. Terms that no example has count against all of them."""
        places = look_up(self.vocabulary, codes)
        ends = self.starts[places + 1]
        counts = ends - self.starts[places]
        entries = (ends - counts.cumsum()).repeat(counts)
        entries += np.arange(len(entries))
        rarities = _rarity(counts, examples)
        square = rarities @ rarities + (len(codes) - len(places)) * _rarity(0, examples) ** 2
        sums = np.bincount(self.rows[entries], self.weights[entries], examples)
        return (sums / (square**0.5 or 1)).astype(np.float32)


def _rarity(counts: Ints | int, total: int) -> Floats:
    rarity: Floats = np.log((total + 1) / (counts + 1)) + 1
    return rarity
