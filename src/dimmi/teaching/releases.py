"""Write a draft to the bot's files, and take it out again."""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from dimmi.errors import DimmiError
from dimmi.replacing import locked, replacing_in
from dimmi.store.tables import lessons, releases
from dimmi.store.writing import transact
from dimmi.teaching.drafts import Draft, Files
from dimmi.teaching.insertions import Insertion

Cut = tuple[int, int, str, int, int]
"""Whole lines round an insertion (their offset, length and digest), and its start and end within them.

It holds none of the words, which may be those of a user who asks to be forgotten.
"""

_LINE_START = re.compile(r"\A|(?<=[\r\n])")


@dataclass(frozen=True, slots=True)
class Release:
    id: str
    made: float
    examples: int
    cuts: dict[str, list[Cut]]
    before: str
    """The digest of the files without it."""


def latest_release(engine: sa.Engine, bot: str) -> Release | None:
    query = sa.select(*releases.c["id", "made", "examples", "cuts", "before"]).filter_by(bot=bot)
    with engine.connect() as connection:
        row = connection.execute(query.order_by(releases.c.made.desc()).limit(1)).first()
    return Release(*row) if row else None


def publish(engine: sa.Engine, bot: str, draft: Draft) -> None:
    id, cuts, count = secrets.token_hex(8), cuts_of(draft), len(draft.lessons)

    def record(connection: sa.Connection) -> None:
        waiting = lessons.update().filter_by(bot=bot, release=None).values(release=id)
        for each in draft.lessons:
            if not connection.execute(
                waiting.filter_by(key=each.key, line=each.line, intent=each.intent)
            ).rowcount:
                raise DimmiError("The draft has changed since this review. Retrain, and look again.")
        values = {"made": time.time(), "examples": count, "cuts": cuts, "before": draft.before.digest}
        connection.execute(releases.insert().values(id=id, bot=bot, **values))

    # Recorded first: after a crash in between, a roll-back brings the lessons back.
    transact(engine, record)
    try:
        _write(draft.before, draft.after, list(cuts))
    except BaseException:
        _strike(engine, bot, id)
        raise


def cuts_of(draft: Draft) -> dict[str, list[Cut]]:
    return {name: list(_cuts(draft.after.text(name), edits)) for name, edits in draft.edits.items()}


def without(release: Release, files: Files) -> Files:
    """The files less what a release put in. Later edits stay, unless they touch or adjoin its lines."""
    if files.digest == release.before:
        return files
    texts = {name: files.text(name) if name in files.contents else "" for name in release.cuts}
    return files.with_texts({n: _cut(texts[n], cuts, files.folder / n) for n, cuts in release.cuts.items()})


def _cut(text: str, cuts: Sequence[Cut], path: Path) -> str:
    starts, spans = [line.start() for line in _LINE_START.finditer(text)], []
    for offset, size, digest, start, end in cuts:
        nearest = sorted(starts, key=lambda at: abs(at - offset))
        if (at := next((at for at in nearest if _digest(text[at : at + size]) == digest), None)) is None:
            raise DimmiError(
                f"{path} has been edited where this release changed it, near line "
                f"{text.count(chr(10), 0, offset) + 2}. Undo that edit, or take the examples out by hand."
            )
        spans.append((at + start, at + end))
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def roll_back(engine: sa.Engine, bot: str, release: Release, now: Files, then: Files) -> None:
    _write(now, then, list(release.cuts)[::-1])
    _strike(engine, bot, release.id)


def _strike(engine: sa.Engine, bot: str, id: str) -> None:
    def strike(connection: sa.Connection) -> None:
        connection.execute(lessons.update().filter_by(bot=bot, release=id).values(release=None))
        connection.execute(releases.delete().filter_by(id=id))

    transact(engine, strike)


def _write(old: Files, new: Files, names: Sequence[str]) -> None:
    """A server takes the same lock to read a bot."""
    try:
        with locked(old.folder), replacing_in(old.folder, names) as copies:
            for name, copy in copies.items():
                if not os.access(path := old.folder / name, os.W_OK):
                    raise PermissionError(0, "the file is read-only", str(path))
                with copy.open("wb") as file:
                    file.write(new.contents[name])
                    file.flush()
                    os.fsync(file.fileno())
            for name, content in old.contents.items():
                if Path(old.folder, name).read_bytes() != content:
                    raise DimmiError(f"{old.folder / name} has just been edited, so nothing was written.")
    except OSError as error:
        raise DimmiError(f"{error.filename or old.folder}: cannot be written: {error.strerror}.") from None


def _cuts(text: str, edits: Sequence[Insertion]) -> Iterator[Cut]:
    shift = 0
    for at, new in edits:
        start, end, shift = at + shift, at + shift + len(new), shift + len(new)
        first = text.rfind("\n", 0, start) + 1
        # With the next line's first characters, lest a line that was added to a new intent be left without it.
        last = after.end() if (after := re.compile(r"[\r\n]\s*\S").search(text, end)) else len(text)
        yield first, last - first, _digest(text[first:last]), start - first, end - first


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
