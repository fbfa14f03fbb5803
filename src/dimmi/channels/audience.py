"""Tell the web visitors who are connected to this worker what any worker has written to them."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sqlalchemy as sa

from dimmi.channels.outbox import RECENT
from dimmi.channels.pump import Host, read
from dimmi.store import letters
from dimmi.store.letters import Lane

POLL_SECONDS = 0.25
MARGIN_SECONDS = 5
"""For slow commits, and machines whose clocks differ."""


@dataclass(eq=False, slots=True)
class _Reader:
    after: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Audience:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._readers: dict[Lane, set[_Reader]] = {}

    def wake(self, bot: str, conversation: str) -> None:
        for reader in self._readers.get(Lane(bot, conversation, "outbox"), ()):
            reader.woken.set()

    async def follow(self, bot: str, conversation: str, after: int) -> AsyncGenerator[list[dict[str, Any]]]:
        """First the history after a number, even if it is empty, and then each addition."""
        lane, reader, first = Lane(bot, conversation, "outbox"), _Reader(after), True
        self._readers.setdefault(lane, set()).add(reader)
        try:
            while True:
                reader.woken.clear()
                rows = await read(
                    self._host, partial(letters.latest, lane=lane, most=RECENT, after=reader.after)
                )
                if rows or first:
                    reader.after, first = rows[-1].number if rows else after, False
                    yield [_item(row) for row in rows]
                await reader.woken.wait()
        finally:
            self._readers[lane].remove(reader)
            if not self._readers[lane]:
                del self._readers[lane]

    async def run(self) -> None:
        """One query for all visitors."""
        since = time.time()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(sa.exc.SQLAlchemyError):  # The inbox reports it.
                now, grown = time.time(), {}
                if self._readers:
                    grown = await read(self._host, partial(letters.changed, since=since - MARGIN_SECONDS))
                since = now
                for lane, number in grown.items():
                    for reader in self._readers.get(lane, ()):
                        if reader.after < number:
                            reader.woken.set()


def _item(row: Any) -> dict[str, Any]:
    return {"number": row.number, **{key: value for key, value in row.body.items() if key != "receipts"}}
