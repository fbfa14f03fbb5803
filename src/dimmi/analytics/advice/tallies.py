"""What one shard of a log adds to the advice: counts, and the sentences that may need grouping."""

from dataclasses import dataclass

import polars as pl

from dimmi.analytics.advice.marks import before, mark
from dimmi.analytics.advice.naming import topical
from dimmi.analytics.meanings import ENGLISH_WORDS
from dimmi.analytics.privacy import mask_column, public_ids
from dimmi.analytics.shards import LOT, detached
from dimmi.logs import cues
from dimmi.logs.conversation import SIMULATED
from dimmi.logs.graphs import Graphs

SENTENCE_LETTERS = 200
SURE = 0.7
"""The confidence from which a logged intent is believed."""
KNOWN_PER_INTENT = 5
ASSENT = cues.Cue(
    r"(?:sounds?|seems?|looks?) (?:\w+ )?(?:good|great|fine|nice)|(?:that|it) (?:\w+ )?works?\W*$|works? for me",
    r"(?:be|is) (?:all|everything)\W*$|appreciate|helpful|excellent|va bene|daccordo",
)
FAMILIAR = cues.Cue(
    ENGLISH_WORDS.pattern,
    "il|di|che|non|per|sono|ho|hai|della|mio|mia|tuo|tua|come|cosa|puoi|vorrei|ciao|grazie",
)
"""Common words of the two languages whose phrases are known."""
WORDY = 40
"""The letters from which a turn is likely to have such a word."""
ABANDONED = pl.when(pl.col("whole").first()).then(pl.col("abandoned").any())
"""Of a group of turns. It is unknown where the log lacks some of the conversation."""


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """`row` is a conversation's row in `conversations`."""

    conversations: pl.DataFrame
    """The scores, with each conversation's public id, first words and counts."""
    visits: pl.DataFrame
    """For each bot and node, how many conversations passed it, and the node's latest version and usual reply."""
    failures: pl.DataFrame
    """bot, row, number, node, cause, blamed: the turns that went wrong at a node."""
    missed: pl.DataFrame
    """bot, row, number, text, blamed: what was not understood.

    `at` is the node whose question it followed, `intent` one that was recognised, `declined` one that says no.
    """
    requests: pl.DataFrame
    """bot, row, number, text, blamed, and how the request fared, in conversations that name no nodes."""
    known: pl.DataFrame
    """bot, intent, text: a few sentences that each intent was sure of."""


def tally(turns: pl.DataFrame, scores: pl.DataFrame, graphs: Graphs, masked: bool = True) -> Tally:
    marked = mark(turns, scores, graphs).rename({"id": "row"})
    marked = marked.with_columns(
        lot=LOT,
        graphed=pl.col("node").is_not_null().any().over("row"),
        at=pl.when(before("waits")).then(before("node")),
    ).with_columns(
        unknown=pl.col("refused")
        & (pl.col("graphed") | pl.col("outcome").is_not_null())
        & pl.col("text").str.contains(r"\w")
        # An insult after a failure asks for nothing that an intent could give.
        & (pl.col("begins") | ~pl.col("protests"))
    )

    def kept(table: pl.DataFrame) -> pl.DataFrame:
        if "text" in table.columns:
            texts = mask_column(table["text"]) if masked else table["text"]
            table = table.with_columns(texts.str.head(SENTENCE_LETTERS))
        return detached(table)

    ids = public_ids(turns) if masked else scores["conversation"]
    conversations = scores.hstack(_counts(marked)).with_columns(public=ids)
    parts = (part(marked) for part in (_visits, _failures, _missed, _requests, _known))
    return Tally(kept(conversations), *map(kept, parts))


def _counts(turns: pl.DataFrame) -> pl.DataFrame:
    def total(value: pl.Expr) -> pl.Expr:
        return value.sum().cast(pl.Int32)

    spoke, outcome = pl.col("text") != "", pl.col("outcome")
    wordy = pl.col("plain").str.len_bytes() + pl.col("ending").str.len_bytes() >= WORDY
    counts = turns.with_columns(
        words=pl.col("text").str.count_matches(r"\S+"),
        opening=pl.when(spoke).then("text"),
        familiar=pl.when(wordy).then(FAMILIAR.found(pl.col("plain")) | FAMILIAR.found(pl.col("ending"))),
    ).group_by("row", maintain_order=True)
    return counts.agg(
        pl.col("lot", "domain", "lost", "graphed").first(),
        pl.col("familiar").mean().cast(pl.Float32),
        pl.col("escalated").any(),
        ABANDONED,
        pl.col("time").min(),
        text=pl.col("opening").first(ignore_nulls=True),
        user=pl.when(pl.col("user").is_not_null()).then(pl.col("user").hash()).first(ignore_nulls=True),
        simulated=pl.col("channel").eq_missing(SIMULATED).any(),
        marks_errors=pl.col("version").is_not_null().any(),
        marks_handoffs=pl.col("handoff").is_not_null().any(),
        turns=pl.len().cast(pl.Int32),
        sentences=total(spoke),
        received=total(spoke | (pl.col("reply") == "")),
        sent=total(pl.col("replies")),
        words=total(pl.col("words")),
        judged=total(outcome.is_not_null()),
        fallbacks=total(outcome == "fallback"),
        errors=total(pl.col("error")),
        refusals=total(pl.col("refused")),
        timed=total(pl.col("latency_ms").is_not_null()),
        latency_ms=pl.col("latency_ms").sum(),
        thumbs_up=total(pl.col("feedback") > 0),
        thumbs_down=total(pl.col("feedback") < 0),
        thanks=total(pl.col("pleased")),
    ).drop("row")


