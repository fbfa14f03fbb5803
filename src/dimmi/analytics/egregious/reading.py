"""What can be measured of each turn. Text is read once however often it is said, and never turn by turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.analytics.egregious.tones import TONES, tone_vectors
from dimmi.analytics.meanings import Texts, close_vectors, numbered, read_texts
from dimmi.analytics.shards import KEY
from dimmi.logs import cues
from dimmi.nlu.arrays import Floats

MEMORY = 3
"""How many turns back a repetition is looked for."""
LEFTOVERS = (
    r"\{\{|\}\}|<\?|\$[a-z_]{3,}|\[object |(?:is|hi|hello|ciao),? (?:undefined|null)[.,!]"
    r"|^[.,:;\s]*[a-z.,:;]\s*$"
)
"""What a broken template leaves in a reply. A reply that quotes code may hold any of it."""
NEGATION = cues.Cue(
    r"no|not|never|nothing|(?:do|does|did|is|was|are|have|has|ca|wo|could|would)nt|non|mai|niente|nulla"
)


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """What the users said, or the bots."""

    texts: Texts
    rows: Any
    """Each turn's row in `texts`."""
    vectors: Floats
    """A row for each turn."""


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    turns: pl.DataFrame
    """The log's columns and the measures. `row` numbers the conversations, and `place` the turns of each."""
    user: Side
    bot: Side
    close: bool
    """The vectors are the encoder's own."""


def read_turns(turns: pl.DataFrame, encoder: str, *, close: bool = False) -> Reading:
    turns = turns.with_columns(row=pl.struct(*KEY).rle_id())
    sizes = np.bincount(turns["row"].to_numpy())
    places = np.arange(len(turns)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    user, bot = (_side(turns[column], encoder, close) for column in ("text", "reply"))
    asked, said = user.texts.stems[user.rows], bot.texts.stems[bot.rows]

    def likeness(later: Any, earlier: Any, *backs: int) -> Any:
        """The highest product of each turn's row with that of a turn so many back in its conversation."""
        products = np.zeros((len(backs), len(turns)), np.float32)
        for product, back in zip(products, backs, strict=True):
            if back < len(turns):
                a, b = later[back:], earlier[: len(turns) - back]
                product[back:] = (
                    a.multiply(b).sum(axis=1) if sparse.issparse(a) else np.einsum("ij,ij->i", a, b)
                )
            product[places < back] = 0
        return products.max(axis=0)

    recent = range(1, MEMORY + 1)
    measures = {
        "place": places,
        "length": np.repeat(sizes, sizes),
        "relevance": likeness(bot.vectors, user.vectors, 0),
        "context": likeness(bot.vectors, user.vectors, 0, 1, 2),
        "uptake": likeness(user.vectors, bot.vectors, 1),
        "user_last": likeness(user.vectors, user.vectors, 1),
        "user_before": likeness(user.vectors, user.vectors, 2),
        "bot_last": likeness(bot.vectors, bot.vectors, 1),
        "bot_again": likeness(bot.vectors, bot.vectors, *recent),
        "asked": np.diff(asked.indptr),
        "said": np.diff(said.indptr),
        "shared": likeness(said, asked, 0),
        "taken": likeness(asked, said, 1),
        "reasked": likeness(asked, asked, 1),
        **dict(zip(TONES, tone_vectors(encoder, close) @ user.vectors.T, strict=True)),
    }
    found = _of_users(user.texts.table)[user.rows], _of_bots(bot.texts.table)[bot.rows]
    return Reading(turns.with_columns(*found[0], *found[1], **measures), user, bot, close)


def _side(column: pl.Series, encoder: str, close: bool) -> Side:
    distinct, rows = numbered(column)
    texts = read_texts(distinct, encoder)
    vectors = close_vectors(texts.table["raw"], encoder) if close else texts.vectors
    return Side(texts, rows, vectors[rows])


def _of_users(texts: pl.DataFrame) -> pl.DataFrame:
    plain = pl.col("plain")
    return texts.select(
        user_words=pl.col("words").cast(pl.Int32),
        user_question=plain.str.contains("?", literal=True),
        exclamation=plain.str.contains("!", literal=True),
        negation=NEGATION.found(plain),
        anger=cues.ANGER.found(plain),
        correction=cues.CORRECTION.found(plain),
        confusion=cues.CONFUSION.found(plain) | plain.str.contains(r"^\?+$"),
        objection=cues.OBJECTION.found(plain),
        person=cues.PERSON.found(plain),
        pleasure=cues.pleased(plain),
        farewell=cues.FAREWELL.found(plain),
    )


def _of_bots(texts: pl.DataFrame) -> pl.DataFrame:
    plain = pl.col("plain")
    return texts.select(
        bot_words=pl.col("words").cast(pl.Int32),
        bot_question=plain.str.contains("?", literal=True),
        bot_text=plain.hash(),
        stutters=pl.col("stutters"),
        leftovers=plain.str.contains(LEFTOVERS) & ~pl.col("raw").str.contains("`", literal=True),
        not_trained=cues.FALLBACK.found(plain),
        refusal=cues.REFUSAL.found(plain),
        apology=cues.APOLOGY.found(plain),
    )
