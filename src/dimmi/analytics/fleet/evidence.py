"""What told the paper's judges that a bot was only being tested (section 5.3): repetition."""

import math

import polars as pl

from dimmi.analytics.shards import KEY, Shards

SAMPLE = 100
"""As many conversations of each bot as the judges read. The same for all, since repeats grow with volume."""
FEWEST = 10
"""With fewer conversations to compare, a share is unknown."""
SIGNS = {
    "users": "came from a user who had another",
    "scripts": "repeat all the messages of another",
    "replies": "repeat all the replies of another",
}
WEIGHTS = {"users": 0.8, "scripts": 0.8, "replies": 0.4}
"""How far each sign alone can lower the score. Judgements, not fitted: a small bot has few replies to give."""


def repetition(shards: Shards) -> pl.DataFrame:
    """For each bot, the share of conversations that show each sign, and the `score` that they leave of 1."""
    turns = shards.sample(SAMPLE, [*KEY, "text", "reply", "user"])
    conversations = turns.group_by(KEY).agg(
        users=pl.col("user").drop_nulls().first(), scripts=_whole("text", 2), replies=_whole("reply", 3)
    )
    shares = conversations.group_by("bot").agg(
        pl.when(sign.count() >= FEWEST).then(1 - sign.drop_nulls().n_unique() / sign.count()).alias(name)
        for name in SIGNS
        for sign in [pl.col(name)]
    )
    left = math.prod(1 - weight * pl.col(name).fill_null(0) for name, weight in WEIGHTS.items())
    return shares.with_columns(
        score=pl.when(pl.any_horizontal(pl.col(*SIGNS).is_not_null())).then(left)
    ).sort("bot")


def _whole(side: str, shortest: int) -> pl.Expr:
    """All that one side said, unless it is so little that strangers would say the same."""
    said = pl.col(side).filter(pl.col(side) != "")
    return pl.when(said.len() >= shortest).then(said.str.join("\n"))
