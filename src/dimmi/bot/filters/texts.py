"""Filters that search, cut and format texts."""

import re
from collections.abc import Callable
from typing import Any

import regex

from dimmi.bot.filters.numbers import nearest
from dimmi.bot.filters.results import given, sized
from dimmi.bot.sandbox import ExpressionError, as_number, bound, shown
from dimmi.nlu.patterns import compiled

PATTERN_SECONDS = 0.2

_FORMAT = re.compile(r"%(?:(\d)\$)?([-+0,]{0,4})(\d{0,3})(\.\d\d?)?([sSdfexXbn%])")


def _searching(method: str, text: Any, pattern: Any, *before: Any) -> Any:
    try:
        return getattr(compiled(shown(pattern)), method)(*before, shown(text), timeout=PATTERN_SECONDS)
    except regex.error as error:
        raise ExpressionError(f'"{shown(pattern)[:60]}" is not a regular expression: {error}') from None
    except TimeoutError:
        raise ExpressionError(f'the pattern "{shown(pattern)[:60]}" takes too long') from None


def _extract(text: Any, pattern: Any, group: int = 0) -> str:
    found = _searching("search", text, pattern)
    return (found and found[group]) or ""


def _groups(text: Any, pattern: Any) -> list[str]:
    found = _searching("search", text, pattern)
    return list(sized([found[0], *found.groups("")])) if found else []


def _split(text: Any, pattern: Any = r"\s+") -> list[str]:
    parts: list[str] = _searching("split", text, pattern)[:: compiled(shown(pattern)).groups + 1]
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
        if kind in "sSb" or not isinstance(value := as_number(value), int | float):
            text = str(bool(value)).lower() if kind == "b" else shown(value)
            text = text.upper() if kind == "S" else text
            return format(text, f"{'<' if '-' in flags else '>'}{width}{precision if kind in 'sS' else ''}")
        if kind == "f":
            value = nearest(value * (scale := 10 ** int(precision[1:] or 6))) / scale
        start = "<" * ("-" in flags) + "".join(flag for flag in "+0" if flag in flags)
        spec = f"{start}{width}{',' * (',' in flags)}{precision}{kind}"
        return format(value if kind in "fe" else int(value), spec)

    bound(shown(pattern).count("%") * max([999, *(len(shown(value)) for value in values)]) // 10)
    return str(sized(_FORMAT.sub(one, shown(pattern))))


FILTERS: dict[str, Callable[..., Any]] = {
    "matches": lambda text, pattern: text is not None and bool(_searching("fullmatch", text, pattern)),
    "has_pattern": lambda text, pattern: text is not None and bool(_searching("search", text, pattern)),
    "starts_with": lambda text, start: text is not None and shown(text).startswith(shown(start)),
    "ends_with": lambda text, end: text is not None and shown(text).endswith(shown(end)),
    "extract": given(_extract),
    "groups": given(_groups),
    "split": given(_split),
    "substitute": given(_substitute),
    "format": given(_format),
}
