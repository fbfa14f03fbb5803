"""Rows that are themselves likely to be at fault: mislabelled, written twice, or labelled two ways."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from dimmi.evaluation.rows import Prediction, Row, wording

SUSPICIOUS, SUSPICIOUS_IF_FAR_OFF = 0.8, 0.5
"""The confidence in another intent from which the label, not the model, is the one to doubt.

A model's own mistakes mostly keep the right intent near the top, so less is needed where it is far off.
"""


@dataclass(frozen=True, slots=True)
class Duplicate:
    """Rows with one wording."""

    rows: tuple[Row, ...]

    @property
    def text(self) -> str:
        return self.rows[0].example.text

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row.label for row in self.rows))

    @property
    def conflicting(self) -> bool:
        return len(self.labels) > 1

    def to_json(self) -> dict[str, Any]:
        rows = [{"where": r.where, "text": r.example.text, "intent": r.example.intent} for r in self.rows]
        return {"text": self.text, "conflicting": self.conflicting, "rows": rows}


def mislabelled(predictions: Sequence[Prediction], unknown: Container[str]) -> tuple[Prediction, ...]:
    """The surest first. A label that the model lacks is `unknown`, and its rows say nothing."""
    found = (
        row
        for row in predictions
        if row.confidence >= (SUSPICIOUS_IF_FAR_OFF if row.far_off else SUSPICIOUS)
        and not (row.right or row.rejected or row.row.label in unknown)
    )
    return tuple(sorted(found, key=lambda row: -row.confidence))


def duplicates(rows: Sequence[Row]) -> tuple[Duplicate, ...]:
    """Conflicts first. Turns of dialogues are left alone: "yes" comes again and again, with many meanings."""
    turns = Counter(row.example.dialogue for row in rows)
    twins: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        example = row.example
        if example.dialogue is None or turns[example.dialogue] == 1:
            twins[wording(example.text), example.language, example.agent, example.requested].append(row)
    found = (Duplicate(tuple(group)) for group in twins.values() if len(group) > 1)
    return tuple(sorted(found, key=lambda duplicate: (not duplicate.conflicting, -len(duplicate.rows))))
