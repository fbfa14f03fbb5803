"""The API's description as a page, which runs no script and fetches nothing."""

from typing import Any

from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from dimmi.server.host import Host

Schema = dict[str, Any]

_BOUNDS = {"minimum": "at least {:,g}", "maximum": "at most {:,.0f}", "maxLength": "at most {:,} characters"}


def install(app: FastAPI, _: Host) -> None:
    describe = app.openapi

    def with_tokens() -> Schema:
        api = describe()
        api["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return api | {"security": [{"token": []}, {}]}

    app.openapi = with_tokens  # type: ignore[method-assign]

    @app.get("/docs", include_in_schema=False)
    def reference() -> HTMLResponse:
        from dimmi.pages import render

        return HTMLResponse(render("server/templates/reference.html", api=app.openapi(), kind=_kind))


def _kind(schema: Schema) -> str:
    """A schema in a few words."""
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if choices := schema.get("anyOf"):
        return " or ".join(map(_kind, choices))
    if values := schema.get("enum"):
        return " or ".join(map(str, values))
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if fields := schema.get("properties"):
        return "{" + ", ".join(fields) + "}"
    bounds = ", ".join(words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema)
    return str(schema.get("type", "any")) + (f" ({bounds})" if bounds else "")
