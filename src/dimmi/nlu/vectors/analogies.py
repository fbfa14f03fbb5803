"""The analogy test of Mikolov et al. 2013: Athens is to Greece as Rome is to what?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dimmi.errors import DimmiError
from dimmi.files import read_lines
from dimmi.nlu.arrays import Floats, Ints, unit
from dimmi.nlu.vectors.text_file import WordVectors
from dimmi.nlu.words import fold

BLOCK = 2**23
"""Cosines held at once."""
SHAPE = 'Each line needs four words, as in "Athens Greece Rome Italy", or a colon and the name of a section.'

Questions = Mapping[str, Sequence[Sequence[str]]]


@dataclass(frozen=True, slots=True)
class Score:
    questions: int
    covered: int
    """Those whose four words all have a vector."""
    right: int

    @property
    def coverage(self) -> float:
        return self.covered / self.questions

    @property
    def accuracy(self) -> float | None:
        """Among the covered questions."""
        return self.right / self.covered if self.covered else None


@dataclass(frozen=True, slots=True)
class Scores:
    total: Score
    sections: Mapping[str, Score]


def read_analogies(path: Path) -> Questions:
    sections: dict[str, list[Sequence[str]]] = {}
    name = "(no section)"
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith(":"):
            name = line[1:].strip()
        elif len(words := line.split()) == 4:
            sections.setdefault(name, []).append([fold(word) for word in words])
        elif words:
            raise DimmiError(f"{path}:{number}: this line has {len(words)} words. {SHAPE}")
    if not sections:
        raise DimmiError(f"{path}: there are no analogies in it. {SHAPE}")
    return sections


def score_analogies(vectors: WordVectors, questions: Questions) -> Scores:
    """The answer to "a b c" is the word nearest to b - a + c by cosine, other than those three."""
    rows, table = {word: row for row, word in enumerate(vectors.words)}, unit(vectors.vectors)
    sections = {}
    for name, asked in questions.items():
        covered = [[rows[word] for word in words] for words in asked if all(word in rows for word in words)]
        step = max(BLOCK // len(table), 64)
        right = sum(_right(table, np.array(covered[at : at + step])) for at in range(0, len(covered), step))
        sections[name] = Score(len(asked), len(covered), right)
    sums = np.sum([(each.questions, each.covered, each.right) for each in sections.values()], axis=0)
    return Scores(Score(*sums.tolist()), sections)


def _right(table: Floats, questions: Ints) -> int:
    a, b, c, answer = questions.T
    cosines = (table[b] - table[a] + table[c]) @ table.T
    np.put_along_axis(cosines, questions[:, :3], -np.inf, axis=1)
    return int((cosines.argmax(axis=1) == answer).sum())
