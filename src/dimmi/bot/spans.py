"""Find the siblings that want a number, such as `weight * 2`, to lie where it does. It is worked out once for all."""

import random
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from jinja2 import nodes

from dimmi.bot.expressions import evaluate
from dimmi.bot.sandbox import LANGUAGE, ExpressionError, as_number

_NO_CHANCE = random.Random(0)


class Span(NamedTuple):
    """Both ends count, as the condition still has the last word."""

    low: float
    high: float
    expression: str


class Spans:
    """Those of one expression."""

    def __init__(self, expression: str, places: Mapping[Span, list[int]]) -> None:
        self._expression, self._places, self._spans = expression, places, sorted(places)
        self._highest = list(accumulate((span.high for span in self._spans), max))

    def runs(self, scope: Mapping[str, Any]) -> list[list[int]]:
        """The places of the siblings whose span has the expression's value."""
        try:
            value = as_number(evaluate(self._expression, scope, _NO_CHANCE))
        except ExpressionError:
            value = ()
        if isinstance(value, int | float):
            near = slice(bisect_left(self._highest, value), bisect(self._spans, value, key=attrgetter("low")))
            return [self._places[span] for span in self._spans[near] if value <= span.high]
        # With any other value the conditions may fail, and must say so themselves.
        return [] if isinstance(value, str | None) else list(self._places.values())


def by_expression(places: Mapping[str | Span, list[int]]) -> list[Spans]:
    """`places` are those of the siblings that are filed under each fact."""
    found: dict[str, dict[Span, list[int]]] = defaultdict(dict)
    for fact, run in places.items():
        if isinstance(fact, Span):
            found[fact.expression][fact] = run
    return [Spans(*each) for each in found.items()]


def spans_of(comparison: nodes.Compare) -> Iterator[Span]:
    """What each step of `1 <= x < 5` needs."""
    lefts = [comparison.expr, *(step.expr for step in comparison.ops)]
    for left, step in zip(lefts, comparison.ops, strict=False):
        for subject, limit, above in ((left, step.expr, "gt"), (step.expr, left, "lt")):
            with suppress(ArithmeticError, TypeError, ValueError):
                number = _number(limit)
                if step.op in ("eq", "lt", "lteq", "gt", "gteq") and float(number) == number:
                    ends = (number, inf) if step.op.startswith(above) else (-inf, number)
                    yield Span(*((number, number) if step.op == "eq" else ends), _written(subject))


def narrowest(spans: Iterable[Span]) -> list[Span]:
    """One for each expression, which lies in all of its spans."""
    found: dict[str, Span] = {}
    for span in spans:
        low, high, expression = found.get(span.expression, span)
        found[expression] = Span(max(low, span.low), min(high, span.high), expression)
    return list(found.values())


def _number(node: Any) -> float:
    match node:
        case nodes.Const(value=int() | float() as value):
            return value
        case nodes.Neg(node=inner):
            return -_number(inner)
        case nodes.BinExpr(left=left, operator=sign, right=right) if sign in LANGUAGE.intercepted_binops:
            return LANGUAGE.call_binop(None, sign, _number(left), _number(right))  # type: ignore[arg-type, no-any-return]
    raise ValueError("not a number")


def _written(node: Any) -> str:
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Const(value=int() | float() | str() as value) if value != inf:
            return repr(value)
        case nodes.Getattr(node=inner, attr=name):
            return f"({_written(inner)}).{name}"
        case nodes.Getitem(node=inner, arg=key):
            return f"({_written(inner)})[{_written(key)}]"
        case nodes.Filter(node=inner, name="abs" | "float" | "int" | "length" as name, args=[], kwargs=[]):
            return f"({_written(inner)})|{name}"
        case nodes.BinExpr(left=left, operator=sign, right=right) if sign in LANGUAGE.intercepted_binops:
            return f"({_written(left)}) {sign} ({_written(right)})"
    raise ValueError("not arithmetic")
