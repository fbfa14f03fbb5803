"""The reads and writes of one turn.

A turn commits only if its conversation is still as it was read, so each has one writer without a lock.
An action cannot be taken back, so a turn leases its conversation before it calls one.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam

from dimmi.bot.graph import Graph
from dimmi.store import attachments
from dimmi.store.database import ErasedError, LeaseError, connect, insert
from dimmi.store.erasing import lock_user, mark_of
from dimmi.store.log import TURN, VERTICES, as_conversations
from dimmi.store.prepared import run
from dimmi.store.pseudonyms import Pseudonyms
from dimmi.store.tables import actions, conversations, erasures, graphs, memories, turns
from dimmi.store.writing import transact
from dimmi.turn import Turn

LEASE_SECONDS = 5.0
"""How long a lease outlasts the time limit of the action that it was taken for."""
MAX_READ = 100
"""Turns at a time."""


def _of(table: sa.Table) -> sa.ColumnElement[bool]:
    return (table.c.bot == bindparam("of_bot")) & (table.c.conversation == bindparam("of_conversation"))


_REPEATED = sa.select(turns.c.number).where(_of(turns), turns.c.message == bindparam("of_message"))
_ERASED = sa.select(sa.func.max(erasures.c.time).label("erased")).where(
    (erasures.c.mark == bindparam("of_owner_mark")) | (erasures.c.mark == bindparam("of_mark"))
)
_ONE_ROW = _ERASED.subquery()
_ITS_MEMORY = (memories.c.bot == bindparam("of_bot")) & (memories.c.user == bindparam("of_owner"))
_RATED = sa.select(turns.c.feedback).where(_of(turns), turns.c.number == conversations.c.turns)
_READ = sa.select(
    conversations.c.turns,
    conversations.c.state,
    conversations.c.leased_until,
    _REPEATED.scalar_subquery(),
    memories.c.content,
    memories.c.time,
    _ONE_ROW.c.erased,
    _RATED.scalar_subquery(),
).select_from(_ONE_ROW.outerjoin(conversations, _of(conversations)).outerjoin(memories, _ITS_MEMORY))
_LEASED = conversations.c.lease == bindparam("of_lease")
_UNCHANGED = (conversations.c.turns == bindparam("of_turns")) & (
    _LEASED | (conversations.c.leased_until < bindparam("now"))
)
_ADVANCE = conversations.update().where(_of(conversations), _UNCHANGED).returning(_ERASED.scalar_subquery())
_ADD_TURN = turns.insert()
_OF_ACTION = actions.c.key == bindparam("of_key")
_RESULT = sa.select(actions.c.result).where(_OF_ACTION)
_END_ACTION = (
    actions.update().where(_OF_ACTION).returning(actions.c.bot, actions.c.conversation, actions.c.user)
)
_LOGGED = set(turns.columns.keys()) - {"replies"}


@dataclass(slots=True)
class Place:
    """Where a conversation stood when a turn began."""

    bot: str
    conversation: str
    owner: str
    """Whose memory the turn has."""
    turns: int = 0
    state: Any = None
    answered: Turn | None = None
    """The turn that the message's id has had already."""
    memory: dict[str, Any] = field(default_factory=dict)
    remembered: float | None = None
    """When the memory was last stored."""
    erased: float | None = None
    """When the user or the conversation was last erased, if lately."""
    feedback: int | None = None
    """The user's verdict on the last turn."""
    token: str | None = None
    """Of its lease."""
    calls: list[str] = field(default_factory=list)
    """The keys of the actions that the turn has begun."""

    @property
    def leased(self) -> bool:
        return bool(self.calls)

    @property
    def key(self) -> dict[str, Any]:
        return {"of_bot": self.bot, "of_conversation": self.conversation}

    @property
    def marks(self) -> dict[str, Any]:
        return {"of_owner_mark": mark_of(self.owner), "of_mark": mark_of(self.conversation)}


def rate(connection: sa.Connection, bot: str, conversation: str, number: int, feedback: int | None) -> bool:
    rated = turns.update().filter_by(bot=bot, conversation=conversation, number=number)
    return 0 < number < 2**31 and bool(connection.execute(rated, {"feedback": feedback}).rowcount)


