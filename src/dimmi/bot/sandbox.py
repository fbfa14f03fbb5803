"""How values behave in conditions and templates: Jinja's sandbox with its traps removed.

An unset name is `none`; a dot looks up keys, never methods; chance is seeded; sizes are bounded.
"""

import json
import operator
import random
import re
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import jinja2
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_SIZE = 100_000
"""Characters in a text, items in a list, and rounds of all loops in one template."""

_FILTERS = (
    "abs capitalize first last length list lower max min reverse round sort sum title trim unique upper"
)
_NUMBER = re.compile(r"\s*-?\d{1,18}(\.\d+)?\s*")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, power: float(base) ** power,
}
_INDEXED = (dict, list, tuple, str, Mapping)
_ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}


class ExpressionError(ValueError):
    """A condition or template that is not valid, or that failed on the values it got."""


@dataclass(slots=True)
class Run:
    chance: random.Random
    scope: Mapping[str, Any]
    shield: Mapping[int, int] | None = None
    """Replaces signs in each printed value, to keep them apart from the template's own."""
    rounds: int = 0


current_run: ContextVar[Run] = ContextVar("run")


def bound(size: int) -> None:
    if size > MAX_SIZE:
        raise ExpressionError(f"it grows past {MAX_SIZE:,} characters, items or rounds")


def shown(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return _join(value)
    if isinstance(value, bool | dict):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


@jinja2.pass_context  # Otherwise Jinja calls it on constants while it compiles.
def _printed(_: Context, value: Any) -> str:
    shield = current_run.get().shield
    return shown(value).translate(shield) if shield else shown(value)


def _join(items: Any, between: str = ", ") -> str:
    parts = [shown(item) for item in items or ()]
    bound(sum(map(len, parts)) + len(parts) * len(between))
    return between.join(parts)


def _replace(text: Any, old: str, new: str) -> str:
    return _join(shown(text).split(old), new)


def as_number(value: Any) -> Any:
    """Slots are often text: "4" counts as 4 wherever a number is needed."""
    if isinstance(value, str) and (digits := _NUMBER.fullmatch(value)):
        return float(value) if digits[1] else int(value)
    return value


def _converter(kind: type[float]) -> Callable[[Any], float | None]:
    """What is not a number is unset: a user's "lots" must not end the turn in an error."""
    return lambda value: kind(number) if isinstance(number := as_number(value), int | float) else None


def compare(left: Any, sign: str, right: Any) -> bool:
    if sign in ("in", "notin"):
        among = right if isinstance(right, list | tuple | dict) else None
        found = (
            any(compare(left, "eq", item) for item in among)
            if among is not None
            else (left is not None and right is not None and shown(left) in shown(right))
        )
        return found == (sign == "in")
    if sign in _ORDERS or isinstance(left, int | float) or isinstance(right, int | float):
        left, right = as_number(left), as_number(right)
    if sign in _ORDERS:
        comparable = (
            left is not None and right is not None and isinstance(left, str) == isinstance(right, str)
        )
        return comparable and bool(_ORDERS[sign](left, right))
    return bool(left == right) == (sign == "eq")


def _rounds(items: Any) -> Iterator[Any]:
    run = current_run.get()
    for item in items or ():
        run.rounds += 1
        bound(run.rounds)
        yield item


def _passing_none(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter of Jinja's that gives none for an unset value, and a list in place of an iterator."""

    @jinja2.pass_context
    def call(context: Context, value: Any, *arguments: Any, **named: Any) -> Any:
        if value is None:
            return 0 if name == "length" else None
        result = context.call(
            function, as_number(value) if name in ("abs", "round") else value, *arguments, **named
        )
        if isinstance(result, Iterator):
            return list(result)
        return None if isinstance(result, jinja2.Undefined) else result

    return call


class _Scope(Context):
    def resolve_or_missing(self, key: str) -> Any:
        return self.parent.get(key)


class _Language(ImmutableSandboxedEnvironment):
    context_class = _Scope
    intercepted_binops = frozenset(_OPERATORS)

    def __init__(self) -> None:
        super().__init__(finalize=_printed, optimized=False)
        self.filters = {name: _passing_none(name, self.filters[name]) for name in _FILTERS.split()} | {
            "default": lambda value, other="": other if value is None else value,
            "int": _converter(int),
            "float": _converter(float),
            "string": shown,
            "join": _join,
            "replace": _replace,
            "random": lambda items: current_run.get().chance.choice(items) if items else None,
            "_compare": compare,
            "_rounds": _rounds,
        }
        self.tests = {name: self.tests[name] for name in ("none", "number", "string", "true", "false")} | {
            "defined": lambda value: value is not None,
            "undefined": lambda value: value is None,
        }

    def make_globals(self, d: Any) -> dict[str, Any]:
        return {}  # There are none, and Jinja's chain of maps would be walked at each evaluation.

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, jinja2.runtime.LoopContext):
            return getattr(obj, argument) if argument in ("index", "first", "last", "length") else None
        try:
            return obj[argument] if isinstance(obj, _INDEXED) else None
        except (LookupError, TypeError):
            return None

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and (isinstance(left, list) or isinstance(right, list)):
            joined = (left or []) + (right or [])
            bound(len(joined))
            return joined
        sides = [0 if side is None else as_number(side) for side in (left, right)]
        if not all(isinstance(side, int | float) for side in sides):
            raise ExpressionError(f'"{operator}" needs numbers. Join texts with "~".')
        if abs(result := _OPERATORS[operator](*sides)) > 1e30:
            raise ExpressionError("the number is too large")
        return result


LANGUAGE = _Language()
