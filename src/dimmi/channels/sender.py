"""Send the outbox: in order, within the platforms' rates and windows, and again after a failure."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sqlalchemy as sa

from dimmi.channels.calls import CallError, Calls, ClosedError, LateError, MovedError, RefusedError
from dimmi.channels.message import Answered
from dimmi.channels.platform import DAY, Address, Part, Platform
from dimmi.channels.pump import Host, Pump, back_off, read
from dimmi.store import chats, clocks, letters
from dimmi.store.letters import Letter
from dimmi.turn import Reply

logger = logging.getLogger(__name__)

GIVE_UP_SECONDS = DAY
HORIZON = 3.5
"""A longer wait is spent in the database, where it outlives the worker."""
AHEAD = 0.2
"""Seconds of an account's rate that a worker reserves at a time. A Retry-After does not take those back."""
MAX_PAUSE = 60


class _NotYetError(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


@dataclass(slots=True)
class _Delivery:
    letter: Letter
    chat: chats.Chat
    platform: Platform
    address: Address
    room: tuple[str, float]
    """Its clock's name and gap."""
    receipts: list[str] = field(default_factory=list)

    @property
    def body(self) -> dict[str, Any]:
        return {**self.letter.body, "receipts": [*self.letter.body["receipts"], *self.receipts]}


class Sender:
    def __init__(
        self, host: Host, platforms: Mapping[str, Platform], calls: Calls, count: Callable[[str, str], None]
    ) -> None:
        self._host, self._platforms, self._calls, self._count = host, platforms, calls, count
        self._reserving = {
            account: asyncio.Semaphore(math.ceil(platform.rate * AHEAD))
            for account, platform in platforms.items()
        }
        self.pump = Pump(host, "outbox", platforms, self._handle)

    async def _handle(self, letter: Letter) -> None:
        lane, platform = letter.lane, self._platforms[letter.account]
        chat = await read(self._host, partial(chats.find, bot=lane.bot, conversation=lane.conversation))
        if not chat:  # Forgotten meanwhile.
            await self.pump.record(partial(letters.finish, letter=letter, body=letter.body))
            return
        address = Address(**chat.address)
        room = self._host.pseudonym(letter.account, address.room), platform.gap(address)
        delivery = _Delivery(letter, chat, platform, address, room)
        try:
            await self._deliver(delivery)
        except _NotYetError as wait:
            await self.pump.record(partial(letters.postpone, letter=letter, until=wait.until, failed=False))
            return
        except CallError as error:
            if not isinstance(error, RefusedError) and time.time() < letter.time + GIVE_UP_SECONDS:
                await self._retry(delivery, error)
                return
            self._dropped(delivery, error)
            if isinstance(error, ClosedError):
                await self.pump.record(partial(chats.change, chat=chat, closed=True))
        await self.pump.record(partial(_sent, delivery, None))

    async def _deliver(self, delivery: _Delivery) -> None:
        letter, platform = delivery.letter, delivery.platform
        replies = Answered.model_validate(letter.body).replies
        parts = [
            (part, 0 if number else reply.pause)
            for reply in replies
            for number, part in enumerate(platform.fit(reply, delivery.address))
        ]
        try:
            if delivery.chat.closed:
                raise ClosedError("the chat is closed until its user writes again")
            if platform.window and time.time() > delivery.chat.time + platform.window:
                raise LateError("its user last wrote more than 24 hours ago")
            for number, (part, pause) in list(enumerate(parts))[letter.part :]:
                if pause and not (letter.tries and number == letter.part):
                    await asyncio.sleep(min(pause, MAX_PAUSE))
                await self._send_or_say(delivery, part)
                if number + 1 < len(parts) and not await self.pump.record(
                    partial(_sent, delivery, number + 1)
                ):
                    return
        except LateError:
            text = "\n".join(reply.text for reply in replies)
            if not (late := platform.fit_late(Reply(text))):
                raise
            await self._send(delivery, late[0])

    async def _send_or_say(self, delivery: _Delivery, part: Part) -> None:
        try:
            await self._send(delivery, part)
        except (ClosedError, LateError):
            raise
        except RefusedError as error:
            plain = delivery.platform.fit(Reply(part.plain), delivery.address)
            if not plain or plain[0].body == part.body:
                return self._dropped(delivery, error)
            logger.warning(
                "%s: a reply was refused (%s), and goes as bare text.", delivery.letter.account, error
            )
            for each in plain:
                await self._send_or_say(delivery, Part(each.body, ""))
        return None

    async def _send(self, delivery: _Delivery, part: Part) -> None:
        await self._keep_to_rates(delivery)
        delivery.receipts.append(await delivery.platform.send(part, delivery.address, self._calls))
        self._count(delivery.chat.channel, "sent")

    async def _keep_to_rates(self, delivery: _Delivery) -> None:
        account = delivery.letter.account, 1 / delivery.platform.rate
        reserve = partial(clocks.reserve, account=account, room=delivery.room, horizon=HORIZON)
        while True:
            async with self._reserving[account[0]]:
                moment, mine = await self._host.transact(reserve)
                if mine:
                    return await asyncio.sleep(moment - time.time())
            if moment > time.time() + HORIZON:
                raise _NotYetError(moment)
            await asyncio.sleep(moment - time.time())

    async def _retry(self, delivery: _Delivery, error: CallError) -> None:
        letter = delivery.letter
        tries = 0 if delivery.receipts else letter.tries
        wait = min(max(error.wait or 0, back_off(tries)), GIVE_UP_SECONDS)
        if not tries & (tries + 1):  # The 1st, 2nd, 4th and so on.
            logger.warning("%s: sending failed: %s. Next try in %g s.", letter.account, error, wait)
        self._count(delivery.chat.channel, "retried")
        until = time.time() + wait

        def later(connection: sa.Connection) -> None:
            if isinstance(error, MovedError):
                chats.change(connection, delivery.chat, address=delivery.chat.address | {"room": error.room})
            letters.postpone(connection, letter, until, failed=True)
            if error.whole_account or error.wait:
                clocks.hold(connection, letter.account if error.whole_account else delivery.room[0], until)

        await self.pump.record(later)

    def _dropped(self, delivery: _Delivery, error: CallError) -> None:
        logger.error(
            "%s: a reply in %s is not delivered: %s.",
            delivery.letter.account,
            delivery.chat.conversation,
            error,
        )
        self._count(delivery.chat.channel, "undelivered")


def _sent(delivery: _Delivery, parts: int | None, connection: sa.Connection) -> bool:
    """Note that so many parts are done, or all. False if another worker has taken the letter over."""
    letter, body = delivery.letter, delivery.body
    mine = (
        letters.advance(connection, letter, parts, body)
        if parts
        else letters.finish(connection, letter, body)
    )
    # From the end of the call, since a slow connection could else bring two messages closer than the gap.
    clocks.hold(connection, delivery.room[0], time.time() + delivery.room[1])
    return mine
