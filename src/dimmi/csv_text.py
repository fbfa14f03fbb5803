"""The rows of a CSV text as people and spreadsheets save it, under a header that has to be found."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from dimmi.errors import DimmiError
from dimmi.files import MAX_CHARACTERS
from dimmi.names import repeated

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 50

_QUOTED = r' *"(?:[^"]|"")*+"[^\S\t\n]*'
_SHEET_ERROR = re.compile(r"#(NAME\?|N/A|REF!|VALUE!|DIV/0!|ERROR!|NOME\?|N/D|RIF!|VALORE!)")


class NoHeaderError(DimmiError):
    """A text file is not the table that was wanted."""


def read_table(
    text: str, path: Path, columns: Mapping[str, Sequence[str]], shape: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows under the header. The header tells the delimiter, and may have a title above it."""
    for delimiter in SEPARATORS:
        rows = _cells(text, path, delimiter)
        if (header := find_header(((where, row or []) for where, row in rows), columns)) is None:
            continue
        for where, row in rows:
            if row is None:
                raise DimmiError(
                    f"{where}: a quote opens here and is never closed at the end of a cell. Close it or remove it."
                )
            if any(row[len(header) :]):
                raise DimmiError(
                    f'{where}: more cells than columns. Put text with a "{delimiter}" in quotes.'
                )
            cells = dict(zip(header, row, strict=False))
            if lost := next(filter(_SHEET_ERROR.fullmatch, (cells.get(name, "") for name in columns)), None):
                raise DimmiError(
                    f"{where}: a spreadsheet has put {lost} in place of a text. "
                    "Type it again, with ' before a first +, - or =."
                )
            if again := as_header(row, columns):  # Tables that were joined each bring their own.
                header = again
            elif not all(re.fullmatch("(:?---+:?)?", cell) for cell in row):  # Markdown's rule.
                yield where, cells
        return
    raise NoHeaderError(f"{path}:1: no row names the columns. {shape}")


def find_header(
    rows: Iterator[tuple[str, list[str]]], columns: Mapping[str, Sequence[str]]
) -> list[str] | None:
    """The names of a table's columns, in lower case. The rows up to that one are used up."""
    for where, row in islice(rows, MAX_TITLE_ROWS):
        if header := as_header(row, columns):
            if twice := repeated(header):
                raise DimmiError(f'{where}: two columns are named "{twice}". Rename one.')
            return header
    return None


def split_rows(text: str, sign: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line, from 0. None for a line whose quote is not closed at the end of a cell.

    `csv` alone would follow a stray quote through the lines after it.
    """
    csv.field_size_limit(MAX_CHARACTERS)  # A transcript is one cell.
    cell = rf'(?:{_QUOTED}|(?! *")[^{sign}\n]*+)'
    by_the_book = rf"(?!\Z){cell}(?:[{sign}]{cell})*+(?:\n|\Z)"
    line = 0
    for found in re.finditer(rf"(?:{by_the_book}){{1,1000}}+|(?P<stray>.+)\n?", text):
        reader, first = csv.reader(io.StringIO(found[0]), delimiter=sign, skipinitialspace=True), line
        stray = found["stray"]
        for row in reader:
            yield line, _as_typed(stray, sign, row) if stray else row
            line = first + reader.line_num


def _as_typed(line: str, sign: str, row: list[str]) -> list[str] | None:
    """A cell that only starts with a quotation keeps it, as in: "yes" I said"""
    if line.count('"') % 2 or "\n" in row[-1] or len(pieces := line.split(sign)) != len(row):
        return None
    return [
        cell if re.fullmatch(_QUOTED, piece.rstrip()) else piece
        for cell, piece in zip(row, pieces, strict=True)
    ]


def _cells(text: str, path: Path, delimiter: str) -> Iterator[tuple[str, list[str] | None]]:
    """The rows that are not empty, each with its place."""
    for line, row in split_rows(text, delimiter):
        cells = row and [cell.lstrip("\ufeff").strip() for cell in row]
        if cells is None or any(cells):
            yield f"{path}:{line + 1}", cells


def as_header(row: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[str] | None:
    names = [cell.lower() for cell in row]
    for column, others in columns.items():
        if (found := next((name for name in (column, *others) if name in names), None)) is None:
            return None
        names[names.index(found)] = column
    return names
