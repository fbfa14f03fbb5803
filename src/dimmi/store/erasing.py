"""Delete what is known of a person, and what is too old. Tables take part by the names of their columns."""

import time
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from dimmi.errors import DimmiError
from dimmi.store import findings, links
from dimmi.store.database import existing, insert, reason
from dimmi.store.prepared import run
from dimmi.store.pseudonyms import Pseudonyms
from dimmi.store.tables import (
    actions,
    attachments,
    chats,
    conversations,
    erasures,
    lanes,
    letters,
    linked,
    metadata,
    scheduled,
    turns,
)
from dimmi.store.writing import transact

BATCH = 500
"""Rows that one transaction deletes, so that turns need not wait for long."""
MARK_SECONDS = 86_400
"""Longer than any turn takes."""

_ADDRESSES = (chats, lanes, linked)
_LOCK = sa.select().where(
    sa.func.pg_advisory_xact_lock(sa.bindparam("number", type_=sa.BigInteger)).is_(None)
)
"""Without columns or rows, so that it takes no round trip of its own."""

Pair = tuple[str, str]
"""A bot and one of its conversations."""


def forget(
    user: str | None = None, database: str | Path = "dimmi.db", *, conversation: str | None = None
) -> dict[str, int]:
    """Delete every conversation that a user took part in, or those with an id. Gives the rows by table."""
    if (user is None) == (conversation is None):
        raise DimmiError("Name either a user or a conversation to forget.")
    try:
        with existing(database) as engine:
            return forget_in(engine, user and Pseudonyms(engine)(user), conversation)
    except sa.exc.SQLAlchemyError as error:
        raise DimmiError(f"The database failed: {reason(error)}. Try again.") from None


def forget_in(
    engine: sa.Engine,
    pseudonym: str | None,
    conversation: str | None = None,
    *,
    bot: str | None = None,
    then: Callable[[sa.Connection], None] | None = None,
) -> dict[str, int]:
    """Erase a user, a conversation or both, for one bot or all.

    `then` writes a last reply to that conversation, whose address and queue on its channel are left for it.
    """
    subjects = [each for each in (pseudonym, conversation) if each]
    # From here on, a turn that is under way cannot commit.
    transact(engine, partial(_mark, subjects=subjects))
    column, value = ("user", pseudonym) if pseudonym else ("conversation", conversation)
    wanted = {column: value} | ({"bot": bot} if bot else {})
    here = {(bot, conversation)} if bot and conversation else set()
    spared = here if then else set()

    def erase_here_and_across_the_link(connection: sa.Connection) -> dict[str, int]:
        # Or a conversation that begins after the search would keep its state.
        lock_user(connection, subjects[0])
        pairs = here | {
            (row.bot, row.conversation)
            for table in _having("bot", "conversation", column)
            for row in connection.execute(
                sa.select(table.c.bot, table.c.conversation).filter_by(**wanted).distinct()
            )
            if row.conversation
        }
        _mark(connection, [*subjects, *(name for _, name in pairs)])
        shared = links.find(connection, pairs - spared)
        deleted = erase(connection, pairs, pseudonym, bot, spared)
        for each in shared:
            links.tell_erased(connection, each)
        if then:
            then(connection)
        return deleted

    deleted = transact(engine, erase_here_and_across_the_link)
    scrub(engine)
    return deleted


def mark_of(subject: str) -> int:
    """Stands for an erased user or conversation, and is too short to say which."""
    return zlib.crc32(subject.encode(errors="replace"))


def last_erasure(engine: sa.Engine) -> float:
    with engine.connect() as connection:
        return connection.scalar(sa.select(sa.func.max(erasures.c.time))) or 0


def erased_since(engine: sa.Engine, since: float) -> dict[int, float]:
    """When each was erased, by its mark."""
    with engine.connect() as connection:
        return dict(connection.execute(sa.select(erasures).where(erasures.c.time > since)).all())


def lock_user(connection: sa.Connection, owner: str) -> None:
    """One transaction at a time writes or erases what is a user's. SQLite has only one writer anyway."""
    if connection.dialect.name != "sqlite":
        run(connection, _LOCK, {"number": 2**32 + mark_of(owner)})


def _mark(connection: sa.Connection, subjects: Sequence[str]) -> None:
    lock_user(connection, subjects[0])
    now = {"time": time.time()}
    connection.execute(erasures.delete().where(erasures.c.time < now["time"] - MARK_SECONDS))
    new = insert(connection.engine, erasures).on_conflict_do_update(index_elements=["mark"], set_=now)
    for mark in sorted(set(map(mark_of, subjects))):
        connection.execute(new, now | {"mark": mark})


def scrub(engine: sa.Engine) -> None:
    """SQLite's write-ahead log still has the pages as they were before an erasure."""
    if engine.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def erase(
    connection: sa.Connection,
    pairs: Collection[Pair],
    pseudonym: str | None = None,
    bot: str | None = None,
    spared: Collection[Pair] = (),
) -> dict[str, int]:
    """Delete conversations from every table, and any other rows of a user with one bot or all."""
    deleted = Counter[str]()
    # These two go first. A turn or an action under way then either is in before, or cannot commit.
    for table in sorted(
        _having("bot", "conversation"), key=lambda table: table not in (conversations, actions)
    ):
        for pair in sorted(pairs):
            rows = table.delete().filter_by(bot=pair[0], conversation=pair[1])
            if pair in spared and table is letters:  # The inbox keeps no words once it has been answered.
                rows = rows.filter_by(box="outbox")
            if pair not in spared or table not in _ADDRESSES:
                deleted[table.name] += connection.execute(rows).rowcount
    for table in set(_having("user")) - set(_ADDRESSES if spared else ()) if pseudonym else ():
        rows = table.delete().filter_by(user=pseudonym, **{"bot": bot} if bot and "bot" in table.c else {})
        deleted[table.name] += connection.execute(rows).rowcount
    if pairs:
        findings.erase(connection, pairs)
    return dict(+deleted)


def expire(engine: sa.Engine, before: float) -> Iterator[int]:
    """Delete rows whose `time` is earlier, and give the count of each batch."""
    yield from findings.expire(engine, before)
    for table in _having("time"):
        if table.name == "findings":
            continue
        old = table.c.time < before
        # A reminder needs its conversation's state and address, but nothing that was said.
        if "conversation" in table.c and table not in (turns, actions, letters, attachments):
            old &= ~sa.exists().where(
                scheduled.c.bot == table.c.bot, scheduled.c.conversation == table.c.conversation
            )
        key = list(table.primary_key)
        delete = table.delete().where(old, *(column == sa.bindparam(f"of_{column.name}") for column in key))
        with engine.connect() as connection:
            found = connection.execute(sa.select(*key).where(old).limit(200 * BATCH)).all()
        for start in range(0, len(found), BATCH):
            batch = [
                {f"of_{name}": value for name, value in row._asdict().items()}
                for row in found[start : start + BATCH]
            ]
            transact(engine, partial(sa.Connection.execute, statement=delete, parameters=batch))
            yield len(batch)


def _having(*columns: str) -> list[sa.Table]:
    return [table for table in reversed(metadata.sorted_tables) if all(name in table.c for name in columns)]
