"""What a gateway and its cores keep for each other: the conversations that they share, and notices to pass on."""

import time
from collections.abc import Iterable, Sequence
from functools import cache
from secrets import token_hex
from typing import Any

import sqlalchemy as sa

from dimmi.store.database import insert
from dimmi.store.prepared import run
from dimmi.store.tables import linked, notices
from dimmi.turn import Turn

BATCH = 200

_FIND_NOTICE = sa.select(notices.c.key).where(notices.c.key == sa.bindparam("of_key"))


def keep(connection: sa.Connection, bot: str, conversation: str, user: str | None, language: str = "") -> str:
    """Note that a conversation crosses the link. Gives the language that it had first."""
    row = {"bot": bot, "conversation": conversation, "user": user, "language": language, "time": time.time()}
    return str(run(connection, _keeping(connection.engine), row)[0].language)


@cache
def _keeping(engine: sa.Engine) -> Any:
    new = insert(engine, linked)
    kept = new.on_conflict_do_update(index_elements=["bot", "conversation"], set_={"time": new.excluded.time})
    return kept.returning(linked.c.language)


def relay(connection: sa.Connection, turn: Turn) -> None:
    """Leave a scheduled turn's replies for the gateway, if its conversation came through one."""
    said = {"turn": turn.number, "replies": [reply.to_json() for reply in turn.replies]}
    for shared in find(connection, [(turn.bot, turn.conversation)]):
        _add(connection, shared, token_hex(16), turn.conversation, {"said": said})


def find(connection: sa.Connection, pairs: Iterable[tuple[str, str]]) -> list[sa.Row[Any]]:
    queries = (sa.select(linked).filter_by(bot=bot, conversation=name) for bot, name in pairs)
    return [row for query in queries for row in connection.execute(query)]


def tell_erased(connection: sa.Connection, shared: sa.Row[Any]) -> None:
    """The notice belongs to no conversation, or a second `forget` would erase it."""
    _add(connection, shared, _erasure(shared.bot, shared.conversation), None, {})


def is_being_erased(engine: sa.Engine, bot: str, conversation: str) -> bool:
    with engine.connect() as connection:
        return bool(run(connection, _FIND_NOTICE, {"of_key": _erasure(bot, conversation)}))


def waiting_bots(engine: sa.Engine) -> set[str]:
    with engine.connect() as connection:
        return set(connection.scalars(sa.select(notices.c.bot).distinct()))


def waiting(engine: sa.Engine, bot: str, which: sa.ColumnElement[bool]) -> Sequence[Any]:
    """The oldest notices first."""
    query = sa.select(notices.c.content).where(notices.c.bot == bot, which)
    with engine.connect() as connection:
        return connection.scalars(query.order_by(notices.c.time).limit(BATCH)).all()


def strike(connection: sa.Connection, key: str) -> None:
    connection.execute(notices.delete().filter_by(key=key))


def _erasure(bot: str, conversation: str) -> str:
    return f"erase {bot}/{conversation}"


def _add(
    connection: sa.Connection, shared: sa.Row[Any], key: str, owner: str | None, content: dict[str, Any]
) -> None:
    row = {"key": key, "bot": shared.bot, "conversation": owner, "language": shared.language}
    content = {"key": key, "conversation": shared.conversation, **content}
    new = insert(connection.engine, notices).on_conflict_do_nothing()
    connection.execute(new, row | {"time": time.time(), "content": content})
