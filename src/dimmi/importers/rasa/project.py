"""The files of a Rasa project, sorted by what they hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dimmi.bot.yaml_file import List, Map, Unquoted, read_yaml
from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft
from dimmi.importers.source import Source

_DATA = ("nlu", "stories", "rules")
_DOMAIN = ("intents", "entities", "slots", "responses", "actions", "forms", "session_config")
_CONFIG = ("pipeline", "policies", "language", "recipe")
_KEY = re.compile(rb"""^(?:\xef\xbb\xbf)? {0,2}["']?([a-z_]+)["']? *:""", re.MULTILINE)
_MARKDOWN = re.compile(rb"^## *intent:|^## .*\r?\n(?:>.*\n)?\* \w", re.MULTILINE)
_CONVERT = "Convert it to YAML with Rasa 2's `rasa data convert`, and import again."
_OPENING = 1_000_000
"""Bytes of a file that are searched for a sign of Rasa."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    tree: Map

    def where(self, holder: Any, key: str | int) -> str:
        places = holder.places if isinstance(holder, Map | List) else {}
        return f"{self.name}:{places[key][1]}" if key in places else self.name  # type: ignore[index]

    def entries(self, key: str) -> Iterator[tuple[str, Any]]:
        """The place and value of each item of a top-level list."""
        items = self.tree.get(key) or []
        if not isinstance(items, list):
            raise DimmiError(
                f'{self.where(self.tree, key)}: "{key}" is not a list. Start each item with "- ".'
            )
        return ((self.where(items, number), item) for number, item in enumerate(items) if item is not None)

    def named(self, key: str) -> Iterator[tuple[str, str, Any]]:
        """The place, name and settings of each entry, in a mapping or in a list of names and mappings."""
        section = self.tree.get(key)
        for where, item in [("", section)] if isinstance(section, dict) else self.entries(key):
            if isinstance(item, dict):
                yield from ((self.where(item, name), name, value) for name, value in item.items())
            else:
                yield where, str(item), None


@dataclass(slots=True)
class Project:
    domain: list[File] = field(default_factory=list)
    data: list[File] = field(default_factory=list)
    tests: list[File] = field(default_factory=list)
    config: File = field(default_factory=lambda: File("config.yml", Map()))
    endpoints: File = field(default_factory=lambda: File("endpoints.yml", Map()))

    def components(self, section: str, name: str) -> list[dict[str, Any]]:
        """The settings of each pipeline component or policy whose class has this in its name."""
        entries = (entry for _, entry in self.config.entries(section) if isinstance(entry, dict))
        return [typed(entry) for entry in entries if name in str(entry.get("name"))]


def recognises(source: Source) -> bool:
    if (source.path / "bot.yml").is_file():
        return False
    return any(
        "nlu" in (keys := _keys(path)) or "stories" in keys or {"intents", "responses"} <= keys
        for path in source.files
    ) or any(map(_is_markdown, source.files))


def read_project(source: Source, draft: Draft) -> Project:
    root, project = _root(source), Project()
    has_data = (root / "data").is_dir()
    for path in (path for path in source.files if path == root or root in path.parents):
        folders, keys = path.relative_to(root).parts[:-1], _keys(path)
        is_test = path.name.startswith("test_") or bool({"tests", "test"} & set(folders))
        # As for `rasa train`: copies in results/ or train_test_split/ are not the bot.
        in_use = not has_data or folders[:1] in (("data",), ("domain",), ("domains",)) or not folders
        if _is_markdown(path) and (in_use or is_test):
            draft.lose(source.where(path), f"this file is in Rasa's old Markdown form. {_CONVERT}")
        elif path.suffix == ".json" and in_use and b'"rasa_nlu_data"' in _opening(path):
            draft.lose(source.where(path), f"this file is in Rasa's old JSON form. {_CONVERT}")
        if not keys & {*_DATA, *_DOMAIN, *_CONFIG, "action_endpoint"} or not (in_use or is_test):
            continue
        file = File(source.where(path), read_yaml(path))
        if is_test:
            project.tests += [file] if "stories" in file.tree else []
            continue
        if file.tree.keys() & set(_DATA):
            project.data.append(file)
        if file.tree.keys() & set(_DOMAIN):
            project.domain.append(file)
        if file.tree.keys() & set(_CONFIG) and (path.stem == "config" or not project.config.tree):
            project.config = file
        if "action_endpoint" in file.tree and (path.stem == "endpoints" or not project.endpoints.tree):
            project.endpoints = file
    if not project.data and draft.losses:
        raise DimmiError(f"{draft.losses[0].where}: {draft.losses[0].what}")
    return project


def typed(value: Any) -> Any:
    """Plain data, with the types of YAML 1.2, which Rasa reads: `yes` and `no` are text."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Unquoted):
        return None if value is None else str(value)
    if number := re.fullmatch(r"[-+]?\d{1,18}(\.\d+)?", value):
        return float(value) if number[1] else int(value)
    return {"true": True, "false": False, "null": None, "~": None}.get(value.lower(), str(value))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def names_in(value: Any) -> tuple[str, ...]:
    return tuple(str(name) for name in listed(value) if typed(name) is not None)


def _root(source: Source) -> Path:
    """A repository often keeps its project in a subfolder."""
    homes = {
        path.parent
        for path in source.files
        if path.stem in ("domain", "config") and _keys(path) & {*_DOMAIN, "pipeline", "policies"}
        if (path.parent / "data").is_dir()
    }
    outermost = sorted(home for home in homes if not homes & set(home.parents))
    if len(outermost) > 1:
        raise source.several(outermost)
    return outermost[0] if outermost else source.path


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_OPENING)


def _keys(path: Path) -> set[str]:
    """A repository holds other YAML too, which need not even parse."""
    is_yaml = path.suffix.lower() in (".yml", ".yaml")
    return {key.decode() for key in _KEY.findall(_opening(path))} if is_yaml else set()


def _is_markdown(path: Path) -> bool:
    named = path.suffix == ".md" and re.search("nlu|stor|intent", "/".join(path.parts[-2:]))
    return bool(named and _MARKDOWN.search(_opening(path)))
