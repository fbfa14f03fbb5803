"""Examples from a JSON Lines file or a spreadsheet's CSV."""

import json
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from dimmi.errors import DimmiError
from dimmi.nlu.data import Example
from dimmi.nlu.languages import Language
from dimmi.nlu.markup import read_markup
from dimmi.records import Record, parse, read_rows
from dimmi.turn import MAX_TEXT, Slot

logger = logging.getLogger(__name__)

OUT_OF_SCOPE = "oos"
SHAPE = f'Each row needs a "text" and an "intent" ("{OUT_OF_SCOPE}" for a sentence to reject).'
COLUMNS = {
    "text": ("utterance", "sentence", "example", "phrase", "query", "question", "message", "testo", "frase"),
    "intent": ("intent name", "intent_name", "label", "category", "class", "intento"),
}
_WIDE = re.compile(r"[\u0300-\u036f\U00010000-\U0010ffff]")
"""What other programs count differently: an emoji as two, a separate accent as none."""


class _Span(Record):
    start: int = Field(ge=0)
    end: int
    slot: str = Field(min_length=1)
    value: Any = None


def _absent_if_empty(value: Any) -> Any:
    return value or None


def _words_of(cell: Any) -> Any:
    return cell.split() if isinstance(cell, str) else cell


def _spans_of(cell: Any) -> Any:
    return json.loads(cell) if isinstance(cell, str) and cell.startswith("[") else cell or ()


class Row(Record):
    """A message to parse, or to learn from if it has an intent."""

    text: str = Field(max_length=MAX_TEXT)
    language: Annotated[Language | None, BeforeValidator(_absent_if_empty)] = None
    dialogue: str = ""
    agent: str = ""
    requested: Annotated[tuple[str, ...], BeforeValidator(_words_of)] = ()

    def example(self) -> Example:
        return Example(self.text, None, (), self.language, self.dialogue or None, self.agent, self.requested)


class _Labelled(Row):
    intent: str
    slots: Annotated[tuple[_Span, ...], BeforeValidator(_spans_of)] = ()

    @model_validator(mode="after")
    def _slots_fit(self) -> Self:
        if not self.intent.strip():
            raise ValueError("the intent is empty")
        spans = sorted((span.start, span.end) for span in self.slots)
        if any(end > len(self.text) or not self.text[start:end].strip() for start, end in spans):
            raise ValueError(
                "a slot's start and end must hold words of the text, counted in characters from 0"
            )
        if any(first[1] > second[0] for first, second in pairwise(spans)):
            raise ValueError("two slots overlap")
        return self

    def example(self) -> Example:
        text, intent = self.text, self.intent.strip()
        spans = sorted(self.slots, key=lambda span: span.start)
        slots = tuple(Slot(s.start, s.end, s.slot, s.value or text[s.start : s.end]) for s in spans)
        if "slots" not in self.model_fields_set:
            with suppress(ValueError):  # In a file of real messages, brackets are more often just brackets.
                text, slots = read_markup(text)
        return replace(
            super().example(),
            text=text,
            intent=None if intent.lower() == OUT_OF_SCOPE else intent,
            slots=slots,
        )


def read_examples(path: Path) -> tuple[Example, ...]:
    examples, doubts = [], dict[str, list[str]]()
    for where, row in read_rows(path, COLUMNS, SHAPE):
        examples.append(parse(_Labelled, _tidied(row), where, SHAPE).example())
        if doubt := _doubt(row, examples[-1]):
            doubts.setdefault(doubt, []).append(where)
    for doubt, places in doubts.items():
        logger.warning("%s: %s Rows like this: %d.", places[0], doubt, len(places))
    if not any(example.text.strip() for example in examples):
        raise DimmiError(f"{path}: there are no examples in it. {SHAPE}")
    return tuple(_one_spelling(examples))


def _tidied(row: Any) -> Any:
    """`dimmi parse` writes null for out of scope. Beside an empty cell of slots, the text may have marks."""
    if not isinstance(row, dict):
        return row
    row = row | {"intent": OUT_OF_SCOPE} if row.get("intent", "") is None else row
    return row | {"slots": None} if row.get("slots") == "" else row


def _doubt(row: dict[str, Any], example: Example) -> str | None:
    """What may be meant, but more often loses or shifts a slot."""
    text = example.text
    if "slots" not in row and row.get("entities"):
        return '"entities" is not read. Name it "slots", each with "start", "end" and "slot".'
    if "slots" not in row and not example.slots and re.search(r"\w\] ?\(|\w\]\{", text):
        return "a slot's mark is not whole, so it is read as text. Write [words](slot)."
    for edge in (edge for slot in example.slots for edge in (slot.start, slot.end)):
        if _WIDE.search(text, 0, edge) and re.fullmatch("[A-Za-z]{2}", text[edge - 1 : edge + 1]):
            return "a slot starts or ends inside a word. Count Unicode code points, and not UTF-16 units."
    return None


def _one_spelling(examples: Sequence[Example]) -> Iterator[Example]:
    """`Greet.` and `greet` are one intent, spelt as most rows have it."""
    counts = Counter(example.intent for example in examples if example.intent)
    keys = {intent: unicodedata.normalize("NFKC", intent).casefold().rstrip(".") for intent in counts}
    usual = {keys[intent]: intent for intent, _ in reversed(counts.most_common())}
    return (replace(e, intent=usual[keys[e.intent]]) if e.intent else e for e in examples)
