"""Commands that read logs."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def analyze(
    logs: Annotated[list[str], typer.Argument(help="Log files, folders of them, or a database URL.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the report and its tables.")],
    bots: Annotated[
        Path | None, typer.Option(help="Graphs that the logs lack: a bot, a folder of bots, or flow charts.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(help="A CSV or JSON Lines file with `conversation` and `egregious`.")
    ] = None,
) -> None:
    """Find the conversations that went wrong and the bots that are alike, and write a report."""
    from dimmi import analytics
    from dimmi.analytics.report import render_digest

    print(render_digest(analytics.analyze(logs, output, bots=bots, labels=labels)))
