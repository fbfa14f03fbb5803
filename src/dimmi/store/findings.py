"""What the studio's analysis found, by name. Any of it may quote any user, so erasing one drops it all.

One analysis runs at a time. It has the row RUN, and can write only while that row is there. A run is known by when
it began, which is also the `made` of all that it keeps.
"""

import time
from collections.abc import Mapping

import sqlalchemy as sa

from dimmi.store.clocks import lead
from dimmi.store.database import insert
from dimmi.store.tables import clocks, findings, turns
from dimmi.store.writing import transact

RUN = "run"
"""Its body says how far the run is."""
LEASE_SECONDS = 20
GRACE_SECONDS = 3600
"""How long findings outlast their oldest turn. Without it, each round of retention would drop them."""


def begin(engine: sa.Engine, stage: str) -> float | None:
    """A new run, unless another is under way."""
    run = time.time()

    def work(connection: sa.Connection) -> float | None:
        if not lead(connection, findings.name, repr(run), LEASE_SECONDS):
            return None
        oldest = connection.scalar(sa.select(sa.func.min(turns.c.time)))
        _put(connection, {RUN: stage.encode()}, run, oldest and oldest + GRACE_SECONDS)
        return run

    return transact(engine, work)


def renew(engine: sa.Engine, run: float) -> bool:
    """Keep other runs from starting. False if this one can no longer write."""

    def work(connection: sa.Connection) -> bool:
        alive = connection.scalar(sa.select(findings.c.name).filter_by(name=RUN, made=run))
        return bool(alive) and lead(connection, findings.name, repr(run), LEASE_SECONDS)

    return transact(engine, work)


def keep(engine: sa.Engine, run: float, bodies: Mapping[str, bytes], *, last: bool = False) -> bool:
    """False if the run was overtaken by an erasure. The `last` bodies leave nothing of earlier runs."""

    def work(connection: sa.Connection) -> bool:
        # An update, since on PostgreSQL its lock orders this with `drop`.
        own = findings.update().filter_by(name=RUN, made=run).values(made=run).returning(findings.c.time)
        if found := connection.execute(own).first():
            _put(connection, bodies, run, found.time)
            if last:
                connection.execute(findings.delete().where(findings.c.made != run))
        return bool(found)

    return transact(engine, work)


def end(engine: sa.Engine, run: float) -> None:
    def work(connection: sa.Connection) -> None:
        connection.execute(findings.delete().filter_by(name=RUN, made=run))
        connection.execute(clocks.delete().filter_by(name=findings.name, holder=repr(run)))

    transact(engine, work)


def drop(connection: sa.Connection) -> None:
    connection.execute(findings.delete().filter_by(name=RUN))
    connection.execute(findings.delete())


def made(connection: sa.Connection) -> dict[str, float]:
    """The run of each name. RUN is left out if whoever ran it has died."""
    held = sa.exists().where(clocks.c.name == findings.name, clocks.c.until > time.time())
    rows = connection.execute(
        sa.select(findings.c.name, findings.c.made).where((findings.c.name != RUN) | held)
    )
    return {row.name: row.made for row in rows}


def read(connection: sa.Connection, name: str) -> bytes:
    return connection.scalar(sa.select(findings.c.body).filter_by(name=name)) or b""


def _put(connection: sa.Connection, bodies: Mapping[str, bytes], run: float, expires: float | None) -> None:
    new = insert(connection, findings)
    put = new.on_conflict_do_update(index_elements=["name"], set_=dict(new.excluded))
    for name, body in bodies.items():
        connection.execute(put, {"name": name, "made": run, "time": expires, "body": body})
