"""One worker's channels: its accounts, the inbox and the outbox."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from dimmi.channels import outbox
from dimmi.channels.accounts import Accounts
from dimmi.channels.audience import Audience
from dimmi.channels.calls import CallError, Calls
from dimmi.channels.inbox import Inbox
from dimmi.channels.message import Answered, Answerer
from dimmi.channels.platform import Platform
from dimmi.channels.polling import keep_updated
from dimmi.channels.pump import Host, account_of
from dimmi.channels.sender import Sender
from dimmi.channels.telegram import Telegram
from dimmi.store import clocks, letters

logger = logging.getLogger(__name__)

UNREADABLE = (LookupError, ValueError, TypeError, AttributeError, RecursionError)
"""What reading a payload of an unexpected shape raises."""


class Hub:
    def __init__(
        self, accounts: Accounts, host: Host, answer: Answerer, count: Callable[[str, str], None]
    ) -> None:
        """`count` is told a channel and what happened to a message on it."""
        self.accounts, self._host, self._count = accounts, host, count
        every = {account_of(bot, name): each for bot in accounts for name, each in accounts[bot].items()}
        platforms = {name: each for name, each in every.items() if isinstance(each, Platform)}
        self.calls = Calls()
        self.audience = Audience(host)
        self.inbox = Inbox(host, every, answer, self.posted, count)
        self._sender = Sender(host, platforms, self.calls, count)
        self._confirming: set[asyncio.Task[None]] = set()

    @property
    def loops(self) -> list[Callable[[], Awaitable[None]]]:
        """Each is to run until it is cancelled."""
        updating = [
            partial(
                keep_updated, self._host, bot, each, self.calls, partial(self.accept, bot, "telegram", each)
            )
            for bot, channels in self.accounts.items()
            if isinstance(each := channels.get("telegram"), Telegram) and (each.public_url or not each.secret)
        ]
        return [self.inbox.pump.run, self._send, self.audience.run, self._tidy, *updating]

    async def accept(self, bot: str, channel: str, platform: Platform, events: Iterable[Any]) -> None:
        """Store the messages among a platform's events. Once this returns they may be acknowledged."""
        for event in events:
            try:
                heard = platform.hear(event)
            except UNREADABLE as error:  # The platform would only send it again, and hold the rest up.
                logger.warning("%s on %s: an event cannot be read (%s).", bot, channel, type(error).__name__)
                self._count(channel, "unreadable")
                continue
            if heard and heard.time and platform.window and time.time() > heard.time + platform.window:
                logger.warning(
                    "%s on %s: a message came too late to be answered, and is dropped.", bot, channel
                )
                self._count(channel, "stale")
            elif heard:
                await self.inbox.receive(bot, channel, heard)
                self._confirming.add(task := asyncio.create_task(self._confirm(platform, event)))
                task.add_done_callback(self._confirming.discard)

    async def post(self, bot: str, conversation: str, key: str, answered: Answered) -> bool:
        """Send replies unprompted, once for each key. False if the conversation is not on a channel."""
        known = await self._host.transact(
            lambda connection: outbox.post(connection, bot, conversation, key, answered)
        )
        self.posted(bot, conversation)
        return known

    def posted(self, bot: str, conversation: str) -> None:
        """Something was committed to the outbox."""
        if conversation.startswith("web:"):
            self.audience.wake(bot, conversation)
        else:
            self._sender.pump.wake()

    async def resume(self, bot: str) -> None:
        """What was away is back."""
        await self._host.transact(partial(letters.hasten, bot=bot))
        self.inbox.pump.wake()

    async def _confirm(self, platform: Platform, event: Any) -> None:
        with suppress(CallError):
            await platform.confirm(event, self.calls)

    async def _send(self) -> None:
        try:
            await self._sender.pump.run()
        finally:
            await self.calls.close()

    async def _tidy(self) -> None:
        while True:
            await self._host.transact(letters.drop_old)
            await self._host.transact(clocks.drop_old)
            await asyncio.sleep(3600)
