"""The command that opens the studio."""

import typer

from dimmi.cli.options import BotsArgument, DatabaseOption, PortOption

app = typer.Typer()


@app.command()
def studio(
    bots: BotsArgument,
    port: PortOption = 8001,
    db: DatabaseOption = "dimmi.db",
) -> None:
    """Try bots in a browser, review their conversations, and teach them."""
    from dimmi.studio.opening import open_studio

    open_studio(bots, port=port, database=db)
