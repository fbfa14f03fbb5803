"""A conversation as numbers. No label or rating enters here."""

from dataclasses import dataclass

import polars as pl

from dimmi.analytics.egregious.reading import Reading, read_turns
from dimmi.analytics.egregious.signs import VISIBLE, ended_well, find_signs, harm
from dimmi.analytics.egregious.tones import TONES
from dimmi.analytics.shards import KEY, opens
from dimmi.nlu.encoder import NONE

BATCH_TURNS = 50_000


@dataclass(frozen=True, slots=True, eq=False)
class Examined:
    reading: Reading
    turns: pl.DataFrame
    """With their signs of trouble."""
    conversations: pl.DataFrame
    """row, bot, conversation, egregious, last (its last turn's number), and the SIGNALS."""


def _signals() -> dict[str, pl.Expr]:
    c = pl.col
    later, spoke, replied = c("place") > 0, c("user_words") > 0, c("bot_words") > 0
    of_users = "user_question", "exclamation", "negation", "objection", "pleasure"
    shares = *of_users, "bot_question", "apology", "troubled"
    return {
        "harm": harm(),
        "ended_well": ended_well(),
        "drift": c("drift").mean(),
        "mood": c("mood").mean(),
        "aptness": c("aptness").max(),
        "turns": pl.len().log(),
        **{name: c(name).mean().sqrt() for name in (*shares, *(trouble.name for trouble in VISIBLE))},
        "farewell": c("farewell").last(),
        "ended_asking": c("user_question").last(),
        "ended_troubled": c("troubled").last(),
        "unanswered": (spoke & ~replied).mean(),
        "one_word": (c("user_words") == 1).mean(),
        "user_words": c("user_words").log1p().mean(),
        "bot_words": c("bot_words").log1p().mean(),
        "tiring": c("user_words").log1p().last() - c("user_words").log1p().mean(),
        "doubt": 1 - c("confidence").mean(),
        **{name: pl.when(spoke & replied).then(name).mean() for name in ("relevance", "context")},
        "least_relevance": pl.when(spoke & replied).then("relevance").min(),
        "shared": pl.when(spoke & replied).then(c("shared") > 0).mean(),
        "taken": pl.when(later).then(c("taken") > 0).mean(),
        **{name: pl.when(later).then(name).mean() for name in ("uptake", "user_last", "bot_again")},
        **{f"most_{name}": pl.when(later).then(name).max() for name in ("user_last", "bot_again")},
        **{name: pl.when(spoke).then(name).mean() for name in TONES},
        **{f"most_{name}": pl.when(spoke).then(name).max() for name in TONES},
    }


SIGNALS = _signals()
"""A signal that a conversation cannot have, such as a repetition in one turn, is null."""


def examine(turns: pl.DataFrame, encoder: str, *, close: bool = False) -> Examined:
    reading = read_turns(turns, encoder, close=close)
    signs = find_signs(reading, meaningful=encoder != NONE)
    conversations = signs.group_by("row", maintain_order=True).agg(
        pl.col(*KEY, "egregious").first(),
        last=pl.col("number").last(),
        **{name: signal.cast(pl.Float32) for name, signal in SIGNALS.items()},
    )
    return Examined(reading, signs, conversations)


def profile_bots(turns: pl.DataFrame, encoder: str) -> pl.DataFrame:
    """Each bot's mean of each signal, as usual_harm and so on. It needs no labels, so a new bot has one too."""
    batch = (pl.int_range(pl.len()) * opens()).cum_max() // BATCH_TURNS
    conversations = pl.concat(
        examine(part, encoder).conversations for _, part in turns.group_by(batch, maintain_order=True)
    )
    means = conversations.group_by("bot").agg(pl.col(*SIGNALS).cast(pl.Float64).mean().name.prefix("usual_"))
    return means.with_columns(pl.exclude("bot").cast(pl.Float32)).sort("bot")
