"""Work through a box: many conversations at once, each in order, beside any number of other workers."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

import sqlalchemy as sa

from dimmi.store import letters
from dimmi.store.database import reason
from dimmi.store.letters import Box, Lane, Letter

logger = logging.getLogger(__name__)

T = TypeVar("T")

POLL_SECONDS = 0.5
"""What this worker stores wakes it at once. This is for what others leave behind."""
BATCH = 64
PER_ACCOUNT = 128
"""Letters under way, so that one slow platform or bot leaves room for the others."""
IN_ALL = 512
DRAIN_SECONDS = 10


class Host(Protocol):
    engine: sa.Engine

    async def run(self, function: Callable[..., T], *arguments: Any) -> T: ...

    async def transact(self, work: Callable[[sa.Connection], T]) -> T: ...

    @property
    def pseudonym(self) -> Callable[..., str]: ...


async def read(host: Host, query: Callable[[sa.Connection], T]) -> T:
    """Without waiting behind the writers."""

    def ask() -> T:
        with host.engine.connect() as connection:
            return query(connection)

    return await host.run(ask)


def account_of(bot: str, channel: str) -> str:
    return f"{bot} on {channel}"


def back_off(tries: int) -> float:
    return min(0.5 * 2.0 ** min(tries, 10), 60)


class Pump:
    def __init__(
        self, host: Host, box: Box, accounts: Collection[str], handle: Callable[[Letter], Awaitable[None]]
    ) -> None:
        """`handle` ends by finishing or postponing its letter. If it raises, the lease runs out instead."""
        self._host, self._accounts, self._handle = host, accounts, handle
        self._box: Box = box
        self._held: dict[Lane, tuple[Letter, asyncio.Task[None]]] = {}
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        """Until cancelled. The letters under way then get some time to finish."""
        renewing = asyncio.create_task(self._renew())
        try:
            while True:
                self._woken.clear()
                await self._claim()
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._woken.wait()
        finally:
            try:
                if self._held:
                    await asyncio.wait([task for _, task in self._held.values()], timeout=DRAIN_SECONDS)
            finally:
                for task in (renewing, *(task for _, task in self._held.values())):
                    task.cancel()

    async def record(self, work: Callable[[sa.Connection], T]) -> T:
        """Write down what has happened outside. Giving up would make it happen again."""
        while True:
            with suppress(sa.exc.DBAPIError, sa.exc.TimeoutError, OSError):
                return await self._host.transact(work)
            await asyncio.sleep(POLL_SECONDS)

    async def _claim(self) -> None:
        load = Counter(letter.account for letter, _ in self._held.values())
        accounts = [each for each in self._accounts if load[each] < PER_ACCOUNT]
        if not accounts or len(self._held) >= IN_ALL:
            return
        claim = partial(letters.claim, box=self._box, accounts=accounts, most=BATCH, busy=set(self._held))
        try:
            claimed = await self._host.transact(claim)
        except sa.exc.SQLAlchemyError as error:
            logger.error("The %s waits for the database: %s.", self._box, reason(error))
            await asyncio.sleep(2)
            return
        for letter in claimed:
            self._held[letter.lane] = letter, asyncio.create_task(self._work(letter))
        if len(claimed) == BATCH:
            self.wake()

    async def _work(self, letter: Letter) -> None:
        try:
            await self._handle(letter)
        except sa.exc.SQLAlchemyError as error:
            logger.error("%s: the %s waits for the database: %s.", letter.account, self._box, reason(error))
        except Exception:
            logger.exception(
                "%s: a letter in the %s failed, and will be tried again.", letter.account, self._box
            )
            until = time.time() + back_off(letter.tries)
            await self.record(partial(letters.postpone, letter=letter, until=until, failed=True))
        finally:
            del self._held[letter.lane]
            self.wake()

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(letters.LEASE_SECONDS / 4)
            if held := [letter for letter, _ in self._held.values()]:
                with suppress(sa.exc.SQLAlchemyError, OSError):
                    await self._host.transact(partial(letters.renew, held=held))
