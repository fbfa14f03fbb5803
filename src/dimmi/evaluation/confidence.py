"""Whether confidence means what it says, and what each cut-off on it would keep and lose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dimmi.evaluation.rows import Prediction
from dimmi.evaluation.scores import accuracy, share

BINS = 10
STEPS = 20


@dataclass(frozen=True, slots=True)
class Bin:
    """The in-scope rows with a confidence from `low` up to `high`. The last bin includes 1."""

    low: float
    high: float
    rows: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class Threshold:
    """The outcome of answering only at this confidence or more."""

    threshold: float
    coverage: float | None
    """The share of in-scope rows that are answered."""
    precision: float | None
    """The share of those answers that are right."""
    out_of_scope_rejected: float | None


def reliability(inside: Sequence[Prediction]) -> tuple[Bin, ...]:
    """The bins that have rows."""
    bins: dict[int, list[Prediction]] = defaultdict(list)
    for row in inside:
        bins[min(int(row.confidence * BINS), BINS - 1)].append(row)
    return tuple(
        Bin(
            number / BINS,
            (number + 1) / BINS,
            len(rows),
            fmean(row.confidence for row in rows),
            fmean(row.right for row in rows),
        )
        for number, rows in sorted(bins.items())
    )


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """ECE: the gap between confidence and accuracy, averaged over the bins by their rows."""
    gaps = sum(each.rows * abs(each.confidence - each.accuracy) for each in bins)
    return share(gaps, sum(each.rows for each in bins))


def thresholds(inside: Sequence[Prediction], outside: Sequence[Prediction]) -> tuple[Threshold, ...]:
    def at(threshold: float) -> Threshold:
        answered = [row for row in inside if row.confidence >= threshold]
        rejected = share(sum(row.confidence < threshold for row in outside), len(outside))
        return Threshold(threshold, share(len(answered), len(inside)), accuracy(answered), rejected)

    return tuple(at(step / STEPS) for step in range(STEPS))
