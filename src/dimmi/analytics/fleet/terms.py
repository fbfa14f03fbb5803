"""A turn as term counts, the user's beside the bot's (Herzig et al. 2019, section 3.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.analytics.fleet.counts import Counts, distinct, sums_at
from dimmi.logs.cues import plain_column

POLLED = 100_000
"""The most turns that a vocabulary is chosen from."""
AT_ONCE = 10_000
"""How many texts are split at a time. Their words take many times their own memory."""
ADDRESS = r"(?:https?://|www\.)\S+|\S+@\S+|[\w.-]+\.(?:com|org|net|io|it|eu)(?:[^\w\s]\S*|\s|$)"
MARKUP = r"</?[a-z][^<>]*>|&#?\w+;|\]\([^()\s]*\)"
INTRODUCTION = r"(?-u:\b)(?:i am|i['’]m|my name is|sono|mi chiamo) (?-i:[A-Z][a-z]+)"
# Chinese and Japanese have no spaces, so there each character is a term.
WORD = r"[\u3040-\u9fff]|\d+|[\p{L}\p{M}--\u3040-\u9fff]+"


@dataclass(frozen=True, slots=True)
class Terms:
    vocabulary: tuple[str, ...]
    names: tuple[str, ...]
    """Of the bots. Each is hidden from every bot, or else a word's absence would tell which bot it is."""

    def counts(self, turns: pl.DataFrame) -> Counts:
        """A row for each turn. The bot's terms come after all of the user's."""
        sides = [self._side(turns.select(side)) for side in ("text", "reply")]
        uses = sparse.hstack([side.uses for side in sides], format="csr")
        return Counts(uses, sparse.block_diag([side.parts for side in sides], format="csr"))

    def _side(self, said: pl.DataFrame) -> Counts:
        which, texts = distinct(said)
        columns = pl.DataFrame({"term": self.vocabulary}, {"term": pl.String}).with_row_index()
        parts = []
        for piece in texts.iter_slices(AT_ONCE):
            known = split(piece.to_series(), self.names).join(columns, "term")
            parts.append(sums_at(known["row"], known["index"], (len(piece), len(columns))))
        return Counts(
            sums_at(np.arange(len(said)), which, (len(said), len(texts))), sparse.vstack(parts, "csr")
        )


def fit_terms(turns: pl.DataFrame, size: int) -> Terms:
    """The terms that the most messages use."""
    names = tuple(turns["bot"].unique().sort())
    polled = turns.gather_every(len(turns) // POLLED + 1)
    texts = pl.concat([polled["text"], polled["reply"]]).value_counts(name="uses")
    found = []
    for piece in texts.iter_slices(AT_ONCE):
        terms = split(piece.to_series(), names).unique()
        found.append(terms.select("term", uses=piece["uses"].gather(terms["row"])).group_by("term").sum())
    uses = pl.concat(found).group_by("term").sum()
    return Terms(tuple(uses.sort("uses", "term", descending=[True, False])["term"].head(size)), names)


def split(texts: pl.Series, names: Iterable[str]) -> pl.DataFrame:
    """Each `term` with its text's `row`, less what would give a bot away: names, addresses and markup."""
    words = _words(texts.str.replace_all(f"(?i){MARKUP}|{ADDRESS}|{INTRODUCTION}", " "))
    # Each word has a space of its own on either side, so that a name matches whole words only.
    spaced = " " + words.list.join("  ") + " "
    if spellings := _spellings(list(names)):
        spaced = spaced.str.replace_many(spellings, [""], leftmost=True)
    terms = spaced.str.extract_all(r"[^ \d]+").alias("term").to_frame().with_row_index("row")
    return terms.explode("term").drop_nulls()


def _words(texts: pl.Series) -> pl.Series:
    return texts.to_frame("text").select(plain_column(pl.col("text")).str.extract_all(WORD)).to_series()


def _spellings(names: Sequence[str]) -> list[str]:
    """Apart and run together, the longest first."""
    words = filter(None, _words(pl.Series(names, dtype=pl.String)).to_list())
    return sorted({f" {gap.join(name)} " for name in words for gap in ("  ", "")}, key=lambda s: (-len(s), s))
