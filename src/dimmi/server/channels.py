"""The routes that chat platforms call. A server with bots and a gateway without them mount the same ones."""

import logging

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from dimmi.channels.accounts import Accounts
from dimmi.channels.calls import CallError
from dimmi.channels.hub import UNREADABLE, Hub
from dimmi.channels.message import Answerer
from dimmi.channels.platform import ForgedError, Platform, Webhook
from dimmi.channels.pump import read
from dimmi.server import metrics, widget
from dimmi.server.bodies import body_of
from dimmi.server.host import Host
from dimmi.store import letters

logger = logging.getLogger(__name__)


def mount(app: FastAPI, host: Host, accounts: Accounts, answer: Answerer) -> Hub:
    hub = Hub(accounts, host, answer, _count)
    host.loops += hub.loops
    widget.mount(app, host, hub)

    @app.get("/api/channels")
    async def backlog(request: Request) -> dict[str, int]:
        """How many messages wait for an answer, and how many answers wait to be sent."""
        host.admit(request)
        return await read(host, letters.backlog)

    @app.api_route("/channels/{bot}/{channel}", methods=["GET", "POST"], include_in_schema=False)
    async def webhook(bot: str, channel: str, request: Request) -> Response:
        platform = accounts.get(bot, {}).get(channel)
        if not isinstance(platform, Platform):
            raise HTTPException(404, "No bot is on this channel.")
        came = Webhook(request.headers, request.query_params, await body_of(request))
        try:
            await platform.verify(came, hub.calls)
        except ForgedError:
            _count(channel, "forged")
            _warn(host, f"{bot} on {channel}: a request's signature is wrong. If all are, check the secret.")
            raise HTTPException(403, "The signature is missing or wrong.") from None
        except CallError as error:
            _warn(host, f"{bot} on {channel}: {error}.")
            raise HTTPException(503, "The signature cannot be checked now.", {"Retry-After": "10"}) from None
        try:
            if (challenge := platform.handshake(came)) is not None:
                return PlainTextResponse(challenge, headers={"X-Content-Type-Options": "nosniff"})
            events = list(platform.events(platform.payload(came)))
        except UNREADABLE:
            raise HTTPException(400, f"This is not an event of {channel}.") from None
        await hub.accept(bot, channel, platform, events)
        return Response()

    return hub


def _count(channel: str, event: str) -> None:
    metrics.count("channel_messages_total", channel=channel, event=event)


def _warn(host: Host, line: str) -> None:
    """Once a minute, since anyone can cause it."""
    try:
        host.limit("warning", line, per_minute=1)
    except HTTPException:
        return
    logger.warning("%s", line)
