"""The `dimmi` program. Commands import what they need when they run, so that `--help` is instant."""

import logging
import sys

import typer

from dimmi.cli import analytics
from dimmi.errors import DimmiError

app = typer.Typer(
    help="Build, run and improve task chatbots on a CPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for group in (analytics,):
    app.add_typer(group.app)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dimmi").setLevel(logging.INFO)
    try:
        app(prog_name="dimmi")
    except (DimmiError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
