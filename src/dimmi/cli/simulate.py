"""The command that makes up traffic."""

import shlex
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

import dimmi

app = typer.Typer()


@app.command()
def simulate(
    bots: Annotated[list[Path], typer.Argument(help="Bots' folders, or other platforms' exports.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The log to write: .parquet, .jsonl or .csv.")
    ] = Path("simulated.jsonl"),
    conversations: Annotated[int, typer.Option("--conversations", "-n", help="For each bot.")] = 1000,
    testers: Annotated[float, typer.Option(help="The share of conversations that testers hold.")] = 0.1,
    trouble: Annotated[
        float, typer.Option(help="The share of real users for whom something goes wrong.")
    ] = 0.2,
    days: Annotated[int, typer.Option(help="How many days the traffic covers.")] = 28,
    until: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The day after the last.", show_default="today"),
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other people.")] = 0,
    nlu: Annotated[
        Literal["own", "meant"],
        typer.Option(
            help="The bot's own model, or a faster stand-in that knows what was meant and errs by chance."
        ),
    ] = "own",
    call_actions: Annotated[
        bool, typer.Option("--call-actions", help="Call the real actions and webhooks.")
    ] = False,
) -> None:
    """Make labelled traffic: simulated users and testers talk to a bot through the real engine."""
    from dimmi.pages import counted

    turns = dimmi.simulate(
        bots,
        output,
        conversations=conversations,
        testers=testers,
        trouble=trouble,
        days=days,
        until=until,
        seed=seed,
        nlu=nlu,
        live=call_actions,
    )
    for (name,), own in turns.group_by("bot", maintain_order=True):
        labels = own.filter(number=1)
        print(
            f"{name}: {counted(labels.height, 'simulated conversation')} with {counted(own.height, 'turn')}; "
            f"{(~labels['production']).sum():,} by testers, {labels['egregious'].sum():,} egregious."
        )
    graphs = shlex.quote(str(bots[0] if len(bots) == 1 else bots[0].parent))
    print(f"Wrote {output}. Analyse it: dimmi analyze {shlex.quote(str(output))} --bots {graphs} -o report")
