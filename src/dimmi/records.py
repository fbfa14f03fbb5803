"""Rows from a JSON or CSV file, each with its place, and errors that name that place."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from dimmi.errors import DimmiError
from dimmi.files import read_lines, read_text

MAX_TITLE_ROWS = 50
_END = "\uffff"
"""A last line that no text has. A cell that swallows it had an open quote, and has swallowed rows too."""


class NoHeaderError(DimmiError):
    """A text file is not the table that was wanted."""


class Record(BaseModel):
    """What a foreign file says. Unknown fields are passed over, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value


VERDICTS = dict.fromkeys("true t yes y 1 1.0 vero sì si".split(), True)
VERDICTS |= dict.fromkeys("false f no n 0 0.0 falso".split(), False)
"""An Italian spreadsheet saves its own words for true and false."""


def _verdict(value: Any) -> Any:
    return VERDICTS.get(value.strip().lower(), value.strip() or None) if isinstance(value, str) else value


Verdict = Annotated[bool | None, BeforeValidator(_verdict)]
R = TypeVar("R", bound=Record)


def file_format(path: Path) -> str:
    """The ending that says what a file holds, gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_objects(path: Path, skipped: list[str]) -> Iterator[tuple[str, Any]]:
    """The values of a JSON Lines or JSON file. The places of lines that are not JSON go to `skipped`."""
    if file_format(path) == ".json":
        try:
            document = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            # A whole value with more after it is JSON Lines under another name.
            if error.msg != "Extra data":
                raise DimmiError(
                    f"{path}:{error.lineno}: this is not JSON ({error.msg}). Mend it or export it again; "
                    "if it has one object a line, name it .jsonl."
                ) from None
        except (ValueError, RecursionError):
            raise DimmiError(
                f"{path}:1: this is not JSON within the limits on nesting and digits. Export it again."
            ) from None
        else:
            items = document if isinstance(document, list) else [document]
            yield from ((f"{path}, item {number}", item) for number, item in enumerate(items, 1))
            return
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                # Pages that were joined into one file each bring their byte order mark.
                yield f"{path}:{number}", json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            skipped.append(f"{path}:{number}")


def parse(model: type[R], value: Any, where: str, remedy: str) -> R:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        problem = "Input should be a JSON object" if first["type"] == "model_type" else first["msg"]
        at = f'"{field[1:]}": ' if field else ""
        raise DimmiError(f"{where}: {at}{problem.removeprefix('Value error, ')}. {remedy}") from None


def read_rows(path: Path, columns: Mapping[str, Sequence[str]], shape: str) -> Iterator[tuple[str, Any]]:
    """The rows of a JSON, JSON Lines or CSV file, none of which may be lost.

    `columns` has each column that a table needs, with its other names. `shape` tells a user what is expected.
    """
    if file_format(path) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise DimmiError(f"{path}: this is a workbook. Save its sheet as CSV UTF-8.")
    if file_format(path) not in (".json", ".jsonl", ".ndjson"):
        yield from _table(path, columns, shape)
        return
    skipped: list[str] = []
    yield from read_objects(path, skipped)
    if skipped:
        raise DimmiError(f"{skipped[0]}: this line is not JSON. Mend it or remove it.")


def _table(
    path: Path, columns: Mapping[str, Sequence[str]], shape: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows under the header. The header tells the delimiter, and may have a title above it."""
    for delimiter in ",;\t|":
        rows = _cells(path, delimiter)
        if (header := find_header(rows, columns)) is None:
            continue
        for where, row in rows:
            if row[-1].endswith(_END):
                raise DimmiError(f"{where}: a quote opens here and is never closed. Close it or remove it.")
            if any(row[len(header) :]):
                raise DimmiError(
                    f'{where}: more cells than columns. Put text with a "{delimiter}" in quotes.'
                )
            if not _header(row, columns):
                yield where, dict(zip(header, row, strict=False))
        return
    raise NoHeaderError(f"{path}:1: no row names the columns. {shape}")


def find_header(
    rows: Iterator[tuple[str, list[str]]], columns: Mapping[str, Sequence[str]]
) -> list[str] | None:
    """The names of a table's columns, in lower case. The rows up to that one are used up."""
    for where, row in islice(rows, MAX_TITLE_ROWS):
        if header := _header(row, columns):
            if twice := next((name for name in columns if header.count(name) > 1), None):
                raise DimmiError(f'{where}: two columns are named "{twice}". Rename one.')
            return header
    return None


def _cells(path: Path, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """The rows that are not empty, each with the line that it starts on."""
    reader = csv.reader(chain(read_lines(path), [_END]), delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and cells != [_END]:
                yield f"{path}:{start}", cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise DimmiError(f"{path}:{start}: {error}. Check the quotes on this line.") from None


def _header(row: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[str] | None:
    names = [cell.lower() for cell in row]
    for column, others in columns.items():
        if (found := next((name for name in (column, *others) if name in names), None)) is None:
            return None
        names[names.index(found)] = column
    return names
