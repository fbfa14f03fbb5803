"""One YAML file of a Rasa project, read as Rasa reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dimmi.bot.fields import listed
from dimmi.bot.yaml_file import List, Map, Unquoted, read_yaml
from dimmi.errors import DimmiError


@dataclass(frozen=True, slots=True)
class File:
    name: str
    tree: dict[str, Any]

    def where(self, holder: Any, key: str | int) -> str:
        places: dict[Any, tuple[Path, int]] = holder.places if isinstance(holder, Map | List) else {}
        return f"{self.name}:{places[key][1]}" if key in places else self.name

    def entries(self, key: str) -> Iterator[tuple[str, Any]]:
        """The place and value of each item of a top-level list."""
        items = self.tree.get(key) or []
        if not isinstance(items, list):
            raise DimmiError(
                f'{self.where(self.tree, key)}: "{key}" is not a list. Start each item with "- ".'
            )
        return ((self.where(items, number), item) for number, item in enumerate(items) if item is not None)

    def blocks(self, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The entries of a list that holds mappings only."""
        for where, item in self.entries(key):
            if not isinstance(item, dict):
                raise DimmiError(
                    f'{where}: an item of "{key}" needs the form "- key: value". Check its colon.'
                )
            yield where, item

    def named(self, key: str) -> Iterator[tuple[str, str, Any]]:
        """The place, name and settings of each entry, in a mapping or in a list of names and mappings."""
        section = self.tree.get(key)
        for where, item in [("", section)] if isinstance(section, dict) else self.entries(key):
            if isinstance(item, dict):
                yield from ((self.where(item, name), name, value) for name, value in item.items())
            else:
                yield where, str(item), None


def read_file(path: Path, name: str) -> File:
    return File(name, _resolved(read_yaml(path)))


def typed(value: Any) -> Any:
    """Plain data, with the types of YAML 1.2, which Rasa reads: `yes` and `no` are text."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Unquoted):
        return str(value) if isinstance(value, str) else value
    if number := re.fullmatch(r"[-+]?\d{1,18}(\.\d+)?", value):
        return float(value) if number[1] else int(value)
    return {"true": True, "false": False}.get(value.lower(), str(value))


def names_in(value: Any) -> tuple[str, ...]:
    return tuple(str(name) for name in listed(value) if name is not None)


def _resolved(value: Any) -> Any:
    """With its nulls and merge keys applied in place, so that each value keeps its line."""
    if isinstance(value, list):
        value[:] = map(_resolved, value)
    elif isinstance(value, dict):
        for inherited in listed(value.pop("<<", None)):
            value |= inherited | value
        value |= {key: _resolved(item) for key, item in value.items()}
    return None if isinstance(value, Unquoted) and value.lower() in ("null", "~", "") else value
