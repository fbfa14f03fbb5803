"""The page on which a user gives a bot one text file. Its address, which an action made, is the permission."""

import json
from email import message_from_bytes
from functools import partial

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse

from dimmi.pages.rendering import render
from dimmi.server.attachments import Token
from dimmi.server.limits import MAX_BODY
from dimmi.server.service import Service
from dimmi.store import attachments


def install(app: FastAPI, service: Service) -> None:
    @app.api_route("/upload/{token}", methods=["GET", "POST"], include_in_schema=False)
    async def upload(token: Token, request: Request) -> HTMLResponse:
        row = await service.run(attachments.find, service.engine, token, "upload")
        state, status = ("ask", 200) if row else ("spent", 404)
        if row and request.method == "POST":
            try:
                text = _text_of(request.headers.get("content-type", ""), await request.body())
                await service.transact(partial(attachments.fire, key=token, kind="upload", file=text))
                state = "sent"
            except HTTPException as error:
                state, status = "large", error.status_code
            except ValueError:
                state, status = "unreadable", 422
        language = "it" if row and row.content["language"].startswith("it") else "en"
        page = render("server/upload.html", state=state, language=language, kilobytes=MAX_BODY // 1000 - 1)
        return HTMLResponse(page, status, {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"})


def _text_of(content_type: str, body: bytes) -> str:
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    content = next((part.get_payload(decode=True) for part in form.walk() if part.get_filename()), None)
    text = content.decode(json.detect_encoding(content)) if isinstance(content, bytes) else ""
    if not text.strip() or "\0" in text:
        raise ValueError("no text")
    return text
