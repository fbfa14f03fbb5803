"""A worker's bots, for routes and loops: ordered turns, scheduled messages, new versions."""

import asyncio
import gc
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from fastapi import HTTPException
from starlette.requests import HTTPConnection

from dimmi.dialogue.state import Message
from dimmi.errors import DimmiError, suggest
from dimmi.runtime.runtime import Answer, Prepare, Runtime
from dimmi.server import journal, metrics
from dimmi.server.access import Need
from dimmi.server.host import Host
from dimmi.server.settings import Settings
from dimmi.store import schedule
from dimmi.turn import Turn

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_TURNS = 1000
"""Under way in one worker. Each holds a thread."""
MAX_QUEUED = 100
"""Messages of one conversation that wait in one worker."""
POLL_SECONDS = 0.5


class Service(Host):
    def __init__(self, runtime: Runtime, settings: Settings | None = None) -> None:
        super().__init__(runtime.store.engine, settings)
        self.runtime = runtime
        self.listeners: list[Callable[[Turn], None]] = []
        """Told on the event loop of each turn that this worker has stored."""
        self.loops += [self._send_due, self._watch]
        self._queues: dict[tuple[str, str], asyncio.Lock] = {}
        self._queued = Counter[tuple[str, str]]()
        self._litter = 0
        for bot in set[str]().union(*self.tokens.bots.values()) - runtime.folders.keys():
            logger.warning("A token is for a bot that is not served. %s", suggest(bot, runtime.folders))

    def admit_to(
        self, request: HTTPConnection, bot: str, need: Need = "local", token: str | None = None
    ) -> bool:
        """As `admit`. Only a caller who is let in learns whether there is such a bot."""
        trusted = self.admit(request, bot, need=need, token=token)
        self.require(bot)
        return trusted

    def require(self, bot: str) -> None:
        if bot not in self.runtime.folders:
            raise HTTPException(
                404, f'There is no bot "{bot[:100]}". {suggest(bot[:100], self.runtime.folders)}'
            )

    async def send(
        self,
        bot: str,
        message: Message,
        *,
        channel: str,
        prepare: Prepare | None = None,
        opening: bool = False,
    ) -> Answer:
        began = time.perf_counter()
        send = partial(self.runtime.send, bot, message, channel=channel, prepare=prepare, opening=opening)
        answer = await self._in_order((bot, message.conversation), send)
        if not answer.repeated:
            metrics.observe("turn_seconds", time.perf_counter() - began)
            self._stored(answer.turn)
        return answer

    async def reload(self, bot: str) -> str:
        """Swap a bot for what its files now hold, and give that version."""
        try:
            loaded = await self.run(self.runtime.hosted.reload, bot)
        except DimmiError as error:
            metrics.count("reloads_total", outcome="refused")
            logger.error("%s is not reloaded: %s", bot, error)
            raise
        metrics.count("reloads_total", outcome="swapped")
        logger.info("%s is now at version %s.", bot, loaded.bot.version)
        await self._tidy(1)
        return loaded.bot.version

    async def _in_order(self, key: tuple[str, str], turn: Callable[[], T]) -> T:
        """The store makes one writer. This adds the order of arrival, and waits without holding a thread."""
        if self._queued[key] >= MAX_QUEUED:
            raise HTTPException(
                429, f"{MAX_QUEUED} messages of this conversation wait already.", {"Retry-After": "1"}
            )
        if key not in self._queues and len(self._queues) >= MAX_TURNS:
            raise HTTPException(
                503, "The server is overloaded. Send the message again.", {"Retry-After": "1"}
            )
        self._queued[key] += 1
        try:
            async with self._queues.setdefault(key, asyncio.Lock()):
                return await self.run(turn)
        finally:
            self._queued[key] -= 1
            if not self._queued[key]:
                del self._queued[key], self._queues[key]

    def _stored(self, turn: Turn) -> None:
        metrics.count("turns_total", bot=turn.bot, channel=turn.channel or "", outcome=turn.outcome or "")
        if journal.turns.isEnabledFor(logging.INFO):
            names = ("bot", "version", "channel", "number", "intent", "outcome", "latency_ms")
            fields = {name: getattr(turn, name) for name in names}
            journal.turns.info("turn", extra={"fields": fields})
        for listener in self.listeners:
            listener(turn)

    async def _send_due(self) -> None:
        async def send(due: schedule.Due) -> None:
            turn = partial(self.runtime.send_scheduled, due)
            if sent := await self._in_order((due.bot, due.conversation), turn):
                self._stored(sent)

        while not self.stopping.is_set():
            room = len(self.tasks) < MAX_TURNS / 2
            claimed = await self.run(self.runtime.claim_due) if room else []
            if tasks := [self.spawn(send(due)) for due in claimed]:
                await asyncio.wait(tasks, timeout=POLL_SECONDS)
            else:
                await asyncio.sleep(POLL_SECONDS)

    async def _watch(self) -> None:
        bots = self.runtime.hosted
        while True:
            began = time.perf_counter()
            for bot in await self.run(lambda: list(bots.edited())):
                self.spawn(self._reload_quietly(bot))
            if evicted := await self.run(bots.evict, 60 * self.settings.idle_minutes):
                logger.info("Idle, and dropped from memory: %s.", ", ".join(evicted))
                await self._tidy(len(evicted))
            spent = time.perf_counter() - began
            metrics.gauge("bots_loaded", len(bots.loaded()))
            metrics.gauge("turns_under_way", len(self._queues))
            # Many bots are looked at less often.
            await asyncio.sleep(min(max(POLL_SECONDS, 100 * spent), 10))

    async def _tidy(self, dropped: int) -> None:
        """A dropped bot leaves cycles. The search for them pauses all turns, for longer the more bots there are."""
        self._litter += dropped
        if 10 * self._litter >= len(self.runtime.hosted.loaded()):
            self._litter = 0
            await self.run(gc.collect)

    async def _reload_quietly(self, bot: str) -> None:
        with suppress(DimmiError):
            await self.reload(bot)
