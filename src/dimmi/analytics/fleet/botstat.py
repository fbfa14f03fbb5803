"""BOT-STAT, the paper's baseline (section 5.3). It names only some of its 17 features: this is a reconstruction."""

import polars as pl

from dimmi.analytics.shards import KEY, Shards, detached, opens

SAMPLE = 1000
"""The conversations of each bot that its distributions are taken from. Counts are of the whole log."""
DISTINCT = {"text": "distinct_requests", "reply": "distinct_replies", "user": "distinct_users"}


def bot_statistics(shards: Shards) -> pl.DataFrame:
    """A row for each bot, by name. What its log cannot tell is null."""
    counts = (
        pl.concat(shards.map(_counts, columns=[*KEY, *DISTINCT]))
        .group_by("bot")
        .agg(
            pl.col("conversations", "turns").sum(),
            *(pl.col(name).explode().drop_nulls().n_unique().replace(0, None) for name in DISTINCT.values()),
        )
    )
    turns = shards.sample(SAMPLE, [*KEY, "text", "reply", "time"])
    measures = turns.select(
        "bot",
        length=pl.when(opens()).then(pl.len().over(KEY)),
        request_tokens=pl.col("text").str.count_matches(r"\S+").replace(0, None),
        reply_tokens=pl.col("reply").str.count_matches(r"\S+").replace(0, None),
        turn_seconds=pl.when(~opens()).then(pl.col("time").diff()),
    )
    each = pl.exclude("bot")
    spreads = measures.group_by("bot").agg(
        each.mean().name.suffix("_mean"),
        each.median().name.suffix("_median"),
        each.quantile(0.9).name.suffix("_p90"),
    )
    return counts.join(spreads, "bot").sort("bot")


def _counts(turns: pl.DataFrame) -> pl.DataFrame:
    counts = turns.group_by("bot").agg(
        pl.col("conversation").n_unique().alias("conversations"),
        pl.len().alias("turns"),
        *(
            pl.col(field).filter(pl.col(field) != "").hash().unique().alias(name)
            for field, name in DISTINCT.items()
        ),
    )
    return detached(counts)
