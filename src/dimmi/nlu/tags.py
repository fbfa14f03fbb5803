"""Slots as one tag a word, and back. Tag 0 is outside; slot k begins with 2k + 1 and goes on with 2k + 2."""

from collections.abc import Iterable, Sequence

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.words import Word
from dimmi.turn import Slot

FORBIDDEN = -1e4


def words_in(words: Sequence[Word], start: int, end: int) -> list[int]:
    return [number for number, word in enumerate(words) if word.start < end and start < word.end]


def tags_of(words: Sequence[Word], slots: Iterable[Slot], names: Sequence[str]) -> Ints:
    tags = np.zeros(len(words), np.int32)
    for slot in slots:
        if inside := words_in(words, slot.start, slot.end):
            tags[inside] = 2 * names.index(slot.slot) + 2
            tags[inside[0]] -= 1
    return tags


def slots_of(text: str, words: Sequence[Word], tags: Sequence[int], names: Sequence[str]) -> list[Slot]:
    spans: list[tuple[int, int, str]] = []
    for number, tag in enumerate(tags):
        if tag:
            goes_on = tag % 2 == 0 and number > 0 and tags[number - 1] in (tag - 1, tag)
            spans.append(
                (spans.pop()[0] if goes_on else words[number].start, words[number].end, names[(tag - 1) // 2])
            )
    return [Slot(start, end, name, text[start:end]) for start, end, name in spans]


def allowed_moves(slots: int) -> Floats:
    """0 where a tag may follow another, else FORBIDDEN. A sentence starts as if after tag 0."""
    before, after = np.indices((2 * slots + 1, 2 * slots + 1))
    stray = (after > 0) & (after % 2 == 0) & (before != after) & (before != after - 1)
    return np.where(stray, FORBIDDEN, 0).astype(np.float32)


def viterbi(scores: Floats, moves: Floats) -> list[int]:
    """The best sequence of tags, for scores of shape (word, tag)."""
    into, best = np.ascontiguousarray(moves.T), [moves[0] + scores[0]]
    for row in scores[1:]:
        best.append((into + best[-1]).max(axis=1) + row)
    path = [int(best.pop().argmax())]
    while best:
        path.append(int((into[path[-1]] + best.pop()).argmax()))
    return path[::-1]
