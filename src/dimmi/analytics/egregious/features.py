"""What a trained detector sees of a conversation: its signals, its bot's, its meaning and its words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.analytics.egregious.signals import SIGNALS, Examined
from dimmi.analytics.egregious.signs import uncalibrated
from dimmi.analytics.meanings import hashed, numbered
from dimmi.analytics.shards import by_conversation
from dimmi.nlu.arrays import Floats

EARLY = 0.25
"""What a word counts for long before the end. The last turn adds 1 to that, the one before a half, and so on."""


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """A row for each conversation."""

    prior: Floats
    """The score without labels."""
    dense: dict[str, Floats]
    """Blocks of columns. What a conversation lacks is NaN."""
    terms: sparse.csr_array
    bots: sparse.csr_array

    def __getitem__(self, rows: Any) -> "Features":
        dense = {name: block[rows] for name, block in self.dense.items()}
        return Features(self.prior[rows], dense, self.terms[rows], self.bots[rows])


def features_of(examined: Examined, profile: pl.DataFrame) -> Features:
    table = with_profile(examined, profile)
    reading = examined.reading
    sums = by_conversation(reading.turns)
    to_come = (reading.turns["length"] - reading.turns["place"] - 1).to_numpy()
    user, bot = reading.user.vectors, reading.bot.vectors
    usual = table.select(f"usual_{name}" for name in SIGNALS).to_numpy()
    dense = {
        # Against the bot's own, so that what is learnt within bots holds for one without labels.
        "signals": table.select(*SIGNALS).to_numpy() - usual,
        "profile": usual,
        # One turn can ruin a conversation, and a mean would drown it.
        "meaning": np.hstack([_highest(side, sums.indptr) for side in (user, bot)]),
        "agreement": sums @ (user * bot) / np.diff(sums.indptr).astype(np.float32)[:, None],
        "ending": np.hstack([side[to_come == 0] for side in (user, bot)]),
    }
    recent = sums @ sparse.diags_array((EARLY + 0.5**to_come).astype(np.float32))
    numbers = table["number"].to_numpy()
    bots = sparse.eye_array(len(profile), dtype=np.float32, format="csr")[numbers]
    return Features(table["prior"].to_numpy(), dense, (recent @ terms_of(examined)).log1p(), bots)


def with_profile(examined: Examined, profile: pl.DataFrame) -> pl.DataFrame:
    """The conversations, with their bot's signals and `number`, and the `prior` that needs no labels."""
    table = examined.conversations.join(profile.with_row_index("number"), on="bot", maintain_order="left")
    return table.with_columns(prior=uncalibrated().cast(pl.Float32))


def terms_of(examined: Examined) -> sparse.csr_array:
    """A row for each turn: the user's words, the bot's, and the last node that fired or else the intent."""
    reading = examined.reading
    step = pl.concat_str("bot", pl.coalesce(pl.col("nodes").list.last(), "intent"), separator="/")
    names, rows = numbered(reading.turns.select(step.fill_null("")).to_series())
    steps = hashed(names.to_list(), (names != "").to_numpy())[rows]
    words = [side.texts.counts[side.rows] for side in (reading.user, reading.bot)]
    return sparse.hstack([*words, steps], format="csr")


def _highest(vectors: Floats, edges: Any) -> Floats:
    """Each column's maximum in the rows between two edges. `np.maximum.reduceat` takes several times as long."""
    starts, sizes = edges[:-1], np.diff(edges)
    highest = np.empty((len(sizes), vectors.shape[1]), np.float32)
    for size in np.unique(sizes):
        highest[sizes == size] = vectors[starts[sizes == size] + np.arange(size)[:, None]].max(axis=0)
    return highest
