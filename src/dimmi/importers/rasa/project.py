"""The files of a Rasa project, sorted by what they hold."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.file import File, names_in, read_file, typed
from dimmi.importers.rasa.json_nlu import JSON_KEY, blocks_of
from dimmi.importers.source import Source, opening

_DATA = {"nlu", "stories", "rules"}
_DOMAIN = {"intents", "entities", "slots", "responses", "actions", "forms", "session_config"}
_CONFIG = {"pipeline", "policies", "recipe"}
_KEY = re.compile(r"""^( *)["']?([a-z_]+)["']? *:""", re.MULTILINE)
_MARKDOWN = re.compile(r"^## *intent:|^## .*\n(?:>.*\n)?\* \w", re.MULTILINE)
_UNREAD = {
    "markdown": "this file is in Rasa's old Markdown form. "
    "Convert it to YAML with Rasa 2's `rasa data convert`, and import again.",
    "flows": "these flows, which only Rasa Pro runs.",
}


@dataclass(slots=True)
class Project:
    domain: list[File] = field(default_factory=list)
    data: list[File] = field(default_factory=list)
    tests: list[File] = field(default_factory=list)
    config: File = field(default_factory=lambda: File("config.yml", {}))
    endpoints: File = field(default_factory=lambda: File("endpoints.yml", {}))

    def components(self, section: str, name: str) -> list[dict[str, Any]]:
        """The settings of each pipeline component or policy whose class has this in its name."""
        entries = (entry for _, entry in self.config.entries(section) if isinstance(entry, dict))
        return [typed(entry) for entry in entries if name in str(entry.get("name"))]


def recognises(source: Source) -> bool:
    return not (source.path / "bot.yml").is_file() and any(
        keys & {"nlu", "stories", "markdown", JSON_KEY} or {"intents", "responses"} <= keys
        for keys in map(_keys, source.files)
    )


def read_project(source: Source, draft: Draft) -> Project:
    """The files that `rasa train` and `rasa test` would read. Copies in results/ or backups are not the bot."""
    found = {path: keys for path in source.files if (keys := _keys(path))}
    root, project = _root(source, found), Project()
    found = {path: keys for path, keys in found.items() if path.is_relative_to(root)}

    def read(path: Path) -> File:
        name = source.where(path)
        return File(name, blocks_of(source.json(path))) if JSON_KEY in found[path] else read_file(path, name)

    def main(stem: str, keys: Collection[str]) -> File | None:
        paths = (path for path in found if found[path] & {*keys} or (path.stem, path.parent) == (stem, root))
        best = min(paths, key=lambda path: (path.stem != stem, len(path.parts), path), default=None)
        return read(best) if best else None

    project.config = main("config", _CONFIG) or project.config
    project.endpoints = main("endpoints", ["action_endpoint"]) or project.endpoints
    homes = [root, *(root / folder for folder in names_in(project.config.tree.get("imports")))]
    for home in homes[1:]:
        if not any(path.is_relative_to(home) for path in found):
            why = "which is not in this folder. Copy it in, and mend `imports`."
            draft.lose(project.config.name, f'the imported project "{home.name}", {why}')
    tests = [path for path in found if "stories" in found[path] and _is_test(path.relative_to(root))]
    project.tests = list(map(read, tests))
    rest = {path: keys for path, keys in found.items() if path not in tests}
    data = _usual(rest, {*_DATA, *_UNREAD, JSON_KEY}, homes, lambda first: first == "data")
    domain = _usual(rest, _DOMAIN, homes, lambda first: Path(first).stem in ("domain", "domains"))
    # A retrieval intent's responses stand among the data.
    domain += _within(
        [path for path in rest if "responses" in rest[path]], homes, lambda first: first == "data"
    )
    for path, keys in rest.items():
        for kind in keys & _UNREAD.keys() if path in data else ():
            draft.lose(source.where(path), _UNREAD[kind])
        if path in data or path in domain:
            file = None if "markdown" in keys else read(path)
            project.data += [file] if file and path in data else []
            project.domain += [file] if file and path in domain else []
        elif keys & {*_DATA, *_DOMAIN}:
            draft.notice(source.where(path), "not read: `rasa train` reads data/ and domain.yml or domain/.")
    if not project.data and draft.losses:
        raise DimmiError(f"{draft.losses[0].where}: {draft.losses[0].what}")
    return project


def _usual(
    found: dict[Path, set[str]], keys: set[str], homes: list[Path], is_usual: Callable[[str], bool]
) -> list[Path]:
    """The files with such keys in their usual place. If there are none, the project keeps them elsewhere."""
    paths = [path for path in found if found[path] & keys]
    return _within(paths, homes, is_usual) or paths


def _within(paths: list[Path], homes: list[Path], is_usual: Callable[[str], bool]) -> list[Path]:
    """The first home is the project. Each other is a part that it imports whole."""
    return [
        path
        for path in paths
        if any(map(is_usual, path.relative_to(homes[0]).parts[:1]))
        or any(map(path.is_relative_to, homes[1:]))
    ]


def _is_test(path: Path) -> bool:
    return path.name.startswith("test_") or bool({"tests", "test"} & {*path.parts[:-1]})


def _root(source: Source, found: dict[Path, set[str]]) -> Path:
    """A repository often keeps its project in a subfolder."""
    homes = {
        path.parent
        for path, keys in found.items()
        if path.stem in ("domain", "config") and keys & {*_DOMAIN, *_CONFIG, "language"}
        if (path.parent / "data").is_dir() or "imports" in keys
    }
    outermost = sorted(home for home in homes if not homes & set(home.parents))
    if len(outermost) > 1:
        raise source.several(outermost)
    return outermost[0] if outermost and source.path.is_dir() else source.path


def _keys(path: Path) -> set[str]:
    """The top-level keys, found without parsing: a repository holds other YAML too, which need not even parse."""
    suffix = path.suffix.lower()
    is_named = re.search("nlu|stor|intent", "/".join(path.parts[-2:]))
    if suffix not in (".yml", ".yaml", ".json") and not (suffix == ".md" and is_named):
        return set()
    text = opening(path)
    if suffix == ".md":
        return {"markdown"} if _MARKDOWN.search(text) else set()
    if suffix == ".json":
        return {JSON_KEY} if f'"{JSON_KEY}"' in text else set()
    keys = _KEY.findall(text)
    return {key for indent, key in keys if indent == keys[0][0]}
