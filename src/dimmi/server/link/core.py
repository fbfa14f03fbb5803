"""Run bots as a core, which dials a gateway and opens no port."""

import asyncio
import json
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import quote, urlencode, urlsplit

import sqlalchemy as sa
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from dimmi.channels.accounts import CHANNELS
from dimmi.channels.message import Answered, Incoming
from dimmi.environment import secret
from dimmi.errors import DimmiError
from dimmi.server.access import is_loopback
from dimmi.server.answering import answer_with
from dimmi.server.limits import MAX_BODY
from dimmi.server.link import notices
from dimmi.server.link.calls import Link, Notice
from dimmi.server.service import Service
from dimmi.server.settings import Settings
from dimmi.server.workers import supervise
from dimmi.store import links
from dimmi.turn import Turn

logger = logging.getLogger(__name__)

TOKEN_VARIABLE = "DIMMI_GATEWAY_TOKEN"
MAX_PAUSE = 5
"""Seconds between attempts."""


def run_core(make_service: Callable[[], Service], settings: Settings) -> None:
    """Until a signal. Each worker has its own link for each bot."""
    address = _address(settings)
    if not (token := secret(TOKEN_VARIABLE)):
        raise DimmiError(f"Set {TOKEN_VARIABLE} to the gateway's token, or to its token for these bots.")

    def work(ready: Callable[[], None]) -> None:
        core = Core(make_service(), address, token)
        ready()
        asyncio.run(core.run())

    announce = partial(logger.info, "Dialling %s.", address)
    if settings.workers == 1:
        work(announce)
    else:
        supervise([work] * settings.workers, announce)


class Core:
    def __init__(self, service: Service, address: str, token: str) -> None:
        self._service, self._address, self._token = service, address, token
        self._links: dict[str, Link] = {}
        service.runtime.outlets.update(dict.fromkeys(CHANNELS, _keep))
        service.loops += [partial(self._dial, bot) for bot in service.runtime.folders]
        service.loops.append(partial(notices.watch, service, self._pass_on))

    async def run(self) -> None:
        loop, stopping = asyncio.get_running_loop(), self._service.stopping
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        async with self._service.running():
            await stopping.wait()
        for number in (signal.SIGINT, signal.SIGTERM):  # A worker may get the signal twice.
            signal.signal(number, signal.SIG_IGN)

    async def _dial(self, bot: str) -> None:
        service, pause, told = self._service, 0.1, ""
        query = {"language": (service.settings.language or "").lower(), "database": service.pseudonym("core")}
        url = f"{self._address}/cores/{quote(bot, safe='')}?{urlencode(query)}"
        while True:
            try:
                async with connect(
                    url,
                    additional_headers={"Authorization": f"Bearer {self._token}"},
                    max_size=MAX_BODY,
                    proxy=None if is_loopback(urlsplit(url).hostname) else True,
                ) as socket:
                    logger.info("%s is connected to the gateway.", bot)
                    pause, told = 0.1, ""
                    await self._hold(bot, socket)
                trouble = "The link was closed."
            except InvalidStatus as error:
                trouble = _refusal(error)
            except (OSError, WebSocketException) as error:
                trouble = f"The gateway cannot be reached: {str(error) or 'it does not answer'}."
            if trouble != told:
                logger.error("%s: %s Trying again until it works.", bot, told := trouble)
            await asyncio.sleep(pause := min(2 * pause, MAX_PAUSE))

    async def _hold(self, bot: str, socket: ClientConnection) -> None:
        async def send(text: str) -> None:
            try:
                await socket.send(text)
            except ConnectionClosed:
                raise ConnectionError from None

        self._links[bot] = link = Link(send)
        try:
            with suppress(ConnectionClosed):
                await link.serve(socket, partial(self._take, bot))
        finally:
            del self._links[bot]

    async def _take(self, bot: str, request: Incoming | Notice) -> Answered:
        """The gateway is the more exposed of the two, and reaches only the channels' conversations of this bot."""
        if request.conversation.partition(":")[0] not in CHANNELS:
            raise ValueError("This is no conversation of a channel.")
        if isinstance(request, Incoming):
            message = request.model_copy(update={"bot": bot})
            await notices.after_erasure(self._service, message)
            return await answer_with(self._service, message)
        await notices.obey_erasure(self._service, bot, request)
        return Answered()

    async def _pass_on(self, bot: str) -> None:
        if link := self._links.get(bot):
            await notices.pass_on(self._service, link, bot, sa.true())


def _keep(connection: sa.Connection, turn: Turn, _: str | None) -> None:
    links.keep(connection, turn.bot, turn.conversation, turn.user)


def _address(settings: Settings) -> str:
    address = (settings.gateway or "").rstrip("/")
    address = f"ws{address[4:]}" if address.startswith("http") else address
    try:
        url = urlsplit(address)
        is_sound = url.scheme in ("ws", "wss") and url.hostname and url.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or url.query or url.fragment or url.username:
        raise DimmiError("--gateway needs the gateway's address, such as wss://chat.example.com.")
    if url.scheme == "ws" and not is_loopback(url.hostname) and not settings.trust_network:
        raise DimmiError(
            "Over ws:// the token and all messages travel in the clear. "
            "Use wss://, or add --trust-network if the network is private."
        )
    return address


def _refusal(error: InvalidStatus) -> str:
    status = error.response.status_code
    if status in (401, 403):
        return f"The gateway answers {status}. Check its address and {TOKEN_VARIABLE}."
    with suppress(ValueError, LookupError, TypeError):
        return f"The gateway refuses: {json.loads(error.response.body)['detail']}"
    return f"The gateway answers {status}. Does its proxy pass WebSockets on?"
