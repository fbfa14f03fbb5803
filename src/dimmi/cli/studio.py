"""The command that opens the studio."""

from pathlib import Path
from typing import Annotated

import typer

from dimmi.cli.bots import DatabaseOption

app = typer.Typer()


@app.command()
def studio(
    bots: Annotated[list[Path], typer.Argument(help="Bots' folders.")],
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8001,
    db: DatabaseOption = "dimmi.db",
) -> None:
    """Try bots in a browser, review their conversations, and teach them."""
    from dimmi.studio.opening import open_studio

    open_studio(bots, port=port, database=db)
