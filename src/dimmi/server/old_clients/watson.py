"""The route of Watson Assistant's v1 `message`, and the three ways in which its SDKs send a key."""

import time
from base64 import b64decode, urlsafe_b64encode
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qs
from uuid import uuid4

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from pydantic_core import to_json

from dimmi.bot.fields import time_zone_name
from dimmi.dialogue.state import Message
from dimmi.server.api import json
from dimmi.server.bodies import body_of, read
from dimmi.server.old_clients.refusing import checked, refusing_with
from dimmi.server.old_clients.watson_context import Sent, context_of, resumed
from dimmi.server.old_clients.watson_replies import response_of
from dimmi.server.service import Service

_JWT_HEADER = urlsafe_b64encode(b'{"alg":"none","kid":"dimmi"}').decode().rstrip("=")
_HOUR = 3600


def install(app: FastAPI, service: Service) -> None:
    router = APIRouter(route_class=refusing_with(lambda code, error: {"error": error, "code": code}))

    @router.post("/v1/workspaces/{workspace}/message")
    async def message(workspace: str, request: Request) -> Response:
        names = service.runtime.folders
        name = next(iter(names)) if len(names) == 1 else workspace
        trusted = service.admit_to(request, name, token=_key_of(request))
        sent = await read(request, Sent, empty=b"{}")
        if not trusted and (sent.variables or sent.intents or sent.entities):
            raise HTTPException(403, "Only a caller with a token may send variables, intents or entities.")
        conversation, user = sent.conversation or str(uuid4()), sent.user_id or sent.older_user_id
        said = checked(
            Message,
            conversation=conversation,
            text=sent.input.text,
            user=user or None,
            time_zone=_zone(sent.context.get("timezone")),
            variables=sent.variables if trusted else None,
        )
        service.limit(name, conversation)
        answer = await service.send(
            name, said, channel="watson", prepare=partial(resumed, sent), opening=True
        )
        bot = await service.run(service.runtime.bot, name)
        return json(
            response_of(bot, answer.turn, sent.alternate_intents)
            | {"input": sent.input.model_dump(exclude_unset=True), "user_id": user or conversation}
            | {"context": context_of(bot, answer.state, conversation, trusted)}
        )

    @router.post("/identity/token")
    async def access_token(request: Request) -> Response:
        """An IAM authenticator wants a JWT for its key. This one only wraps the key, which each call checks."""
        if not (keys := parse_qs((await body_of(request)).decode(errors="replace")).get("apikey")):
            raise HTTPException(400, "Send the server's token as `apikey`.")
        now = int(time.time())
        parts = (to_json({"iat": now, "exp": now + _HOUR}), keys[0].encode())
        token = ".".join([_JWT_HEADER, *(urlsafe_b64encode(part).decode().rstrip("=") for part in parts)])
        expiry = {"expires_in": _HOUR, "expiration": now + _HOUR}
        return json(
            {"access_token": token, "refresh_token": "not_supported", "token_type": "Bearer"} | expiry
        )

    app.include_router(router, include_in_schema=False)


def _key_of(request: Request) -> str | None:
    """The password of basic authentication, or the key inside an access token."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return b64decode(given).decode().partition(":")[2]
        if given.startswith(f"{_JWT_HEADER}."):
            return b64decode(given.rpartition(".")[2] + "==", b"-_").decode()
    return None


def _zone(given: Any) -> str | None:
    """Watson passes over a zone that it does not know."""
    with suppress(ValueError):
        return time_zone_name(given) if isinstance(given, str) else None
    return None
