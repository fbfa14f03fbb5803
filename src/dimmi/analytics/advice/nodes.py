"""The traffic and failures at each node of a bot, and the fixes that they call for."""

from dataclasses import dataclass

import polars as pl

from dimmi.analytics.advice.fixes import Fix, Kind, weigh
from dimmi.analytics.advice.proposals import WORDINGS
from dimmi.bot.graph import Graph
from dimmi.logs.graphs import Graphs

KINDS = {
    "error": Kind.ERROR,
    "refused": Kind.FALLBACK,
    "protested": Kind.REPLY,
    "handed": Kind.HANDOFF,
    "abandoned": Kind.QUESTION,
}


@dataclass(frozen=True, slots=True)
class Traffic:
    """Each count is of conversations."""

    node: str
    says: str
    """Its commonest reply, or nothing if no turn ended there."""
    conversations: int
    failed: int
    """With any of the next four."""
    fallbacks: int
    errors: int
    protests: int
    """The reply fell short: the user rejected it, or it was a poor one in an egregious conversation."""
    abandoned: int


def traffic_of(visits: pl.DataFrame, failures: pl.DataFrame) -> dict[str, Traffic]:
    """The busiest node first."""

    def conversations(found: pl.Expr) -> pl.Expr:
        return pl.col("row").filter(found).n_unique()

    cause = pl.col("cause")
    failed = failures.group_by("node").agg(
        failed=conversations(cause != "handed"),
        fallbacks=conversations(cause == "refused"),
        errors=conversations(cause == "error"),
        protests=conversations(cause == "protested"),
        abandoned=conversations(pl.col("abandoned")),
    )
    passed = (
        visits.sort("said", "text")
        .group_by("node")
        .agg(pl.col("text").last().fill_null(""), pl.col("conversations").sum())
    )
    table = (
        passed.join(failed, "node", "left")
        .fill_null(0)
        .sort("conversations", "node", descending=[True, False])
    )
    return {row[0]: Traffic(*row) for row in table.rows()}


def latest_graph(bot: str, visits: pl.DataFrame, graphs: Graphs) -> Graph | None:
    """That of the latest version in the log."""
    latest = visits.sort("time", "version", descending=True, nulls_last=True)["version"].unique(
        maintain_order=True
    )
    return next((graphs[bot, version] for version in (*latest, None) if (bot, version) in graphs), None)


def node_fixes(bot: str, failures: pl.DataFrame) -> list[Fix]:
    # Sentences that were not understood have fixes of their own, and the rest of a run follows from its start.
    own = failures.filter(~pl.col("unknown"), pl.col("begins") | (pl.col("cause") == "error"))
    asked = (
        own.filter(pl.col("text") != "", pl.col("cause") != "abandoned")
        .group_by("cause", "node", "text")
        .len()
    )
    common = (
        asked.sort("len", pl.col("text").hash(), descending=True)
        .group_by("cause", "node")
        .agg(pl.col("text", "len").head(WORDINGS))
    )
    said = {(cause, node): tuple(zip(*pairs, strict=True)) for cause, node, *pairs in common.rows()}
    return [
        Fix(bot, KINDS[cause], node, evidence, said.get((cause, node), ()))
        for (cause,), turns in own.partition_by("cause", as_dict=True).items()
        for node, evidence in weigh(turns, "node").items()
    ]
