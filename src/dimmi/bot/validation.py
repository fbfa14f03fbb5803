"""Type a YAML tree by a model, and report each mistake with its file and line."""

from collections.abc import Iterable
from contextvars import ContextVar
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from dimmi.bot.yaml_file import Map, place_of
from dimmi.errors import DimmiError, suggest

already_checked = ContextVar("already_checked", default=False)
"""True while a cached file is read: parsing its expressions again is most of the cost of loading."""

MAX_SHOWN = 20
Model = TypeVar("Model", bound=BaseModel)
Mistake = tuple[tuple[str | int, ...], str]
_EXPECTED = {
    "string_type": 'text. If the text holds ": " or starts with a bracket, put it in quotes',
    "string_too_short": "a name or a text that is not empty",
    "tuple_type": 'a list, with "- " before each item',
    "dict_type": "lines of the form `name: value`",
    "model_type": "lines of the form `key: value`",
    "bool_parsing": "true or false",
    "string_pattern_mismatch name": 'at most 100 characters, and no "/"',
}


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict) or already_checked.get():
            return given
        known = cls.__pydantic_fields__
        for key, value in given.items():
            if key not in known:
                comma = (
                    value is None and "If it is the rest of a text after a comma, put that text in quotes."
                )
                raise PlacedError(
                    (key,), f'"{key}" is not a key here. {comma or suggest(key.lower(), known)}'
                )
        return {key: value for key, value in given.items() if value is not None}


class PlacedError(ValueError):
    """A mistake at a path below the part that is being validated."""

    def __init__(self, path: tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.path = path


def validated(model: type[Model], tree: Map, main: Path, *keys: str) -> Model:
    """The whole tree, or what it has under some keys."""
    try:
        return model.model_validate(reduce(getitem, keys, tree) or {})
    except ValidationError as error:
        raise error_of(main, tree, (_explain(each, keys) for each in error.errors())) from None


def _explain(error: Any, above: tuple[str, ...]) -> Mistake:
    path, cause = (*above, *error["loc"]), error.get("ctx", {}).get("error")
    if cause is not None:
        return (*path, *(cause.path if isinstance(cause, PlacedError) else ())), str(cause)
    key = next((step for step in reversed(path) if isinstance(step, str) and step not in ("", "[key]")), "")
    if error["type"] == "missing":
        return path, f"`{key}` is missing."
    if expected := _EXPECTED.get(error["type"]) or _EXPECTED.get(f"{error['type']} {key}"):
        return path, f"`{key}` needs {expected}."
    return path, f"`{key}`: {error['msg']}."


def error_of(main: Path, tree: Map, mistakes: Iterable[Mistake]) -> DimmiError:
    lines = list(dict.fromkeys(f"{place_of(tree, path) or main}: {what}" for path, what in mistakes))
    more = [f"... and {len(lines) - MAX_SHOWN} more."] if len(lines) > MAX_SHOWN else []
    return DimmiError("\n".join(lines[:MAX_SHOWN] + more))
