"""Volume, rates and the usage table of the thesis (Mensio 2018, Table 5.7), for any set of conversations."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import polars as pl

from dimmi.analytics.advice.fixes import Spot
from dimmi.analytics.findings import LEARNED, Trouble

Unit = Literal["hour", "day", "week", "month", "year"]
UNITS: dict[Unit, tuple[str, float]] = {
    "hour": ("1h", 1 / 24),
    "day": ("1d", 1),
    "week": ("1w", 7),
    "month": ("1mo", 30),
    "year": ("1y", 365),
}
"""Each with its name in Polars and its length in days."""

CHART_PERIODS, TABLE_PERIODS = 60, 6
WORST = 5
FEWEST_ESCALATIONS = 10
READABLE = pl.col("familiar").mean().fill_null(1) >= 0.25
"""Whether a bot's conversations are in English or Italian, so that their wording can tell how they went."""
START = (pl.col("time") * 1000).cast(pl.Int64).cast(pl.Datetime("ms", "UTC"))


@dataclass(frozen=True, slots=True)
class Usage:
    """What the log cannot tell is None. A rate is over the conversations or turns of which it can."""

    conversations: int
    simulated: int
    users: int | None
    turns: int
    messages_per_conversation: float
    messages_received: int
    messages_sent: int | None
    words_per_message: float | None
    response_ms: float | None
    fallback_rate: float | None
    error_rate: float | None
    refusal_rate: float | None
    """Of messages, going by the reply's wording where the log has no outcomes."""
    containment_rate: float | None
    """Of conversations: the user neither asked for a person nor was handed to one."""
    abandonment_rate: float | None
    lost: int | None
    lost_rate: float | None
    flagged: int | None
    flagged_rate: float | None
    mean_score: float | None
    positive_feedback: int | None
    negative_feedback: int | None
    thanks: int | None


@dataclass(frozen=True, slots=True)
class Trend:
    unit: Unit
    periods: tuple[tuple[datetime, Usage | None], ...]
    """The start of each, with None where there were no conversations."""


@dataclass(frozen=True, slots=True)
class Summary:
    usage: Usage
    period: tuple[datetime, datetime] | None
    fine: Trend | None
    coarse: Trend | None
    """The same in few enough periods for a table."""
    troubles: tuple[tuple[Trouble, int], ...]
    """How many conversations had each kind, commonest first."""
    worst: tuple[Spot, ...]
    marks_handoffs: bool
    """If not, containment goes by wording alone."""
    readable: bool
    """If not, the phrases that tell of trouble are not known in its language."""


def with_unknowns(conversations: pl.DataFrame) -> pl.DataFrame:
    """Blank the counts that a bot's log has no way to show, so that they never pass for zero."""

    def anywhere(*names: str) -> pl.Expr:
        return (pl.sum_horizontal(*names).max() > 0).over("bot")

    # Where hardly anyone's words reach for a person, the log may just not show who got one.
    escalates = (pl.col("escalated").sum() >= FEWEST_ESCALATIONS) | (pl.col("escalated").mean() >= 0.01)
    readable = READABLE.over("bot")
    failures = anywhere("judged") | (readable & anywhere("sent"))
    # A log that marks only its failures leaves blank the turns that were answered.
    answers = (pl.col("judged") > pl.col("fallbacks") + pl.col("errors")).any().over("bot")
    return conversations.with_columns(
        pl.when(anywhere("judged") & ~answers)
        .then(pl.max_horizontal("judged", "received"))
        .otherwise("judged"),
        pl.when(anywhere("thumbs_up", "thumbs_down")).then(pl.col("thumbs_up", "thumbs_down")),
        pl.when(readable & anywhere("sentences")).then(pl.col("thanks")),
        pl.when(anywhere("sent")).then(pl.col("sent")),
        pl.when(failures).then(pl.col("refusals")),
        pl.when(failures | (anywhere("graphed") & anywhere("lost"))).then(pl.col("abandoned")),
        pl.when(failures | anywhere("lost") | (readable & anywhere("sentences"))).then(pl.col("lost")),
        pl.when(anywhere("sentences", "sent", "judged", "flagged")).then(pl.col("flagged", "score")),
        # Outcomes that were read off a graph cannot be errors. Those of a log that names versions can.
        pl.when(anywhere("errors", "marks_errors")).then(pl.col("errors")),
        pl.when(anywhere("marks_handoffs") | (escalates.over("bot") & anywhere("sentences"))).then(
            pl.col("escalated")
        ),
    )


