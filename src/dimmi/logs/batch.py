"""What the readers of plain files share: one job, and the batches of rows that they yield."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs.layout import SHAPE, Layout, Samples, is_log
from dimmi.logs.table import DETAILS
from dimmi.pages import shortened, some

logger = logging.getLogger(__name__)

BLOCK = 8_000_000
"""Characters that are read at a time."""
SAMPLE = 100
"""Rows whose values help to tell what a column holds."""


class NotALogError(DimmiError):
    """A file is something else. One that was only found in a folder is passed over."""


@dataclass
class Job:
    """One reading of some logs."""

    layout: Layout
    folder: Path
    """For temporary files."""
    detailed: bool = False
    skipped: list[str] = field(default_factory=list)
    """The places of lines that could not be read."""
    mapped: set[str] = field(default_factory=set)
    """The fields whose column, as the layout names it, some file has."""
    assistants: dict[str, str] = field(default_factory=dict)
    """The bot of each Watson assistant."""
    next_piece: Callable[[], int] = field(default_factory=lambda: count().__next__)
    warned: set[str] = field(default_factory=set)

    def fields(self, samples: Samples) -> dict[str, str]:
        found = self.layout.fields(samples)
        self.mapped |= {name for name in self.layout.columns if name in found}
        # Beside "reply", dimmi's own tables count the bot's messages in "replies".
        own = (*self.details, *["replies"] * (found.get("reply") == "reply"))
        return found | {name: name for name in own if name in samples and name not in found.values()}

    @property
    def details(self) -> Sequence[str]:
        return list(DETAILS) if self.detailed else ["scheduled"]

    def log_fields(self, samples: Samples, where: str) -> dict[str, str]:
        if not is_log(found := self.fields(samples)):
            raise not_a_log(where, list(samples), found)
        return found

    def warn_once(self, topic: str, message: str) -> None:
        if topic not in self.warned:
            self.warned.add(topic)
            logger.warning("%s", message)


@dataclass(frozen=True)
class Batch:
    rows: pl.DataFrame
    """A column for each field that the file has, not yet typed, and the `line` of each row."""
    before: str
    """What a line's number follows, to name its place."""
    sheet: bool = False
    """Whether a spreadsheet may have saved it."""

    def first(self, condition: pl.Series, name: str) -> tuple[str, str] | None:
        """The place and the value of a field in the first row for which a condition holds."""
        if not condition.any():
            return None
        row = self.rows.filter(condition).row(0, named=True)
        return f"{self.before}{row['line']}", shortened(str(row.get(name) or ""), 60)

    def refuse(self, condition: pl.Series, name: str, problem: str) -> None:
        if found := self.first(condition, name):
            raise DimmiError(f'{found[0]}: "{name}" is "{found[1]}". {problem}')


def not_a_log(where: str, columns: Sequence[str], found: Mapping[str, str]) -> NotALogError:
    lacking = "text" if "conversation" in found else "conversation"
    named = some([f'"{shortened(column, 40)}"' for column in columns if column], 12)
    return NotALogError(f'{where}: nothing is known as "{lacking}"{f" among {named}" * bool(named)}. {SHAPE}')


def samples_of(table: pl.DataFrame) -> dict[str, list[str]]:
    return {
        column.name: [str(v) for v in column.head(SAMPLE).to_list() if v not in (None, "")]
        for column in table
    }


def renamed(table: pl.DataFrame, fields: Mapping[str, str], lines: pl.Series) -> pl.DataFrame:
    # By name and not by expression, for which "*" or "^a$" would be a pattern.
    return pl.DataFrame(
        {name: table[column] for name, column in fields.items()} | {"line": lines.cast(pl.Int64)}
    )
