"""Who may use the studio: a person at this machine, or one who has signed in. Never another site."""

import hmac
import time

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dimmi.server.access import TOKEN_VARIABLE, address_of, is_local
from dimmi.server.bodies import read
from dimmi.server.service import Service

router = APIRouter()

COOKIE, SESSION_SECONDS = "dimmi_studio", 12 * 3600
MARK = "x-dimmi-studio"
"""A browser lets no other site send this header without the server's consent, which is never given."""
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Headers:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.added = app, [(name.encode(), value.encode()) for name, value in HEADERS.items()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.added]
            await send(message)

        await self.app(scope, receive, marked)


class SignIn(BaseModel):
    token: str


async def admit(request: Request) -> None:
    service: Service = request.app.state.service
    _refuse_other_sites(request)
    if "authorization" in request.headers and request.headers["authorization"].lower().startswith("bearer "):
        service.admit(request, need="admin")
    elif not (request.app.state.local and is_local(request, bool(service.tokens))):
        if not service.tokens.admin:
            raise HTTPException(
                403,
                f"This studio answers only at 127.0.0.1 and localhost, because {TOKEN_VARIABLE} is not set.",
            )
        session = request.cookies.get(COOKIE, "")
        until = session.partition(".")[0]
        if (
            not hmac.compare_digest(session.encode(), _session(service, until).encode())
            or int(until) < time.time()
        ):
            raise HTTPException(401, "Sign in to the studio.")
        request.state.signed_in = True
    request.state.admitted = True


@router.post("/sign-in", status_code=204)
async def sign_in(request: Request, response: Response) -> None:
    service: Service = request.app.state.service
    _refuse_other_sites(request)
    service.limit("sign-in", address_of(request), per_minute=10)
    try:
        service.admit(request, need="admin", token=(await read(request, SignIn)).token)
    except HTTPException:
        raise HTTPException(403, f"That is not this server's {TOKEN_VARIABLE}.") from None
    _set_cookie(
        request, response, _session(service, str(int(time.time()) + SESSION_SECONDS)), SESSION_SECONDS
    )


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response) -> None:
    _refuse_other_sites(request)
    _set_cookie(request, response, "", 0)


def _refuse_other_sites(request: Request) -> None:
    """Another site may link to a page. It may neither fetch one nor send anything."""
    header = request.headers.get
    ours = header("sec-fetch-site", "none") in ("none", "same-origin")
    if request.method == "GET":
        allowed = ours or header("sec-fetch-dest") == "document"
    else:
        allowed = ours and MARK in request.headers
    if not allowed:
        raise HTTPException(403, "Only the studio's own pages may send this request.")


def _session(service: Service, until: str) -> str:
    """It is kept nowhere, so every worker knows it. A new token ends it."""
    return f"{until}.{service.pseudonym(COOKIE, service.tokens.admin, until)}"


def _set_cookie(request: Request, response: Response, value: str, seconds: int) -> None:
    # Without a path the cookie holds for the folder that the browser sees, whatever a proxy has cut off.
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")
