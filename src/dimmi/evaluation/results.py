"""Everything that an evaluation found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from dimmi.evaluation import confidence, scores, suspects
from dimmi.evaluation.advice import Advice, advise
from dimmi.evaluation.confidence import Bin, Threshold
from dimmi.evaluation.rows import Prediction, Row
from dimmi.evaluation.scores import Confusion, Score, share
from dimmi.evaluation.suspects import Duplicate


@dataclass(frozen=True, slots=True)
class Setup:
    source: str
    test: str | None = None
    folds: int | None = None
    seed: int | None = None

    def __str__(self) -> str:
        if self.folds is None:
            return f"{self.source}, tested on {self.test}"
        return f"{self.source}, cross-validated in {self.folds} folds with seed {self.seed}"


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Shares run from 0 to 1. One that the rows cannot tell is None."""

    setup: Setup
    rows: int
    in_scope: int
    out_of_scope: int
    unscored: int
    """Rows of a fold that has every example of their intent."""
    accuracy: float | None
    """Of the top-ranked intent on in-scope rows, whether or not they were rejected."""
    accuracy_interval: tuple[float, float] | None
    accuracy_unseen: float | None
    """The same without the rows that repeat a training row."""
    macro_f1: float | None
    slot_f1: float | None
    slot_precision: float | None
    slot_recall: float | None
    ece: float | None
    in_scope_kept: float | None
    kept_precision: float | None
    """The accuracy on the in-scope rows that the model did not reject."""
    out_of_scope_rejected: float | None
    intents: tuple[Score, ...]
    slots: tuple[Score, ...]
    confusions: tuple[Confusion, ...]
    reliability: tuple[Bin, ...]
    thresholds: tuple[Threshold, ...]
    model_intents: tuple[str, ...]
    unknown_intents: tuple[str, ...]
    """The test has them and the model does not. Their rows count as wrong."""
    untested_intents: tuple[str, ...]
    """The model has them and no scored row does."""
    errors: tuple[Prediction, ...]
    """Rows with a wrong intent, then those with a wrong slot or rejection. The surest come first."""
    mislabelled: tuple[Prediction, ...]
    duplicates: tuple[Duplicate, ...]
    seen: tuple[Prediction, ...]
    """The rows that repeat a training row."""

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What to fix, the most pressing first."""
        return tuple(advise(self))

    def to_json(self) -> dict[str, Any]:
        """What `dimmi eval --json` prints."""
        return {**_fields(self), "advice": _plain(self.advice)}


def summarise(
    setup: Setup, rows: Sequence[Row], predictions: Sequence[Prediction], intents: Collection[str]
) -> Evaluation:
    """`predictions` are those of the rows that could be scored, and `intents` those of the model."""
    inside = [row for row in predictions if row.intent is not None]
    outside = [row for row in predictions if row.intent is None]
    kept = [row for row in inside if not row.rejected]
    by_intent, by_slot = scores.intent_scores(inside), scores.slot_scores(inside)
    all_slots, bins = scores.pooled(by_slot), confidence.reliability(inside)
    tested = {row.row.label for row in inside}
    unknown = tested.difference(intents)

    def is_wrong(row: Prediction) -> bool:
        if row.intent is None:
            return not row.rejected
        return not row.right or row.rejected or bool(by_slot and row.slots != row.marked)

    return Evaluation(
        setup=setup,
        rows=len(rows),
        in_scope=len(inside),
        out_of_scope=len(outside),
        unscored=len(rows) - len(predictions),
        accuracy=scores.accuracy(inside),
        accuracy_interval=scores.interval(sum(row.right for row in inside), len(inside)) if inside else None,
        accuracy_unseen=scores.accuracy([row for row in inside if not row.seen]),
        macro_f1=scores.macro_f1(by_intent),
        slot_f1=all_slots.f1 if all_slots else None,
        slot_precision=all_slots.precision if all_slots else None,
        slot_recall=all_slots.recall if all_slots else None,
        ece=confidence.calibration_error(bins),
        in_scope_kept=share(len(kept), len(inside)),
        kept_precision=scores.accuracy(kept),
        out_of_scope_rejected=share(sum(row.rejected for row in outside), len(outside)),
        intents=by_intent,
        slots=by_slot,
        confusions=scores.confusions(inside),
        reliability=bins,
        thresholds=confidence.thresholds(inside, outside),
        model_intents=tuple(sorted(intents)),
        unknown_intents=tuple(sorted(unknown)),
        untested_intents=tuple(sorted(set(intents) - tested)),
        errors=tuple(sorted(filter(is_wrong, predictions), key=lambda row: (row.right, -row.confidence))),
        mislabelled=suspects.mislabelled(predictions, unknown),
        duplicates=suspects.duplicates(rows),
        seen=tuple(row for row in predictions if row.seen),
    )


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: _plain(getattr(record, field.name)) for field in fields(record)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Prediction | Duplicate):
        return value.to_json()
    return _fields(value) if is_dataclass(value) else value
