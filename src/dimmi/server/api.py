"""The routes of a host application: messages, feedback, scheduled messages."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import to_json

from dimmi.dialogue.state import Id, Message
from dimmi.server.bodies import documented, read
from dimmi.server.service import POLL_SECONDS, Service
from dimmi.server.shapes import MAX_NUMBER, MESSAGE, Answered, Feedback, Hosted, Scheduled

After = Annotated[int, Query(ge=0, le=MAX_NUMBER, description="The last turn that the caller has.")]
KINDS = [
    {"required": [kind], "properties": {kind: {"not": {"type": "null"}}}}
    for kind in ("text", "button", "location")
]
"""What a validator of `Message` demands, as JSON Schema."""


class _Direct(APIRoute):
    """Is described like any route, and spares each request the solving of dependencies."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def handle(request: Request) -> Any:
            return await self.endpoint(**request.path_params, request=request)

        return handle


def json(content: object) -> Response:
    return Response(to_json(content, inf_nan_mode="null"), media_type="application/json")


def install(app: FastAPI, service: Service) -> None:
    runtime = service.runtime

    async def send_message(bot: str, request: Request) -> Response:
        """Answer a message. The turn is stored before the answer leaves."""
        trusted = service.admit_to(request, bot)
        message = await read(request, Message)
        if message.variables is not None and not trusted:
            raise HTTPException(403, "Only a caller with a token may send variables.")
        service.limit(bot, message.conversation)
        answer = await service.send(bot, message, channel="api")
        return json(answer.to_json() | ({"variables": answer.variables} if trusted else {}))

    app.router.add_api_route(
        "/api/bots/{bot}/messages",
        send_message,
        methods=["POST"],
        response_model=Answered,
        openapi_extra=documented(Message, MESSAGE, oneOf=KINDS),
        route_class_override=_Direct,
    )

    @app.post("/api/bots/{bot}/feedback", status_code=204, openapi_extra=documented(Feedback))
    async def give_feedback(bot: str, request: Request) -> None:
        """Keep a user's verdict on a turn, in place of any earlier one."""
        service.admit_to(request, bot)
        given = await read(request, Feedback)
        service.limit(bot, given.conversation)
        if not await service.run(runtime.store.rate, bot, given.conversation, given.turn, given.value):
            raise HTTPException(404, f"This conversation has no turn {given.turn}.")

    @app.get("/api/bots/{bot}/conversations/{conversation:path}/scheduled", response_model=list[Scheduled])
    async def read_scheduled(
        bot: str,
        conversation: Id,
        request: Request,
        after: After = 0,
        wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for one.")] = 0,
    ) -> Response:
        """The scheduled messages whose time has come, 100 at a time. Reading does not remove them."""
        service.admit_to(request, bot)
        service.limit(bot, conversation, "scheduled")
        deadline = time.monotonic() + wait
        while True:
            turns = await service.run(
                lambda: runtime.store.turns_after(bot, conversation, after, scheduled=True)
            )
            if turns or time.monotonic() >= deadline or service.stopping.is_set():
                break
            await asyncio.sleep(POLL_SECONDS)
        return json(
            [
                {"turn": t.number, "time": t.time, "replies": [each.to_json() for each in t.replies]}
                for t in turns
            ]
        )

    @app.get("/api/bots")
    async def list_bots(request: Request) -> list[Hosted]:
        """The bots that the caller may talk to."""
        if not (allowed := service.tokens.limited_to(request)):
            service.admit(request)
        versions = {name: loaded.bot.version for name, loaded in runtime.hosted.loaded().items()}
        names = [name for name in runtime.folders if not allowed or name in allowed]
        return [Hosted(name=name, version=versions.get(name)) for name in names]
