"""The routes of a Rasa server that its clients call: the REST channel and `/model/parse`."""

from datetime import datetime
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import PlainTextResponse
from pydantic_core import to_json
from starlette.types import ASGIApp, Receive, Scope, Send

from dimmi import __version__
from dimmi.dialogue.availability import accepted
from dimmi.dialogue.state import Id, Message, Words
from dimmi.records import Record
from dimmi.runtime.protocols.rasa import RASA_VERSION
from dimmi.runtime.protocols.rasa_parse import ParseData, options_of
from dimmi.server.access import address_of
from dimmi.server.api import json
from dimmi.server.bodies import read
from dimmi.server.old_clients.rasa_messages import items_of, with_payload
from dimmi.server.old_clients.refusing import checked, refusing_with
from dimmi.server.service import Service

WEBHOOK = "/webhooks/rest/webhook"
VISITOR_RATE = 600
"""Messages a minute from one address that has no token."""


class Sent(Record):
    message: Words
    sender: Id = "default"


class Asked(Record):
    text: Words
    message_id: Id | None = None


def install(app: FastAPI, service: Service) -> None:
    router, origins = APIRouter(route_class=refusing_with(_failure)), service.settings.rasa_origins

    def admitted(request: Request, to_all: bool = False) -> str:
        """The bot that a request is for, once its caller is let in."""
        names = service.runtime.folders
        bot = request.path_params.get("bot") or (next(iter(names)) if len(names) == 1 else None)
        if not to_all:
            service.admit(request, bot, token=request.query_params.get("token"))
        if bot is None:
            raise HTTPException(404, "This server has several bots. Put /rasa/BOT before the path.")
        service.require(bot)
        return bot

    @router.post(WEBHOOK)
    async def rest_channel(request: Request) -> Response:
        has_token = "token" in request.query_params or "authorization" in request.headers
        is_visitor = not has_token and bool({"*", request.headers.get("origin")} & set(origins))
        bot = admitted(request, is_visitor)
        if is_visitor:
            service.limit("rest", address_of(request), per_minute=VISITOR_RATE)
        sent = await read(request, Sent)
        # A visitor must not pass for a user whom a token holder or a platform vouches for.
        user = f"rest:{sent.sender}" if is_visitor else sent.sender
        conversation = f"rest:{service.pseudonym(user)}"  # A sender is often an address or a phone number.
        service.limit(bot, conversation)
        message = checked(Message, conversation=conversation, text=sent.message, user=user)
        answer = await service.send(bot, message, channel="rest", prepare=with_payload)
        items = [{"recipient_id": sent.sender, **item} for item in items_of(answer)]
        if request.query_params.get("stream", "").lower() != "true":
            return json(items)
        return Response(b"".join(to_json(item) + b"\n" for item in items), media_type="text/event-stream")

    @router.post("/model/parse")
    async def parse(request: Request) -> Response:
        bot = admitted(request)
        if request.query_params.get("emulation_mode"):
            raise HTTPException(400, "dimmi has no emulation_mode. Leave it out to get Rasa's own format.")
        return json(await service.run(_parsed, service, bot, await read(request, Asked)))

    @router.get("/status")
    async def status(request: Request) -> Response:
        bot = await service.run(service.runtime.bot, admitted(request))
        return json({"model_file": bot.name, "model_id": bot.version, "num_active_training_jobs": 0})

    @router.get("/version")
    async def version() -> Response:
        return json(
            {"version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION, "dimmi": __version__}
        )

    @router.get("/webhooks/rest")
    @router.get("/webhooks/rest/")
    async def channel_health() -> Response:
        return json({"status": "ok"})

    @router.get("/")
    async def hello() -> Response:
        return PlainTextResponse(f"Hello from dimmi: {__version__}")

    for prefix in ("", "/rasa/{bot}"):
        app.include_router(router, prefix=prefix, include_in_schema=False)
    if origins:
        app.add_middleware(_OpenWebhook, origins=origins)


class _OpenWebhook:
    """Lets pages of some sites call the REST channel, and no other route."""

    def __init__(self, app: ASGIApp, origins: tuple[str, ...]) -> None:
        self.app, self.opened = app, CORSMiddleware(app, origins, allow_methods=["POST"], allow_headers=["*"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_webhook = scope.get("method") in ("POST", "OPTIONS") and scope["path"].endswith(WEBHOOK)
        await (self.opened if is_webhook else self.app)(scope, receive, send)


def _parsed(service: Service, name: str, asked: Asked) -> dict[str, Any]:
    loaded = service.runtime.hosted[name]
    now = datetime.now(loaded.bot.zone)
    heard = accepted(loaded.bot, loaded.model.parse(asked.text, now=now))
    parsed = ParseData(loaded.bot, options_of(loaded.bot)).of(asked.text, heard, now)
    return parsed | ({"message_id": asked.message_id} if asked.message_id else {})


def _failure(status: int, sentence: str) -> dict[str, Any]:
    reason = {401: "NotAuthenticated", 403: "NotAuthorized"}.get(status, HTTPStatus(status).phrase)
    return {
        "version": RASA_VERSION,
        "status": "failure",
        "message": sentence,
        "reason": reason.replace(" ", ""),
        "details": {},
        "help": None,
        "code": status,
    }
