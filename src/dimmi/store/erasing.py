"""Delete what is known of a person, and what is too old. Tables take part by the names of their columns."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from dimmi.errors import DimmiError
from dimmi.store import links
from dimmi.store.database import connect, reason
from dimmi.store.pseudonyms import Pseudonyms
from dimmi.store.tables import actions, conversations, letters, metadata, scheduled, turns
from dimmi.store.writing import transact

BATCH = 500
"""Rows that one transaction deletes, so that turns need not wait for long."""

Pair = tuple[str, str]
"""A bot and one of its conversations."""


def forget(
    user: str | None = None, database: str | Path = "dimmi.db", *, conversation: str | None = None
) -> dict[str, int]:
    """Delete every conversation that a user took part in, or those with an id. Gives the rows by table."""
    if (user is None) == (conversation is None):
        raise DimmiError("Name either a user or a conversation to forget.")
    engine = connect(database, create=False)
    try:
        return forget_in(engine, user and Pseudonyms(engine)(user), conversation)
    except sa.exc.SQLAlchemyError as error:
        raise DimmiError(f"The database failed: {reason(error)}. Try again.") from None
    finally:
        engine.dispose()


def forget_in(engine: sa.Engine, pseudonym: str | None, conversation: str | None = None) -> dict[str, int]:
    column, value = ("user", pseudonym) if pseudonym else ("conversation", conversation)
    with engine.connect() as connection:
        pairs = {
            (row.bot, row.conversation)
            for table in _having("bot", "conversation", column)
            for row in connection.execute(
                sa.select(table.c.bot, table.c.conversation).where(table.c[column] == value).distinct()
            )
        }

    def erase_here_and_across_the_link(connection: sa.Connection) -> dict[str, int]:
        shared, deleted = links.find(connection, pairs), erase(connection, pairs, pseudonym)
        for each in shared:
            links.tell_erased(connection, each)
        return deleted

    deleted = transact(engine, erase_here_and_across_the_link)
    scrub(engine)
    return deleted


def scrub(engine: sa.Engine) -> None:
    """SQLite's write-ahead log still has the pages as they were before an erasure."""
    if engine.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def erase(connection: sa.Connection, pairs: Collection[Pair], pseudonym: str | None = None) -> dict[str, int]:
    """Delete conversations from every table, and any other rows of a user."""
    deleted = Counter[str]()
    # The conversation's own row goes first. A turn under way then either is in before, or cannot commit.
    for table in sorted(_having("bot", "conversation"), key=lambda table: table is not conversations):
        for bot, conversation in sorted(pairs):
            rows = table.delete().filter_by(bot=bot, conversation=conversation)
            deleted[table.name] += connection.execute(rows).rowcount
    # The log is too large to search while writers wait, and `pairs` cover it.
    for table in set(_having("user")) - {turns, actions} if pseudonym else ():
        deleted[table.name] += connection.execute(table.delete().filter_by(user=pseudonym)).rowcount
    return dict(+deleted)


def expire(engine: sa.Engine, before: float) -> Iterator[int]:
    """Delete rows whose `time` is earlier, and give the count of each batch."""
    for table in _having("time"):
        old = table.c.time < before
        # A reminder needs its conversation's state and address, but nothing that was said.
        if "conversation" in table.c and table not in (turns, actions, letters):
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
