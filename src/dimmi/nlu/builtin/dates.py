"""Rules for dates: single days, calendar periods and ranges."""

from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, NamedTuple

from dimmi.nlu.builtin.amounts import DAY, SECONDS, Duration
from dimmi.nlu.builtin.chart import Context, Rules

_MONTHS = {"month": 1, "quarter": 3, "year": 12}

rules = Rules()


class Recurring(NamedTuple):
    """A date that was said in part, and so comes round again: "Friday", "the 5th", "5 March", "March"."""

    weekday: int | None = None
    day: int | None = None
    month: int | None = None


class Days(NamedTuple):
    first: date
    last: date
    grain: str = "day"
    alternative: date | None = None
    recurring: Recurring | None = None

    def details(self) -> dict[str, Any]:
        details = {"grain": self.grain}
        if self.last != self.first:
            details["end"] = self.last.isoformat()
        if self.alternative:
            details["alternative"] = self.alternative.isoformat()
        return details


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _moved(day: date, duration: Duration, sign: int) -> date:
    months, rest = divmod(duration.months, 1)
    days = rest * 30 if duration.months else duration.seconds / DAY
    return _add_months(day, sign * int(months)) + timedelta(sign * int(days))


def _period(day: date, grain: str, shift: int = 0) -> Days:
    """The week, weekend, month, quarter or year around a day, or the one `shift` away."""
    if months := _MONTHS.get(grain):
        first = _add_months(day.replace(day=1), shift * months - (day.month - 1) % months)
        return Days(first, _add_months(first, months) - timedelta(1), grain)
    sunday = day + timedelta(6 - day.weekday() + 7 * shift)
    if grain == "weekend":
        return Days(sunday - timedelta(1), sunday)
    return Days(sunday - timedelta(6), sunday, grain)


def _single(day: date) -> Days:
    return Days(day, day)


def _occurrence(recurring: Recurring, base: date, step: int = 1) -> Days:
    """The first occurrence from `base` on, or with a `step` of -1 the last one up to it."""
    weekday, day, month = recurring
    if weekday is not None:
        found = base + timedelta(step * (step * (weekday - base.weekday()) % 7))
        return Days(found, found, recurring=recurring)
    start = _add_months(base.replace(day=1), step * (step * (month - base.month) % 12) if month else 0)
    if day is None:
        return _period(start, "month")._replace(recurring=recurring)
    for turn in range(9):  # 29 February can be eight years away.
        with suppress(ValueError):
            found = _add_months(start, step * turn * (12 if month else 1)).replace(day=day)
            if step * (found - base).days >= 0:
                return Days(found, found, recurring=recurring)
    raise ValueError(recurring)


@rules.add("DAY", "offset=RELATIVE_DAY")
def relative_day(context: Context, offset: int) -> Days:
    return _single(context.now.date() + timedelta(offset))


rules.same("ANY_WEEKDAY", "it=WEEKDAY|DOUBTFUL_WEEKDAY")
rules.same("ANY_MONTH", "it=MONTH|DOUBTFUL_MONTH")
rules.same("NTH", "it=ORD|DOUBTFUL_ORD")
rules.same("DAY", "it=CALENDAR_DAY|PERIOD")
rules.same("DATE", "it=DAY")
rules.same("DATE_ASKED", "it=DOUBTFUL_DAY")


@rules.add("DAY", "WEEKDAY", "~ON weekday=DOUBTFUL_WEEKDAY", "weekday=DOUBTFUL_WEEKDAY ~PART|CLOCK|SET_CLOCK")
@rules.add("DAY", "SHIFT weekday=ANY_WEEKDAY", "weekday=ANY_WEEKDAY shift=SHIFT_AFTER")
@rules.add("DOUBTFUL_DAY", "weekday=DOUBTFUL_WEEKDAY")
def _weekday(context: Context, weekday: int, shift: int | None = None) -> Days:
    today = context.now.date()
    base = today + timedelta(1 if shift is None else shift)
    days = _occurrence(Recurring(weekday), base, -1 if shift == -1 else 1)
    if shift is None:
        return days._replace(alternative=today if weekday == today.weekday() else None)
    # Said on a Monday, "next Friday" is this week's to some and next week's to others.
    disputed = shift == 1 and weekday > today.weekday()
    return days._replace(alternative=days.first + timedelta(7) if disputed else None, recurring=None)


@rules.add("DAY", "weekday=ANY_WEEKDAY OF|COMMA? THE? PERIOD", "PERIOD ON|COMMA? WEEKDAY")
def _weekday_of_week(weekday: int, period: Days) -> Days | None:
    return (
        _occurrence(Recurring(weekday), period.first)._replace(recurring=None)
        if period.grain == "week"
        else None
    )


