"""Rows from a JSON or CSV file, each with its place, and errors that name that place."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from dimmi.csv_text import as_header, read_table
from dimmi.errors import DimmiError
from dimmi.files import read_text
from dimmi.names import repeated

MAX_VALUES = 10_000_000
"""Of a JSON text, counted by its commas and brackets. Each may take 25 times its size in memory."""


class Record(BaseModel):
    """What a foreign file says. Unknown fields are passed over, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if isinstance(value, dict) and None in value.values():
            return {k: v for k, v in value.items() if v is not None}
        return value


VERDICTS = dict.fromkeys("true t yes y 1 1.0 vero sì si wahr vrai verdadero verdadeiro".split(), True)
VERDICTS |= dict.fromkeys("false f no n 0 0.0 falso falsch faux".split(), False)
"""A spreadsheet saves true and false in its own language."""


def _verdict(value: Any) -> Any:
    return VERDICTS.get(value.strip().lower(), value.strip() or None) if isinstance(value, str) else value


Verdict = Annotated[bool | None, BeforeValidator(_verdict)]
R = TypeVar("R", bound=Record)


def file_format(path: Path) -> str:
    """The ending that says what a file holds, gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_json(path: Path) -> Any:
    return _decoded(read_text(path), path)


def loaded(text: str) -> Any:
    """None for what is not JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None


def _decoded(text: str, path: Path, line: int = 0, **options: Any) -> Any:
    """`line` is where the text stands, if it is one line of its file."""
    where = f"{path}:{line or 1}"
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES:
        raise DimmiError(f"{where}: JSON of more than {MAX_VALUES:,} values. Split it.")
    try:
        # Pages that were joined into one file each bring their byte order mark.
        return json.loads(text.lstrip("\ufeff"), strict=False, **options)
    except json.JSONDecodeError as error:
        raise DimmiError(
            f"{path}:{line or error.lineno}: this {'line ' * bool(line)}is not JSON ({error.msg}). "
            "Mend it or export it again."
        ) from None
    except (ValueError, RecursionError):
        raise DimmiError(f"{where}: nested too deeply, or a number is too long. Export it again.") from None
    except KeyError as twice:
        raise DimmiError(f'{where if line else path}: "{twice.args[0]}" is given twice. Keep one.') from None


def _objects(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    """The items of a JSON array, or the lines of JSON Lines, whichever of the two the file's name says."""
    if re.match(r"\s*(\[|\{\s*\n)", text):
        document = _decoded(text, path, object_pairs_hook=_once_each)
        items = document if isinstance(document, list) else [document]
        yield from ((f"{path}, item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(_lines(text), 1):
        if line.strip():
            yield f"{path}:{number}", _decoded(line, path, number, object_pairs_hook=_once_each)


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, re.finditer(r".*\n|.+", text))


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(made := dict(pairs)) < len(pairs):
        raise KeyError(repeated(key for key, _ in pairs))
    return made


def parse(model: type[R], value: Any, where: str, remedy: str) -> R:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        problem = "Input should be a JSON object" if first["type"] == "model_type" else first["msg"]
        at = f'"{field[1:]}": ' if field else ""
        raise DimmiError(
            f"{where}: {at}{problem.removeprefix('Value error, ').rstrip('.')}. {remedy}"
        ) from None


def read_rows(path: Path, columns: Mapping[str, Sequence[str]], shape: str) -> Iterator[tuple[str, Any]]:
    """The rows of a JSON, JSON Lines or CSV file, none of which may be lost.

    `columns` has each column that a table needs, with its other names. `shape` tells a user what is expected.
    """
    if file_format(path) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise DimmiError(f"{path}: this is a workbook. Save its sheet as CSV UTF-8.")
    text = read_text(path)
    if file_format(path) not in (".json", ".jsonl", ".ndjson") and not re.match(r'[\s\[]*\{\s*"', text):
        yield from read_table(text, path, columns, shape)
        return
    for where, row in _objects(text, path):
        if isinstance(row, dict) and not row.keys() >= columns.keys():
            row = dict(zip(as_header(list(row), columns) or row, row.values(), strict=True))
        yield where, row
