"""An evaluation's headline figures and errors in words, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from dimmi.evaluation.results import Evaluation
from dimmi.evaluation.rows import Prediction
from dimmi.pages import counted, percent


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: str
    note: str


def headline(result: Evaluation) -> Iterator[Figure]:
    """Only what the rows can tell."""
    if result.accuracy_interval:
        low, high = map(percent, result.accuracy_interval)
        yield Figure("Intent accuracy", percent(result.accuracy), f"95% interval {low} to {high}")
        tested = sum(score.support > 0 for score in result.intents)
        yield Figure("Macro F1", percent(result.macro_f1), f"over {counted(tested, 'intent')}")
    if result.slots:
        note = f"precision {cell(result.slot_precision)}, recall {cell(result.slot_recall)}"
        yield Figure("Slot F1", percent(result.slot_f1), note)
    if result.in_scope:
        yield Figure("Calibration error", f"{result.ece:.3f}", "ECE; 0 is perfect")
        right = "" if result.kept_precision is None else f"; {percent(result.kept_precision)} of those right"
        yield Figure(
            "In scope kept", percent(result.in_scope_kept), f"of {counted(result.in_scope, 'row')}{right}"
        )
    if result.out_of_scope:
        rows = counted(result.out_of_scope, "row")
        yield Figure("Out of scope rejected", percent(result.out_of_scope_rejected), f"of {rows}")


def extent(result: Evaluation) -> str:
    unscored = f", {result.unscored:,} of them not scored" if result.unscored else ""
    return f"{result.setup}: {counted(result.rows, 'row')}{unscored}."


def cell(rate: float | None) -> str:
    return "–" if rate is None else percent(rate)


def slot_faults(row: Prediction) -> list[str]:
    """How the slots that the model found differ from those marked."""
    return [
        f'{fault} {slot} "{row.row.example.text[start:end]}"'
        for fault, spans in (("missed", row.marked - row.slots), ("extra", row.slots - row.marked))
        for start, end, slot in sorted(spans)
        if row.intent is not None
    ]


def other_errors(result: Evaluation) -> list[Prediction]:
    """The errors that are not listed already as likely mislabelled."""
    listed = set(map(id, result.mislabelled))
    return [row for row in result.errors if id(row) not in listed]
