"""A measure over time, as heights on a scale that starts at zero."""

import math
from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from dimmi.analytics.advice.usage import UNITS, Trend, Unit
from dimmi.pages import percent

DATES: dict[Unit, str] = {
    "hour": "{0.day} {0:%b %H:%M}",
    "day": "{0.day} {0:%b}",
    "week": "{0.day} {0:%b}",
    "month": "{0:%b %Y}",
    "year": "{0.year}",
}


@dataclass(frozen=True, slots=True)
class Chart:
    top: str
    """The value at the top of the scale."""
    points: tuple[tuple[str, str, float | None], ...]
    """Each period's name, its value in words, and its height in percent if it has one."""

    @property
    def line(self) -> str:
        """An SVG path in a box of 100 by 100. It breaks where a value is unknown."""
        steps, pen = [], "M"
        for number, (_, _, height) in enumerate(self.points):
            if height is not None:
                steps.append(f"{pen}{100 * (number + 0.5) / len(self.points):.1f} {100 - height:.1f}h0")
            pen = "M" if height is None else "L"
        return "".join(steps)


def period_name(start: datetime, unit: Unit) -> str:
    return DATES[unit].format(start)


def period_days(start: datetime, unit: Unit) -> dict[str, date]:
    last = pl.lit(start).dt.offset_by(UNITS[unit][0]).dt.offset_by("-1s").dt.date()
    return {"since": start.date(), "until": pl.select(last).item()}


def chart(trend: Trend, measure: str) -> Chart | None:
    """None if the measure is never known. A rate's label says how many conversations it rests on."""
    values = [getattr(usage, measure, None) for _, usage in trend.periods]
    if all(value is None for value in values):
        return None
    rate = measure.endswith("_rate")
    top = _round_up(max(value or 0 for value in values) or 0.1)
    points = []
    for (start, usage), value in zip(trend.periods, values, strict=True):
        count = usage.conversations if usage else 0
        shown = (
            f"{percent(value)} (conversations: {count:,})" if rate and usage else f"{count:,} conversations"
        )
        points.append(
            (period_name(start, trend.unit), shown, None if value is None else round(100 * value / top, 1))
        )
    return Chart(f"{100 * top:.3g}%" if rate else f"{top:,.0f}", tuple(points))


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 3, 4, 5, 6, 8, 10) if step * power >= value * (1 - 1e-9))
