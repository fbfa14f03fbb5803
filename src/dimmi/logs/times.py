"""Unix seconds from the times in a log. One that names no zone is in UTC."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import product

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs import values
from dimmi.logs.batch import Batch
from dimmi.logs.layout import DateOrder

YEAR_9000 = 2.2e11
SERIALS = (30_000, 70_000)
"""Days since 1900, as a spreadsheet counts them, from 1982 to 2091."""

_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d %Y", "%d-%B-%Y")
_CLOCKS = ("T%H:%M:%S%.f", " %H:%M:%S%.f", " %H:%M", "T%H:%M", " %I:%M:%S%.f %p", " %I:%M %p", " %H.%M.%S")
_COMPACT = r"^20\d\d[01]\d[0-3]\d(\d{6})?$"
_DIGITS = r"(\d{4})" + r"(\d\d)" * 5
_SLASHED = r"^(\d\d?)[/-](\d\d?)[/-](\d\d(?:\d\d)?)\b"


class Calendar:
    """Reads the times of one file. If its first dates could be either way round, all of them decide."""

    def __init__(self, order: DateOrder | None, again: Callable[[], Iterable[Batch]]) -> None:
        self.order, self.again = order, again
        self.formats: list[str] = []

    def seconds(self, batch: Batch) -> pl.Series:
        column = stamps(batch.rows)
        if column.dtype.is_temporal():
            return (
                column.cast(pl.Datetime("us", getattr(column.dtype, "time_zone", None))).dt.epoch("us") / 1e6
            ).alias("time")
        if column.drop_nulls().head(100).cast(pl.String).str.contains(_COMPACT).all():
            column = column.cast(pl.String).str.pad_end(14, "0").str.replace(_DIGITS, "$1-$2-$3 $4:$5:$6")
        plain = column.str.replace(",", ".", literal=True) if column.dtype == pl.String else column
        found = _counted(plain.cast(pl.Float64, strict=False), batch.sheet)
        if column.dtype == pl.String and found.null_count() > column.null_count():
            found = self._written(column, found)
            if values.unread(column, found).any():
                found = self._written(self._tidied(column, batch), found)
        problem = "Write times as 2027-01-31 14:30:00, or leave them out with --column time=."
        batch = Batch(batch.rows.with_columns(time=column), batch.before)
        batch.refuse(values.unread(column, found), "time", problem)
        return found.alias("time")

    def _written(self, column: pl.Series, found: pl.Series) -> pl.Series:
        """Tries the formats that have served so far, then those that fit the first time still unread."""
        for each in self.formats:
            found = found.fill_null(_parsed(column, each))
        while (left := values.unread(column, found)).any():
            if not (each := self._format(column.filter(left).head(1)) or ""):
                break
            self.formats.append(each)
            found = found.fill_null(_parsed(column, each))
        return found

    def _format(self, example: pl.Series) -> str | None:
        formats = (*map("".join, product(_DATES, _CLOCKS, ("%#z", ""))), *_DATES)
        return next((each for each in formats if _parsed(example, each)[0] is not None), None)

    def _tidied(self, column: pl.Series, batch: Batch) -> pl.Series:
        """With the year first, and without the ornaments that formats do not cover."""
        if column.str.contains(_SLASHED).any():
            self.order = self.order or _order([batch], final=False) or _order(self.again(), final=True)
            column = column.str.replace(r"^(\d\d?[/-]\d\d?[/-])(\d\d)\b", "${1}20$2")
            column = column.str.replace(_SLASHED, "$3-$1-$2" if self.order == "month-first" else "$3-$2-$1")
        column = column.str.normalize("NFKC").str.replace(
            r"^(\d\d?\.\d\d?\.|\d\d?-\p{L}+-)(\d\d)\b", "${1}20$2"
        )
        column = column.str.replace(r"(:\d\d),(\d)", "$1.$2").str.replace(r"^\p{L}{3}, ", "")
        column = column.str.replace_all(r",?\s+", " ").str.replace(r" ?(UTC|GMT)$", "").str.strip_chars()
        return column.str.replace(r"(:\d\d(?:\.\d+)?) (?:UTC|GMT)?([+-]\d)", "$1$2")


def stamps(rows: pl.DataFrame) -> pl.Series:
    """A time of day is joined to the date beside it."""
    if "time" not in rows.columns or "date" not in rows.columns:
        column = rows["time" if "time" in rows.columns else "date"]
        return values.texts(column) if column.dtype in (pl.String, pl.Time, pl.Categorical) else column
    time, date = values.texts(rows["time"]), values.texts(rows["date"]).str.strip_suffix(" 00:00:00")
    clock = time.str.contains(r"^\d\d?[:.]\d\d([:. ]|$)").fill_null(False)
    return (date + " " + time).zip_with(clock, time).alias("time")


def _parsed(column: pl.Series, form: str) -> pl.Series:
    with suppress(pl.exceptions.PolarsError):
        times = column.str.to_datetime(form, time_unit="us", strict=False, cache=False)
        # A format's year also takes the 31 of "31-01-27".
        return (times.dt.epoch("us") / 1e6).set(times.dt.year() < 1900, None)
    return column.cast(pl.Float64, strict=False).clear(len(column))


def _counted(numbers: pl.Series, sheet: bool) -> pl.Series:
    """Seconds, or thousandths, millionths or billionths of them, which their size tells."""
    if sheet and numbers.is_between(*SERIALS).all():
        return ((numbers - 25_569) * 86_400).round(3)
    for _ in range(3):
        numbers = (numbers / 1000).zip_with(numbers.abs() > YEAR_9000, numbers)
    return numbers.set(~numbers.is_between(0, YEAR_9000), None)


def _order(batches: Iterable[Batch], final: bool) -> DateOrder | None:
    """What a day above 12 shows. With `final`, a file whose dates do not show it is an error."""
    doubt = None
    for batch in batches:
        column = stamps(batch.rows).cast(pl.String)
        first, second = (column.str.extract(_SLASHED, group).cast(pl.Int8) for group in (1, 2))
        if (first > 12).any() or (second > 12).any():
            return "day-first" if (first > 12).any() else "month-first"
        doubt = doubt or Batch(batch.rows.with_columns(time=column), batch.before).first(
            first != second, "time"
        )
    if final and doubt:
        raise DimmiError(
            f'{doubt[0]}: "{doubt[1]}" could have the day or the month first, and no date in the file tells which. '
            "Give --dates day-first or --dates month-first."
        )
    return "day-first" if final else None
