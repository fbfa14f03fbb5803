"""The one Jinja environment for HTML. It escapes every value, so users' text stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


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
    environment.filters.update(percent=percent, number="{:,}".format, counted=counted)
    return environment


def percent(rate: float | None) -> str:
    if rate is None:
        return "unknown"
    return "<0.1%" if 0 < rate < 0.001 else f"{rate:.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
