"""Get Telegram's updates: register the webhook, or else have one worker of all fetch them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from secrets import token_hex
from typing import Any

import sqlalchemy as sa

from dimmi.channels.accounts import path_of
from dimmi.channels.calls import CallError, Calls, RefusedError
from dimmi.channels.pump import Host, back_off
from dimmi.channels.telegram import Telegram
from dimmi.store import clocks
from dimmi.store.letters import LEASE_SECONDS

logger = logging.getLogger(__name__)

Accept = Callable[[Sequence[Any]], Awaitable[None]]


async def keep_updated(host: Host, bot: str, telegram: Telegram, calls: Calls, accept: Accept) -> None:
    """Until cancelled. A second poller would make Telegram end the first one's call with a 409."""
    name, me, job = f"{bot} gets updates", token_hex(8), None
    try:
        while True:
            leading = False
            with suppress(sa.exc.SQLAlchemyError):
                leading = await host.transact(
                    partial(clocks.lead, name=name, holder=me, seconds=LEASE_SECONDS)
                )
            if job and job.done():
                job.result()
            if leading and not job:
                work = (
                    _register(bot, telegram, calls)
                    if telegram.secret
                    else _poll(bot, telegram, calls, accept)
                )
                job = asyncio.create_task(work)
            elif job and not leading:
                job.cancel()
                job = None
            await asyncio.sleep(LEASE_SECONDS / 3)
    finally:
        if job:
            job.cancel()
            with suppress(sa.exc.SQLAlchemyError):  # So that the next worker need not wait.
                await host.transact(partial(clocks.lead, name=name, holder=me, seconds=0))


async def _register(bot: str, telegram: Telegram, calls: Calls) -> None:
    for tries in count():
        try:
            return await telegram.register(f"{telegram.public_url}{path_of(bot, 'telegram')}", calls)
        except CallError as error:
            logger.error("%s: Telegram did not take the webhook: %s.", bot, error)
            if isinstance(error, RefusedError):
                break
            await asyncio.sleep(error.wait or back_off(tries))
    return None


async def _poll(bot: str, telegram: Telegram, calls: Calls, accept: Accept) -> None:
    offset, failures = None, 0
    while True:
        try:
            updates = await telegram.updates(offset, calls)
            await accept(updates)
        except (CallError, sa.exc.SQLAlchemyError) as error:
            if isinstance(error, CallError):
                logger.error("%s: polling Telegram failed: %s.", bot, error)
            await asyncio.sleep(getattr(error, "wait", None) or back_off(failures))
            failures += 1
            continue
        # No offset is kept past its use: after a quiet week the ids start again, perhaps lower.
        offset, failures = updates[-1]["update_id"] + 1 if updates else None, 0
        if not updates:
            await asyncio.sleep(0.1)
