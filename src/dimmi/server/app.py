"""The routes."""

import asyncio
import logging
from functools import partial
from weakref import WeakValueDictionary

import anyio
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import ClientDisconnect

from dimmi.dialogue.state import Message
from dimmi.errors import suggest
from dimmi.runtime.runtime import Runtime
from dimmi.server.access import TOKEN_VARIABLE, admit
from dimmi.store.conversations import LeaseError
from dimmi.store.database import reason

log = logging.getLogger(__name__)

MAX_BODY = 256_000
MAX_TURNS_AT_ONCE = 256
"""Each turn under way holds a thread, which mostly waits for an action or the database."""


def create_app(runtime: Runtime, token: str | None = None) -> FastAPI:
    app = FastAPI(title="dimmi", openapi_url=None)
    threads = anyio.CapacityLimiter(MAX_TURNS_AT_ONCE)
    # The lease makes one writer. This queue adds the order of arrival, and waits without holding a thread.
    queues: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    @app.get("/health")
    async def health() -> JSONResponse:
        return JSONResponse({"status": "ok"})

    @app.get("/api/bots")
    async def bots(request: Request) -> JSONResponse:
        admit(request, token)
        return JSONResponse([{"name": bot.name, "version": bot.version} for bot in runtime.bots.values()])

    @app.post("/api/bots/{name}/messages")
    async def messages(name: str, request: Request) -> JSONResponse:
        trusted = admit(request, token)
        if name not in runtime.bots:
            raise HTTPException(404, f'There is no bot "{name[:100]}". {suggest(name[:100], runtime.bots)}')
        message = await _read_message(request)
        if message.variables is not None and not trusted:
            raise HTTPException(403, f"Only a caller with the server's {TOKEN_VARIABLE} may send variables.")
        try:
            async with queues.setdefault((name, message.conversation), asyncio.Lock()):
                send = partial(runtime.send, name, message, channel="api")
                answer = await anyio.to_thread.run_sync(send, limiter=threads)
        except LeaseError as error:
            raise HTTPException(409, f"{error} Send the message again.", {"Retry-After": "1"}) from None
        except SQLAlchemyError as error:
            log.error("The database failed: %s", reason(error))
            raise HTTPException(
                503, "The database failed. Send the message again.", {"Retry-After": "5"}
            ) from None
        return JSONResponse(answer.to_json() | ({"variables": answer.variables} if trusted else {}))

    return app


async def _read_message(request: Request) -> Message:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                raise HTTPException(413, f"A request may have at most {MAX_BODY:,} bytes.")
        return Message.model_validate_json(body)
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    except ValidationError as error:
        reasons = (
            f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in error.errors()[:5]
        )
        raise HTTPException(422, "; ".join(reasons).replace("Value error, ", "")) from None
