"""Examples from a JSON Lines file or a spreadsheet's CSV."""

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
from dimmi.nlu.data import MAX_TEXT, Example
from dimmi.nlu.languages import Language
from dimmi.nlu.markup import read_markup
from dimmi.records import Record, parse, read_rows
from dimmi.turn import Slot

OUT_OF_SCOPE = "oos"
SHAPE = f'Each row needs a "text" and an "intent" ("{OUT_OF_SCOPE}" for a sentence to reject).'
COLUMNS = {
    "text": ("utterance", "sentence", "example", "phrase", "query", "question", "message", "testo", "frase"),
    "intent": ("intent name", "intent_name", "label", "category", "class", "intento"),
}


class _Span(Record):
    start: int = Field(ge=0)
    end: int
    slot: str = Field(min_length=1)
    value: Any = None


def _absent_if_empty(value: Any) -> Any:
    return value or None


def _words_of(cell: Any) -> Any:
    return cell.split() if isinstance(cell, str) else cell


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
    intent: str = Field(pattern=r"\S")
    slots: Annotated[tuple[_Span, ...], BeforeValidator(lambda value: value or ())] = ()

    @model_validator(mode="after")
    def _slots_fit(self) -> Self:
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
    examples = [
        parse(_Labelled, _null_as_oos(row), where, SHAPE).example()
        for where, row in read_rows(path, COLUMNS, SHAPE)
    ]
    if not any(example.text.strip() for example in examples):
        raise DimmiError(f"{path}: there are no examples in it. {SHAPE}")
    return tuple(_one_spelling(examples))


def _null_as_oos(row: Any) -> Any:
    """As `dimmi parse` writes it."""
    return row | {"intent": OUT_OF_SCOPE} if isinstance(row, dict) and row.get("intent", "") is None else row


def _one_spelling(examples: Sequence[Example]) -> Iterator[Example]:
    """`Greet` and `greet` are one intent, spelt as most rows have it."""
    counts = Counter(example.intent for example in examples if example.intent)
    keys = {intent: unicodedata.normalize("NFC", intent.casefold()) for intent in counts}
    usual = {keys[intent]: intent for intent, _ in reversed(counts.most_common())}
    return (replace(e, intent=usual[keys[e.intent]]) if e.intent else e for e in examples)
