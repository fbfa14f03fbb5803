"""Plain data in the shortest form that `bot.yml` takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any


def filled(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Without the keys that say nothing."""
    return {key: value for key, value in mapping.items() if value}


def lone(items: list[Any]) -> Any:
    """One item needs no list around it."""
    return items[0] if len(items) == 1 and not isinstance(items[0], list) else items


def one_of(variants: Sequence[Any]) -> Any:
    return variants[0] if len(variants) == 1 else {"random": list(variants)}


def with_texts(data: Any, change: Callable[[str], Any]) -> Any:
    """JSON with a change made to each of its texts."""
    if isinstance(data, dict):
        return {key: with_texts(item, change) for key, item in data.items()}
    if isinstance(data, list):
        return [with_texts(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