@rules.add("DAY", "nth=NTH|FINAL WEEKDAY OF|IN? THE? PERIOD")
def _nth_weekday(nth: int, weekday: int, period: Days) -> Days:
    base = period.first + timedelta(7 * (nth - 1)) if nth > 0 else period.last
    days = _occurrence(Recurring(weekday), base, 1 if nth > 0 else -1)
    if not period.first <= days.first <= period.last:
        raise ValueError(nth)
    return days._replace(recurring=None)


@rules.add("PERIOD", "SHIFT GRAIN", "GRAIN shift=SHIFT_AFTER", "~THE|ON|IN grain=WEEKEND")
@rules.add("DOUBTFUL_DAY", "grain=WEEKEND")
def _shifted_period(context: Context, grain: str, shift: int = 0) -> Days:
    return _period(context.now.date(), grain, shift)


@rules.add("PERIOD", "MONTH", "~IN|OF month=DOUBTFUL_MONTH", "month=ANY_MONTH OF? YEAR")
@rules.add("PERIOD", "SHIFT MONTH", "SHIFT month=DOUBTFUL_MONTH ~STOP", "month=ANY_MONTH shift=SHIFT_AFTER")
@rules.add("DOUBTFUL_DAY", "month=DOUBTFUL_MONTH")
def _month(context: Context, month: int, year: int | None = None, shift: int = 0) -> Days:
    if year:
        return _period(date(year, month, 1), "month")
    days = _occurrence(Recurring(month=month), _add_months(context.now.date(), shift), shift or 1)
    return days._replace(recurring=None) if shift else days


@rules.add("PERIOD", "q quarter=SMALL OF? YEAR?", "quarter=NTH QUARTER OF? YEAR")
def _quarter(context: Context, quarter: int, year: int | None = None) -> Days | None:
    return _period(date(year or context.now.year, quarter * 3, 1), "quarter") if 1 <= quarter <= 4 else None


@rules.add("PERIOD", "~IN YEAR ~STOP")
@rules.add("DATE_ASKED", "YEAR")
def _year(year: int) -> Days:
    return _period(date(year, 1, 1), "year")


@rules.add(
    "CALENDAR_DAY", "day=SMALL|NTH OF|DASH|/? month=ANY_MONTH", "month=ANY_MONTH .? THE? day=DAY_NUMBER"
)
@rules.add("CALENDAR_DAY", "day=SMALL|NTH OF|DASH|/? month=ANY_MONTH OF|COMMA|DASH|/? YEAR")
@rules.add("CALENDAR_DAY", "month=ANY_MONTH .? THE? day=DAY_NUMBER OF|COMMA? YEAR")
@rules.add("DAY", "~ON ~THE? day=NTH ~STOP", "~ON_THE day=DAY_NUMBER ~STOP", "~THE day=DAY_NUMBER ~AT")
@rules.add("DATE_ASKED", "~THE? day=DAY_NUMBER")
def _calendar_day(
    context: Context, day: int, month: int | None = None, year: int | None = None
) -> Days | None:
    if year and month:
        return _single(date(year, month, day))
    return _occurrence(Recurring(None, day, month), context.now.date()) if month or day <= 31 else None


@rules.add("DAY_NUMBER", "day=SMALL|NTH")
def _day_number(day: int) -> int | None:
    return day if 1 <= day <= 39 else None  # Past 31, so that "March 32" is impossible and not a month.


@rules.add("CALENDAR_DAY", "HOLIDAY ~STOP|PART", "HOLIDAY YEAR")
def _holiday(context: Context, holiday: tuple[int, int], year: int | None = None) -> Days | None:
    return _calendar_day(context, *holiday, year)


@rules.add("CALENDAR_DAY", "day=DAY_NUMBER OF THE? PERIOD", "day=NTH PERIOD")
def _day_of_month(day: int, period: Days) -> Days | None:
    return (
        _single(period.first.replace(day=day)) if period.grain == "month" and not period.recurring else None
    )


@rules.add("CALENDAR_DAY", "day=DAY_NUMBER OF THE? GRAIN")
def _day_of_the_month(context: Context, day: int, grain: str) -> Days | None:
    return _calendar_day(context, day) if grain == "month" else None


@rules.add("DAY", "EDGE OF? THE? PERIOD", "EDGE OF? THE? GRAIN")
def _edge(context: Context, edge: str, period: Days | None = None, grain: str = "") -> Days:
    period = period or _shifted_period(context, grain)
    return _single(period.first if edge == "first" else period.last)


@rules.add("DAY", "weekday=ANY_WEEKDAY COMMA? THE? days=CALENDAR_DAY")
def _named_day(weekday: int, days: Days) -> Days:
    """The number wins over a weekday that contradicts it."""
    slip = (weekday - days.first.weekday() + 3) % 7 - 3
    return days._replace(alternative=days.first + timedelta(slip)) if slip else days


