"""Precision, recall and confusions of intents and slots. Every function here takes the in-scope rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dimmi.evaluation.rows import Prediction


@dataclass(frozen=True, slots=True)
class Score:
    """Of one intent over rows, or of one slot over spans. A share of nothing is None."""

    name: str
    support: int
    predicted: int
    right: int
    precision: float | None
    recall: float | None
    f1: float


@dataclass(frozen=True, slots=True)
class Confusion:
    intent: str
    predicted: str
    count: int
    example: str
    """The row that the model was surest about."""


def share(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def accuracy(rows: Sequence[Prediction]) -> float | None:
    return share(sum(row.right for row in rows), len(rows))


def interval(right: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays honest for few rows and near 100%."""
    z = 1.96
    centre = (right + z * z / 2) / (total + z * z)
    half = z * math.sqrt(right * (total - right) / total + z * z / 4) / (total + z * z)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def intent_scores(rows: Sequence[Prediction]) -> tuple[Score, ...]:
    return _scores(
        Counter(row.row.label for row in rows),
        Counter(row.top for row in rows if row.top),
        Counter(row.row.label for row in rows if row.right),
    )


def slot_scores(rows: Sequence[Prediction]) -> tuple[Score, ...]:
    """None at all if no row marks a slot: such a file says nothing about them."""
    marked = Counter(slot for row in rows for *_, slot in row.marked)
    found = Counter(slot for row in rows for *_, slot in row.slots)
    right = Counter(slot for row in rows for *_, slot in row.marked & row.slots)
    return _scores(marked, found, right) if marked else ()


def pooled(scores: Sequence[Score]) -> Score | None:
    """The micro average."""
    counts = [(score.support, score.predicted, score.right) for score in scores]
    return _score("all", *map(sum, zip(*counts, strict=True))) if scores else None


def macro_f1(scores: Sequence[Score]) -> float | None:
    tested = [score.f1 for score in scores if score.support]
    return share(sum(tested), len(tested))


def confusions(rows: Sequence[Prediction]) -> tuple[Confusion, ...]:
    """The commonest first."""
    pairs: dict[tuple[str, str], list[Prediction]] = defaultdict(list)
    for row in rows:
        if row.top and not row.right:
            pairs[row.row.label, row.top].append(row)
    found = (
        Confusion(*pair, len(own), max(own, key=lambda row: row.confidence).row.example.text)
        for pair, own in sorted(pairs.items())
    )
    return tuple(sorted(found, key=lambda confusion: -confusion.count))


def _scores(support: Counter[str], predicted: Counter[str], right: Counter[str]) -> tuple[Score, ...]:
    """The weakest first, and last those that no row has."""
    scores = (_score(name, support[name], predicted[name], right[name]) for name in support | predicted)
    return tuple(sorted(scores, key=lambda score: (not score.support, score.f1, -score.support, score.name)))


def _score(name: str, support: int, predicted: int, right: int) -> Score:
    f1 = 2 * right / (support + predicted)
    return Score(name, support, predicted, right, share(right, predicted), share(right, support), f1)
