"""The styles and scripts that pages load. All of them come from installed packages."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from fastapi import APIRouter, HTTPException, Response
from starlette.responses import FileResponse

router = APIRouter()

FOLDERS = (
    "dimmi/pages",
    "dimmi/authoring/templates",
    "dimmi/analytics/writing/templates",
    "dimmi/studio/static",
)
"""Each is a package and a path in it."""
TYPES = {"css": "text/css", "js": "text/javascript"}


@cache
def _files() -> dict[str, Traversable]:
    folders = (files(package).joinpath(path) for package, _, path in (f.partition("/") for f in FOLDERS))
    return {f.name: f for folder in folders for f in folder.iterdir() if f.name.rpartition(".")[2] in TYPES}


@router.get("/static/{name}")
def asset(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404, "There is no such file.")
    return FileResponse(str(_files()[name]), media_type=TYPES[name.rpartition(".")[2]])
