"""The expression language's filters for texts, lists, numbers and moments, and its functions of the message.

None changes its argument, and an unset value gives an unset result or false.
"""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import regex

from dimmi.bot import moments
from dimmi.bot.sandbox import (
    ExpressionError,
    bound,
    compare,
    current_run,
    shown,
)
from dimmi.bot.sandbox import as_number as number

PATTERN_SECONDS = 0.2

Scope = Mapping[str, Any]

_SIGNS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "lteq", ">": "gt", ">=": "gteq", "in": "in"}
_FORMAT = re.compile(r"%(?:(\d)\$)?([-+0,]{0,4})(\d{0,3})(\.\d\d?)?([sSdfexXbn%])")
_ITEM = re.compile(r"%e((?:\.[^%.\s]+)*)%")


def _given(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda value, *arguments: None if value is None else function(value, *arguments)


def _sized(value: Any) -> Any:
    bound(len(value if isinstance(value, str) else json.dumps(value, default=str)))
    return value


def _searching(method: str, text: Any, pattern: Any, *before: Any) -> Any:
    try:
        return getattr(regex.compile(shown(pattern)), method)(*before, shown(text), timeout=PATTERN_SECONDS)
    except regex.error as error:
        raise ExpressionError(f'"{shown(pattern)[:60]}" is not a regular expression: {error}') from None
    except TimeoutError:
        raise ExpressionError(f'the pattern "{shown(pattern)[:60]}" takes too long') from None


def _extract(text: Any, pattern: Any, group: int = 0) -> str:
    found = _searching("search", text, pattern)
    return (found and found[group]) or ""


def _groups(text: Any, pattern: Any) -> list[str]:
    found = _searching("search", text, pattern)
    return list(_sized([found[0], *found.groups("")])) if found else []


def _split(text: Any, pattern: Any = r"\s+") -> list[str]:
    parts: list[str] = _searching("split", text, pattern)[:: regex.compile(shown(pattern)).groups + 1]
    while len(parts) > 1 and not parts[-1]:
        parts.pop()
    return parts[1:] if pattern == "" else parts


def _substitute(text: Any, pattern: Any, new: Any, limit: int | None = None) -> str:
    size = done = 0

    def one(found: regex.Match[str]) -> str:
        nonlocal size, done
        done += 1
        if limit is not None and done > limit:
            return found[0]
        bound(size + shown(new).count("$") * len(found[0]))
        put = re.sub(r"\\(.)|\$(\d)", lambda mark: mark[1] or found[int(mark[2])] or "", shown(new))
        bound(size := size + len(put))
        return put

    return str(_searching("sub", text, pattern, one))


def _format(pattern: Any, *values: Any) -> str:
    waiting = iter(values)

    def one(found: re.Match[str]) -> str:
        position, flags, width, precision, kind = found.groups("")
        if kind in "%n":
            return "%" if kind == "%" else "\n"
        value = values[int(position) - 1] if position else next(waiting, None)
        if kind in "sSb" or not isinstance(value := number(value), int | float):
            text = str(bool(value)).lower() if kind == "b" else shown(value)
            text = text.upper() if kind == "S" else text
            return format(text, f"{'<' if '-' in flags else '>'}{width}{precision if kind in 'sS' else ''}")
        if kind == "f":
            value = _nearest(value * (scale := 10 ** int(precision[1:] or 6))) / scale
        start = "<" * ("-" in flags) + "".join(flag for flag in "+0" if flag in flags)
        spec = f"{start}{width}{',' * (',' in flags)}{precision}{kind}"
        return format(value if kind in "fe" else int(value), spec)

    bound(shown(pattern).count("%") * max([999, *(len(shown(value)) for value in values)]) // 10)
    return str(_sized(_FORMAT.sub(one, shown(pattern))))


def _position(among: Any, wanted: Any, last: bool = False) -> int:
    if not isinstance(among, list):
        return (str.rfind if last else str.find)(shown(among), shown(wanted))
    places = [place for place, item in enumerate(among) if compare(item, "eq", wanted)]
    return places[-1 if last else 0] if places else -1


def _append(value: Any, *more: Any) -> Any:
    return _sized(value + "".join(map(shown, more)) if isinstance(value, str) else [*(value or ()), *more])


def _drop(among: Any, key: Any) -> Any:
    """A map without a key, or a list without the item at a position."""
    if isinstance(among, Mapping):
        return {name: value for name, value in among.items() if name != key}
    return [item for place, item in enumerate(among) if place != number(key)]


def _put(among: Any, key: Any, value: Any) -> Any:
    if isinstance(among, list):
        return _sized([value if place == number(key) else item for place, item in enumerate(among)])
    return _sized({**(among or {}), key: value})


def _merge(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    return {**old, **{key: _merge(old.get(key), value) for key, value in new.items()}}


def _at(item: Any, path: str) -> Any:
    for key in filter(None, path.split(".")):
        item = item.get(key) if isinstance(item, Mapping) else None
    return item


def _where(items: Any, path: str, sign: str = "==", value: Any = True) -> list[Any]:
    if sign not in _SIGNS:
        raise ExpressionError(f"`where` compares with one of {' '.join(_SIGNS)}")
    return [item for item in items if compare(_at(item, path), _SIGNS[sign], value)]


def _each(items: Any, shape: Any) -> list[Any]:
    """A text, list or map for each item, with `%e%` for the item and `%e.key%` for its parts."""
    size = 0

    def counted(text: str) -> str:
        nonlocal size
        bound(size := size + len(text) + 1)
        return text

    def filled(part: Any, item: Any) -> Any:
        counted(part if isinstance(part, str) else "")
        if isinstance(part, Mapping):
            return {key: filled(value, item) for key, value in part.items()}
        if isinstance(part, list):
            return [filled(value, item) for value in part]
        if not isinstance(part, str):
            return part
        return _ITEM.sub(lambda found: counted(shown(_at(item, found[1]))), part)

    return [filled(shape, item) for item in items]


def _from_json(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError, RecursionError):
        return None


def _plus(left: Any, right: Any) -> Any:
    """A sum, or a joined text if either side is one."""
    if isinstance(left, str) or isinstance(right, str):
        return _sized(shown(left) + shown(right))
    return (left or 0) + (right or 0)


def _divide(left: Any, right: Any) -> Any:
    """Whole numbers give a whole number."""
    left, right = number(left), number(right)
    return int(left / right) if isinstance(left, int) and isinstance(right, int) else left / right


def _nearest(value: float) -> int:
    """Halves go up, where `round` takes them to the even neighbour."""
    return math.floor(round(value, 9) + 0.5)


def _numeric(function: Callable[[float], Any]) -> Callable[[Any], Any]:
    return lambda value: function(given) if isinstance(given := number(value), int | float) else None


FILTERS: dict[str, Callable[..., Any]] = {
    "matches": lambda text, pattern: text is not None and bool(_searching("fullmatch", text, pattern)),
    "has_pattern": lambda text, pattern: text is not None and bool(_searching("search", text, pattern)),
    "starts_with": lambda text, start: text is not None and shown(text).startswith(shown(start)),
    "ends_with": lambda text, end: text is not None and shown(text).endswith(shown(end)),
    "extract": _given(_extract),
    "groups": _given(_groups),
    "split": _given(_split),
    "substitute": _given(_substitute),
    "format": _given(_format),
    "part": _given(
        lambda whole, start, end=None: (whole if isinstance(whole, list) else shown(whole))[start:end]
    ),
    "position": _position,
    "append": _append,
    "drop": _given(_drop),
    "without": _given(lambda items, value: _drop(items, _position(items, value))),
    "put": _put,
    "merge": _merge,
    "pluck": _given(lambda items, path: [_at(item, path) for item in items]),
    "where": _given(_where),
    "each": _given(_each),
    "to_json": lambda value: _sized(json.dumps(value, ensure_ascii=False, separators=(",", ":"))),
    "from_json": _from_json,
    "plus": _plus,
    "divide": _given(_divide),
    "floor": _numeric(math.floor),
    "ceil": _numeric(math.ceil),
    "nearest": _numeric(_nearest),
    "before": moments.ordered(operator.lt),
    "after": moments.ordered(operator.gt),
    "not_after": moments.ordered(operator.le),
    "not_before": moments.ordered(operator.ge),
    "same_moment": moments.ordered(operator.eq),
    "later": moments.later,
    "date": moments.formatted,
    "to_milliseconds": moments.to_milliseconds,
    "from_milliseconds": moments.from_milliseconds,
}


def _all_found(scope: Scope, entity: str) -> list[Mapping[str, Any]]:
    return [found for found in scope["message"]["entities"] if found["entity"] == entity]


def _found(scope: Scope, entity: str, *values: Any) -> bool:
    """Whether any of the message's values of an entity is one of these, in any letter case."""
    wanted = {shown(value).casefold() for value in values}
    return any(not wanted or shown(each["value"]).casefold() in wanted for each in _all_found(scope, entity))


def _score(scope: Scope, intent: str, among: int | None = None) -> Any:
    """The confidence of an intent, or 0 if it is not among the first so many."""
    return next(
        (each["confidence"] for each in scope["message"]["ranking"][:among] if each["intent"] == intent), 0
    )


def _clock(scope: Scope, zone: str | None = None) -> str:
    now = datetime.fromisoformat(scope["now"]["iso"])
    try:
        return f"{now.astimezone(ZoneInfo(zone)) if zone else now:%Y-%m-%d %H:%M:%S}"
    except (KeyError, OSError):
        raise ExpressionError(f'"{shown(zone)[:60]}" is not a time zone') from None


def _chance(_: Scope, below: Any = None) -> float:
    chance = current_run.get().chance
    return chance.random() if below is None else chance.randrange(int(number(below)))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "found": _found,
    "all_found": _all_found,
    "words_of": lambda scope, entity: next((found["text"] for found in _all_found(scope, entity)), None),
    "score": _score,
    "clock": _clock,
    "chance": _chance,
}
"""Each takes the scope first."""
