"""What the studio's analysis found, by name.

A table with a row for each conversation is kept in PARTS, so that erasing one rewrites little. A bot's page is kept
twice: FIGURES quotes nobody and stays, and PAGE goes when any of its conversations does.

One analysis runs at a time. It has the row RUN, and can write only while that row is there. A run is known by when
it began, which is also the `made` of all that it keeps.
"""

import io
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

import sqlalchemy as sa

from dimmi.store.clocks import lead
from dimmi.store.database import insert
from dimmi.store.tables import clocks, findings, turns
from dimmi.store.writing import transact

if TYPE_CHECKING:
    import polars as pl

RUN = "run"
"""Its body says how far the run is."""
WORDS, SCORES = TABLES = "words:", "scores:"
"""Each is followed by a part's number, and is Parquet with `bot`, `conversation` and `start` among its columns."""
PARTS = 32
PAGE, FIGURES = "page:", "figures:"
"""Each is followed by a bot's name, or by nothing for the fleet."""
LEASE_SECONDS = 20
GRACE_SECONDS = 3600
"""How long words outlast their turn here. Without it, each round of retention would rewrite every part."""


def begin(engine: sa.Engine, stage: str) -> float | None:
    """A new run, unless another is under way."""
    run = time.time()

    def work(connection: sa.Connection) -> float | None:
        if not lead(connection, findings.name, repr(run), LEASE_SECONDS):
            return None
        oldest = connection.scalar(sa.select(sa.func.min(turns.c.time)))
        _put(connection, {RUN: stage.encode()}, run, oldest and oldest + GRACE_SECONDS)
        return run

    return transact(engine, work)


def renew(engine: sa.Engine, run: float) -> bool:
    """Keep other runs from starting. False if this one can no longer write."""

    def work(connection: sa.Connection) -> bool:
        alive = connection.scalar(sa.select(findings.c.name).filter_by(name=RUN, made=run))
        return bool(alive) and lead(connection, findings.name, repr(run), LEASE_SECONDS)

    return transact(engine, work)


def keep(engine: sa.Engine, run: float, bodies: Mapping[str, bytes], *, last: bool = False) -> bool:
    """False if the run was overtaken by an erasure. The `last` bodies leave nothing of earlier runs."""

    def work(connection: sa.Connection) -> bool:
        # An update, since on PostgreSQL its lock orders this with `erase`.
        own = findings.update().filter_by(name=RUN, made=run).values(made=run).returning(findings.c.time)
        if found := connection.execute(own).first():
            _put(connection, bodies, run, found.time)
            if last:
                connection.execute(findings.delete().where(findings.c.made < run))
        return bool(found)

    return transact(engine, work)


def end(engine: sa.Engine, run: float) -> None:
    def work(connection: sa.Connection) -> None:
        connection.execute(findings.delete().filter_by(name=RUN, made=run))
        connection.execute(clocks.delete().filter_by(name=findings.name, holder=repr(run)))

    transact(engine, work)


def in_parts(name: str, table: "pl.DataFrame") -> dict[str, bytes]:
    """The bodies of WORDS or SCORES."""
    import polars as pl

    numbers = pl.Series([_part_of(conversation) for conversation in table["conversation"]], dtype=pl.Int32)
    return {f"{name}{number}": _parquet(table.filter(numbers == number)) for number in range(PARTS)}


def erase(connection: sa.Connection, pairs: Collection[tuple[str, str]]) -> None:
    """Take bots' conversations out of all that is kept, and stop the run that has a copy of them."""
    connection.execute(findings.delete().filter_by(name=RUN))
    for number, bot, conversation in sorted((_part_of(pair[1]), *pair) for pair in pairs):
        unwanted = partial(_is_of, bot=bot, conversation=conversation)
        if sum(_cut(connection, f"{name}{number}", unwanted) for name in TABLES):
            connection.execute(findings.delete().where(findings.c.name.in_([PAGE, PAGE + bot])))


def expire(engine: sa.Engine, before: float) -> Iterator[int]:
    """Take out what may hold the words of earlier turns, and count each step."""
    old = findings.c.time < before
    pages = findings.delete().where(old, (findings.c.name == RUN) | findings.c.name.startswith(PAGE))
    with engine.connect() as connection:
        names = connection.scalars(sa.select(findings.c.name).where(old)).all()
    if names:
        transact(engine, lambda connection: connection.execute(pages))
    for name in names:
        if name.startswith(TABLES):
            transact(engine, partial(_cut, name=name, unwanted=lambda part: part["start"] < before))
        yield 1


def made(connection: sa.Connection) -> dict[str, float]:
    """The run of each name. RUN is left out if whoever ran it has died."""
    held = sa.exists().where(clocks.c.name == findings.name, clocks.c.until > time.time())
    rows = connection.execute(
        sa.select(findings.c.name, findings.c.made).where((findings.c.name != RUN) | held)
    )
    return {row.name: row.made for row in rows}


def read(connection: sa.Connection, name: str) -> bytes:
    return connection.scalar(sa.select(findings.c.body).filter_by(name=name)) or b""


def _put(connection: sa.Connection, bodies: Mapping[str, bytes], run: float, expires: float | None) -> None:
    new = insert(connection, findings)
    put = new.on_conflict_do_update(index_elements=["name"], set_=dict(new.excluded))
    for name, body in bodies.items():
        quotes = name == RUN or name.startswith((PAGE, *TABLES))
        connection.execute(
            put, {"name": name, "made": run, "time": expires if quotes else None, "body": body}
        )


def _cut(connection: sa.Connection, name: str, unwanted: Callable[["pl.DataFrame"], "pl.Series"]) -> int:
    """Rewrite a part without some rows, and count them."""
    if not (body := connection.scalar(sa.select(findings.c.body).filter_by(name=name).with_for_update())):
        return 0
    import polars as pl

    part = pl.read_parquet(body)
    rest = part.filter(~unwanted(part).fill_null(False))
    oldest = rest.select(pl.col("start").min() + GRACE_SECONDS).item()
    # A later `made` has the servers read it again.
    changed = {"body": _parquet(rest), "made": findings.c.made + 1e-5} if len(rest) < len(part) else {}
    connection.execute(findings.update().filter_by(name=name).values(time=oldest, **changed))
    return len(part) - len(rest)


def _is_of(part: "pl.DataFrame", bot: str, conversation: str) -> "pl.Series":
    return (part["bot"] == bot) & (part["conversation"] == conversation)


def _part_of(conversation: str) -> int:
    return zlib.crc32(conversation.encode(errors="replace")) % PARTS


def _parquet(table: "pl.DataFrame") -> bytes:
    table.write_parquet(file := io.BytesIO(), statistics=False)
    return file.getvalue()
