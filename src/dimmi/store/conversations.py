"""The reads and writes of one turn.

A turn commits only if its conversation is still as it was read, so each has one writer without a lock.
An action cannot be taken back, so a turn leases its conversation before it calls one.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam

from dimmi.bot.graph import Graph
from dimmi.store.database import LeaseError, connect, insert
from dimmi.store.log import TURN, VERTICES
from dimmi.store.prepared import Prepared
from dimmi.store.pseudonyms import Pseudonyms
from dimmi.store.tables import actions, conversations, graphs, turns
from dimmi.store.writing import transact
from dimmi.turn import Turn

LEASE_SECONDS = 5.0
"""How long a lease outlasts the time limit of the action that it was taken for."""
MAX_READ = 100
"""Turns at a time."""


def _of(table: sa.Table) -> sa.ColumnElement[bool]:
    return (table.c.bot == bindparam("of_bot")) & (table.c.conversation == bindparam("of_conversation"))


_REPEATED = sa.select(turns.c.number).where(_of(turns), turns.c.message == bindparam("of_message"))
_READ = sa.select(
    conversations.c.turns,
    sa.cast(conversations.c.state, sa.Text),
    conversations.c.leased_until,
    _REPEATED.scalar_subquery(),
).where(_of(conversations))
_LEASED = conversations.c.lease == bindparam("of_lease")
_UNCHANGED = (conversations.c.turns == bindparam("of_turns")) & (
    _LEASED | (conversations.c.leased_until < bindparam("now"))
)
_ADVANCE = conversations.update().where(_of(conversations), _UNCHANGED)
_LOGGED = set(turns.columns.keys()) - {"replies"}


@dataclass(slots=True)
class Place:
    """Where a conversation stood when a turn began."""

    bot: str
    conversation: str
    turns: int = 0
    state: Any = None
    answered: Turn | None = None
    """The turn that the message's id has had already."""
    token: str = field(default_factory=lambda: token_hex(16))
    leased: bool = False

    @property
    def key(self) -> dict[str, Any]:
        return {"of_bot": self.bot, "of_conversation": self.conversation}


class Store:
    """Every method is one short transaction, and is safe to call from any thread or process."""

    def __init__(self, database: str | Path) -> None:
        self.engine = connect(database)
        self.pseudonym = Pseudonyms(self.engine)
        begin, every = insert(self.engine, conversations).on_conflict_do_nothing(), conversations.c.keys()
        self._read, self._begin = Prepared(self.engine, _READ), Prepared(self.engine, begin, every)
        self._update = Prepared(self.engine, _ADVANCE, set(every) - {"bot", "conversation"})
        self._add_turn = Prepared(self.engine, turns.insert(), turns.c.keys())

    def close(self) -> None:
        self.engine.dispose()

    def keep_graph(self, bot: str, version: str, graph: Graph) -> None:
        with self.engine.connect() as connection:
            if connection.scalar(sa.select(graphs.c.bot).filter_by(bot=bot, version=version)):
                return
        vertices = VERTICES.dump_python(list(graph.vertices.values()), mode="json", exclude_defaults=True)
        keep = insert(self.engine, graphs).values(bot=bot, version=version, vertices=vertices)
        transact(self.engine, lambda connection: connection.execute(keep.on_conflict_do_nothing()).rowcount)

    def read(self, bot: str, conversation: str, patience: float = 0, message: str | None = None) -> Place:
        """Waits up to `patience` seconds for another turn's actions."""
        place, deadline = Place(bot, conversation), time.monotonic() + patience
        while True:
            try:
                with self.engine.connect() as connection:
                    rows = self._read(connection, {**place.key, "of_message": message}).fetchall()
            except sa.exc.DBAPIError as error:
                if error.connection_invalidated and time.monotonic() < deadline:
                    continue  # The database was restarted, and the pool has now dropped its connections.
                raise
            place.turns, state, leased_until, repeated = rows[0] if rows else (0, None, 0, None)
            place.state = state and json.loads(state)
            if repeated:
                place.answered = next(iter(self.turns_after(bot, conversation, repeated - 1, limit=1)), None)
            if place.answered or leased_until < time.time():
                return place
            if time.monotonic() > deadline:
                raise LeaseError("The conversation is busy with an earlier message.")
            time.sleep(0.02)

    def begin_action(self, place: Place, key: str, name: str, seconds: float, user: str | None = None) -> Any:
        """Lease the conversation and record an action before its call. Returns the result of an earlier try."""
        row = {"key": key, "bot": place.bot, "conversation": place.conversation, "name": name, "user": user}

        def work(connection: sa.Connection) -> Any:
            now = time.time()
            self._advance(connection, place, place.turns, place.state, now + seconds + LEASE_SECONDS)
            connection.execute(insert(self.engine, actions).on_conflict_do_nothing(), {**row, "time": now})
            return connection.scalar(sa.select(actions.c.result).where(actions.c.key == key))

        result = transact(self.engine, work)
        place.leased = True
        return result

    def end_action(self, key: str, result: Any) -> None:
        end = actions.update().where(actions.c.key == key).values(result=result)
        transact(self.engine, lambda connection: connection.execute(end).rowcount)

    def release(self, place: Place) -> None:
        free = conversations.update().where(_of(conversations), _LEASED).values(lease=None, leased_until=0)
        held = {**place.key, "of_lease": place.token}
        transact(self.engine, lambda connection: connection.execute(free, held).rowcount)

    def commit(
        self,
        place: Place,
        state: Any,
        turn: Turn,
        message: str | None,
        also: Callable[[sa.Connection], None] | None = None,
    ) -> None:
        """Store the new state, the turn and whatever `also` writes, all or nothing."""
        row = TURN.dump_python(turn, mode="json", include=_LOGGED)
        row |= {"replies": [reply.to_json() for reply in turn.replies], "message": message}

        def work(connection: sa.Connection) -> None:
            self._advance(connection, place, turn.number, state, 0)
            self._add_turn(connection, row)
            if also:
                also(connection)

        transact(self.engine, work)

    def turns_after(
        self, bot: str, conversation: str, number: int, *, scheduled: bool = False, limit: int = MAX_READ
    ) -> list[Turn]:
        """A conversation's next turns, or only those that a schedule made."""
        query = sa.select(turns).filter_by(bot=bot, conversation=conversation).where(turns.c.number > number)
        query = query.where(turns.c.scheduled) if scheduled else query
        with self.engine.connect() as connection:
            rows = connection.execute(query.order_by(turns.c.number).limit(limit)).all()
        return [TURN.validate_python(row._asdict()) for row in rows]

    def rate(self, bot: str, conversation: str, number: int, feedback: int | None) -> bool:
        """Keep a user's verdict on a turn. False if there is no such turn."""
        if not 0 < number < 2**31:
            return False
        rate = turns.update().filter_by(bot=bot, conversation=conversation, number=number)
        return bool(transact(self.engine, lambda to: to.execute(rate, {"feedback": feedback}).rowcount))

    def _advance(self, connection: sa.Connection, place: Place, turns: int, state: Any, until: float) -> None:
        """Write the conversation's row, leased `until` a time, if it is still as it was read."""
        now, lease = time.time(), place.token if until else None
        row = {"turns": turns, "state": state, "lease": lease, "leased_until": until, "time": now}
        new = {"bot": place.bot, "conversation": place.conversation}
        if not (place.turns or place.leased) and self._begin(connection, new | row).rowcount:
            return
        expected = {**place.key, "of_turns": place.turns, "of_lease": place.token, "now": now}
        if not self._update(connection, expected | row).rowcount:
            raise LeaseError("Another message of the conversation came in between.")
