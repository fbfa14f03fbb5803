"""The values of a JSON or JSON Lines file, a block at a time and still as text."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from dimmi.errors import DimmiError
from dimmi.files import MAX_CHARACTERS, open_text, too_long
from dimmi.logs.batch import BLOCK
from dimmi.records import file_format, loaded

LOOKED_AT = 20
"""The records that tell what kind a log is."""

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_LISTS = ("logs", "conversations", "sessions", "trackers", "dialogues", "data", "items", "results", "records")
"""Where a page of an export keeps its records."""


def read_values(path: Path, skipped: list[str], start: int | None = None) -> Iterator[pl.DataFrame]:
    """Frames of `json` and the `line` that it starts on. A line of JSON Lines may yet prove to be broken.

    `start` is the size of the first block, for a caller that only takes a look.
    """
    with open_text(path) as file:
        first = file.read(start or BLOCK)
        lines = first.strip().split("\n", 5)[:5]
        named = file_format(path) != ".json" and not _records(loaded(lines[0])) and lines[0] != "{"
        by_line = not first.lstrip().startswith("[") and (
            named
            or any(
                line.startswith("{") and isinstance(value := loaded(line), dict) and not _records(value)
                for line in (lines if lines[1:] else ())  # A lone line reads the same either way.
            )
        )
        blocks = _lines(file, first) if by_line else _items(file, first, path, skipped, start and LOOKED_AT)
        yield from (values for values in blocks if values.height)


def _lines(file: TextIO, first: str) -> Iterator[pl.DataFrame]:
    start = 1
    for block in chain([first], iter(lambda: file.read(BLOCK), "")):
        lines = (block + file.readline()).removesuffix("\n").split("\n")
        # Pages that were joined into one file each bring their byte order mark.
        values = pl.DataFrame({"json": pl.Series(lines).str.strip_chars(" \t\ufeff")})
        yield values.with_row_index("line", start).filter(pl.col("json") != "")
        start += len(lines)


def _items(
    file: TextIO, text: str, path: Path, skipped: list[str], most: int | None
) -> Iterator[pl.DataFrame]:
    """The items of an array, or whole values one after another, without holding them all.

    Of a page it gives only the first `most` records.
    """
    decoder, line = json.JSONDecoder(strict=False), 1
    while text:
        found: list[tuple[int, str]] = []
        done, error = 0, None
        while (start := _BETWEEN.match(text, done).end()) < len(text):  # type: ignore[union-attr]
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as failure:
                error = failure
                break
            except (ValueError, RecursionError):
                raise DimmiError(f"{path}:{line}: nested too deeply, or a number is too long.") from None
            line += text.count("\n", done, start)
            records = _records(value)
            parts = (
                [text[start:end].replace("\n", " ")] if records is None else map(json.dumps, records[:most])
            )
            found += ((line, part) for part in parts)
            line, done = line + text.count("\n", start, end), end
        yield pl.DataFrame(found, schema={"line": pl.UInt32, "json": pl.String}, orient="row")
        at = line + text.count("\n", done, error.pos if error else done)
        cut = error and (error.msg.startswith("Unterminated") or len(text[error.pos :].strip()) < 7)
        if error and not cut:
            raise DimmiError(f"{path}:{at}: this is not JSON ({error.msg}). Mend it or export it again.")
        if len(text) - done > MAX_CHARACTERS:
            raise too_long(f"{path}:{line}: one JSON value")
        if not (more := file.read(max(BLOCK, len(text) - done))):
            skipped += [f"{path}:{at}"] if error else []
            return
        text = text[done:] + more


def _records(value: Any) -> list[Any] | None:
    """The records of a page, unless it is a record itself."""
    if not isinstance(value, dict) or any(
        re.search("(?i)^id$|(conv|sess|dialog).*id$", key) for key in value
    ):
        return None
    lists = (value[name] for name in _LISTS if isinstance(value.get(name), list))
    records = next((each for each in lists if all(isinstance(item, dict) for item in each)), None)
    # Messages that name no conversation are those of one transcript.
    return None if records and records[0].keys() <= {"from", "value", "role", "content", "text"} else records
