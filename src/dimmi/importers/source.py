"""An export, whether it is a file, a folder or a zip."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from dimmi.errors import DimmiError
from dimmi.files import standing_in
from dimmi.records import file_format, read_json

MAX_BYTES = 250_000_000
"""Of an archive once it is unpacked."""
MAX_FILES = 50_000

_NOT_THE_BOTS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


class Source:
    def __init__(self, path: Path) -> None:
        while path.is_dir() and len(inside := _visible(path)) == 1 and inside[0].is_dir():
            # A project that has only its `data` is not wrapped in that folder.
            if inside[0].name in ("data", "intents"):
                break
            path = inside[0]
        self.path = path
        self.language: str | None = None
        """The language that the user named, for an export that names none."""
        self._parsed: dict[Path, Any] = {}
        self.unreadable: list[DimmiError] = []
        """Why each JSON file that `documents` passed over could not be read."""

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """Links are not followed: a stranger's folder must not bring this machine's files into a bot."""
        if not self.path.is_dir():
            return (self.path,)
        found: list[Path] = []
        folders = [self.path]
        while folders:
            for path in _visible(folders.pop()):
                if path.is_dir() or path.is_file():
                    (folders if path.is_dir() else found).append(path)
            if len(found) > MAX_FILES:
                raise DimmiError(f"{self.path}: more than {MAX_FILES:,} files. Name the export's own folder.")
        return tuple(sorted(found))

    def where(self, path: Path) -> str:
        return path.name if path == self.path else path.relative_to(self.path).as_posix()

    def json(self, path: Path) -> Any:
        if path not in self._parsed:
            self._parsed[path] = read_json(path)
        return self._parsed[path]

    @cached_property
    def _objects(self) -> list[tuple[Path, dict[str, Any]]]:
        found = []
        for path in self.files:
            # A file that was named on its own may have lost its ending in a download.
            if file_format(path) == ".json" or (path == self.path and opening(path).lstrip()[:1] == "{"):
                try:
                    found.append((path, self.json(path)))
                except DimmiError as error:
                    self.unreadable.append(error)
        return [(path, data) for path, data in found if isinstance(data, dict)]

    def documents(self, test: Callable[[dict[str, Any]], object]) -> list[tuple[Path, dict[str, Any]]]:
        """The JSON objects that pass a test, each with its file."""
        return [(path, data) for path, data in self._objects if test(data)]

    def document(self, test: Callable[[dict[str, Any]], object]) -> tuple[Path, dict[str, Any]]:
        """The same, of a platform whose bot is one file."""
        found = self.documents(test)
        if len(found) > 1:
            raise self.several([path for path, _ in found])
        return found[0]

    def several(self, paths: list[Path]) -> DimmiError:
        names = ", ".join(map(self.where, paths[:5])) + (", ..." if len(paths) > 5 else "")
        return DimmiError(f"{self.path}: holds {len(paths)} bots ({names}). Import one at a time.")


def _visible(folder: Path) -> list[Path]:
    return [
        Path(entry.path)
        for entry in os.scandir(folder)
        if entry.name[0] != "." and entry.name not in _NOT_THE_BOTS and not entry.is_symlink()
    ]


def opening(path: Path) -> str:
    """A file's start, to search for a sign of a platform. What is wrong with the file is for its reader to say."""
    with path.open("rb") as file:
        start = file.read(1_000_000)
    return start.decode(json.detect_encoding(start), "replace").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    if not (path.is_dir() or path.is_file()):
        raise DimmiError(f"{path}: no such file or folder.")
    if path.is_dir() or path.suffix.lower() in (".xlsx", ".xlsm", ".ods") or not zipfile.is_zipfile(path):
        if path.is_file() and path.suffix.lower() == ".zip":
            raise DimmiError(f"{path}: this is not a whole zip file. Download it again.")
        yield Source(path)
        return
    with standing_in(path) as scratch:
        with archive(path) as zipped:
            for member in zipped.infolist():
                member.filename = member.filename.replace("\\", "/")  # As old Windows tools write it.
                if member.filename.startswith("/") or ".." in member.filename.split("/"):
                    raise DimmiError(
                        f'{path}: "{member.filename}" points outside the archive. It is not an export.'
                    )
                zipped.extract(member, scratch)
        yield Source(scratch)


@contextmanager
def archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """A zip within the limits. Its stated sizes can be trusted, as `zipfile` reads no further than they say."""
    try:
        with zipfile.ZipFile(path) as zipped:
            members = zipped.infolist()
            if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                raise DimmiError(
                    f"{path}: unpacks to more than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files. "
                    "If you trust it, unpack it and import the bot's folder."
                )
            if any(member.flag_bits & 1 for member in members):
                raise DimmiError(f"{path}: needs a password. Unpack it and import the folder.")
            yield zipped
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeError) as error:
        raise DimmiError(f"{path}: cannot be unpacked ({error}). Export it again.") from None
