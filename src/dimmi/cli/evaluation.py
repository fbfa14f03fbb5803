"""Commands that score a model."""

import typer

app = typer.Typer()
