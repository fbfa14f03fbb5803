"""Store what users send, and hand it in order to whatever answers."""

import logging
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import sqlalchemy as sa

from dimmi.channels import outbox
from dimmi.channels.message import Answered, Answerer, Away, Incoming
from dimmi.channels.platform import Heard
from dimmi.channels.pump import Host, Pump, account_of, back_off, read
from dimmi.store import chats, letters
from dimmi.store.letters import Lane, Letter

logger = logging.getLogger(__name__)

MAX_TRIES = 5
"""For a message that breaks its answerer. The conversation's later messages must not wait on it for ever."""


def conversation_of(
    host: Host, bot: str, channel: str, user: str, room: str, thread: str | None = None
) -> str:
    return f"{channel}:{host.pseudonym(bot, channel, user, room, thread)}"


class Inbox:
    def __init__(
        self,
        host: Host,
        accounts: Collection[str],
        answer: Answerer,
        posted: Callable[[str, str], None],
        count: Callable[[str, str], None],
    ) -> None:
        self._host, self._answer, self._posted, self._count = host, answer, posted, count
        self._warned: dict[str, float] = {}
        self.pump = Pump(host, "inbox", accounts, self._handle)

    async def receive(self, bot: str, channel: str, heard: Heard, echo: Any = None) -> None:
        """Once this returns, the message will be answered. `echo` goes into a web visitor's history."""
        host, now = self._host, time.time()
        conversation = conversation_of(host, bot, channel, heard.user, heard.room, heard.thread)
        message = Incoming(
            **dict(heard.content),
            bot=bot,
            channel=channel,
            conversation=conversation,
            id=host.pseudonym(channel, heard.id),  # WhatsApp's ids hold the phone number.
            user=f"{channel}:{heard.user}",
            time=now,
        )
        address = {"room": heard.room, "thread": heard.thread, "route": heard.route}
        wrote = min(heard.time or now, now)
        chat = chats.Chat(bot, conversation, host.pseudonym(message.user), channel, address, False, wrote)
        body = {"message": message.model_dump(mode="json", exclude_defaults=True), "about": heard.about}
        account = account_of(bot, channel)

        def store(connection: sa.Connection) -> bool:
            if not message.feedback:  # A reaction does not open the window.
                chats.keep(connection, chat)
            elif not chats.find(connection, bot, conversation):
                return False
            new = letters.add(connection, Lane(bot, conversation, "inbox"), account, message.id, body)
            if new and echo:
                lane = Lane(bot, conversation, "outbox")
                letters.add(connection, lane, account, f"said {message.id}", {"said": echo}, done=True)
            return new

        self._count(channel, "received" if await host.transact(store) else "repeated")
        self.pump.wake()
        if echo:
            self._posted(bot, conversation)

    async def _handle(self, letter: Letter) -> None:
        message, answered = await self._resolved(letter), Answered()
        try:
            if message.turn or not message.feedback:
                answered = await self._answer(message)
        except Away as why:
            if time.time() > self._warned.get(letter.account, 0) + 60:
                self._warned[letter.account] = time.time()
                logger.warning("%s: messages wait: %s", letter.account, why)
            # The longer it has waited, the less often it asks.
            return await self._postpone(
                letter, min(max((time.time() - letter.time) / 4, 0.5), 30), failed=False
            )
        except Exception:
            if letter.tries + 1 < MAX_TRIES:
                return await self._postpone(letter, back_off(letter.tries), failed=True)
            logger.exception("%s: a message is skipped after %d tries.", letter.account, MAX_TRIES)
            self._count(message.channel, "skipped")

        def finish(connection: sa.Connection) -> None:
            if letters.finish(connection, letter, None):
                outbox.post(connection, message.bot, message.conversation, message.id, answered)

        await self.pump.record(finish)
        return self._posted(message.bot, message.conversation)

    async def _resolved(self, letter: Letter) -> Incoming:
        """With what the platform could not carry: a long button's value, or the turn that was reacted to."""
        message = Incoming.model_validate(letter.body["message"])
        lane = Lane(message.bot, message.conversation, "outbox")
        if about := letter.body["about"]:
            return message.model_copy(
                update={"turn": await read(self._host, partial(outbox.turn_of, lane, about))}
            )
        if outbox.is_alias(message.button):
            value = await read(self._host, partial(outbox.value_of, lane, message.button))
            return message.model_copy(update={"button": value})
        return message

    async def _postpone(self, letter: Letter, seconds: float, *, failed: bool) -> None:
        await self.pump.record(
            partial(letters.postpone, letter=letter, until=time.time() + seconds, failed=failed)
        )
