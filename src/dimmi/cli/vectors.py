"""Commands for word vectors."""

import typer

app = typer.Typer()
