"""Messages that wait for their time."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from secrets import token_hex
from typing import Any

import sqlalchemy as sa

from dimmi.store.prepared import run
from dimmi.store.tables import chats, scheduled
from dimmi.store.writing import transact
from dimmi.turn import Turn

CLAIM_SECONDS = 10.0
"""After this long, a message that a worker took and did not send is anyone's again."""
MAX_CLAIMED = 50

_ADD = scheduled.insert()
_REPLACE = scheduled.delete().filter_by(
    **{name: sa.bindparam(name) for name in ("bot", "conversation", "name")}
)
_ITSELF = scheduled.c.id == sa.bindparam("id")
_WAITS = sa.select(scheduled.c.id).where(_ITSELF)
_STRIKE = scheduled.delete().where(_ITSELF).returning(scheduled.c.id)


class CancelledError(Exception):
    """The message was sent, replaced or erased since it was claimed."""


@dataclass(frozen=True, slots=True)
class Due:
    id: str
    bot: str
    conversation: str
    due: float
    after: int
    """The turn that scheduled it."""
    user: str | None
    channel: str | None
    content: Mapping[str, Any]


def plan(connection: sa.Connection, turn: Turn, messages: Iterable[tuple[str | None, float, Any]]) -> None:
    """Each is a name, a time and a content. A name replaces its earlier message, and no content only that."""
    here = {"bot": turn.bot, "conversation": turn.conversation}
    same = here | {"after": turn.number, "user": turn.user, "channel": turn.channel, "claimed_until": 0}
    latest: dict[str | int, dict[str, Any]] = {}
    for order, (name, due, content) in enumerate(messages):
        row = {"id": f"{turn.number:010}.{order:03}.{token_hex(12)}", "name": name, "due": due}
        latest[order if name is None else name] = same | row | {"content": content}
    for row in latest.values():
        if row["name"] is not None:
            run(connection, _REPLACE, here | {"name": row["name"]})
        if row["content"]:
            run(connection, _ADD, row)


def claim(
    engine: sa.Engine, bots: Collection[str], now: float, has_outbox: bool = False, only: str | None = None
) -> list[Due]:
    """These bots' messages that are due, the earliest first. None overtakes an earlier one of its conversation.

    Those for a channel's chat are left to a process with an outbox. Any other would log them and send nothing.
    `only` names the one conversation to look at.
    """
    earlier = scheduled.alias()
    overtakes = sa.exists().where(
        earlier.c.bot == scheduled.c.bot,
        earlier.c.conversation == scheduled.c.conversation,
        sa.tuple_(earlier.c.due, earlier.c.id) < sa.tuple_(scheduled.c.due, scheduled.c.id),
    )
    free = scheduled.c.claimed_until < now
    ready = sa.select(scheduled.c.id).where(
        scheduled.c.due <= now, free, scheduled.c.bot.in_(bots), ~overtakes
    )
    if only:
        ready = ready.where(scheduled.c.conversation == only)
    if not has_outbox:
        same = (chats.c[name] == scheduled.c[name] for name in ("bot", "conversation", "channel"))
        ready = ready.where(~sa.exists().where(*same))
    with engine.connect() as connection:
        ids = connection.scalars(ready.order_by(scheduled.c.due).limit(MAX_CLAIMED)).all()
    if not ids:
        return []
    take = scheduled.update().where(scheduled.c.id.in_(ids), free).values(claimed_until=now + CLAIM_SECONDS)
    columns = [scheduled.c[field.name] for field in fields(Due)]
    rows = transact(engine, lambda connection: connection.execute(take.returning(*columns)).all())
    return sorted((Due(*row) for row in rows), key=lambda each: each.due)


def waits(engine: sa.Engine, due: Due) -> bool:
    with engine.connect() as connection:
        return bool(run(connection, _WAITS, {"id": due.id}))


def strike(connection: sa.Connection, due: Due) -> None:
    """Take a message off the schedule, in the transaction that stores its turn."""
    if not run(connection, _STRIKE, {"id": due.id}):
        raise CancelledError
