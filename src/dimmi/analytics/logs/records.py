"""JSON objects from a file, each with its place, and errors that name that place."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from dimmi.errors import DimmiError
from dimmi.files import read_lines, read_text


class Record(BaseModel):
    """What a foreign file says. Unknown fields are passed over, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value


R = TypeVar("R", bound=Record)


def file_format(path: Path) -> str:
    """The ending that says what a file holds, gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_objects(path: Path, skipped: list[str]) -> Iterator[tuple[str, Any]]:
    """The values of a JSON Lines or JSON file. The places of lines that are not JSON go to `skipped`."""
    if file_format(path) == ".json":
        try:
            document = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            # A whole value with more after it is JSON Lines under another name.
            if error.msg != "Extra data":
                raise DimmiError(
                    f"{path}:{error.lineno}: this is not JSON ({error.msg}). Mend it or export it again; "
                    "if it has one object a line, name it .jsonl."
                ) from None
        else:
            items = document if isinstance(document, list) else [document]
            yield from ((f"{path}, item {number}", item) for number, item in enumerate(items, 1))
            return
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                # Pages that were joined into one file each bring their byte order mark.
                yield f"{path}:{number}", json.loads(line.lstrip("\ufeff"))
        except json.JSONDecodeError:
            skipped.append(f"{path}:{number}")


def parse(model: type[R], value: Any, where: str, remedy: str) -> R:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        problem = "Input should be a JSON object" if first["type"] == "model_type" else first["msg"]
        at = f'"{field[1:]}": ' if field else ""
        raise DimmiError(f"{where}: {at}{problem.removeprefix('Value error, ')}. {remedy}") from None
