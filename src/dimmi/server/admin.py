"""The routes of an operator. Each needs a token, also on loopback."""

from collections.abc import AsyncIterator
from itertools import islice
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from dimmi.dialogue.state import Id
from dimmi.environment import blanked
from dimmi.errors import DimmiError
from dimmi.server.api import After, json
from dimmi.server.bodies import documented, read
from dimmi.server.service import Service
from dimmi.server.shapes import Forget, Hosted
from dimmi.store.erasing import forget_in
from dimmi.store.log import conversations_in, exported

LINES = "application/x-ndjson"


def install(app: FastAPI, service: Service) -> None:
    @app.get("/api/bots/{bot}/conversations/{conversation:path}/turns", response_model=dict[str, Any])
    async def read_turns(bot: str, conversation: Id, request: Request, after: After = 0) -> Response:
        """A conversation as `dimmi export` gives it, 100 turns at a time. Needs a token for the bot."""
        service.admit_to(request, bot, need="token")
        turns = await service.run(service.runtime.store.turns_after, bot, conversation, after)
        return json(exported(turns) if turns else {"bot": bot, "conversation": conversation, "turns": []})

    @app.get("/api/bots/{bot}/export", response_class=Response, responses={200: {"content": {LINES: {}}}})
    async def export_log(bot: str, request: Request) -> Response:
        """The bot's log as JSON Lines, one conversation a line. Needs a token for the bot."""
        service.admit_to(request, bot, need="token")
        conversations = conversations_in(service.engine, bot)

        def some() -> bytes:
            return b"".join(
                to_json(exported(each), inf_nan_mode="null") + b"\n" for each in islice(conversations, 50)
            )

        async def lines(chunk: bytes) -> AsyncIterator[bytes]:
            while chunk:
                yield chunk
                chunk = await service.run(some)

        return StreamingResponse(lines(await service.run(some)), media_type=LINES)

    @app.post("/api/bots/{bot}/reload")
    async def reload_bot(bot: str, request: Request) -> Hosted:
        """Load the bot's files now, or learn what is wrong with them. Needs the server's own token."""
        service.admit(request, need="admin")
        service.require(bot)
        try:
            return Hosted(name=bot, version=await service.reload(bot))
        except DimmiError as error:
            raise HTTPException(422, blanked(str(error))) from None

    @app.post("/api/forget", openapi_extra=documented(Forget))
    async def forget_user(request: Request) -> dict[str, int]:
        """Delete a user's conversations with all bots, and count the rows by table. Needs the server's own token."""
        service.admit(request, need="admin")
        user = (await read(request, Forget)).user
        return await service.run(forget_in, service.engine, service.pseudonym(user))
