"""Keep worker processes running."""

import atexit
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from dimmi.errors import DimmiError
from dimmi.server import metrics

logger = logging.getLogger(__name__)

Job = Callable[[Callable[[], None]], None]
"""Runs until a signal, and calls its argument once it is ready."""


def supervise(jobs: Sequence[Job], ready: Callable[[], None]) -> None:
    """Run each job in a process, and again if it ends, until a signal comes."""
    if not hasattr(os, "fork"):
        raise DimmiError("This system has no fork, which --workers needs. Run several servers instead.")
    workers: list[BaseProcess] = []
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with metrics.shared_by_workers(), suppress(KeyboardInterrupt):
        try:
            # One goes ahead: it trains what needs training, and reports a mistake once.
            news, sender = multiprocessing.Pipe(duplex=False)
            workers.append(_start(jobs[0], sender))
            wait([news, workers[0].sentinel])
            if mistake := news.recv() if news.poll() else "A worker ended before it was ready.":
                raise DimmiError(mistake)
            workers += map(_start, jobs[1:])
            ready()
            _replace_the_dead(jobs, workers)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            for worker in workers:
                worker.terminate()
            for worker in workers:
                worker.join()
            signal.signal(signal.SIGTERM, handler)


def _replace_the_dead(jobs: Sequence[Job], workers: list[BaseProcess]) -> None:
    while True:
        time.sleep(0.25)
        for number, worker in enumerate(workers):
            if not worker.is_alive():
                logger.error("Worker %s ended with status %s. Starting another.", worker.pid, worker.exitcode)
                metrics.worker_ended(worker.pid)
                time.sleep(worker.exitcode == 2)  # It could not start, and the next one may not either.
                workers[number] = _start(jobs[number])


def _start(job: Job, news: Connection | None = None) -> BaseProcess:
    worker = multiprocessing.get_context("fork").Process(target=_work, args=(job, os.getpid(), news))
    worker.start()
    return worker


def _work(job: Job, parent: int, news: Connection | None) -> None:
    atexit._clear()  # The parent's. Before Python 3.13, a forked process runs none, not even its own.
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):
            job(lambda: news.send(None) if news else None)
    except (DimmiError, OSError) as error:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # The parent sends one as soon as it has the news.
        news.send(str(error)) if news else logger.error("%s", error)
        sys.exit(2)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        atexit._run_exitfuncs()


def _follow(parent: int) -> None:
    """A worker must not outlive a parent that was killed, and keep its port."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os.kill(os.getpid(), signal.SIGTERM)
