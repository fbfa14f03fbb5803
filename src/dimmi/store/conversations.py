"""The writes of one turn: lease the conversation, record its actions, commit its state and its log."""

import hmac
import time
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam

from dimmi.bot.graph import Graph
from dimmi.store.database import connect, unsynced
from dimmi.store.log import TURN, VERTICES
from dimmi.store.tables import actions, conversations, graphs, secrets, turns
from dimmi.turn import Turn

LEASE_SECONDS = 5.0
"""How long a crashed writer holds a conversation up. An action's time limit is added while it runs."""

# Built once: making a statement costs more than running it.
_HELD = conversations.update().where(
    conversations.c.bot == bindparam("of_bot"),
    conversations.c.conversation == bindparam("of_conversation"),
    conversations.c.lease == bindparam("of_lease"),
)
_ANSWERED = sa.select(turns).where(
    *(turns.c[name] == bindparam(name) for name in ("bot", "conversation", "message"))
)
_ADD_TURN = turns.insert()
_LOGGED = set(turns.columns.keys()) - {"replies"}


class LeaseError(Exception):
    """Another writer has the conversation. Nothing of this turn was committed, so it can be sent again."""


@dataclass(frozen=True, slots=True)
class Lease:
    bot: str
    conversation: str
    token: str
    turns: int
    state: Any
    answered: Turn | None
    """The turn that the message's id has had already."""


class Store:
    """Every method is one short transaction, and is safe to call from any thread or process."""

    def __init__(self, database: str | Path) -> None:
        self._engine = connect(database)
        if self._engine.name == "sqlite":
            from sqlalchemy.dialects import sqlite

            self._insert: Any = sqlite.insert
        else:
            from sqlalchemy.dialects import postgresql

            self._insert = postgresql.insert
        new = self._insert(conversations)
        self._take = new.on_conflict_do_update(
            index_elements=list(conversations.primary_key),
            set_={"lease": new.excluded.lease, "leased_until": new.excluded.leased_until},
            where=conversations.c.leased_until < bindparam("now"),
        ).returning(conversations.c.turns, conversations.c.state)
        with self._engine.begin() as connection:
            secret = {"name": "pseudonyms", "value": token_hex(32)}
            connection.execute(self._insert(secrets).on_conflict_do_nothing(), secret)
            key = sa.select(secrets.c.value).where(secrets.c.name == "pseudonyms")
            self._key = bytes.fromhex(connection.execute(key).scalar_one())

    def close(self) -> None:
        self._engine.dispose()

    def pseudonym(self, *parts: object) -> str:
        """The same name for the same parts in this database, and no way back without its secret."""
        return hmac.digest(self._key, ascii(parts).encode(), "sha256")[:16].hex()

    def keep_graph(self, bot: str, version: str, graph: Graph) -> None:
        vertices = VERTICES.dump_python(list(graph.vertices.values()), mode="json", exclude_defaults=True)
        with self._engine.begin() as connection:
            row = {"bot": bot, "version": version, "vertices": vertices}
            connection.execute(self._insert(graphs).on_conflict_do_nothing(), row)

    def lease(self, bot: str, conversation: str, patience: float, message: str | None = None) -> Lease:
        """Become the conversation's one writer, waiting up to `patience` seconds for the present one."""
        token, deadline = token_hex(16), time.monotonic() + patience
        row = {"bot": bot, "conversation": conversation, "turns": 0, "lease": token}
        while True:
            with unsynced(self._engine) as connection:  # A lease is worth nothing after a power cut.
                now = time.time()
                taken = connection.execute(
                    self._take, {**row, "now": now, "leased_until": now + LEASE_SECONDS}
                )
                if found := taken.first():
                    key = {"bot": bot, "conversation": conversation, "message": message}
                    earlier = connection.execute(_ANSWERED, key).first() if message and found.turns else None
                    answered = TURN.validate_python(earlier._asdict()) if earlier else None
                    return Lease(bot, conversation, token, found.turns, found.state, answered)
            if time.monotonic() > deadline:
                raise LeaseError("The conversation is busy with an earlier message.")
            time.sleep(0.02)

    def release(self, lease: Lease) -> None:
        with self._engine.begin() as connection:
            connection.execute(_HELD, {**_holder(lease), "lease": None, "leased_until": 0})

    def begin_action(self, lease: Lease, key: str, name: str, seconds: float) -> Any:
        """Record that an action is about to be called. Returns its result if an earlier try got one."""
        row = {"key": key, "bot": lease.bot, "conversation": lease.conversation, "name": name}
        with self._engine.begin() as connection:
            _update(connection, lease, leased_until=time.time() + seconds + LEASE_SECONDS)
            connection.execute(self._insert(actions).on_conflict_do_nothing(), {**row, "time": time.time()})
            return connection.scalar(sa.select(actions.c.result).where(actions.c.key == key))

    def end_action(self, key: str, result: Any) -> None:
        with self._engine.begin() as connection:
            connection.execute(actions.update().where(actions.c.key == key), {"result": result})

    def commit(self, lease: Lease, state: Any, turn: Turn, message: str | None) -> None:
        """Store the new state and the turn together, and give the lease up."""
        with self._engine.begin() as connection:
            _update(connection, lease, state=state, turns=turn.number, lease=None, leased_until=0)
            row = TURN.dump_python(turn, mode="json", include=_LOGGED)
            replies = [reply.to_json() for reply in turn.replies]
            connection.execute(_ADD_TURN, {**row, "replies": replies, "message": message})


def _holder(lease: Lease) -> dict[str, str]:
    return {"of_bot": lease.bot, "of_conversation": lease.conversation, "of_lease": lease.token}


def _update(connection: sa.Connection, held: Lease, /, **values: object) -> None:
    if not connection.execute(_HELD, {**_holder(held), **values}).rowcount:
        raise LeaseError("The turn took so long that another writer took the conversation over.")
