"""Read users' text files, and write results whole or not at all."""

import gzip
import io
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from dimmi.errors import DimmiError

UNUSED_DAYS = 30
"""What a cache has not been asked for in this long is deleted."""


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A Unicode text file, gzipped if its name says so. Each line end reads as "\\n"."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw:
            yield io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]))
    except UnicodeError:
        raise DimmiError(f"{path}: this is not UTF-8 text. Save the file with the encoding UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DimmiError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def read_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        yield from file


def read_text(path: Path) -> str:
    return "".join(read_lines(path))


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to make a file or folder at, which takes the target's place if the block succeeds.

    The caller decides whether what is at the target may be lost.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    try:
        yield scratch / "new"
        if target.is_dir() and (scratch / "new").is_dir():
            target.rename(scratch / "old")
        (scratch / "new").replace(target)
    finally:
        shutil.rmtree(scratch)


@contextmanager
def locked(path: str | Path, wait: bool = True) -> Iterator[bool]:
    """Keep other processes from locking this file or folder, where the system can. Gives whether it did."""
    with ExitStack() as stack:
        held = False
        with suppress(ImportError, OSError):
            import fcntl

            stack.callback(os.close, handle := os.open(path, os.O_RDONLY))
            fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            stack.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # A child may have inherited the handle.
            held = True
        yield held


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("DIMMI_CACHE") or user_cache_path("dimmi"))


def drop_unused(folder: Path) -> None:
    for entry in folder.glob("[!.]*"):
        with suppress(OSError):  # Another process may be tidying up too.
            if entry.stat().st_mtime < time.time() - UNUSED_DAYS * 86400:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
