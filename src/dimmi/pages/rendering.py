"""The one Jinja environment for HTML. It escapes every value, so users' text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from dimmi.pages.phrasing import counted, percent, shortened, some


def render(template: str, **values: object) -> str:
    """Fill a template, named by its path inside the package."""
    return _environment().get_template(template).render(values)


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
        number="{:,}".format,
        counted=counted,
        shortened=shortened,
        some=some,
        file_name=lambda path: Path(path).name or path,
    )
    return environment
