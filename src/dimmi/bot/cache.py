"""Keep a large bot's checked file as JSON, which loads many times faster than its YAML."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from dimmi import __version__
from dimmi.bot.bot import Bot, Origin
from dimmi.bot.schema import BotFile
from dimmi.bot.spans import Span
from dimmi.bot.validation import already_checked
from dimmi.files import cache_folder, drop_unused, matching
from dimmi.replacing import replacing

WORTH_KEEPING = 100_000
"""Bytes of YAML. A smaller bot loads in a few hundredths of a second anyway."""


def cached(main: Path) -> tuple[BotFile, Origin] | None:
    """None if any of the bot's files has changed, or if the copy is missing or damaged."""
    token = already_checked.set(True)
    try:
        kept = json.loads(_place(main).read_bytes())
        if kept["digest"] != digest(main, kept["file"].get("include", ())):
            return None
        with suppress(OSError):
            _place(main).touch()
        version, environment, clauses = kept["origin"]
        for clause in chain.from_iterable(clauses.values()):
            clause[:] = [fact if isinstance(fact, str) else Span(*fact) for fact in clause]
        return BotFile.model_validate(kept["file"]), Origin(version, environment, clauses)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    finally:
        already_checked.reset(token)


def keep(main: Path, bot: Bot, since: float) -> None:
    """`since` is when the reading began: a file that changed meanwhile may not be the one that was read."""
    with suppress(OSError, ValueError):  # A cache may be read-only.
        stats = [path.stat() for path in _files(main, bot.file.include)]
        if sum(stat.st_size for stat in stats) < WORTH_KEEPING or any(s.st_ctime > since for s in stats):
            return
        kept: dict[str, Any] = {
            "digest": digest(main, bot.file.include),
            "file": bot.file.model_dump(exclude_unset=True),
            "origin": (bot.version, bot.environment, bot.clauses),
        }
        with replacing(_place(main)) as new:
            new.write_text(json.dumps(kept), encoding="ascii")
        drop_unused(_place(main).parent)


def digest(main: Path, include: Iterable[str]) -> str:
    content = hashlib.sha256(_reader())
    for path in _files(main, include):
        content.update(f"\0{path.name}\0".encode(errors="replace") + path.read_bytes())
    return content.hexdigest()


def _files(main: Path, include: Iterable[str]) -> list[Path]:
    return [main, *matching(main.parent, *include, "actions.py")]


def _place(main: Path) -> Path:
    return cache_folder() / "bots" / f"{hashlib.sha256(bytes(main.resolve())).hexdigest()[:24]}.json"


@cache
def _reader() -> bytes:
    """Another release may read the same YAML differently."""
    code = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    return hashlib.sha256(__version__.encode() + code).digest()
