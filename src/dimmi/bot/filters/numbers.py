"""Filters that add, divide and round by Java's rules, for imported bots."""

import math
from collections.abc import Callable
from typing import Any

from dimmi.bot.filters.results import given, sized
from dimmi.bot.sandbox import as_number, shown


def _plus(left: Any, right: Any) -> Any:
    """A sum, or a joined text if either side is one."""
    if isinstance(left, str) or isinstance(right, str):
        return sized(shown(left) + shown(right))
    return (left or 0) + (right or 0)


def _divide(left: Any, right: Any) -> Any:
    """Whole numbers give a whole number."""
    left, right = as_number(left), as_number(right)
    return int(left / right) if isinstance(left, int) and isinstance(right, int) else left / right


def nearest(value: float) -> int:
    """Halves go up, where `round` takes them to the even neighbour."""
    return math.floor(round(value, 9) + 0.5)


def _numeric(function: Callable[[float], Any]) -> Callable[[Any], Any]:
    return lambda value: function(value) if isinstance(value := as_number(value), int | float) else None


FILTERS: dict[str, Callable[..., Any]] = {
    "plus": _plus,
    "divide": given(_divide),
    "floor": _numeric(math.floor),
    "ceil": _numeric(math.ceil),
    "nearest": _numeric(nearest),
}
