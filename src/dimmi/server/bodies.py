"""Read a request's JSON, whatever Content-Type it claims: curl's default is a form."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError

BODY_SECONDS = 30

Model = TypeVar("Model", bound=BaseModel)


async def body_of(request: Request) -> bytes:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.body()
    except TimeoutError:
        raise HTTPException(408, f"The request's body took more than {BODY_SECONDS} seconds.") from None


async def read(request: Request, model: type[Model], empty: bytes = b"") -> Model:
    """`empty` stands for a body that is left out."""
    try:
        return model.model_validate_json(await body_of(request) or empty)
    except ValidationError as error:
        raise HTTPException(422, explained(error.errors())) from None


def explained(errors: Iterable[Mapping[str, Any]]) -> str:
    reasons = [f"{'.'.join(map(str, each['loc']))[:100] or 'body'}: {each['msg']}" for each in errors]
    return "; ".join(reasons[:5]).replace("Value error, ", "")


def documented(
    model: type[BaseModel], meanings: Mapping[str, str] | None = None, **more: Any
) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads this model."""
    schema = model.model_json_schema() | more
    parts = schema.pop("$defs", {})
    for field, meaning in (meanings or {}).items():
        schema["properties"][field]["description"] = meaning

    def inlined(part: Any) -> Any:
        if isinstance(part, dict) and "$ref" in part:
            return inlined(parts[part["$ref"].rpartition("/")[2]])
        if isinstance(part, dict):
            return {key: inlined(value) for key, value in part.items()}
        return list(map(inlined, part)) if isinstance(part, list) else part

    return {"requestBody": {"required": True, "content": {"application/json": {"schema": inlined(schema)}}}}
