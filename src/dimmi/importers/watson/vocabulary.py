"""The names that a skill declares, which settle where a name ends in a text and what `+` means."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dimmi.importers import names
from dimmi.importers.watson.code import Kind, kind_of
from dimmi.importers.watson.skill import Action, Skill


@dataclass(frozen=True, slots=True)
class Vocabulary:
    intents: frozenset[str] = frozenset()
    entities: frozenset[str] = frozenset()
    patterns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each entity, the regular expression of each value that has one."""
    variables: Mapping[str, Kind] = field(default_factory=dict)
    """Those that the dialog sets."""
    merged: frozenset[str] = frozenset()
    """Variables that hold a map which is set in parts."""

    def entity(self, name: str) -> str:
        """What dimmi calls an entity. The skill's own @date gives way to @sys-date."""
        if name.startswith("sys-"):
            return names.builtin(name) or name
        return f"{name}_" if f"sys-{'currency' if name == 'money' else name}" in self.entities else name


def vocabulary_of(skill: Skill) -> Vocabulary:
    kinds: dict[str, set[Kind]] = {}
    shapes: dict[str, set[frozenset[str]]] = {}
    for node in skill.dialog_nodes:
        for name, value in node.context.items():
            kinds.setdefault(name, set()).update(() if value is None else [_kind(value)])
            if isinstance(value, dict):
                shapes.setdefault(name, set()).add(frozenset(_paths(value)))
        for name in filter(None, [node.slot_variable, *map(result_variable, node.actions)]):
            kinds.setdefault(name.partition(".")[0], set()).add("any")
    patterns = {
        entity.entity: {value.value: "|".join(value.patterns) for value in entity.values if value.patterns}
        for entity in skill.entities
    }
    return Vocabulary(
        frozenset(intent.intent for intent in skill.intents),
        frozenset(entity.entity for entity in skill.entities),
        {name: values for name, values in patterns.items() if values},
        {name: _common(found) for name, found in kinds.items()},
        frozenset(name for name, found in shapes.items() if len(found) > 1 or "any" in kinds[name]),
    )


def result_variable(action: Action) -> str:
    return action.result_variable.strip().removeprefix("$").removeprefix("context.")


def _kind(value: Any) -> Kind:
    return "any" if isinstance(value, str) and re.search(r"<\?|[$@#]", value) else kind_of(value)


def _common(kinds: set[Kind]) -> Kind:
    """A list or a map is often set once and then computed. A text that is also computed may become anything."""
    written = kinds - {"any"}
    if kinds == {"text"} or written in ({"list"}, {"map"}):
        return next(iter(written))
    return "number" if kinds and kinds <= {"int", "float"} else "any"


def _paths(value: dict[str, Any]) -> Iterator[str]:
    for key, inner in value.items():
        yield key
        if isinstance(inner, dict):
            yield from (f"{key}.{path}" for path in _paths(inner))
