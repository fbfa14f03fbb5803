"""The command that brings a bot from another platform."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

import dimmi
from dimmi.cli.options import (
    JsonOption,
)
from dimmi.cli.output import json_line, printable

MAX_LISTED = 15

app = typer.Typer()


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="An export: a file, a folder or a zip.")],
    folder: Annotated[Path, typer.Option("--output", "-o", help="The bot's folder. It is named after it.")],
    language: Annotated[
        str | None, typer.Option(help="For an export that names none, such as a sheet.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a bot from Watson, Rasa, Dialogflow, LUIS, CLU, Wit, Snips, Alexa or an FAQ sheet."""
    imported = dimmi.import_bot(source, folder, language=language)
    print(json_line(imported.to_json()) if as_json else printable("\n".join(_report(imported, folder))))


def _report(imported: "dimmi.Imported", folder: Path) -> Iterator[str]:
    yield (
        f"Wrote {folder / 'bot.yml'} from {imported.platform}. Intents: {imported.intents:,}. "
        f"Examples: {imported.examples:,}. Nodes: {imported.nodes:,}. Losses: {len(imported.losses):,}."
    )
    for title, remarks in (
        ('Lost, and marked "NOT IMPORTED" in the files', imported.losses),
        ("Notices", imported.notices),
        ("Conditions on confidence, whose scale differs here", imported.confidence_conditions),
    ):
        yield from _section(title, [f"{remark.where}: {remark.what}" for remark in remarks])
    yield from _section("Variables that the host application must supply", imported.host_variables)
    yield from _section(
        "Environment variables to set",
        [f"{name}: the credential at {where}" for name, where in imported.environment.items()],
    )
    yield f"\nTalk to it: dimmi chat {shlex.quote(str(folder))}"


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title}:"
        yield from (f"  {' '.join(line.split())}" for line in lines[:MAX_LISTED])
    if len(lines) > MAX_LISTED:
        yield f"  ... and {len(lines) - MAX_LISTED:,} more, which --json lists."
