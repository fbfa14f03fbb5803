"""Commands for a bot's author."""

import json
import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import dimmi
from dimmi.cli.options import (
    BotArgument,
    Columns,
    Dates,
    JsonOption,
    LiveOption,
    Logs,
    Roles,
    layout_of,
)
from dimmi.cli.output import json_line, printable

app = typer.Typer()


@app.command()
def check(
    bot: BotArgument,
    as_json: JsonOption = False,
    ignore: Annotated[
        list[str] | None, typer.Option(help="A rule to leave out, such as unused-intent.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every finding, however many.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too, as CI may want.")] = False,
) -> None:
    """Report a bot's mistakes, without training it or running its code. Exits 2 on errors."""
    from dimmi.cli.authoring_reports import print_check

    found = dimmi.check(bot, ignore=ignore or ())
    if as_json:
        print(json_line(found.to_json()))
    else:
        print_check(found, everything)
    raise typer.Exit(2 if found.count("error") else 1 if strict and found.count("warning") else 0)


@app.command("test")
def run_tests(
    bot: BotArgument,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Tests to run, in place of the bot's tests/.")
    ] = None,
    only: Annotated[str, typer.Option("--only", "-k", help="Only tests with this in their name.")] = "",
    junit: Annotated[Path | None, typer.Option(help="Also write the results here, as JUnit XML.")] = None,
    missed: Annotated[bool, typer.Option("--missed", help="List every node that no test fired.")] = False,
    min_coverage: Annotated[
        float, typer.Option(min=0, max=100, help="Fail if the tests fire less than this percentage of nodes.")
    ] = 0,
    live: LiveOption = False,
) -> None:
    """Run a bot's conversation tests. Exits 1 if one fails."""
    from dimmi.authoring.junit import write_junit
    from dimmi.cli.authoring_reports import print_tests

    if not files and bot.is_file() and (folder := bot.absolute().parent).name == "tests":
        bot, files = folder.parent, [bot]
    run = dimmi.run_tests(bot, files or (), only=only, live=live)
    print_tests(run, missed)
    if junit:
        write_junit(run, junit)
    if too_few := round(100 * run.coverage, 6) < min_coverage:
        print(f"Coverage is below {min_coverage:g}%.", file=sys.stderr)
    raise typer.Exit(1 if run.failed or too_few else 0)


@app.command()
def graph(
    bot: BotArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a page (.html) or a picture (.svg).")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", help="Draw only this node's branch.")] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Draw only so many levels.")] = None,
) -> None:
    """Draw a bot's dialog, in the terminal or in a file."""
    drawn = dimmi.draw(
        bot, output, start=start, depth=depth, width=shutil.get_terminal_size((120, 0)).columns
    )
    if output:
        print(f"Wrote {output}", file=sys.stderr)
    else:
        print(printable(drawn), end="")


@app.command()
def replay(
    bot: BotArgument,
    logs: Logs,
    nlu: Annotated[
        Literal["own", "logged"],
        typer.Option(help="Whether intents and entities are the bot's or the log's."),
    ] = "own",
    of: Annotated[str | None, typer.Option(help="The bot's name in logs that hold several.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many kinds of change to show.")] = 20,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if anything changes.")] = False,
    live: LiveOption = False,
    as_json: JsonOption = False,
    columns: Columns = None,
    roles: Roles = None,
    dates: Dates = None,
) -> None:
    """Run logged conversations through a bot and show what changes."""
    from dimmi.cli.authoring_reports import print_replay

    result = dimmi.replay(bot, logs, nlu=nlu, of=of, live=live, layout=layout_of(columns, roles, dates))
    if as_json:
        print(json_line(result.to_json()))
    else:
        print_replay(result, limit)
    raise typer.Exit(1 if strict and result.changes else 0)


@app.command()
def schema(
    bot: Annotated[Path | None, typer.Argument(help="A bot to set up for editors.")] = None,
    tests: Annotated[bool, typer.Option("--tests", help="Print the schema of conversation tests.")] = False,
) -> None:
    """Print the JSON Schema of bot.yml, or put it in a bot's folder and name it in each YAML file."""
    if bot is None:
        print(json.dumps(dimmi.json_schema("tests" if tests else "bot"), indent=1))
    else:
        print("\n".join(f"Wrote {file}" for file in dimmi.link_schemas(bot)) or "Every file is up to date.")
