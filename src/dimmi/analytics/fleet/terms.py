"""A turn as term counts, the user's beside the bot's (Herzig et al. 2019, section 3.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.analytics.fleet.counts import Counts, distinct, tally

ADDRESS = r"(?:https?://|www\.)\S+|\S+@\S+|[\w.-]+\.(?:com|org|net|io|it|eu)(?:[^\w\s]\S*|\s|$)"
MARKUP = r"</?[a-z][^<>]*>|&#?\w+;|\]\([^()\s]*\)"
INTRODUCTION = r"(?-u:\b)(?:i am|i['’]m|my name is|sono|mi chiamo) (?-i:[A-Z][a-z]+)"
MARKS = "[\u0300-\u036f'’`]"
# Chinese and Japanese have no spaces, so there each character is a term.
WORD = r"[\u3040-\u9fff]|\d+|[\p{L}\p{M}--\u3040-\u9fff]+"


@dataclass(frozen=True, slots=True)
class Terms:
    vocabulary: tuple[str, ...]
    names: tuple[str, ...]
    """Of the bots. Each is hidden from every bot, or else a word's absence would tell which bot it is."""

    def counts(self, turns: pl.DataFrame) -> Counts:
        """A row for each turn. The bot's terms come after all of the user's."""
        which, texts = distinct(pl.concat([turns["text"], turns["reply"]]).to_frame())
        terms = split(texts.to_series(), self.names)
        known = terms.join(
            pl.DataFrame({"term": self.vocabulary}, {"term": pl.String}).with_row_index(), "term"
        )
        parts = tally(known["row"], known["index"], (len(texts), len(self.vocabulary)))
        sides = [tally(np.arange(len(turns)), side, (len(turns), len(texts))) for side in np.split(which, 2)]
        return Counts(sparse.hstack(sides, format="csr"), sparse.block_diag([parts, parts], format="csr"))


def fit_terms(turns: pl.DataFrame, size: int) -> Terms:
    """The terms that the most messages use."""
    names = tuple(turns["bot"].unique().sort())
    texts = pl.concat([turns["text"], turns["reply"]]).value_counts(name="uses")
    terms = split(texts.to_series(), names).unique()
    uses = terms.select("term", uses=texts["uses"].gather(terms["row"])).group_by("term").sum()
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
    return texts.str.to_lowercase().str.normalize("NFKD").str.replace_all(MARKS, "").str.extract_all(WORD)


def _spellings(names: Sequence[str]) -> list[str]:
    """Apart and run together, the longest first."""
    words = filter(None, _words(pl.Series(names, dtype=pl.String)).to_list())
    return sorted({f" {gap.join(name)} " for name in words for gap in ("  ", "")}, key=lambda s: (-len(s), s))
