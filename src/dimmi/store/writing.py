"""Write transactions. On SQLite, those that wait at the same time share one commit and one sync."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from dimmi.files import locked
from dimmi.store.prepared import execute

T = TypeVar("T")
_Job = tuple[Callable[[sa.Connection], Any], Future[Any]]

_queues: WeakKeyDictionary[sa.Engine, tuple[threading.Lock, list[_Job]]] = WeakKeyDictionary()


def transact(engine: sa.Engine, work: Callable[[sa.Connection], T]) -> T:
    """Do `work` in a transaction that is on disk when this returns. After a rollback it may be run again."""
    if engine.name != "sqlite":  # PostgreSQL groups commits by itself.
        with engine.begin() as connection:
            return work(connection)
    lock, waiting = _queues.get(engine) or _queues.setdefault(engine, (threading.Lock(), []))
    outcome: Future[T] = Future()
    waiting.append((work, outcome))
    with lock:
        if not outcome.done():
            # SQLite's own wait for another process sleeps for ever longer. This one ends at once.
            with locked(f"{engine.url.database}-wal"):
                _commit(engine, [waiting.pop(0) for _ in range(len(waiting))])
    return outcome.result()


def _commit(engine: sa.Engine, jobs: list[_Job]) -> None:
    began = False
    try:
        with engine.begin() as connection:
            execute(connection, "BEGIN IMMEDIATE")
            began = True
            results = [work(connection) for work, _ in jobs]
    except BaseException as error:
        for job in jobs:
            if began and len(jobs) > 1 and isinstance(error, Exception):
                _commit(engine, [job])  # One job's failure is not the others'.
            else:
                job[1].set_exception(error)
    else:
        for (_, outcome), result in zip(jobs, results, strict=True):
            outcome.set_result(result)
