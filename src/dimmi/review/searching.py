"""Find conversations by their words and what happened in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

import polars as pl
from pydantic import BaseModel, Field

from dimmi.analytics.findings import Trouble
from dimmi.analytics.judges import majority
from dimmi.logs.cues import plain_column
from dimmi.logs.table import KEY
from dimmi.review.index import APART, FACETS, ID, Index, fix_mark, troubles_in

PAGE = 50
MOST_TERMS = 8
MOST_CHOICES = 500
CURRENT = pl.col("scored").eq_missing(pl.col("turns"))
"""The analysis has read the conversation to its end."""
SCORE = pl.when(CURRENT).then("score").otherwise("guess").fill_null(0).alias("score")
ORDERS = {
    "newest": pl.col("time").fill_null(0),
    # The score and then the time, as one number: a sort by two keys takes five times as long.
    "worst": (SCORE.cast(pl.Float64) * 1e4).round() * 1e10 + pl.col("time").fill_null(0),
}
REASONS = pl.concat_str("reasons", "signs", separator=" ", ignore_nulls=True)


class Query(BaseModel, frozen=True):
    """A conversation must meet all that is given. Each facet may hold on any of its turns."""

    q: str = Field("", max_length=200)
    """Beginnings of words, or "phrases in quotes"."""
    bot: str = ""
    since: date | None = None
    until: date | None = None
    channel: str = ""
    intent: str = ""
    node: str = ""
    outcome: Literal["", "answered", "fallback", "error"] = ""
    feedback: Literal["", "up", "down"] = ""
    label: Literal["", "egregious", "fine", "disputed", "unjudged"] = ""
    fix: str = ""
    """The title of one of the analysis's fixes."""
    trouble: str = ""
    """The name of a `Trouble`."""
    order: Literal["worst", "newest"] = "worst"
    page: int = Field(1, ge=1)

    @property
    def terms(self) -> list[str]:
        found = re.findall(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)', self.q)
        return [term for pair in found if (term := " ".join("".join(pair).split()))][:MOST_TERMS]


@dataclass(frozen=True, slots=True)
class Hit:
    bot: str
    conversation: str
    time: float | None
    turns: int
    opening: str
    score: float
    analysed: bool
    """If not, the score and the troubles come from the logged outcomes and feedback alone."""
    flagged: bool
    troubles: dict[Trouble, list[int]]


@dataclass(frozen=True, slots=True)
class Results:
    hits: Sequence[Hit]
    total: int
    page: int
    pages: int


def search(index: Index, query: Query, verdicts: pl.DataFrame, judge: str) -> Results:
    """A page past the last gives the last."""
    rows = pl.int_range(len(index.table), dtype=pl.UInt32, eager=True)

    def value(of: pl.Expr) -> pl.Series:
        # Picking rows out costs about as much as reading them.
        if 3 * len(rows) > len(index.table):
            return index.table.select(of).to_series().gather(rows)
        return index.table.select(set(of.meta.root_names()))[rows].select(of).to_series()

    for condition in _conditions(query, verdicts, judge):  # Each reads only what the last one left.
        rows = rows.filter(value(condition))
    pages = max(-(-len(rows) // PAGE), 1)
    page = min(query.page, pages)
    ranked = rows.gather(value(ORDERS[query.order]).arg_sort(descending=True))
    return Results(hits_of(index.table[ranked.slice((page - 1) * PAGE, PAGE)]), len(rows), page, pages)


def choices_for(index: Index, bot: str) -> dict[str, list[str]]:
    """All the bots, and the values of each facet for this one, or for all if it is empty."""
    facets = (index.choices.filter(bot=bot) if bot else index.choices)["facet"].unique().sort()
    return {"bot": index.choices["bot"].unique().sort().to_list()} | {
        name: facets.filter(facets.str.starts_with(f"{name}="))
        .str.slice(len(name) + 1)[:MOST_CHOICES]
        .to_list()
        for name in FACETS
    }


def marked(text: str, terms: Sequence[str]) -> list[str]:
    """The text in pieces, of which every second is one of the terms."""
    return (
        re.split(f"(?i)({'|'.join(_edge(term) + re.escape(term) for term in terms)})", text)
        if terms
        else [text]
    )


def _edge(term: str) -> str:
    """A term starts a word, but for scripts that put no spaces between words."""
    return r"\b" if re.match(r"[0-9A-Za-z]", term) else ""


def _conditions(query: Query, verdicts: pl.DataFrame, judge: str) -> Iterator[pl.Expr]:
    if query.bot:
        yield pl.col("bot") == query.bot
    if query.since:
        yield pl.col("time") >= datetime.combine(query.since, time.min, UTC).timestamp()
    if query.until:
        yield pl.col("start") <= datetime.combine(query.until, time.max, UTC).timestamp()
    if query.fix:
        yield pl.col("fixes").str.contains(f"{APART}{fix_mark(query.fix)}{APART}", literal=True)
    if query.trouble:
        yield REASONS.str.contains(f":{query.trouble}", literal=True)
    for name in FACETS:
        if value := getattr(query, name):
            yield pl.col("facets").str.contains(f"{APART}{name}={value}{APART}", literal=True)
    if query.label == "unjudged":
        yield ~pl.col("id").is_in(verdicts.filter(judge=judge).select(ID).to_series().implode())
    elif query.label:
        judged = (
            verdicts.filter(pl.col("verdict").n_unique().over(KEY) > 1)
            if query.label == "disputed"
            else majority(verdicts).filter(verdict=query.label == "egregious")
        )
        yield pl.col("id").is_in(judged.select(ID).to_series().implode())
    longest_first = sorted(query.terms, key=len, reverse=True)
    for term in pl.DataFrame({"q": longest_first}, {"q": pl.String}).select(plain_column(pl.col("q")))["q"]:
        # A Unicode boundary would send the matcher down its slow path at each accent or emoji.
        yield pl.col("words").str.contains(f"(?-u:{_edge(term)}){pl.escape_regex(term)}")


def hits_of(rows: pl.DataFrame) -> list[Hit]:
    flagged = CURRENT & pl.col("flagged").fill_null(False)
    table = rows.select(
        *KEY, "time", "turns", "opening", SCORE, analysed=CURRENT, flagged=flagged, reasons=REASONS
    )
    return [Hit(troubles=troubles_in(row.pop("reasons")), **row) for row in table.iter_rows(named=True)]