@rules.add("DAY", "WEEKDAY COMMA? THE? day=NTH ~STOP", "WEEKDAY day=SMALL ~AT|TO")
@rules.add("DAY", "WEEKDAY day=SMALL ~END_OF_DATE")
def _weekday_and_number(context: Context, weekday: int, day: int) -> Days | None:
    days = _calendar_day(context, day) if day else None
    return days and _named_day(weekday, days)


@rules.add("CALENDAR_DAY", "digits=FULL_DATE")
@rules.add("DAY", "~ON|ON_THE|WEEKDAY digits=SHORT_DATE", "digits=SHORT_DATE ~AT")
@rules.add("DOUBTFUL_DAY", "digits=SHORT_DATE")
def _numeric(context: Context, digits: str) -> Days | None:
    parts = digits.replace("-", "/").replace(".", "/").split("/")
    first, second, *rest = map(int, parts)
    if len(parts[0]) == 4:
        return _single(date(first, second, rest[0]))
    year = rest[0] if rest else None
    if year is not None and len(parts[2]) == 2:
        latest = context.now.year + 20
        year = latest - (latest - year) % 100
    readings = []
    for order in context.orders:
        day, month = (first, second) if order == "dm" else (second, first)
        with suppress(ValueError):
            if 1 <= month <= 12 and year != 0 and (days := _calendar_day(context, day, month, year)):
                readings.append(days)
    if len(readings) == 2 and first != second:
        return readings[0]._replace(alternative=readings[1].first)
    return readings[0] if readings else None


@rules.add("DAY", "digits=SHORT_DATE")
def _padded_numeric(context: Context, digits: str) -> Days | None:
    """Without a cue "3/4" is a fraction and "10/10" a score, but "03/04" is a date."""
    return _numeric(context, digits) if len(digits) == 5 and digits[3:] != "10" else None


@rules.add("DAY", "sign=HENCE DURATION TIME_WORD?", "DURATION sign=AGO")
def _days_away(context: Context, duration: Duration, sign: int) -> Days | None:
    return _single(_moved(context.now.date(), duration, sign)) if SECONDS[duration.unit] >= DAY else None


@rules.add("DATE", "sign=SHIFT|RECENT DURATION", "sign=RECENT UNIT")
def _rolling(context: Context, sign: int, duration: Duration | None = None, unit: str = "") -> Days | None:
    """The "last 7 days" end today, and the "next 7 days" start today."""
    duration = duration or Duration(1, unit)
    if not sign or duration.seconds <= DAY or SECONDS[duration.unit] < DAY:
        return None
    today = context.now.date()
    other = _moved(today, duration, sign) - timedelta(sign)
    return Days(min(today, other), max(today, other))


rules.same("BOUND", "it=DAY|DOUBTFUL_DAY")


@rules.add(
    "DATE", "FROM? start=BOUND THROUGH THE? end=BOUND", "FROM THE? start=BOUND TO|THROUGH THE? end=BOUND"
)
@rules.add("DATE", "BETWEEN THE? start=BOUND AND THE? end=BOUND")
def _range(start: Days, end: Days) -> Days | None:
    if (
        start.recurring
        and start.recurring.weekday is None
        and not (end.recurring and not end.recurring.month)
    ):
        start = _occurrence(start.recurring, end.last, -1)  # In "3 March to 5 May 2028" the year is shared.
    elif end.recurring:
        end = _occurrence(end.recurring, start.first + timedelta(end.recurring.weekday is not None))
    if end.last < start.first:
        return None
    return Days(start.first, end.last, start.grain if start.grain == end.grain else "day", start.alternative)


@rules.add("DATE", "FROM? day=DAY_NUMBER THROUGH THE? end=CALENDAR_DAY")
@rules.add("DATE", "FROM THE? day=DAY_NUMBER TO|THROUGH THE? end=CALENDAR_DAY")
@rules.add("DATE", "BETWEEN THE? day=DAY_NUMBER AND THE? end=CALENDAR_DAY")
def _range_from_number(day: int, end: Days) -> Days | None:
    return _range(_occurrence(Recurring(day=day), end.first, -1), end)


@rules.add("DATE", "FROM? start=CALENDAR_DAY THROUGH THE? day=DAY_NUMBER ~STOP")
@rules.add("DATE", "FROM? start=CALENDAR_DAY THROUGH THE? day=DAY_NUMBER COMMA? YEAR")
@rules.add("DATE", "BETWEEN start=CALENDAR_DAY AND THE? day=DAY_NUMBER ~STOP")
def _range_to_number(start: Days, day: int, year: int | None = None) -> Days:
    first = start.first.replace(year=year or start.first.year)
    return Days(first, _occurrence(Recurring(day=day), first).last)


@rules.add(
    "DATE",
    "FROM THE start=NTH THROUGH THE? end=NTH ~STOP",
    "FROM_THE start=DAY_NUMBER TO end=DAY_NUMBER ~STOP",
)
def _range_of_numbers(context: Context, start: int, end: int) -> Days | None:
    days = _calendar_day(context, start)
    return days and _range_to_number(days, end)
