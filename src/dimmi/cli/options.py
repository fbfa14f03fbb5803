"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from dimmi.errors import DimmiError
from dimmi.logs.layout import DateOrder, Layout

BotArgument = Annotated[Path, typer.Argument(help="A bot's folder.")]
DatabaseOption = Annotated[str, typer.Option(help="A database URL or a SQLite file.", envvar="DIMMI_DB")]
BotsArgument = Annotated[list[Path], typer.Argument(help="Bots' folders.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print everything as one JSON object.")]
LiveOption = Annotated[
    bool,
    typer.Option("--call-actions", help="Call the real actions and webhooks whose results are not given."),
]

LanguageOption = Annotated[
    str | None, typer.Option(help="The examples' language, such as it, or several: en,it.")
]
EncoderOption = Annotated[str | None, typer.Option(help="A Hugging Face name, a local folder, or none.")]
EffortOption = Annotated[
    str | None, typer.Option(help="fast (the default) takes seconds; best takes minutes.")
]
NetworkOption = Annotated[
    str | None, typer.Option(help="Another network, with its settings: thesis,cell=gru.")
]

Logs = Annotated[list[str], typer.Argument(help="Log files, folders of them, or a database URL.")]
_PANEL = "Logs from elsewhere"

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="A field's column, such as text=Words.", rich_help_panel=_PANEL
    ),
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role",
        metavar="NAME=ROLE",
        help="Who a speaker is: user, bot, operator or skip.",
        rich_help_panel=_PANEL,
    ),
]
Dates = Annotated[DateOrder | None, typer.Option(help="How to read 01/02/2027.", rich_help_panel=_PANEL)]
BotName = Annotated[
    str | None,
    typer.Option(
        help="The bot of logs that name none.", show_default="each file's name", rich_help_panel=_PANEL
    ),
]


def layout_of(
    columns: list[str] | None, roles: list[str] | None, dates: DateOrder | None, bot: str | None = None
) -> Layout:
    return Layout(_pairs(columns, "--column text=Words"), _pairs(roles, "--role Eva=bot"), dates, bot)


def _pairs(given: list[str] | None, example: str) -> dict[str, str]:
    if odd := [pair for pair in given or () if "=" not in pair]:
        raise DimmiError(f'"{odd[0]}" needs an equals sign, as in {example}.')
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in given or ())}
