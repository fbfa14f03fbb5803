"""The studio's pages, files and refusals, as an app to mount on a server."""

from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import RootModel
from starlette.exceptions import HTTPException
from starlette.routing import Route

from dimmi.environment import blanked
from dimmi.errors import DimmiError
from dimmi.server.base import refused_by
from dimmi.server.bodies import read
from dimmi.server.failures import FAILURES
from dimmi.server.service import Service
from dimmi.store.database import LeaseError
from dimmi.studio import assets, conversations, fleet, guards, inbox, reviewing, trying
from dimmi.studio.visits import visit_of

PAGES = (trying, inbox, conversations, fleet, reviewing)
"""Modules with a `router`. One that has `install(app, service)` is also given the app, for its state and loops."""


def mount(server: FastAPI, service: Service, *, local: bool) -> None:
    """A `local` studio is at the root, and lets a person at this machine in. Any other is at /studio/."""
    studio = _app(service, local)
    server.mount("/" if local else "/studio", studio)
    # The root is taken from Rasa's greeting. The redirect is relative, because a proxy may have cut off a prefix.
    server.routes.insert(
        0, Route("/", studio) if local else Route("/studio", lambda _: RedirectResponse("studio/"))
    )


def _app(service: Service, local: bool) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.service, app.state.local = service, local
    app.add_middleware(guards.Headers)
    app.include_router(assets.router)
    app.include_router(guards.router)
    steps = [Depends(step) for step in (guards.admit, _check_body, reviewing.expect)]
    for page in PAGES:
        app.include_router(page.router, dependencies=steps)
        if install := getattr(page, "install", None):
            install(app, service)
    for kind in (*FAILURES, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    return app


async def _check_body(request: Request) -> None:
    """FastAPI's own reader lets half an emoji through, which no page or database can hold."""
    await read(request, RootModel[Any], empty=b"{}")


async def _refuse(request: Request, error: Exception) -> Response:
    """A page for a person, and JSON for a script. An author may read what is wrong with a bot."""
    mistake = isinstance(error, DimmiError) and not isinstance(error, LeaseError)
    refused = HTTPException(422, blanked(str(error))) if mistake else refused_by(error)
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": refused.detail}, refused.status_code, refused.headers)
    visit = await visit_of(request, request.query_params.get("bot"))
    return visit.page("refusal.html", status=refused.status_code, refused=refused)
