"""Find and read users' text files, and keep the cache's folder."""

import glob
import gzip
import io
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from dimmi.errors import DimmiError

MAX_CHARACTERS = 250_000_000
"""Of a file that is read whole, and of one line of any other. Counted as read: a gzip or a pipe hides its size."""
UNUSED_DAYS = 30
"""What a cache has not been asked for in this long is deleted."""


class _TooLongError(Exception):
    pass


class _Text(io.TextIOWrapper):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if len(line := super().readline(MAX_CHARACTERS + 1 if size < 0 else size)) > MAX_CHARACTERS:
            raise _TooLongError
        return line


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A file, gzipped if its name says so."""
    try:
        with gzip.open(path) if is_gzip(path) else path.open("rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise DimmiError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A Unicode text file. Each line end reads as "\\n"."""
    try:
        with open_bytes(path) as raw:
            yield _Text(raw, json.detect_encoding(raw.peek(4)[:4]))
    except _TooLongError:
        raise too_long(f"{path}: a line") from None
    except UnicodeError:
        raise DimmiError(f"{path}: this is not UTF-8 text. Save the file with the encoding UTF-8.") from None


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def read_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        yield from file


def read_text(path: Path, most: int = MAX_CHARACTERS) -> str:
    blocks: list[str] = []
    with open_text(path) as file:
        while block := file.read(2**20):
            if len(blocks) * 2**20 + len(block) > most:
                raise too_long(f"{path}: the file", most)
            blocks.append(block)
    return "".join(blocks)


def matching(folder: Path, *patterns: str) -> list[Path]:
    """As in a shell, `*` leaves out hidden files, such as those that macOS and editors put beside a file."""
    found = (glob.glob(pattern, root_dir=folder, recursive=True) for pattern in patterns)  # noqa: PTH207
    return list(dict.fromkeys(path for names in found for path in sorted(map(folder.joinpath, names))))


@contextmanager
def standing_in(path: Path) -> Iterator[Path]:
    """A temporary folder, which errors call by another path."""
    with tempfile.TemporaryDirectory(prefix="dimmi-") as scratch:
        try:
            yield Path(scratch)
        except DimmiError as error:
            raise DimmiError(str(error).replace(scratch, str(path))) from None


def too_long(what: str, most: int = MAX_CHARACTERS) -> DimmiError:
    return DimmiError(f"{what} has more than {most // 10**6} million characters. Split it.")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("DIMMI_CACHE") or user_cache_path("dimmi"))


def drop_unused(folder: Path) -> None:
    for entry in folder.glob("[!.]*"):
        with suppress(OSError):  # Another process may be tidying up too.
            if entry.stat().st_mtime < time.time() - UNUSED_DAYS * 86400:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
