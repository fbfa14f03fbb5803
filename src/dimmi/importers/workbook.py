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

from dimmi.errors import DimmiError
from dimmi.importers.source import archive
from dimmi.records import find_header

MAX_CELLS = 5_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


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
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=True, load_hyperlinks=True)
                    if sheet.height:
                        yield where, _grid(sheet)
                else:
                    yield where, None
    except CalamineError as error:
        raise DimmiError(
            f"{path}: cannot be read as a workbook ({error}). Save its sheet as CSV UTF-8."
        ) from None


def _check_size(path: Path) -> None:
    """A sheet is read as a full grid, so one stray cell in a far corner would fill the memory."""
    with archive(path) as zipped:
        for name in (name for name in zipped.namelist() if "worksheets/" in name):
            cells = _FILLED_CELL.findall(zipped.read(name))
            width = max((int(column, 36) for column, _ in cells), default=0)
            if width * max((int(row) for _, row in cells), default=0) > 10 * MAX_CELLS:
                raise DimmiError(
                    f"{path}: a sheet spans millions of cells. Copy the table to a new workbook."
                )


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
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, time) and not cell.second:
        return f"{cell:%H:%M}"
    return str(cell).replace("\r\n", "\n").strip()
