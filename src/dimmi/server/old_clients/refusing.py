"""Refusals in the form that a foreign client reads."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from dimmi.server.base import refused_by
from dimmi.server.bodies import explained
from dimmi.server.failures import FAILURES
from dimmi.server.metrics import count

Model = TypeVar("Model", bound=BaseModel)


def refusing_with(shape: Callable[[int, str], dict[str, Any]]) -> type[APIRoute]:
    """A class of route whose refusals have this body for a status and a sentence."""

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                try:
                    return await handle(request)
                except (HTTPException, *FAILURES) as error:
                    refused = refused_by(error)
                # Neither platform has 422.
                status = 400 if refused.status_code == 422 else refused.status_code
                count("refusals_total", status=str(status))
                return JSONResponse(shape(status, refused.detail), status, refused.headers)

            return guarded

    return Route


def checked(model: type[Model], **fields: Any) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise HTTPException(400, explained(error.errors())) from None
