"""The analysis as CSV files. An empty cell is a value that the log cannot tell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path

import polars as pl

from dimmi.analytics.advice import BotAdvice
from dimmi.analytics.advice.fixes import Fix, Wordings
from dimmi.analytics.advice.nodes import Traffic
from dimmi.analytics.advice.usage import START, Usage, measures
from dimmi.analytics.findings import Trouble
from dimmi.analytics.fleet.spaces import vector_table
from dimmi.analytics.privacy import as_cells
from dimmi.analytics.results import Analysis

Pieces = Iterator[pl.DataFrame]
"""A table in runs of rows, of which there is at least one."""

ROWS_AT_ONCE = 100_000
SENTENCES = 5
REASONS = 100
"""Many more would overflow a spreadsheet's cell."""


def write_table(pieces: Pieces, path: Path) -> None:
    with path.open("wb") as file:
        for number, piece in enumerate(pieces):
            cells = piece.with_columns(as_cells(pl.col(pl.String)).replace("", None))
            cells.write_csv(file, include_header=not number, float_precision=4, float_scientific=False)


def _table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Pieces:
    yield pl.DataFrame([tuple(row) for row in rows], columns, orient="row", infer_schema_length=None)


def _joined(sentences: Wordings) -> str:
    return " | ".join(text for text, _ in sentences[:SENTENCES])


def fixes(analysis: Analysis) -> Pieces:
    def row(rank: int, fix: Fix) -> Iterable[object]:
        found = fix.evidence
        kind, said = fix.kind.name.lower(), _joined(fix.sentences)
        return rank, fix.bot, kind, fix.subject, fix.title, found.saves, found.affects, found.estimated, said

    columns = ("rank", "bot", "kind", "subject", "fix", "saves", "affects", "estimated", "sentences")
    return _table(columns, (row(*ranked) for ranked in enumerate(analysis.advice.fixes, 1)))


def bots(analysis: Analysis) -> Pieces:
    def likeness(bot: str) -> Iterable[object]:
        for space in analysis.fleet.spaces:
            if bot in space.bots:
                [near] = space.neighbours(bot, 1)
                return space.basis, space.clusters[space.bots.index(bot)], near.bot, near.similarity
        return (None,) * 4

    production = analysis.fleet.production
    return _table(
        (
            *("bot", "domain", *(field.name for field in fields(Usage)), "first_fix"),
            *("basis", "cluster", "nearest", "similarity", "production_score", "production_method"),
        ),
        (
            (
                *(bot.name, bot.domain, *asdict(bot.summary.usage).values()),
                *(bot.fixes[0].title if bot.fixes else None, *likeness(bot.name)),
                *(production.bots[bot.name].score, production.method),
            )
            for bot in analysis.advice.bots
        ),
    )


def usage(analysis: Analysis) -> Pieces:
    days = analysis.advice.conversations.lazy().group_by("bot", day=START.dt.date())
    yield days.agg(measures()).sort("bot", "day", nulls_last=True).collect()


def nodes(analysis: Analysis) -> Pieces:
    def row(bot: BotAdvice, node: Traffic) -> Iterable[object]:
        usage = bot.summary.usage
        rates = {
            "failed": usage.lost_rate,
            "fallbacks": usage.refusal_rate,
            "errors": usage.error_rate,
            "protests": usage.lost_rate,
            "abandoned": usage.abandonment_rate,
        }
        return bot.name, *(
            asdict(node) | {name: None for name, rate in rates.items() if rate is None}
        ).values()

    return _table(
        ("bot", *(field.name for field in fields(Traffic))),
        (row(bot, node) for bot in analysis.advice.bots for node in bot.traffic.values()),
    )


def topics(analysis: Analysis) -> Pieces:
    rates = ("rephrased", "refused", "escalated", "abandoned")
    return _table(
        ("bot", "topic", "requests", "lost", *(f"{name}_rate" for name in rates), "sentences"),
        (
            (
                bot.name,
                topic.name,
                topic.requests,
                topic.lost,
                *(getattr(topic, n) for n in rates),
                _joined(topic.sentences),
            )
            for bot in analysis.advice.bots
            for topic in bot.topics
        ),
    )


def conversations(analysis: Analysis) -> Pieces:
    table, titles = analysis.advice.conversations, analysis.advice.fixes_by_row(lost=True)
    descriptions: Mapping[str, str] = {trouble.name: trouble.description for trouble in Trouble}
    turn, trouble = (pl.element().struct.field(name) for name in ("turn", "trouble"))
    reason = pl.format("turn {}: {}", turn, trouble.replace_strict(descriptions, return_dtype=pl.String))
    worst_first = table.select(
        pl.arg_sort_by(-pl.col("score"), "bot", "conversation", nulls_last=True)
    ).to_series()
    for start in range(0, len(table), ROWS_AT_ONCE):
        rows = table[worst_first.slice(start, ROWS_AT_ONCE)]
        yield rows.join(titles, "row", "left", maintain_order="left").select(
            "bot",
            pl.col("public").alias("conversation"),
            pl.col("score").alias("egregious_score"),
            pl.col("reasons").list.head(REASONS).list.eval(reason).list.join("; "),
            *("scoring", "flagged", "egregious", "lost", "fix", "turns", "simulated"),
            time=START.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
            opening="text",
        )


def statistics(analysis: Analysis) -> Pieces:
    yield analysis.fleet.statistics


def vectors(analysis: Analysis) -> Pieces:
    yield vector_table(analysis.fleet.spaces)
