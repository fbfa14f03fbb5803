"""Rules for numbers, ordinals, percentages, money and durations."""

from typing import NamedTuple

from dimmi.nlu.builtin.chart import Context, Rules
from dimmi.nlu.builtin.tokens import plain

DAY = 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "night": DAY, "week": 7 * DAY}
SECONDS |= {"fortnight": 14 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_MONTHS = {"month": 1, "year": 12}

rules = Rules()


class Money(NamedTuple):
    amount: float
    currency: str | None


class Duration(NamedTuple):
    amount: float
    unit: str

    @property
    def seconds(self) -> float:
        return plain(self.amount * SECONDS[self.unit])

    @property
    def months(self) -> float:
        """Zero for units of fixed length."""
        return self.amount * _MONTHS.get(self.unit, 0)


rules.same("SMALL", "it=DOUBTFUL_NUM")
rules.same("FRACTION", "it=FRACTION_SIGN")
rules.same("CURRENCY", "it=CURRENCY_SIGN")
rules.same("FIGURE", "it=NUM|SCALED|MIXED")
rules.same("COUNT", "it=FIGURE|DOUBTFUL_NUM|A")
rules.same("NUMBER", "it=FIGURE|NEGATIVE", "~FOR it=DOUBTFUL_NUM", "~AT? it=NUM|DOUBTFUL_NUM ~COUNTED")
rules.same("NUMBER", "~AT it=NUM ~OTHER|ORD? ~OTHER? ~STREET")
rules.same("NUMBER_ASKED", "it=DOUBTFUL_NUM|A|FRACTION|NONE")
rules.same("ORDINAL", "~THE? it=ORD", "~THE|MY it=DOUBTFUL_ORD", "it=DOUBTFUL_ORD ~RANKED")
rules.same("ORDINAL_ASKED", "it=DOUBTFUL_ORD|SMALL")
rules.same("PERCENTAGE", "it=FIGURE|DOUBTFUL_NUM|NEGATIVE PERCENT")
rules.same("PERCENTAGE_ASKED", "it=FIGURE|DOUBTFUL_NUM")


@rules.add("ORD", "NUM ORDINAL_SUFFIX")
def _ordinal(num: float) -> int | None:
    return num if isinstance(num, int) else None


@rules.add("NEGATIVE", "MINUS FIGURE")
def _negative(figure: float) -> float:
    return -figure


@rules.add("MIXED", "num=NUM|DOUBTFUL_NUM AND FRACTION", "NUM fraction=FRACTION_SIGN")
def _mixed(num: float, fraction: float) -> float:
    return num + fraction


@rules.add("SCALED", "count=NUM|DOUBTFUL_NUM|A|MIXED SCALE", "count=FRACTION A? SCALE")
@rules.add("SCALED", "count=NUM|DOUBTFUL_NUM|A SCALE AND FRACTION", "count=NUM scale=SCALE_SUFFIX")
def _scaled(count: float, scale: int, fraction: float = 0) -> float:
    return plain((count + fraction) * scale)


@rules.add("SCALED", "count=A SCALE AND? NUM")
def _a_hundred_and_five(count: int, scale: int, num: float) -> float | None:
    return count * scale + num if num < scale and scale >= 100 else None


@rules.add(
    "MONEY", "currency=CURRENCY|CURRENCY_PREFIX count=FIGURE", "COUNT OF? currency=CURRENCY|CURRENCY_NAME"
)
@rules.add("MONEY", "COUNT currency=CURRENCY|CURRENCY_NAME AND? SMALL CENTS")
@rules.add(
    "MONEY", "COUNT currency=CURRENCY_NAME AND? SMALL ~STOP", "count=FRACTION A? currency=CURRENCY_NAME"
)
@rules.add("MONEY", "COUNT currency=CURRENCY_NAME AND FRACTION")
@rules.add("MONEY_ASKED", "count=FIGURE|DOUBTFUL_NUM")
def _money(context: Context, count: float, currency: str = "", small: int = 0, fraction: float = 0) -> Money:
    return Money(count + small / 100 + fraction, context.dollar if currency == "$" else currency or None)


@rules.add("MONEY", "COUNT CENTS")
def _cents(count: float, cents: str) -> Money:
    return Money(count / 100, cents or None)


@rules.add("LENGTH", "COUNT DASH|MORE? UNIT", "count=FRACTION OF? A? UNIT", "COUNT UNIT AND FRACTION")
def _length(count: float, unit: str, fraction: float = 0) -> Duration:
    return Duration(count + fraction, unit)


rules.same("DURATION", "it=LENGTH")


@rules.add("DURATION", "LENGTH AND|COMMA? DURATION")
def _sum(length: Duration, duration: Duration) -> Duration | None:
    """Units must shrink, which bounds the recursion. The sum is in the smallest."""
    if SECONDS[length.unit] <= duration.seconds or SECONDS[length.unit] <= SECONDS[duration.unit]:
        return None
    if "night" in (length.unit, duration.unit):
        return None
    if length.months and duration.months:
        return Duration(length.months + duration.months, "month")
    return Duration(length.seconds / SECONDS[duration.unit] + duration.amount, duration.unit)


@rules.add("DURATION", "LENGTH AND? SMALL ~STOP", "LENGTH SMALL m")
def _hours_and_minutes(length: Duration, small: int) -> Duration | None:
    return _sum(length, Duration(small, "minute")) if length.unit == "hour" else None
