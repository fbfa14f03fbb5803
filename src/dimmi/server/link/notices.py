"""Pass the stored notices on to the other side of a link."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import sqlalchemy as sa

from dimmi.channels.message import Away, Incoming
from dimmi.server.host import Host
from dimmi.server.link.calls import FailedError, Link, Notice
from dimmi.store import links
from dimmi.store.erasing import erase, scrub

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25


async def pass_on(host: Host, link: Link, bot: str, which: sa.ColumnElement[bool]) -> None:
    """A notice leaves the database only once the other side has stored it."""
    while contents := await host.run(links.waiting, host.engine, bot, which):
        for notice in map(Notice.model_validate, contents):
            try:
                await link.call(notice)
            except FailedError as error:
                logger.error("%s: a notice for the other side of the link is dropped: %s.", bot, error)
            await host.transact(partial(links.strike, key=notice.key))


async def watch(host: Host, pass_on_for: Callable[[str], Awaitable[None]]) -> None:
    """Other processes leave notices too, such as `dimmi forget`."""

    async def attempt(bot: str) -> None:
        with suppress(Away):
            await pass_on_for(bot)

    while True:
        await asyncio.gather(*map(attempt, await host.run(links.waiting_bots, host.engine)))
        await asyncio.sleep(POLL_SECONDS)


async def after_erasure(host: Host, message: Incoming) -> None:
    """A user who was forgotten and writes again must not meet the old conversation on the other side."""
    if await host.run(links.is_being_erased, host.engine, message.bot, message.conversation):
        raise Away("a conversation is being erased")


async def obey_erasure(host: Host, bot: str, notice: Notice) -> None:
    await host.transact(partial(erase, pairs=[(bot, notice.conversation)]))
    await host.run(scrub, host.engine)
