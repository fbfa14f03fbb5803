"""Tracked links and pictures. They need no token: an address that cannot be guessed is the permission."""

import logging
from collections.abc import Mapping
from functools import partial
from hmac import compare_digest
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Path, Response
from fastapi.responses import RedirectResponse

from dimmi.runtime.runtime import Runtime
from dimmi.server.failures import FAILURES, report
from dimmi.server.service import Service
from dimmi.store import attachments

logger = logging.getLogger(__name__)

PICTURES_PER_MINUTE = 120
"""Of one conversation, as each is drawn anew."""
_TYPES = {b"\x89PN": "image/png", b"\xff\xd8\xff": "image/jpeg"}

Token = Annotated[str, Path(pattern="^[0-9a-f]{1,64}$")]


def install(app: FastAPI, service: Service) -> None:
    @app.get("/go/{token}", include_in_schema=False)
    async def follow(token: Token, to: str = "") -> Response:
        key, signature = token[:32], token[32:]
        if not compare_digest(signature, service.pseudonym.signature(key, to)):
            raise HTTPException(404, "This link was not made here, or was changed.")
        try:
            await service.transact(partial(attachments.fire, key=key, kind="link"))
        except FAILURES as error:  # The user still gets where they want to go.
            report(error)
        return RedirectResponse(to, 302, {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"})

    @app.get("/pictures/{token}", include_in_schema=False)
    async def show(token: Token) -> Response:
        row = await service.run(attachments.find, service.engine, token, "picture")
        if not row or row.bot not in service.runtime.folders:
            raise HTTPException(404, "There is no such picture.")
        service.limit("picture", row.bot, row.conversation, per_minute=PICTURES_PER_MINUTE)
        content, kind = await service.run(_draw, service.runtime, row.bot, row.content)
        headers = {"Cache-Control": "private, max-age=86400", "X-Content-Type-Options": "nosniff"}
        return Response(content, headers=headers, media_type=kind)


def _draw(runtime: Runtime, bot: str, asked: Mapping[str, Any]) -> tuple[bytes, str]:
    functions = runtime.hosted[bot].actions
    try:
        content = functions[f"picture {asked['function']}"].run(asked["value"])
        return content, _TYPES[content[:3]]
    except Exception:
        logger.exception('%s: "%s" in actions.py did not give a PNG or JPEG file.', bot, asked["function"])
        raise HTTPException(500, "The picture could not be drawn.") from None
