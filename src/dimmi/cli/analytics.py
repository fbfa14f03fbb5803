"""Commands that read logs."""

from pathlib import Path
from typing import Annotated

import typer

from dimmi.cli.options import (
    BotName,
    Columns,
    Dates,
    Logs,
    Roles,
    layout_of,
)
from dimmi.cli.output import json_line

app = typer.Typer()

VECTORS = "Bot vectors"
Bots = Annotated[
    Path | None,
    typer.Option(help="Graphs that the logs lack: a bot, an export, flow charts, or a folder of them."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers read the log.")
]
Bases = Annotated[
    list[str] | None,
    typer.Option(
        help="structure, content or sequence; may be repeated. Without it, the first two.",
        rich_help_panel=VECTORS,
    ),
]
Paper = Annotated[
    bool,
    typer.Option(
        "--paper", help="The paper's exact layers. For content that takes minutes.", rich_help_panel=VECTORS
    ),
]
SaveModel = Annotated[
    Path | None, typer.Option(help="A folder to keep the fleet's model in.", rich_help_panel=VECTORS)
]
Model = Annotated[
    Path | None, typer.Option(help="A saved model to place these bots on.", rich_help_panel=VECTORS)
]


@app.command()
def analyze(
    logs: Logs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the report and its tables.")],
    bots: Bots = None,
    labels: Annotated[
        Path | None,
        typer.Option(help="Judges' verdicts: a table with `conversation`, and `egregious` or `production`."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="The sentence encoder. By default the log's language chooses; `none` needs no download."
        ),
    ] = None,
    mask: Annotated[bool, typer.Option(help="Mask e-mail addresses, phone and card numbers.")] = True,
    scheduler: Scheduler = None,
    basis: Bases = None,
    paper: Paper = False,
    save_model: SaveModel = None,
    model: Model = None,
    columns: Columns = None,
    roles: Roles = None,
    dates: Dates = None,
    bot_name: BotName = None,
) -> None:
    """Find the conversations that went wrong, what to fix and the bots that are alike, and write a report."""
    from dimmi import analytics
    from dimmi.analytics.writing import render_digest

    analysis = analytics.analyze(
        logs,
        output,
        bots=bots,
        labels=labels,
        layout=layout_of(columns, roles, dates, bot_name),
        encoder=encoder,
        masked=mask,
        vectors=analytics.Bot2Vec(basis or (), paper, save_model, model),
        scheduler=scheduler,
    )
    print(render_digest(analysis))


@app.command()
def bot2vec(
    logs: Logs,
    bots: Bots = None,
    scheduler: Scheduler = None,
    basis: Bases = None,
    paper: Paper = False,
    save_model: SaveModel = None,
    model: Model = None,
    columns: Columns = None,
    roles: Roles = None,
    dates: Dates = None,
    bot_name: BotName = None,
) -> None:
    """Print each bot's vector, cluster and nearest bots as JSON Lines, with no report."""
    from dimmi import analytics

    vectors = analytics.Bot2Vec(basis or (), paper, save_model, model)
    layout = layout_of(columns, roles, dates, bot_name)
    for space in analytics.embed_bots(logs, bots=bots, layout=layout, vectors=vectors, scheduler=scheduler):
        for bot, cluster, vector in zip(space.bots, space.clusters, space.vectors.tolist(), strict=True):
            if bot in (space.placed or [bot]):
                nearest = {near.bot: round(near.similarity, 4) for near in space.neighbours(bot)}
                line = {"bot": bot, "basis": space.basis, "cluster": cluster, "nearest": nearest}
                print(json_line(line | {"vector": [round(x, 4) for x in vector]}))
