"""Sentences packed end to end into rows of one length: one shape to compile, and little padding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dimmi.nlu.recurrent import Array
from dimmi.nlu.words import Word

NOTHING = -1
OPEN_ROWS = 8

Rows = Sequence[Sequence[int]]
"""The numbers of the sentences in each row."""


@dataclass(frozen=True, slots=True)
class Sentence:
    inputs: Array
    """Never empty: the bot's last words, if they are read, then the user's."""
    agent_words: int
    words: Sequence[Word]
    """The user's, as far as they are read."""
    previous: int
    """The number of the previous intent, or NOTHING."""


class Batch(NamedTuple):
    """Arrays of (time, row), then arrays with an entry for each sentence."""

    inputs: Array
    by_agent: Array
    joined: Array
    """0 at the first word of a sentence and in the padding, 1 elsewhere."""
    sentence: Array
    """Which of the batch's sentences a word belongs to. NOTHING in the padding."""
    first: Array
    last: Array
    """Places in (time, row), flattened."""
    previous: Array


def pack(lengths: Sequence[int], order: Iterable[int], length: int) -> Rows:
    """Each sentence goes into the first of the last few rows that has room for it."""
    rows: list[list[int]] = []
    room: list[int] = []
    for number in order:
        needed = min(lengths[number], length)
        recent = range(max(len(rows) - OPEN_ROWS, 0), len(rows))
        row = next((row for row in recent if room[row] >= needed), len(rows))
        if row == len(rows):
            rows.append([])
            room.append(length)
        rows[row].append(number)
        room[row] -= needed
    return rows


def batch_of(sentences: Sequence[Sentence], rows: Rows, shape: tuple[int, int], places: int) -> Batch:
    """`places` is how many sentences there is room for. One that is longer than a row loses its beginning."""
    (length, width), like = shape, sentences[0].inputs
    batch = Batch(
        inputs=np.zeros((*shape, *like.shape[1:]), like.dtype),
        by_agent=np.zeros(shape, np.float32),
        joined=np.zeros(shape, np.float32),
        sentence=np.full(shape, NOTHING, np.int32),
        first=np.zeros(places, np.int32),
        last=np.zeros(places, np.int32),
        previous=np.full(places, NOTHING, np.int32),
    )
    place = 0
    for row, numbers in enumerate(rows):
        end = 0
        for sentence in (sentences[number] for number in numbers):
            cut = max(len(sentence.inputs) - length, 0)
            start, end = end, end + len(sentence.inputs) - cut
            batch.inputs[start:end, row] = sentence.inputs[cut:]
            batch.by_agent[start : start + max(sentence.agent_words - cut, 0), row] = 1
            batch.joined[start + 1 : end, row] = 1
            batch.sentence[start:end, row] = place
            batch.first[place], batch.last[place] = start * width + row, (end - 1) * width + row
            batch.previous[place] = sentence.previous
            place += 1
    return batch
