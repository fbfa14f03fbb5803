"""Turn an evaluation's figures into a short list of things to do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dimmi.errors import SLIP, closest
from dimmi.evaluation.rows import Row
from dimmi.pages import counted, percent, shortened, some

if TYPE_CHECKING:
    from dimmi.evaluation.results import Evaluation

MAX_PAIRS = 3
MIXED_UP = 3, 0.05
"""Two intents are mixed up from this many rows, if those are also this share of the rows of both."""
WEAK = 0.7
ENOUGH_KEPT, ENOUGH_REJECTED = 0.9, 0.8
MISCALIBRATED = 0.1
ENOUGH_ROWS = 100


@dataclass(frozen=True, slots=True)
class Advice:
    kind: str
    finding: str
    remedy: str


def advise(result: "Evaluation") -> Iterator[Advice]:
    """Faults of the data come first, since they also distort the figures that the rest is drawn from."""
    for part in (_of_labels, _of_intents, _of_slots, _of_confidence, _of_the_test):
        yield from part(result)


def _of_labels(result: "Evaluation") -> Iterator[Advice]:
    if unknown := result.unknown_intents:
        close = closest(unknown[0], result.model_intents, SLIP)
        yield Advice(
            "unknown_intents",
            f"The model lacks {counted(len(unknown), 'intent')} of the test: {some(unknown)}.",
            (f'Is "{unknown[0]}" meant to be "{close}"? ' if close else "")
            + 'Such rows count as wrong. Train on these intents, rename them, or label the rows "oos".',
        )
    if empty := [each.row for each in result.errors if each.intent and not each.row.example.text.strip()]:
        yield Advice(
            "empty_rows",
            f"There is an intent but no text in {counted(len(empty), 'row')}.",
            f"Fill in or remove them. The first is at {empty[0].where}.",
        )
    if conflicts := [each for each in result.duplicates if each.conflicting]:
        yield Advice(
            "conflicts",
            f"More than one intent is given to {counted(len(conflicts), 'sentence')}.",
            f"Keep one for each. {_quoted(conflicts[0].rows[0])} is {' and '.join(conflicts[0].labels[:3])}.",
        )
    if suspects := result.mislabelled:
        yield Advice(
            "mislabelled",
            f"{counted(len(suspects), 'row')} may be mislabelled.",
            f"{_quoted(suspects[0].row)} is labelled {suspects[0].row.label} and reads as {suspects[0].top}. "
            "Mend each wrong label; where it is right, add more examples like the row.",
        )


def _of_intents(result: "Evaluation") -> Iterator[Advice]:
    support = {score.name: score.support for score in result.intents}
    told = set(result.unknown_intents)
    pairs = Counter[tuple[str, ...]]()
    for each in result.confusions:
        if each.intent not in told:
            pairs[tuple(sorted((each.intent, each.predicted)))] += each.count
    mixed = [
        (first, second, count)
        for (first, second), count in pairs.most_common()
        if count >= max(MIXED_UP[0], MIXED_UP[1] * (support[first] + support[second]))
    ]
    for number, (first, second, count) in enumerate(mixed[:MAX_PAIRS]):
        told |= {first, second}
        yield Advice(
            "confused",
            f"{first} and {second} are mixed up in {count:,} of their {support[first] + support[second]:,} rows.",
            "Merge them, or sharpen the difference."
            if number
            else "Merge them if one reply serves both. If not, add examples that differ only in what sets them apart.",
        )
    if weak := [s.name for s in result.intents if s.support and s.f1 < WEAK and s.name not in told]:
        yield Advice(
            "weak_intents",
            f"F1 is under {WEAK:.0%} for {counted(len(weak), 'intent')}: {some(weak)}.",
            "Add examples that are worded like the rows in error.",
        )


def _of_slots(result: "Evaluation") -> Iterator[Advice]:
    if weak := [score.name for score in result.slots if score.support and score.f1 < WEAK]:
        yield Advice(
            "weak_slots",
            f"F1 is under {WEAK:.0%} for {counted(len(weak), 'slot')}: {some(weak)}.",
            "Mark each in more examples, always with the same boundaries, or list its values as an entity.",
        )
    if unmarked := [score.name for score in result.slots if not score.support]:
        yield Advice(
            "unmarked_slots",
            f"The model finds {counted(len(unmarked), 'slot')} that no row marks: {some(unmarked)}.",
            "Such values count as wrong. Mark them in the rows if they are right.",
        )


def _of_confidence(result: "Evaluation") -> Iterator[Advice]:
    kept, rejected = result.in_scope_kept, result.out_of_scope_rejected
    if kept is not None and kept < ENOUGH_KEPT:
        yield Advice(
            "rejects_too_much",
            f"{percent(1 - kept)} of in-scope rows are rejected as out of scope.",
            "They are unlike any training example. Add examples in other words.",
        )
    if rejected is not None and rejected < ENOUGH_REJECTED:
        yield Advice(
            "rejects_too_little",
            f"{percent(1 - rejected)} of out-of-scope rows get an intent.",
            'Train on sentences like them, labelled "oos" in a file or under out_of_scope in a bot.',
        )
    if result.in_scope >= ENOUGH_ROWS and (result.ece or 0) > MISCALIBRATED:
        lean = sum(each.rows * (each.confidence - each.accuracy) for each in result.reliability)
        yield Advice(
            "miscalibrated",
            f"Confidence is too {'high' if lean > 0 else 'low'} on these rows (ECE {result.ece:.2f}).",
            "Choose any cut-off on confidence from the thresholds measured here, not at face value.",
        )


def _of_the_test(result: "Evaluation") -> Iterator[Advice]:
    if result.seen:
        rest = (
            ""
            if result.accuracy_unseen is None
            else f"Accuracy on the rest is {percent(result.accuracy_unseen)}. "
        )
        yield Advice(
            "seen",
            f"The model was trained on the wording of {counted(len(result.seen), 'tested row')}.",
            rest
            + (
                "Dialogues stay whole, so their common turns are in every fold."
                if result.setup.folds
                else "Test on new sentences, or use --folds."
            ),
        )
    if untested := result.untested_intents:
        yield Advice(
            "untested_intents",
            f"{counted(len(untested), 'intent')} could not be tested: {some(untested)}.",
            "Each needs at least two different examples."
            if result.setup.folds
            else "Add rows for each to the test.",
        )
    if copies := [each for each in result.duplicates if not each.conflicting]:
        yield Advice(
            "duplicates",
            f"There are copies of {counted(len(copies), 'sentence')}, which count more than once in the scores.",
            f"Reword or remove them. {_quoted(copies[0].rows[0])} is there {len(copies[0].rows):,} times.",
        )


def _quoted(row: Row) -> str:
    return f'"{shortened(row.example.text, 80)}"' + (f" ({row.where})" if row.where else "")
