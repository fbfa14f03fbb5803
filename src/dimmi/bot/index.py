"""Find the few siblings that could accept a message, at a cost that does not grow with their number.

A fact is a text such as `entities.city` (it has a value) or `entities.city=rome`, or a span of numbers.
A condition needs one fact of each of its clauses. A node is filed under its rarest clause, and its condition
still has the last word.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from heapq import merge
from itertools import groupby
from typing import Any

from jinja2 import nodes

from dimmi.bot.conditions import use_of
from dimmi.bot.expressions import syntax_of
from dimmi.bot.sandbox import as_number, shown
from dimmi.bot.spans import Span, by_expression, narrowest, spans_of
from dimmi.names import family_of
from dimmi.nlu.words import split_words

Clause = Sequence[str | Span]

_HOLDERS = ("variables", "slots", "entities", "contexts")
_PLAIN = ("intent", "text", "last_action")
_TELLING = 60
"""How much of a value goes into its fact."""
_SHARED = 12
"""An expression is worth working out beforehand if this many siblings test it."""
_PIECE = 4
"""A text can hold a phrase only if it holds each piece of it. This is their length."""
_NOT_LITERAL = re.compile(r"\\[bdsw][*+?]*|.[*?]+|[.^$+]")
_INTRICATE = re.compile(r"[|(\[{]|\\(?![bdsw])")


class Index:
    def __init__(self, needs: Sequence[Sequence[Clause]]) -> None:
        needs = _with_shared_spans(needs)
        uses = Counter(fact for clauses in needs for clause in clauses for fact in clause)
        # Spans overlap, so one counts for more than a plain fact.
        uses.update({fact: _SHARED for fact in uses if isinstance(fact, Span)})
        self._places: dict[str | Span, list[int]] = {}
        for place, clauses in enumerate(needs):
            for fact in min(clauses, key=lambda clause: sum(map(uses.__getitem__, clause)), default=[""]):
                self._places.setdefault(fact, []).append(place)
        self._subjects = {fact.partition("=")[0] for fact in self._places if isinstance(fact, str)}
        self._spans = by_expression(self._places)

    def places(self, scope: Mapping[str, Any], start: int) -> Iterator[int]:
        """In order, the siblings from `start` on that the facts of a scope do not rule out."""
        runs = [self._places[fact] for fact in _facts(scope, self._subjects) if fact in self._places]
        runs += [run for spans in self._spans for run in spans.runs(scope)]
        tails = [map(run.__getitem__, range(bisect_left(run, start), len(run))) for run in runs]
        return (place for place, _ in groupby(merge(*tails)))


def fact(subject: str, value: Any) -> str:
    """The same for any two values that a condition could find equal."""
    number = as_number(value)
    same = str(float(number)) if isinstance(number, int | float) and abs(number) < 1e30 else shown(value)
    return f"{subject}={same.strip()[:_TELLING].casefold()[:_TELLING]}"


def clauses_of(condition: str) -> list[Clause]:
    return _clauses(syntax_of(condition))


def _with_shared_spans(needs: Sequence[Sequence[Clause]]) -> list[list[Clause]]:
    def expressions(clause: Clause) -> list[str]:
        return [fact.expression for fact in clause if isinstance(fact, Span)]

    tests = Counter(each for clauses in needs for clause in clauses for each in expressions(clause))
    return [[c for c in clauses if all(tests[e] >= _SHARED for e in expressions(c))] for clauses in needs]


def _narrowed(clauses: Sequence[Clause]) -> list[Clause]:
    lone = [clause[0] for clause in clauses if len(clause) == 1 and isinstance(clause[0], Span)]
    return [clause for clause in clauses if len(clause) != 1 or clause[0] not in lone] + _in_spans(lone)


def _facts(scope: Mapping[str, Any], subjects: Set[str]) -> Set[str]:
    values = [(name, scope[name]) for name in _PLAIN]
    values += [("intent", family_of(scope["intent"] or ""))]
    values += [(f"{holder}.{name}", value) for holder in _HOLDERS for name, value in scope[holder].items()]
    values += [(f"entities.{found['entity']}", found["value"]) for found in scope["message"]["entities"]]
    facts = {"", *(subject for subject, value in values if value is not None)}
    facts.update(fact(subject, value) for subject, value in values if isinstance(value, str | int | float))
    if "word" in subjects:
        facts.update(f"word={word.text}" for word in split_words(scope["text"]))
    if "piece" in subjects:
        facts.update(_pieces(scope["text"]))
    return facts


def _pieces(text: str) -> list[str]:
    text = text.casefold()
    return [f"piece={text[start : start + _PIECE]}" for start in range(len(text) - _PIECE + 1)]


def _within_text(phrases: Iterable[str]) -> list[Clause]:
    pieces = [piece for phrase in phrases for piece in _pieces(phrase)]
    return [[piece] for piece in pieces[:: -(len(pieces) // 8 + 1)]]


def _clauses(node: Any) -> list[Clause]:
    match node:
        case nodes.Const(value=value):
            return [] if value else [[]]
        case nodes.And(left=left, right=right):
            return _narrowed(_clauses(left) + _clauses(right))
        case nodes.Or(left=left, right=right):
            lefts, rights = _clauses(left), _clauses(right)
            return [[*one, *other] for one in lefts[:2] for other in rights[:2]]
        case (
            nodes.Compare(expr=nodes.Const(value=str(phrase)), ops=[nodes.Operand(op="in", expr=whole)])
            | nodes.Filter(
                node=whole, name="starts_with" | "ends_with", args=[nodes.Const(value=str(phrase))]
            )
        ):
            return _within_text([phrase]) if _subject(whole) == "text" else []
        case nodes.Filter(node=whole, name="matches" | "has_pattern", args=[nodes.Const(value=str(pattern))]):
            is_plain = _subject(whole) == "text" and not _INTRICATE.search(pattern)
            return _within_text(_NOT_LITERAL.split(pattern)) if is_plain else []
        case nodes.Compare(expr=left, ops=[nodes.Operand(op="eq" | "in" as sign, expr=right)]):
            if sign == "eq" and isinstance(left, nodes.Const):
                left, right = right, left
            if sign == "in" and not isinstance(right, nodes.List | nodes.Tuple):
                return []
            values = right.iter_child_nodes() if sign == "in" else [right]
            return _one_of(_subject(left), values) or _in_spans(spans_of(node))
        case nodes.Compare():
            return _in_spans(spans_of(node))
        case nodes.Call(node=nodes.Name(name="found"), args=[nodes.Const(value=entity), *values]):
            return _one_of(f"entities.{entity}", values) if values else [[f"entities.{entity}"]]
        case nodes.Call(node=nodes.Name(name="mentions"), args=[_, *_] as given):
            phrases = [split_words(shown(phrase)) for phrase in _constants(given)]
            # The first and the last word, since phrases tend to share one or the other.
            return [[f"word={words[end].text}" for words in phrases if words] for end in (0, -1) if phrases]
    return [[subject]] if (subject := _subject(node)) else []


def _in_spans(spans: Iterable[Span]) -> list[Clause]:
    return [[span] for span in narrowest(spans)]


def _one_of(subject: str | None, values: Iterable[nodes.Node]) -> list[Clause]:
    constants = _constants(values)
    return [[fact(subject, value) for value in constants]] if subject and constants else []


def _constants(values: Iterable[nodes.Node]) -> list[Any]:
    """Empty unless all are texts or numbers."""
    found = [value.value if isinstance(value, nodes.Const) else None for value in values]
    return [] if None in found else found


def _subject(node: Any) -> str | None:
    if isinstance(node, nodes.Filter) and node.name in ("lower", "trim") and not node.args:
        return "text" if _subject(node.node) == "text" else None
    if not (use := use_of(node)):
        return None
    if use.group == "scope":
        return use.name if use.name in _PLAIN else None
    return f"{use.group}.{use.name}" if use.group in _HOLDERS else None
