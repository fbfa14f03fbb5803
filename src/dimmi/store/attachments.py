"""The pictures, tracked links and upload pages that actions made, which anyone who has their address may open."""

import time
from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa

from dimmi.store import schedule
from dimmi.store.database import insert
from dimmi.store.prepared import run
from dimmi.store.tables import attachments
from dimmi.turn import Turn


def add(connection: sa.Connection, turn: Turn, attached: Mapping[str, Mapping[str, Any]]) -> None:
    """Each is a `kind` and a `content`, by key."""
    whose = {"bot": turn.bot, "conversation": turn.conversation, "user": turn.user, "time": time.time()}
    for key, row in attached.items():
        run(connection, _adding(connection.engine), {**whose, **row, "key": key})


@cache
def _adding(engine: sa.Engine) -> Any:
    return insert(engine, attachments).on_conflict_do_nothing()


def find(engine: sa.Engine, key: str, kind: str) -> sa.Row[Any] | None:
    with engine.connect() as connection:
        return connection.execute(sa.select(attachments).filter_by(key=key, kind=kind)).first()


def fire(connection: sa.Connection, key: str, kind: str, **slots: str) -> None:
    """The first use of a link or an upload page schedules its message, for now."""
    taken = attachments.delete().filter_by(key=key, kind=kind).returning(attachments)
    for row in connection.execute(taken).all():
        turn = Turn(
            row.bot, row.conversation, row.content["turn"], user=row.user, channel=row.content["channel"]
        )
        later = row.content["later"]
        schedule.plan(connection, turn, [(None, time.time(), later | {"slots": later["slots"] | slots})])
