"""The pictures and tracked links that actions made, which anyone who has their address may open."""

import time
from typing import Any

import sqlalchemy as sa

from dimmi.store import schedule
from dimmi.store.tables import attachments
from dimmi.turn import Turn


def picture(engine: sa.Engine, key: str) -> sa.Row[Any] | None:
    with engine.connect() as connection:
        return connection.execute(sa.select(attachments).filter_by(key=key, kind="picture")).first()


def click(connection: sa.Connection, key: str) -> None:
    """A link's first click schedules its message, for now."""
    taken = attachments.delete().filter_by(key=key, kind="link").returning(attachments)
    for row in connection.execute(taken).all():
        turn = Turn(
            row.bot, row.conversation, row.content["turn"], user=row.user, channel=row.content["channel"]
        )
        schedule.plan(connection, turn, [(None, time.time(), row.content["later"])])
