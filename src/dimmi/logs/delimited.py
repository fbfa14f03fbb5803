"""Logs in CSV, with any usual separator, and in workbooks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import polars as pl

from dimmi.csv_text import MAX_TITLE_ROWS, SEPARATORS, split_rows
from dimmi.errors import DimmiError
from dimmi.files import open_text
from dimmi.logs.batch import BLOCK, SAMPLE, Batch, Job, not_a_log, renamed, samples_of
from dimmi.logs.layout import comparable, is_log

MAX_CELL_LINES = 10_000
"""A quote that stays open for longer was never meant to hold them."""


def read_delimited(path: Path, name: str, job: Job) -> Iterator[Batch]:
    with open_text(path) as file:
        if not (head := list(islice(file, MAX_TITLE_ROWS))):
            return
        tables = {sign: list(split_rows("".join(head), sign)) for sign in SEPARATORS}
        # The right separator finds the most fields. A wrong one can find "transcript" in a title.
        sign = max(tables, key=lambda each: _header((cells for _, cells in tables[each]), job)[1])
        header = _known_header([cells for _, cells in tables[sign]], job, f"{name}:1")
        start = next(number for number, cells in tables[sign] if cells is header) + _height(header)
        table = _Table(header, job, f"{name}:")
        for block in _blocks(file, "".join(head[start:])):
            cells, lines = _regular(block, sign, len(header)) or _irregular(block, sign, table, start)
            yield table.batch(cells, lines + start + 1)
            start += block.count("\n")


def read_workbook(path: Path, name: str, job: Job) -> Iterator[Batch]:
    """Every sheet that holds a log."""
    from dimmi.importers.workbook import read_grids

    others = []
    grids = [(where.replace(str(path), name), grid) for where, grid in read_grids(path) if grid]
    for where, grid in grids:
        if (header := _header(grid[:MAX_TITLE_ROWS], job)[0]) is None:
            others.append(grid)
            continue
        start = grid.index(header) + 1
        cells = _cells(grid[start:], len(header))
        yield _Table(header, job, f"{where}, row ").batch(cells, _count(cells) + start + 1)
    if len(others) == len(grids):
        _known_header(max(others, key=len, default=[])[:MAX_TITLE_ROWS], job, name)


class _Table:
    def __init__(self, header: list[str], job: Job, before: str) -> None:
        self.header, self.job, self.before = [cell.strip() for cell in header], job, before
        self.fields: dict[str, str] = {}

    def batch(self, cells: pl.DataFrame, lines: pl.Series) -> Batch:
        columns = {
            name: column for name, column in reversed(list(zip(self.header, cells, strict=True))) if name
        }
        table = pl.DataFrame(dict(reversed(columns.items())))
        if not self.fields:
            first = table.head(SAMPLE).select(pl.all().str.strip_chars())
            self.fields = self.job.log_fields(samples_of(first), f"{self.before}1")
            names = list(map(comparable, self.header))
            if twice := next((c for c in self.fields.values() if names.count(comparable(c)) > 1), None):
                raise DimmiError(f'{self.before}1: two columns are named "{twice}". Rename one.')
        rows = renamed(table, self.fields, lines).with_columns(
            pl.col(pl.String).str.strip_chars(" \t\n\xa0\0\ufeff")
        )
        # Pages that were joined into one file each bring their header.
        again = pl.all_horizontal(pl.col(name).eq_missing(column) for name, column in self.fields.items())
        return Batch(rows.filter(~again), self.before, sheet=True)


def _header(rows: Iterable[list[str] | None], job: Job) -> tuple[list[str] | None, int]:
    """The row that names the most fields, if those make a log, and how many."""
    found = [(row, job.layout.fields(dict.fromkeys(map(str.strip, row), ()))) for row in rows if row]
    # A column called "conversation" or "text" may turn out to hold whole transcripts.
    row, fields = max(found, key=lambda each: (is_log(each[1]), len(each[1])), default=(None, {}))
    enough = is_log(fields) or fields.keys() & {"conversation", "text"}
    return (row, len(fields)) if enough else (None, 0)


def _known_header(rows: Sequence[list[str] | None], job: Job, where: str) -> list[str]:
    if (header := _header(rows, job)[0]) is None:
        raise not_a_log(where, next((row for row in rows if row and sum(map(bool, row)) > 1), []), {})
    return header


def _blocks(file: TextIO, first: str) -> Iterator[str]:
    """Runs of whole rows."""
    while block := first + file.read(BLOCK) + file.readline():
        first, more, quotes = "", list[str](), block.count('"')
        while quotes % 2 and len(more) < MAX_CELL_LINES and (line := file.readline()):
            more.append(line)
            quotes += line.count('"')
        yield "".join(chain([block], more))


def _regular(block: str, sign: str, width: int) -> tuple[pl.DataFrame, pl.Series] | None:
    """The cells and their lines from 0, if each row is whole and quoted by the book. Polars trusts that it is."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"{sign}\n]*)'
    row = rf"{cell}(?:{re.escape(sign) if sign == '|' else sign}{cell}){{{width - 1}}}"
    if not 1 < width <= 200 or not pl.Series([block]).str.contains(rf"\A(?:{row}\n)*\z")[0]:
        return None
    cells = pl.read_csv(block.encode(), has_header=False, separator=sign, infer_schema=False)
    if cells.height == block.count("\n"):
        return cells, _count(cells)
    inner = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))).to_series()
    return cells, _count(cells) + inner.cum_sum() - inner


def _irregular(block: str, sign: str, table: _Table, start: int) -> tuple[pl.DataFrame, pl.Series]:
    """The same of any text. A row that was cut short, or that has too many cells, is skipped."""
    width = len(table.header)
    rows = dict(split_rows(block, sign))
    rows = {number: row for number, row in rows.items() if row is None or any(map(str.strip, row))}
    whole = [row for row in rows.values() if row is not None]
    # Some programs leave out the empty cells at a row's end, so only a cell that others fill counts as lost.
    filled = [sum(any(row[column:]) for row in whole) for column in range(width)]
    needed = sum(count >= 0.9 * (len(whole) - 1) and count > 0 for count in filled)
    kept = {n: row for n, row in rows.items() if row and len(row) >= needed and not any(row[width:])}
    table.job.skipped += (f"{table.before}{start + number + 1}" for number in rows if number not in kept)
    return _cells(kept.values(), width), pl.Series(list(kept), dtype=pl.Int64)


def _cells(rows: Iterable[list[str]], width: int) -> pl.DataFrame:
    columns = list(zip(*((row + [""] * width)[:width] for row in rows), strict=True)) or [()] * width
    return pl.DataFrame(
        {str(number): pl.Series(cells, dtype=pl.String) for number, cells in enumerate(columns)}
    )


def _count(cells: pl.DataFrame) -> pl.Series:
    return pl.int_range(cells.height, eager=True)


def _height(row: Sequence[str]) -> int:
    return 1 + sum(cell.count("\n") for cell in row)
