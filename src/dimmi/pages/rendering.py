"""The one Jinja environment for HTML. It escapes every value, so users' text stays text."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dimmi.pages.phrasing import counted, number, percent, shortened, some


class Script(NamedTuple):
    """The only code that a page's security policy lets run."""

    code: Markup
    digest: str


def render(template: str, script: str | None = None, **values: object) -> str:
    """Fill a template. It and its script, if it has one, are named by their paths inside the package."""
    return _environment().get_template(template).render(values, script=script and _script(script))


def compile_templates(folder: str) -> None:
    """Spares their first readers the wait."""
    for file in files("dimmi").joinpath(folder).iterdir():
        if file.name.endswith(".html"):
            _environment().get_template(f"{folder}/{file.name}")


def _script(path: str) -> Script:
    code = files("dimmi").joinpath(path).read_text(encoding="utf-8")
    return Script(Markup(code), b64encode(sha256(code.encode()).digest()).decode())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dimmi", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=percent,
        number=number,
        counted=counted,
        shortened=shortened,
        some=some,
        file_name=lambda path: Path(path).name or path,
    )
    return environment