def measures() -> list[pl.Expr]:
    """The fields of `Usage`."""

    def total(name: str) -> pl.Expr:
        return pl.when(pl.col(name).count() > 0).then(pl.col(name).cast(pl.Int64).sum())

    def ratio(name: str, of: str) -> pl.Expr:
        whole = pl.when(pl.col(name).is_not_null()).then(pl.col(of)).sum()
        return pl.when(whole > 0).then(pl.col(name).cast(pl.Float64).sum() / whole)

    users = pl.col("user").drop_nulls().n_unique()
    named = {
        "conversations": pl.len(),
        "simulated": total("simulated"),
        "users": pl.when(users > 0).then(users),
        "turns": total("turns"),
        "messages_per_conversation": pl.col("received").mean(),
        "messages_received": total("received"),
        "messages_sent": total("sent"),
        "words_per_message": ratio("words", "sentences"),
        "response_ms": ratio("latency_ms", "timed"),
        "fallback_rate": ratio("fallbacks", "judged"),
        "error_rate": ratio("errors", "judged"),
        "refusal_rate": ratio("refusals", "turns"),
        "containment_rate": 1 - pl.col("escalated").mean(),
        "abandonment_rate": pl.col("abandoned").mean(),
        "lost": total("lost"),
        "lost_rate": pl.col("lost").mean(),
        "flagged": total("flagged"),
        "flagged_rate": pl.col("flagged").mean(),
        "mean_score": pl.col("score").cast(pl.Float64).mean(),
        "positive_feedback": total("thumbs_up"),
        "negative_feedback": total("thumbs_down"),
        "thanks": total("thanks"),
    }
    return [value.alias(name) for name, value in named.items()]


def summarise(conversations: pl.DataFrame) -> Summary:
    period = conversations.select(START.min().alias("first"), START.max()).row(0)
    reasons = conversations.select("row", "reasons").explode("reasons").unnest("reasons").drop_nulls()
    troubles = (
        reasons.filter(~pl.col("trouble").is_in(LEARNED)).group_by("trouble").agg(pl.col("row").n_unique())
    )
    explained = conversations.filter(pl.col("reasons").list.len() > 0).select("row", "score", "lot")
    return Summary(
        usage=Usage(*conversations.select(measures()).row(0)),
        period=period if period[0] else None,
        fine=period[0] and _trend(conversations, period, CHART_PERIODS),
        coarse=period[0] and _trend(conversations, period, TABLE_PERIODS),
        troubles=tuple(
            (Trouble[name], count)
            for name, count in troubles.sort("row", "trouble", descending=[True, False]).rows()
        ),
        worst=tuple(
            map(
                Spot, explained.top_k(WORST, by=["score", "lot"]).sort("score", "lot", descending=True)["row"]
            )
        ),
        marks_handoffs=conversations["marks_handoffs"].any(),
        readable=conversations.select(READABLE).item(),
    )


def _trend(conversations: pl.DataFrame, period: tuple[datetime, datetime], most: int) -> Trend:
    """In the finest unit that takes at most `most` periods, or else the last of the years."""
    days = (period[1] - period[0]).total_seconds() / 86400
    unit: Unit = next((unit for unit, (_, length) in UNITS.items() if days <= (most - 1) * length), "year")
    every = UNITS[unit][0]
    table = conversations.lazy().drop_nulls("time").group_by(START.dt.truncate(every)).agg(measures())
    found = {start: Usage(*values) for start, *values in table.collect().rows()}
    starts = pl.datetime_range(min(found), max(found), every, eager=True).tail(most)
    return Trend(unit, tuple((start, found.get(start)) for start in starts))
