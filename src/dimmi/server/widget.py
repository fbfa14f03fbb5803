"""The web widget's script, and its visitors' sockets."""

import asyncio
import json
from contextlib import aclosing, suppress
from functools import cache
from importlib.resources import files

from fastapi import FastAPI, HTTPException, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import HTMLResponse
from pydantic import ValidationError
from pydantic_core import from_json

from dimmi.channels.hub import Hub
from dimmi.channels.inbox import conversation_of
from dimmi.channels.web import Frame, Hello, Web
from dimmi.server.access import address_of
from dimmi.server.bodies import explained
from dimmi.server.failures import FAILURES, report
from dimmi.server.host import Host

HELLO_SECONDS = 10
# A browser's script sees why a socket was closed, but not why a handshake was refused.
MALFORMED, BARRED, TOO_FAST, TRY_LATER = 4400, 4403, 4429, 1013


def mount(app: FastAPI, host: Host, hub: Hub) -> None:
    def settings(bot: str) -> Web:
        if not isinstance(web := hub.accounts.get(bot, {}).get("web"), Web):
            raise HTTPException(404, "No bot is on this channel.")
        return web

    @app.get("/channels/{bot}/widget.js", include_in_schema=False)
    async def script(bot: str) -> Response:
        settings(bot)
        return Response(_script(), headers={"Cache-Control": "max-age=600"}, media_type="text/javascript")

    @app.get("/channels/{bot}/web", include_in_schema=False)
    async def page(bot: str, request: Request) -> Response:
        from dimmi.pages.rendering import render

        settings(bot)
        scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else request.url.scheme
        address = f"{scheme}://{request.url.netloc}{request.url.path.removesuffix('web')}widget.js"
        return HTMLResponse(render("channels/static/try.html", bot=bot, address=address))

    @app.websocket("/channels/{bot}/web")
    async def visit(bot: str, socket: WebSocket) -> None:
        await socket.accept()
        code, why = 1000, ""
        try:
            web = settings(bot)
            if not web.admits(socket.headers.get("origin"), socket.headers.get("host", "")):
                raise HTTPException(403, "This site is not among the widget's `origins`.")
            host.limit("visits", bot, address_of(socket), per_minute=web.connections_per_minute)
            async with asyncio.timeout(HELLO_SECONDS):
                hello = Hello.model_validate_json(await socket.receive_text())
            await _Visit(host, hub, bot, web, socket, hello).run()
        except WebSocketDisconnect:
            return
        except HTTPException as refused:
            code, why = TOO_FAST if refused.status_code == 429 else BARRED, refused.detail
        except (ValueError, TimeoutError, KeyError):  # KeyError is Starlette's, for bytes.
            code, why = MALFORMED, "Send a hello and then messages, each as a JSON object in a text frame."
        except FAILURES as error:
            report(error)
            code, why = TRY_LATER, "The database failed. Connect again."
        with suppress(WebSocketDisconnect, RuntimeError):  # The visitor left first.
            await socket.close(code, why)


class _Visit:
    def __init__(self, host: Host, hub: Hub, bot: str, web: Web, socket: WebSocket, hello: Hello) -> None:
        self._host, self._hub, self._bot, self._web, self._socket = host, hub, bot, web, socket
        # The secret itself is stored nowhere.
        self._visitor, self._after = host.pseudonym("visitor", hello.visitor), hello.after

    async def run(self) -> None:
        tasks = [asyncio.create_task(each) for each in (self._show(), self._listen())]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for error in [task.exception() for task in ended]:
                # A RuntimeError is Starlette's, for a socket that has closed.
                if error and not isinstance(error, RuntimeError):
                    raise error
        finally:
            for task in tasks:
                task.cancel()

    async def _show(self) -> None:
        conversation = conversation_of(self._host, self._bot, "web", self._visitor, self._visitor)
        async with aclosing(self._hub.audience.follow(self._bot, conversation, self._after)) as additions:
            async for items in additions:
                await self._socket.send_text(json.dumps({"type": "items", "items": items}))

    async def _listen(self) -> None:
        allowed = self._web.messages_per_minute
        while True:
            sent = from_json(text := await self._socket.receive_text())
            if not isinstance(sent, dict):
                raise ValueError
            self._host.limit("visitor", self._bot, self._visitor, per_minute=allowed)
            if sent == {"type": "ping"}:
                await self._socket.send_json({"type": "pong"})
                continue
            self._host.limit("visitors", self._bot, address_of(self._socket), per_minute=10 * allowed)
            try:
                frame = Frame.model_validate_json(text)
            except ValidationError as error:
                refusal = {
                    "type": "refused",
                    "id": str(sent.get("id"))[:64],
                    "detail": explained(error.errors()),
                }
                await self._socket.send_text(json.dumps(refusal))
                continue
            echo = frame.model_dump(exclude_defaults=True, exclude={"language", "locale", "time_zone"})
            await self._hub.inbox.receive(self._bot, "web", frame.heard(self._visitor), echo)


@cache
def _script() -> str:
    code, styles = (
        (files("dimmi.channels") / "static" / f"widget.{kind}").read_text("utf-8") for kind in ("js", "css")
    )
    return f'"use strict";\n((STYLES) => {{\n{code}}})({json.dumps(styles)});\n'