def _visits(turns: pl.DataFrame) -> pl.DataFrame:
    # A turn that passed several nodes has all their replies, so the commonest is taken from those that ended there.
    greets = pl.col("first") & (pl.col("replies") > 1)
    own = pl.when(greets).then(pl.col("reply").str.replace(r"^.*\n", "")).otherwise("reply")
    said = turns.drop_nulls("node").group_by("bot", "node", text=own).len("said")
    said = said.sort("said", "text").unique(["bot", "node"], keep="last")
    said = said.with_columns(pl.col("text").str.replace_all("**", "", literal=True))
    passed = turns.select("bot", "row", "version", "time", node="nodes").explode("node").drop_nulls("node")
    visits = passed.group_by("bot", "version", "node").agg(pl.col("time").max())
    counts = passed.unique(["row", "node"]).group_by("bot", "version", "node").len("conversations")
    return visits.join(counts, ["bot", "version", "node"], nulls_equal=True).join(
        said, ["bot", "node"], "left"
    )


def _failures(turns: pl.DataFrame) -> pl.DataFrame:
    failed = pl.col("node").is_not_null() & pl.col("cause").is_not_null()
    blamed = pl.col("blamed") & ~pl.col("unknown")
    return turns.filter(failed).select(
        "bot",
        "row",
        "lot",
        "number",
        "node",
        "cause",
        "unknown",
        "begins",
        "abandoned",
        blamed=blamed,
        text=pl.when("begins", ~pl.col("unknown")).then("text"),
    )


def _missed(turns: pl.DataFrame) -> pl.DataFrame:
    intent = pl.when(pl.col("confidence") >= SURE, pl.col("outcome") == "fallback").then("intent")
    return turns.filter("unknown").select(
        "bot",
        "row",
        "lot",
        "number",
        "text",
        "blamed",
        "at",
        intent,
        again=~pl.col("begins"),
        declined=pl.when(pl.col("outcome") == "answered").then(pl.coalesce("intent", "node")),
    )


def _requests(turns: pl.DataFrame) -> pl.DataFrame:
    """A request takes in the turns after it, until the user asks for something else."""
    turns = turns.filter(~pl.col("graphed"))
    turns = turns.with_columns(topical=topical(pl.col("plain")))
    opening = pl.col("topical") & pl.when("topical").then("row").is_first_distinct()
    asks = pl.col("text").str.contains("?", literal=True)
    reacts = pl.any_horizontal("again", "protests", "person") | (
        ~asks & (pl.col("pleased") | pl.col("parting") | ASSENT.found(pl.col("plain")))
    )
    answers = before("question").fill_null(False) & ~asks
    turns = turns.with_columns(request=opening | (pl.col("topical") & ~reacts & ~answers))
    within = turns.with_columns(episode=(pl.col("request") | pl.col("first")).cum_sum())
    requests = within.group_by("episode", maintain_order=True).agg(
        pl.col("bot", "row", "lot", "number", "text", "request").first(),
        pl.col("refused", "escalated").any(),
        ABANDONED,
        rephrased=(pl.col("again") | pl.col("protests")).any(),
        blamed=(pl.col("blamed") & ~pl.col("unknown")).any(),
    )
    return requests.filter("request").drop("episode", "request")


def _known(turns: pl.DataFrame) -> pl.DataFrame:
    sure = (
        (pl.col("outcome") == "answered")
        & (pl.col("confidence") >= SURE)
        & pl.col("at").is_null()
        & ~pl.col("lost")
        & ~pl.col("refused")
    )
    return few_per_intent(
        turns.filter(sure, pl.col("text") != "").select("bot", "intent", "text").drop_nulls()
    )


def few_per_intent(known: pl.DataFrame) -> pl.DataFrame:
    """The same few however the log is split."""
    drawn = known.unique().sort(pl.col("text").hash(), "bot", "intent")
    return drawn.group_by("bot", "intent", maintain_order=True).head(KNOWN_PER_INTENT)
