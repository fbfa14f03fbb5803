"""Dates and times in expressions, which are texts: `2027-03-01`, `09:30` or `2027-03-01 09:30:00`."""

import calendar
import operator
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from dimmi.bot.sandbox import bound

Moment = datetime | date | time

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_FIELD = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*")
_NUMBERS: dict[str, Callable[[datetime], int]] = {
    "M": lambda at: at.month,
    "L": lambda at: at.month,
    "d": lambda at: at.day,
    "D": lambda at: at.timetuple().tm_yday,
    "w": lambda at: at.isocalendar().week,
    "u": lambda at: at.isoweekday(),
    "H": lambda at: at.hour,
    "k": lambda at: at.hour or 24,
    "K": lambda at: at.hour % 12,
    "h": lambda at: at.hour % 12 or 12,
    "m": lambda at: at.minute,
    "s": lambda at: at.second,
    "S": lambda at: at.microsecond // 1000,
}


def _read(text: Any) -> Moment | None:
    if not isinstance(text, str) or not re.match(r"\d{4}-\d\d-\d\d|\d\d?:\d\d", text):
        return None
    try:
        if ":" in text[:3]:
            return time.fromisoformat(text if text[2] == ":" else f"0{text}").replace(tzinfo=None)
        return (
            date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text).replace(tzinfo=None)
        )
    except ValueError:
        return None


def _whole(moment: Moment) -> datetime:
    if isinstance(moment, time):
        return datetime.combine(date(1970, 1, 1), moment)
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _ordered(test: Callable[[datetime, datetime], bool]) -> Callable[[Any, Any], bool]:
    """A comparison of moments. Against a time of day only the time counts, and a bare date has none."""

    def compare(left: Any, right: Any) -> bool:
        pair = [_read(left), _read(right)]
        if any(isinstance(moment, time) for moment in pair):
            pair = [m.time() if isinstance(m, datetime) else m if isinstance(m, time) else None for m in pair]
        first, second = pair
        return first is not None and second is not None and test(_whole(first), _whole(second))

    return compare


def _later(text: Any, years: Any = 0, months: Any = 0, **span: Any) -> str | None:
    """A moment moved by years, months, days, hours, minutes or seconds, in the form that it had."""
    if (moment := _read(text)) is None:
        return None
    start = _whole(moment)
    year, month = divmod((start.year + int(years or 0)) * 12 + start.month - 1 + int(months or 0), 12)
    day = min(start.day, calendar.monthrange(year, month + 1)[1])
    end = start.replace(year, month + 1, day) + timedelta(**{unit: float(n or 0) for unit, n in span.items()})
    if isinstance(moment, time):
        return end.time().isoformat("seconds")
    return end.isoformat(" ", "seconds") if isinstance(moment, datetime) else end.date().isoformat()


def _formatted(text: Any, pattern: str) -> str | None:
    """A moment in a pattern of Unicode's and Java's letters, such as `EEE, MMM d` or `h:mm a`."""
    if (moment := _read(text)) is None:
        return None
    at = _whole(moment)

    def field(found: re.Match[str]) -> str:
        letter, width = found[2], len(found[0])
        if letter is None:
            return found[1].replace("''", "'") or "'"
        if letter == "E" or (letter in "ML" and width > 2):
            name = _DAYS.split()[at.weekday()] if letter == "E" else _MONTHS.split()[at.month - 1]
            return name if width > 3 else name[:3]
        if letter in "yY":
            return f"{at.year % 100 if width == 2 else at.year:0{width}}"
        if letter == "a":
            return "AM" if at.hour < 12 else "PM"
        return f"{_NUMBERS[letter](at):0{width}}" if letter in _NUMBERS else ""

    bound(5 * len(pattern))
    return _FIELD.sub(field, pattern)


def _to_milliseconds(text: Any) -> int | None:
    moment = _read(text)
    return None if moment is None else int(_whole(moment).replace(tzinfo=UTC).timestamp() * 1000)


def _from_milliseconds(count: Any) -> str | None:
    if not isinstance(count, int | float):
        return None
    return (_whole(time()) + timedelta(milliseconds=count)).isoformat(" ", "seconds")


FILTERS: dict[str, Callable[..., Any]] = {
    "before": _ordered(operator.lt),
    "after": _ordered(operator.gt),
    "not_after": _ordered(operator.le),
    "not_before": _ordered(operator.ge),
    "same_moment": _ordered(operator.eq),
    "later": _later,
    "date": _formatted,
    "to_milliseconds": _to_milliseconds,
    "from_milliseconds": _from_milliseconds,
}
