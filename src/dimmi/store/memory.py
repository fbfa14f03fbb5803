"""What a bot keeps of a user beyond a conversation: their memory, and records that all users' actions can read."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from secrets import token_hex
from typing import Any

import sqlalchemy as sa

from dimmi.store.database import insert
from dimmi.store.prepared import run
from dimmi.store.tables import memories, records
from dimmi.turn import Turn

FRESH_SECONDS = 86_400
"""A memory that is only read is touched this often, so that retention counts from its last use."""

_ADD_RECORD = records.insert()
_HERE: dict[str, Any] = {name: sa.bindparam(name) for name in ("bot", "user")}
_READ, _DROP = sa.select(memories.c.content).filter_by(**_HERE), memories.delete().filter_by(**_HERE)


def keep(
    connection: sa.Connection, turn: Turn, owner: str, read: Mapping[str, Any], now: Mapping[str, Any]
) -> None:
    """Store the changes from `read` to `now`, beside those that other conversations have made since."""
    here = {"bot": turn.bot, "user": owner}
    stored: Any = next((row.content for row in run(connection, _READ, here)), {})
    if content := _merged(read, now, stored):
        run(
            connection,
            _keeping(connection.engine),
            _owned(turn, owner) | {"content": content, "time": turn.time},
        )
    else:
        run(connection, _DROP, here)


@cache
def _keeping(engine: sa.Engine) -> Any:
    new = insert(engine, memories)
    changed = {name: new.excluded[name] for name in ("content", "time")}
    return new.on_conflict_do_update(index_elements=list(_HERE), set_=changed)


def _merged(read: Any, mine: Any, theirs: Any) -> Any:
    """A three-way merge, in which None is no value. Where both changed one plain value, the later commit wins."""
    if theirs == read:
        return mine
    if mine == read:
        return theirs
    if isinstance(mine, dict) and isinstance(theirs, dict):
        read = read if isinstance(read, dict) else {}
        every = {key: _merged(read.get(key), mine.get(key), theirs.get(key)) for key in theirs | mine}
        return {key: value for key, value in every.items() if value is not None}
    if isinstance(mine, list) and isinstance(theirs, list):
        read = read if isinstance(read, list) else []
        kept = [item for item in theirs if item in mine or item not in read]
        return kept + [item for item in mine if item not in read and item not in theirs]
    return mine


def add_records(
    connection: sa.Connection, turn: Turn, owner: str, new: Iterable[tuple[str, str, Any]]
) -> None:
    """Each is a kind, a key and a value."""
    for order, (kind, key, value) in enumerate(new):
        row = {"id": f"{order:05}.{token_hex(12)}", "kind": kind, "key": key, "value": value}
        run(connection, _ADD_RECORD, _owned(turn, owner) | row | {"time": turn.time})


def find_records(
    engine: sa.Engine,
    bot: str,
    kind: str,
    keys: Collection[str] | None,
    since: float | None,
    owner: str | None,
    limit: int,
) -> list[Mapping[Any, Any]]:
    """The latest first."""
    query = _latest_records(bool(owner), keys is not None, since is not None)
    values = {
        "bot": bot,
        "kind": kind,
        "user": owner,
        "keys": list(keys or ()),
        "since": since,
        "most": limit,
    }
    with engine.connect() as connection:
        # A list of keys makes another statement for each length.
        rows = run(connection, query, values) if keys is None else connection.execute(query, values)
        return [row._asdict() for row in rows]


@cache  # Building a statement takes longer than running it.
def _latest_records(by_user: bool, by_keys: bool, by_time: bool) -> sa.Select[Any]:
    query = sa.select(*(records.c[name] for name in ("kind", "value", "key", "user", "time")))
    query = query.filter_by(**{name: sa.bindparam(name) for name in ("bot", "kind", *["user"] * by_user)})
    query = query.where(records.c.key.in_(sa.bindparam("keys", expanding=True))) if by_keys else query
    query = query.where(records.c.time >= sa.bindparam("since")) if by_time else query
    return query.order_by(records.c.time.desc(), records.c.id.desc()).limit(
        sa.bindparam("most", type_=sa.Integer)
    )


def _owned(turn: Turn, owner: str) -> dict[str, Any]:
    """What has no user belongs to its conversation, and is erased with it."""
    return {"bot": turn.bot, "user": owner, "conversation": None if turn.user else turn.conversation}
