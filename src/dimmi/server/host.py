"""What routes and background loops of one process share. It knows nothing of bots."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import sqlalchemy as sa
from starlette.requests import HTTPConnection

from dimmi.server.access import Need, Tokens
from dimmi.server.failures import report
from dimmi.server.limits import Buckets
from dimmi.server.settings import Settings
from dimmi.store.erasing import expire
from dimmi.store.pseudonyms import Pseudonyms
from dimmi.store.writing import transact

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_THREADS = 1100
"""They are made as needed, and mostly wait for an action or the database."""
RETENTION_EVERY = 600.0
"""Seconds."""


class Host:
    def __init__(self, engine: sa.Engine, settings: Settings | None = None) -> None:
        self.engine, self.settings = engine, settings or Settings()
        self.pseudonym, self.tokens = Pseudonyms(engine), Tokens()
        self.loops: list[Callable[[], Awaitable[None]]] = (
            [self._expire] if self.settings.retention_days else []
        )
        """Each runs in every worker, and is started again if it fails."""
        self.stopping = asyncio.Event()
        self.tasks: set[asyncio.Task[None]] = set()
        self._buckets, self._threads = Buckets(), ThreadPoolExecutor(MAX_THREADS, "dimmi")

    def admit(
        self,
        request: HTTPConnection,
        bot: str | None = None,
        *,
        need: Need = "local",
        token: str | None = None,
    ) -> bool:
        """Whether the caller showed a token, which is `token` if it came another way than as a bearer's."""
        return self.tokens.admit(request, bot, need, token)

    def limit(self, *key: str, per_minute: int | None = None) -> None:
        if per_minute := self.settings.rate if per_minute is None else per_minute:
            self._buckets.take(key, per_minute)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """A blocking call, off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    async def transact(self, work: Callable[[sa.Connection], T]) -> T:
        return await self.run(transact, self.engine, work)

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A task whose failure is logged, and which is cancelled at the end."""

        def ended(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                report(error)

        self.tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(ended)
        return task

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Run the loops. At the end, let the work on threads finish and close the database."""
        for loop in self.loops:
            self.spawn(_persist(loop))
        try:
            yield
        finally:
            self.stopping.set()
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)
            await asyncio.to_thread(self._threads.shutdown)
            self.engine.dispose()

    async def _expire(self) -> None:
        while True:
            batches = expire(self.engine, time.time() - 86400 * (self.settings.retention_days or 0))
            deleted = 0
            while rows := await self.run(next, batches, 0):
                deleted += rows
                await asyncio.sleep(0.02)
            if deleted:
                logger.info("Deleted %d rows that were past the retention.", deleted)
            await asyncio.sleep(1 if deleted else RETENTION_EVERY)


async def _persist(loop: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            return await loop()
        except Exception as error:
            report(error)
            await asyncio.sleep(1)
