"""Count how often the words of a corpus stand near each other.

Memory goes with the distinct words and pairs, not with the corpus, which waits on disk as numbers.
"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array

from dimmi.errors import DimmiError
from dimmi.files import read_lines
from dimmi.nlu.arrays import Ints
from dimmi.nlu.words import split_words

CHUNK = 2**18
LINE_END = 0
_UNSPACED = re.compile(r"\S{1,1000}")


@dataclass(frozen=True, slots=True)
class Cooccurrences:
    words: Sequence[str]
    """The most frequent first."""
    counts: csr_array
    """Symmetric. Two words d places apart in a line count 1 / d (Pennington et al. 2014, 4.2)."""
    tokens: int


def count_pairs(paths: Sequence[Path], *, window: int, min_count: int, vocabulary: int) -> Cooccurrences:
    numbers = defaultdict[str, int](count(LINE_END + 1).__next__)
    tokens, frequencies = _tokens(paths, numbers), np.zeros(1, np.int64)
    with tempfile.TemporaryFile() as spool:
        while len(chunk := np.fromiter(islice(tokens, CHUNK), np.int32)):
            spool.write(chunk.tobytes())
            frequencies = np.pad(frequencies, (0, len(numbers) + 1 - len(frequencies)))
            frequencies += np.bincount(chunk, minlength=len(frequencies))
        frequencies[LINE_END] = 0
        kept = np.argsort(-frequencies, kind="stable")[
            : min(vocabulary, int((frequencies >= min_count).sum()))
        ]
        rows = np.full(len(frequencies), -1, np.int32)
        rows[kept] = np.arange(len(kept))
        spool.seek(0)
        chunks = (np.frombuffer(data, np.int32) for data in iter(lambda: spool.read(4 * CHUNK), b""))
        forward = _total(_pairs(chunks, rows, window, len(kept)))
    if forward is None or not forward.nnz:
        raise DimmiError(
            f"{', '.join(map(str, paths))}: no line has two words that each occur {min_count} times or more. "
            "Use more text, or a lower --min-count."
        )
    names = ["", *numbers]
    return Cooccurrences([names[number] for number in kept], forward + forward.T, int(frequencies.sum()))


def _tokens(paths: Sequence[Path], numbers: dict[str, int]) -> Iterator[int]:
    # No word crosses a space, and most of what lies between spaces has been seen before.
    @lru_cache(2**17)
    def numbered(piece: str) -> tuple[int, ...]:
        # A lone accent folds to nothing or to a space, which a file of vectors has no way to write.
        return tuple(numbers[word.text] for word in split_words(piece) if word.text.split() == [word.text])

    for line in chain.from_iterable(map(read_lines, paths)):
        yield from chain.from_iterable(map(numbered, map(re.Match.group, _UNSPACED.finditer(line))))
        yield LINE_END


def _pairs(chunks: Iterable[Ints], rows: Ints, window: int, size: int) -> Iterator[csr_array]:
    """For each chunk, its words counted with those before them. Rare words go first and leave no gap."""
    tail = np.full(window, LINE_END, np.int32)
    for chunk in chunks:
        tokens = np.concatenate([tail, chunk[(chunk == LINE_END) | (rows[chunk] >= 0)]])
        words, lines, tail = rows[tokens], np.cumsum(tokens == LINE_END), tokens[-window:]
        parts = []
        for distance in range(1, window + 1):
            before = slice(window - distance, -distance)
            near = (lines[window:] == lines[before]) & (words[before] >= 0)
            parts.append(
                (np.full(near.sum(), 1 / distance, np.float32), words[window:][near], words[before][near])
            )
        weights, later, earlier = map(np.concatenate, zip(*parts, strict=True))
        yield coo_array((weights, (later, earlier)), (size, size)).tocsr()


def _total(matrices: Iterable[csr_array]) -> csr_array | None:
    """Like is added to like: adding each chunk to the total would copy the total once for each."""
    stack: list[csr_array] = []
    for matrix in matrices:
        while stack and stack[-1].nnz <= 2 * matrix.nnz:
            matrix = stack.pop() + matrix
        stack.append(matrix)
    while len(stack) > 1:
        stack.append(stack.pop() + stack.pop())
    return stack[0] if stack else None
