"""The options of every command that reads logs."""

from typing import Annotated

import typer

from dimmi.errors import DimmiError
from dimmi.logs.layout import DateOrder, Layout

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
