"""Write transactions. On SQLite, those that wait at the same time share one commit and one sync."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from dimmi.replacing import locked
from dimmi.store.prepared import BEGIN, COMMIT, run

T = TypeVar("T")
_Job = tuple[Callable[[sa.Connection], Any], Future[Any]]


@dataclass(slots=True)
class _Queue:
    jobs: list[_Job] = field(default_factory=list)
    leader: Future[Any] | None = None
    """Of the job whose thread commits for all."""
    ended: threading.Condition = field(default_factory=threading.Condition)


_queues: WeakKeyDictionary[sa.Engine, _Queue] = WeakKeyDictionary()


def transact(engine: sa.Engine, work: Callable[[sa.Connection], T], linger: float = 0) -> T:
    """Do `work` in a transaction that is on disk when this returns. After a rollback it may be run again.

    A caller who knows that more is coming lets a commit `linger` for so many seconds, to take that along.
    """
    if engine.name != "sqlite":  # PostgreSQL groups commits by itself.
        with engine.connect() as connection:
            if engine.driver in BEGIN:
                run(connection, BEGIN[engine.driver])
            result = work(connection)
            run(connection, COMMIT)
            return result
    queue = _queues.get(engine) or _queues.setdefault(engine, _Queue())
    outcome: Future[T] = Future()
    queue.jobs.append((work, outcome))
    try:
        with queue.ended:  # Not in line for a lock, or a job that is done would wait for the next commit too.
            queue.ended.wait_for(lambda: outcome.done() or not queue.leader)
            queue.leader = queue.leader if outcome.done() else outcome
        if queue.leader is outcome:
            if linger:
                time.sleep(linger)
            # SQLite's own wait for another process sleeps for ever longer. This one ends at once.
            with locked(f"{engine.url.database}-wal"):
                _commit(engine, [queue.jobs.pop(0) for _ in range(len(queue.jobs))])
    finally:
        if queue.leader is outcome:
            with queue.ended:
                queue.leader = None
                queue.ended.notify_all()
    return outcome.result()


def _commit(engine: sa.Engine, jobs: list[_Job]) -> None:
    began = False
    try:
        with engine.connect() as connection:
            run(connection, BEGIN[engine.driver])
            began = True
            results = [work(connection) for work, _ in jobs]
            run(connection, COMMIT)
    except BaseException as error:
        for job in jobs:
            if began and len(jobs) > 1 and isinstance(error, Exception):
                _commit(engine, [job])  # One job's failure is not the others'.
            else:
                job[1].set_exception(error)
    else:
        for (_, outcome), result in zip(jobs, results, strict=True):
            outcome.set_result(result)
