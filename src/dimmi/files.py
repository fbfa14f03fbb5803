"""Read users' text files, and write results whole or not at all."""

import gzip
import io
import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dimmi.errors import DimmiError


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a Unicode text file, gzipped if its name says so. Each line end reads as "\\n"."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw:
            yield from io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]))
    except UnicodeError:
        raise DimmiError(f"{path}: this is not UTF-8 text. Save the file with the encoding UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DimmiError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None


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
