"""Commands that read logs."""

import typer

app = typer.Typer()
