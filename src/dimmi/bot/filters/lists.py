"""Filters for lists and maps. Some also take a text, as a list of characters."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import from_json

from dimmi.bot.filters.results import given, sized
from dimmi.bot.sandbox import ExpressionError, as_number, bound, compare, shown

_SIGNS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "lteq", ">": "gt", ">=": "gteq", "in": "in"}
_ITEM = re.compile(r"%e((?:\.[^%.\s]+)*)%")


def _position(among: Any, wanted: Any, last: bool = False) -> int:
    if not isinstance(among, list):
        return (str.rfind if last else str.find)(shown(among), shown(wanted))
    places = [place for place, item in enumerate(among) if compare(item, "eq", wanted)]
    return places[-1 if last else 0] if places else -1


def _append(value: Any, *more: Any) -> Any:
    return sized(value + "".join(map(shown, more)) if isinstance(value, str) else [*(value or ()), *more])


def _drop(among: Any, key: Any) -> Any:
    """A map without a key, or a list without the item at a position."""
    if isinstance(among, Mapping):
        return {name: value for name, value in among.items() if name != key}
    return [item for place, item in enumerate(among) if place != as_number(key)]


def _put(among: Any, key: Any, value: Any) -> Any:
    if isinstance(among, list):
        return sized([value if place == as_number(key) else item for place, item in enumerate(among)])
    return sized({**(among or {}), key: value})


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
    """The text may be a user's. Unlike `json`, this refuses deep nesting and half of an emoji."""
    try:
        return from_json(text, allow_inf_nan=False)
    except (TypeError, ValueError):
        return None


FILTERS: dict[str, Callable[..., Any]] = {
    "part": given(
        lambda whole, start, end=None: (whole if isinstance(whole, list) else shown(whole))[start:end]
    ),
    "position": _position,
    "append": _append,
    "drop": given(_drop),
    "without": given(lambda items, value: _drop(items, _position(items, value))),
    "put": _put,
    "merge": _merge,
    "pluck": given(lambda items, path: [_at(item, path) for item in items]),
    "where": given(_where),
    "each": given(_each),
    "to_json": lambda value: sized(json.dumps(value, ensure_ascii=False, separators=(",", ":"))),
    "from_json": _from_json,
}