class Store:
    """Every method is one short transaction, and is safe to call from any thread or process."""

    def __init__(self, database: str | Path) -> None:
        self.engine = connect(database)
        self.pseudonym = Pseudonyms(self.engine)
        begin = insert(self.engine, conversations).on_conflict_do_nothing()
        self._begin = begin.returning(_ERASED.scalar_subquery())
        self._add_action = insert(self.engine, actions).on_conflict_do_nothing().returning(actions.c.key)

    def close(self) -> None:
        self.engine.dispose()

    def keep_graph(self, bot: str, version: str, graph: Graph) -> None:
        with self.engine.connect() as connection:
            if connection.scalar(sa.select(graphs.c.bot).filter_by(bot=bot, version=version)):
                return
        vertices = VERTICES.dump_python(list(graph.vertices.values()), mode="json", exclude_defaults=True)
        keep = insert(self.engine, graphs).values(bot=bot, version=version, vertices=vertices)
        transact(self.engine, lambda connection: connection.execute(keep.on_conflict_do_nothing()).rowcount)

    def read(
        self,
        bot: str,
        conversation: str,
        patience: float = 0,
        message: str | None = None,
        user: str | None = None,
    ) -> Place:
        """Waits up to `patience` seconds for another turn's actions."""
        place = Place(bot, conversation, self.pseudonym.owner(user, conversation))
        asked = place.key | place.marks | {"of_message": message, "of_owner": place.owner}
        deadline = time.monotonic() + patience
        while True:
            try:
                with self.engine.connect() as connection:
                    [row] = run(connection, _READ, asked)
            except sa.exc.DBAPIError as error:
                if error.connection_invalidated and time.monotonic() < deadline:
                    continue  # The database was restarted, and the pool has now dropped its connections.
                raise
            count, state, leased_until, repeated, memory, place.remembered, place.erased, place.feedback = row
            place.turns, place.state, place.memory = count or 0, state, memory or {}
            if repeated:
                place.answered = next(iter(self.turns_after(bot, conversation, repeated - 1, limit=1)), None)
            if place.answered or (leased_until or 0) < time.time():
                return place
            if time.monotonic() > deadline:
                raise LeaseError("The conversation is busy with an earlier message.")
            time.sleep(0.02)

    def begin_action(self, place: Place, key: str, name: str, seconds: float, user: str | None = None) -> Any:
        """Lease the conversation and record an action before its call. Returns the result of an earlier try."""
        row = {"key": key, "bot": place.bot, "conversation": place.conversation, "name": name, "user": user}
        place.token = place.token or token_hex(16)

        def work(connection: sa.Connection) -> Any:
            now = time.time()
            self._advance(connection, place, place.turns, place.state, now + seconds + LEASE_SECONDS)
            is_new = run(connection, self._add_action, {**row, "time": now, "result": None})
            return None if is_new else connection.scalar(_RESULT, {"of_key": key})

        result = transact(self.engine, work)
        place.calls.append(key)
        return result

    def end_action(self, key: str, result: Any, attached: Mapping[str, Mapping[str, Any]]) -> None:
        """Keep an action's result and attachments, unless its conversation was erased meanwhile."""

        def work(connection: sa.Connection) -> None:
            for call in run(connection, _END_ACTION, {"of_key": key, "result": result}):
                attachments.add(connection, Turn(call.bot, call.conversation, 0, user=call.user), attached)

        transact(self.engine, work)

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
        linger: float = 0,
    ) -> None:
        """Store the new state, the turn and whatever `also` writes, all or nothing."""
        row = TURN.dump_python(turn, mode="json", include=_LOGGED)
        row |= {"replies": [reply.to_json() for reply in turn.replies], "message": message}

        def work(connection: sa.Connection) -> None:
            self._advance(connection, place, turn.number, state, 0)
            run(connection, _ADD_TURN, row)
            if also:
                also(connection)

        transact(self.engine, work, linger)

    def commit_silence(self, place: Place, also: Callable[[sa.Connection], None]) -> None:
        """Store only what `also` writes, for a scheduled message that had nothing to say. Its calls leave no trace."""
        calls = actions.delete().where(actions.c.key.in_(place.calls))

        def work(connection: sa.Connection) -> None:
            self._advance(connection, place, place.turns, place.state, 0)
            connection.execute(calls)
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
        return next(as_conversations(rows), [])

    def rate(self, bot: str, conversation: str, number: int, feedback: int | None) -> bool:
        """Keep a user's verdict on a turn. False if there is no such turn."""
        return transact(self.engine, lambda to: rate(to, bot, conversation, number, feedback))

    def _advance(self, connection: sa.Connection, place: Place, turns: int, state: Any, until: float) -> None:
        """Write the conversation's row, leased `until` a time, if it is still as it was read."""
        lock_user(connection, place.owner)
        now, lease = time.time(), place.token if until else None
        row = {
            "turns": turns,
            "state": state,
            "lease": lease,
            "leased_until": until,
            "time": now,
        } | place.marks
        new = {"bot": place.bot, "conversation": place.conversation}
        expected = {**place.key, "of_turns": place.turns, "of_lease": place.token, "now": now}
        written = [] if place.turns or place.leased else run(connection, self._begin, new | row)
        written = written or run(connection, _ADVANCE, expected | row)
        if (written or run(connection, _ERASED, place.marks))[0][0] not in (None, place.erased):
            raise ErasedError
        if not written:
            raise LeaseError("Another message of the conversation came in between.")
