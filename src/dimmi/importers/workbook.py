"""The tables of an Excel or OpenDocument workbook, as `records.read_rows` gives those of a CSV file."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import time
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    HyperlinksNotSupported,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dimmi.csv_text import find_header
from dimmi.errors import DimmiError
from dimmi.files import MAX_CHARACTERS
from dimmi.importers.source import archive

MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_SHARED_USE = re.compile(rb't="s"[^<>]*><(?:\w+:)?v>(\d{1,9})<')
_OPEN_PART = re.compile(rb"<table:table(?:(-row|-cell)([^<>]*)>|\s)")
_REPEATED = re.compile(rb'-repeated="(\d{1,12})"')


class Unformatted(str):
    """A number, date or truth value. The sheet may show it otherwise, as it shows 0.15 as 15%."""


def read_sheets(
    path: Path, columns: Mapping[str, Sequence[str]], skipped: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows of each sheet that has these columns. The other sheets' places go to `skipped`."""
    for where, grid in read_grids(path):
        rows = ((f"{where}, row {number}", row) for number, row in enumerate(grid or (), 1) if any(row))
        if (header := find_header(rows, columns)) is None:
            skipped.append(where)
        else:
            yield from ((place, dict(zip(header, row, strict=False))) for place, row in rows)


def read_grids(path: Path) -> Iterator[tuple[str, list[list[str]] | None]]:
    """The place and the cells of each sheet that is not empty. A hidden sheet or a chart has None."""
    if zipfile.is_zipfile(path):
        _check_size(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            for about in book.sheets_metadata:
                where = f'{path}, sheet "{about.name}"'
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    if (sheet := _sheet(book, about.name)).height:
                        yield where, _grid(sheet)
                else:
                    yield where, None
    except CalamineError as error:
        raise DimmiError(
            f"{path}: cannot be read as a workbook ({error}). Save its sheet as CSV UTF-8."
        ) from None


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    """With as much as its format gives: .xls has no links, and .ods no merged cells either."""
    with suppress(HyperlinksNotSupported, MergedCellsNotSupported):
        return book.get_sheet_by_name(name, load_merged_cells=True, load_hyperlinks=True)
    with suppress(MergedCellsNotSupported):
        return book.get_sheet_by_name(name, load_merged_cells=True)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _check_size(path: Path) -> None:
    """A sheet is read as a full grid with each text written out, so a small file can fill the memory."""
    with archive(path) as zipped:
        names = zipped.namelist()
        texts = b"".join(zipped.read(name) for name in names if "sharedstrings" in name.lower())
        lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", texts)[1:])))
        sizes = [_excel_size(zipped.read(name), lengths) for name in names if "worksheets/" in name]
        sizes += [_open_size(zipped.read(name)) for name in names if name == "content.xml"]
    if sum(cells for cells, _ in sizes) > MAX_CELLS or sum(text for _, text in sizes) > MAX_CHARACTERS:
        raise DimmiError(
            f"{path}: its sheets span more than {MAX_CELLS:,} cells or {MAX_CHARACTERS // 10**6} million "
            "characters. Copy the table to a new workbook, or save it as CSV UTF-8."
        )


def _excel_size(sheet: bytes, lengths: Mapping[int, int]) -> tuple[int, int]:
    """The cells up to the last filled row and column, and the size of the shared texts in them."""
    cells = _FILLED_CELL.findall(sheet)
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    height = max((int(row) for _, row in cells), default=0)
    return width * height, sum(lengths.get(int(number), 0) for number in _SHARED_USE.findall(sheet))


def _open_size(content: bytes) -> tuple[int, int]:
    """The same of OpenDocument, where a row or a cell says how often it is repeated."""
    cells = text = row = column = rows = width = height = 0
    parts = _OPEN_PART.split(content)
    for kind, attributes, inside in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        times = int(found[1]) if (found := _REPEATED.search(attributes or b"")) else 1
        if kind is None:
            cells, row, width, height = cells + width * height, 0, 0, 0
        elif kind == b"-row":
            row, column, rows = row + times, 0, times
        else:
            column += times
            if b"value-type" in attributes:
                width, height, text = max(width, column), row, text + len(inside) * times * rows
    return cells + width * height, text


def _grid(sheet: CalamineSheet) -> list[list[str]]:
    grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    with suppress(HyperlinksNotSupported):
        for link in sheet.hyperlinks:
            (row, column), _ = link.range
            if link.target and row < len(grid) and column < len(grid[row]):
                words = grid[row][column]
                if words and link.target.removeprefix("mailto:").rstrip("/") not in words:
                    grid[row][column] = f"[{words}]({link.target})"
    with suppress(MergedCellsNotSupported):
        # One answer beside several questions is often one tall cell.
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            for below in grid[top + 1 : bottom + 1]:
                below[column : column + 1] = grid[top][column : column + 1]
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").strip()
    if isinstance(cell, float):
        return Unformatted(f"{cell:.15g}")
    return Unformatted(f"{cell:%H:%M}" if isinstance(cell, time) and not cell.second else cell)
