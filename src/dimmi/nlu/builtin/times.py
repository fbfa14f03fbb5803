"""Rules for times of day, and their placing on the calendar."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from dimmi.nlu.builtin.amounts import DAY, SECONDS, Duration
from dimmi.nlu.builtin.chart import Context, Rules
from dimmi.nlu.builtin.dates import Days, relative_day

HOUR = 3600
# The hour at which a part of the day starts, at which it ends, and from which it claims twelve hours of
# the dial: "3 at night" is the 3 between 18:00 and 06:00.
_PARTS = {
    "morning": (6, 12, 1),
    "lunchtime": (12, 14, 9),
    "afternoon": (12, 18, 12),
    "evening": (18, 24, 15),
    "night": (21, 30, 18),
}
_HALVES = {"am": 0, "pm": 12} | {part: hours[2] for part, hours in _PARTS.items()}
_DAYTIME = 7  # With nothing to go by, an hour falls between 07:00 and 18:59.

rules = Rules()


class Clock(NamedTuple):
    readings: tuple[int, ...]
    """Seconds since the day began, likeliest first. The night runs on past 24 hours."""
    grain: str
    length: int = 0
    part: str | None = None
    days: Days | None = None
    """The day that the words carry with them, as "tonight" does."""

    def within(self, half: str) -> "Clock | None":
        """The reading that "pm" or "evening" leaves, if any."""
        start = _HALVES[half] * HOUR
        fitting = [start + since for reading in self.readings if (since := (reading - start) % DAY) < DAY / 2]
        return self._replace(readings=(fitting[0],)) if fitting else None

    def leaning(self, half: str) -> "Clock":
        """Both readings, with the one that a hint such as "dinner" favours first."""
        start = _HALVES[half] * HOUR
        return self._replace(readings=tuple(sorted(self.readings, key=lambda r: (r - start) % DAY)))


def resolve(value: Clock | datetime, day: date | None, now: datetime) -> tuple[str, dict[str, Any]]:
    """The value and details of a time. Without a day, `at` is its next occurrence."""
    if isinstance(value, datetime):
        return f"{value:%H:%M}", {"grain": "minute", "at": value.isoformat(timespec="seconds")}
    readings = value.readings
    elapsed = now.hour * HOUR + now.minute * 60
    if day == now.date():
        readings = tuple(sorted(readings, key=lambda reading: reading < elapsed))
    start = readings[0]
    if day is None:
        start %= DAY
        day = now.date() + timedelta((elapsed - start) % DAY > value.length and start < elapsed)
    details = {"grain": value.grain}
    if value.length:
        details["end"] = _printed(start + value.length)
    if len(readings) > 1:
        details["alternative"] = _printed(readings[1])
    # Through UTC, which moves a time that daylight saving skips to one that exists.
    wall = datetime.combine(day, time(), now.tzinfo) + timedelta(seconds=start)
    details["at"] = wall.astimezone(UTC).astimezone(now.tzinfo).isoformat()
    return _printed(start), details


def _printed(seconds: int) -> str:
    return f"{seconds // HOUR % 24:02}:{seconds // 60 % 60:02}" + (
        f":{seconds % 60:02}" if seconds % 60 else ""
    )


@rules.add("HOUR", "hour=SMALL|HOUR_WORD")
def _hour(context: Context, hour: int) -> Clock | None:
    if not (context.twelve_hours and 1 <= hour <= 12):
        return Clock((hour * HOUR,), "hour") if hour <= 24 else None
    likely = _DAYTIME + (hour - _DAYTIME) % 12
    return Clock((likely * HOUR, (likely + 12 if likely <= 12 else likely - 12) * HOUR), "hour")


@rules.add("CLOCK", "digits=COLON_TIME")
@rules.add("DIAL", "digits=DOTTED_TIME|PADDED")
@rules.add("COMPACT", "digits=COMPACT_TIME")
def _digits(context: Context, digits: str) -> Clock | None:
    parts = re.split(r"\D", digits)
    if len(parts) == 1 and len(digits) > 2:
        parts = [digits[:-2], digits[-2:]]
    hour, minute, second = map(int, [*parts, "0", "0"][:3])
    clock = _hour(context._replace(twelve_hours=False) if digits[0] == "0" else context, hour)
    if not clock or minute > 59 or second > 59 or (hour == 24 and minute) or len(parts[0]) > 2:
        return None
    readings = tuple(reading + minute * 60 + second for reading in clock.readings)
    return Clock(readings, ("hour", "minute", "second")[len(parts) - 1])


@rules.add("NAMED", "hour=NAMED_HOUR")
def _named(hour: int) -> Clock:
    return Clock((hour * HOUR,), "hour")


@rules.add("MINUTES", "FRACTION", "SMALL UNIT?")
def _minutes(fraction: float = 0, small: int = 0, unit: str = "minute") -> int | None:
    return int(fraction * 60) + small if unit == "minute" and small < 60 else None


@rules.add("DIAL", "clock=HOUR sign=PLUS|LESS MINUTES", "clock=HOUR oh|o minutes=SMALL", "HALF clock=HOUR")
@rules.add("CLOCK", "clock=NAMED sign=PLUS|LESS MINUTES", "MINUTES sign=PAST clock=HOUR|NAMED OCLOCK?")
def _offset(clock: Clock, minutes: int = 30, sign: int = 1) -> Clock:
    readings = (reading + sign * minutes * 60 for reading in clock.readings)
    return Clock(tuple(reading + DAY * (reading < 0) for reading in readings), "minute")


@rules.add("DIAL", "clock=HOUR minutes=SMALL")
def _spoken(clock: Clock, minutes: int) -> Clock | None:
    return _offset(clock, minutes) if 10 <= minutes < 60 else None


@rules.add(
    "CLOCK", "FRACTION SHORT_OF clock=HOUR|NAMED OCLOCK?", "SMALL UNIT SHORT_OF clock=HOUR|NAMED OCLOCK?"
)
@rules.add("CLOCK", "~AT SMALL SHORT_OF clock=HOUR|NAMED")
@rules.add("TIME_ASKED", "SMALL SHORT_OF clock=HOUR|NAMED")
def _short_of(clock: Clock, fraction: float = 0, small: int = 0, unit: str = "") -> Clock | None:
    """Only round minutes count: "ten to six" is a time, but "nine to five" is a range."""
    if fraction == 0.25 or (unit == "minute" and small < 60) or (not unit and small in (5, 10, 20, 25)):
        return _offset(clock, small or 15, -1)
    return None


rules.same("DIAL", "it=HOUR")
rules.same("CLOCK", "it=NAMED", "it=DIAL OCLOCK")
rules.same("MERIDIEM", "OF_PART it=PART")
rules.same("ANY_CLOCK", "it=DIAL|CLOCK|SET_CLOCK")
rules.same(
    "TIME", "it=CLOCK|SET_CLOCK", "~AT it=DIAL", "~THE_HOUR|PART|DAY_PART it=DIAL ~STOP", "it=DAY_PART"
)
rules.same("TIME_ASKED", "it=DIAL|COMPACT")


@rules.add("SET_CLOCK", "clock=DIAL|CLOCK|COMPACT MERIDIEM")
def _set(clock: Clock, meridiem: str) -> Clock | None:
    # A leading zero alone means a clock of 24 hours, but not in "02:00 PM".
    later = [reading + DAY // 2 for reading in clock.readings if reading < DAY // 2]
    found = clock._replace(readings=(*clock.readings, *later)).within(meridiem)
    # "Monday, 3 at night" is on Monday, unlike "Monday night at 3".
    return found and found._replace(readings=(found.readings[0] % DAY,))


@rules.add("TIME", "~THE_HOUR clock=DIAL", "~DAY clock=DIAL ~STOP")
def _with_minutes(clock: Clock) -> Clock | None:
    return clock if clock.grain == "minute" else None


@rules.add(
    "TIME",
    "FROM? start=ANY_CLOCK THROUGH end=CLOCK|SET_CLOCK",
    "FROM? start=CLOCK|SET_CLOCK THROUGH end=DIAL ~STOP",
)
@rules.add(
    "TIME", "BETWEEN start=ANY_CLOCK AND end=CLOCK|SET_CLOCK", "BETWEEN start=CLOCK|SET_CLOCK AND end=DIAL"
)
@rules.add("TIME", "FROM_HOUR start=ANY_CLOCK TO_HOUR|DASH end=ANY_CLOCK")
@rules.add("TIME", "FROM start=CLOCK|SET_CLOCK TO_HOUR end=ANY_CLOCK")
@rules.add("TIME", "BETWEEN THE_HOUR start=ANY_CLOCK AND THE_HOUR? end=ANY_CLOCK")
@rules.add("TIME", "~DAY|PART|DAY_PART FROM|BETWEEN start=DIAL THROUGH|AND end=DIAL ~STOP")
@rules.add("TIME_ASKED", "FROM? start=DIAL THROUGH end=DIAL", "BETWEEN start=DIAL AND end=DIAL")
def _range(start: Clock, end: Clock) -> Clock:
    """The shortest stretch that the readings allow: "11 to 2 pm" starts in the morning."""
    lengths = {s: min((e - s) % DAY or DAY for e in end.readings) for s in start.readings}
    length = min(lengths.values())
    grain = end.grain if start.grain == "hour" else start.grain
    return Clock(tuple(s for s in lengths if lengths[s] == length), grain, length)


@rules.add("TIME", "PART")
def _part(part: str) -> Clock:
    start, end, _ = _PARTS[part]
    return Clock((start * HOUR,), "part", (end - start) * HOUR, part)


@rules.add("DAY_PART", "DATED_PART")
def _dated_part(context: Context, dated_part: tuple[int, str]) -> Clock:
    offset, part = dated_part
    if (offset, part) == (0, "night") and context.now.hour < 5:
        return Clock((0,), "part", 6 * HOUR, "am", relative_day(context, 0))  # The night under way.
    return _part(part)._replace(days=relative_day(context, offset))


@rules.add("DATE_ASKED", "DAY_PART")
def _day_of_part(day_part: Clock) -> Days | None:
    return day_part.days


@rules.add("TIME", "sign=HENCE DURATION TIME_WORD?", "DURATION sign=AGO")
@rules.add("TIME_ASKED", "NOW")
def _from_now(context: Context, duration: Duration | None = None, sign: int = 1) -> datetime | None:
    if duration and SECONDS[duration.unit] >= DAY:
        return None
    seconds = sign * duration.seconds if duration else 0
    return (context.now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(context.now.tzinfo)
