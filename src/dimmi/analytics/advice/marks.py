"""Mark what happened in each turn, and blame each lost conversation on one turn.

A conversation is lost if it went to a person or asked for one, was abandoned, or was egregious: by its label if
it has one, and else by the detector.
"""

import polars as pl

from dimmi.analytics.findings import Trouble
from dimmi.analytics.shards import opens
from dimmi.logs import cues
from dimmi.logs.graphs import Graphs, graph_of

LETTERS = 300
"""How much of a message's start, and of a reply's end, is read."""

SIGNS = {
    "refused": (Trouble.FALLBACK, Trouble.REFUSAL),
    "again": (Trouble.REPHRASE,),
    "protests": (Trouble.CORRECTION, Trouble.ANGER, Trouble.CONFUSION),
    "person": (Trouble.PERSON,),
    "disliked": (Trouble.THUMBS_DOWN,),
    "poor": (Trouble.GARBLED, Trouble.REPEAT, Trouble.OFF_TOPIC, Trouble.SILENCE),
}
DECLINES = cues.Cue(
    r"out of (?:my )?scope|i (?:dont|do not) know (?:much |anything )?about|(?:im|i am) not sure about that",
    r"non (?:ne )?so (?:molto|nulla|niente)",
)
PROMPT = cues.Cue(
    r"please (?:enter|type|give|provide|tell|choose|select|specify|confirm|send)",
    r"inserisci|digita|scegli|indicami|scrivimi",
)
OPEN_QUESTION = cues.Cue(
    r"(?:any|some)thing else|(?:other|more|further) (?:questions?|help|assistance)|(?:what|how) else|that (?:be )?all",
    r"(?:how|what) (?:can|may) i (?:help|do|assist)|what (?:would you like|do you want)(?: me)? to do",
    r"qualcos ?altro|(?:serve|bisogno di|fare|in) altro|come posso (?:aiutar|esser)\w+|cosa posso fare",
)
OFFER = cues.Cue(
    r"(?:would|do) you (?:like|want|wish|need)|shall i|should i|(?:does|did) (?:that|this) help",
    r"vuoi|desideri|ti (?:va|interessa)",
)
HAND_OVER = cues.Cue(
    r"(?:ill|i will|im|i am|let me) (?:now )?(?:transfer|connect|hand|put)(?:r|t)?(?:ing)? you"
    r" (?:over |through )?(?:to|with) (?:an? |our |one of our )?(?:live |human )?"
    r"(?:agent|operator|person|human|colleague)s?",
    r"ti (?:passo|metto in contatto con|trasferisco ad?) (?:un |una |l ?)?(?:operat(?:ore|rice)|collega|consulente)",
)


def mark(turns: pl.DataFrame, scores: pl.DataFrame, graphs: Graphs) -> pl.DataFrame:
    """The turns with `id`, the row of their conversation in `scores`, and a column for each mark."""
    turns = turns.with_columns(first=opens()).with_columns(
        id=pl.col("first").cum_sum() - 1,
        last=pl.col("first").shift(-1, fill_value=True),
        node=pl.col("nodes").list.last(),
        plain=cues.plain_column(pl.col("text").str.head(LETTERS)),
        ending=cues.plain_column(pl.col("reply").str.tail(LETTERS)),
    )
    return _blame(_read(_with_signs(_with_nodes(turns, graphs), scores)))


def before(name: str) -> pl.Expr:
    """A column's value in the conversation's previous turn."""
    return pl.when(~pl.col("first")).then(pl.col(name).shift())


def _next(value: pl.Expr) -> pl.Expr:
    return ~pl.col("last") & value.shift(-1, fill_value=False)


def _with_signs(turns: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    reasons = scores.select("reasons").with_row_index("id").explode("reasons").unnest("reasons")
    signs = reasons.group_by("id", number="turn").agg(
        pl.col("trouble").is_in([kind.name for kind in kinds]).any().alias(name)
        for name, kinds in SIGNS.items()
    )
    return turns.join(signs, ["id", "number"], "left", maintain_order="left").with_columns(
        pl.col(*SIGNS).fill_null(False),
        bad=pl.lit(scores["egregious"].fill_null(scores["flagged"])).gather("id"),
    )


def _with_nodes(turns: pl.DataFrame, graphs: Graphs) -> pl.DataFrame:
    """What the graph says of the node that a turn ended in: null where there is no graph."""
    used = turns.select("bot", "version", "node").drop_nulls("node").unique()
    found = [(graph_of(bot, version, graphs), node) for bot, version, node in used.rows()]
    parents = {graph: {v.coordinate[:-1] for v in graph.vertices.values()} for graph in dict(found) if graph}
    facts = [
        (v.form, not v.sink and bool(v.form or v.jump or v.tries or v.coordinate in parents[graph]))
        if graph and (v := graph.vertices.get(node))
        else (None, None)
        for graph, node in found
    ]
    places = used.hstack(pl.DataFrame(facts, {"form": pl.Boolean, "awaits": pl.Boolean}, orient="row"))
    return turns.join(places, ["bot", "version", "node"], "left", nulls_equal=True, maintain_order="left")


def _read(turns: pl.DataFrame) -> pl.DataFrame:
    plain, ending, spoke = pl.col("plain"), pl.col("ending"), pl.col("text") != ""
    question = ending.str.contains(r"[?？؟][^.!?]*$") | PROMPT.found(ending)
    declined = pl.any_horizontal(cue.found(ending) for cue in (cues.FALLBACK, cues.REFUSAL, DECLINES))
    declined &= pl.col("node").is_not_null()
    turns = turns.with_columns(
        pleased=cues.pleased(plain),
        parting=cues.FAREWELL.found(plain),
        error=pl.col("outcome").eq_missing("error"),
        # A node that only says no has failed the user as a fallback has, whatever the log calls it.
        refused=pl.col("refused") | pl.col("outcome").eq_missing("fallback") | declined,
        whole=(pl.col("number").max() <= pl.len()).over("id"),
        handed=pl.col("handoff").fill_null(False) | HAND_OVER.found(ending),
        question=question & ~OPEN_QUESTION.found(ending),
        # A poor reply shows too uncertainly to count, unless the conversation was egregious.
        protested=pl.col("disliked")
        | (pl.col("poor") & pl.col("bad"))
        | _next(pl.any_horizontal("again", "protests", "person")),
    )
    # Without a graph, an offer that goes unanswered is how most good conversations end.
    waits = (
        pl.when(pl.col("awaits").is_null())
        .then(pl.col("question") & ~OFFER.found(ending))
        .when(ending == "")
        .then(pl.col("awaits") & ~pl.col("form"))
        .otherwise(pl.col("awaits") & pl.col("question"))
    )
    turns = turns.with_columns(waits=waits)
    greeting = ~spoke & (ending != "")
    left = pl.any_horizontal("refused", "error", "protests") | (pl.col("waits") & ~greeting)
    # A log that lacks some turns of a conversation may lack its last ones too.
    return turns.with_columns(
        abandoned=pl.col("last") & pl.col("whole") & left & ~pl.any_horizontal("pleased", "parting", "handed")
    )


def _blame(turns: pl.DataFrame) -> pl.DataFrame:
    """The blame falls on the bot's first failure in the unbroken run of trouble that lost the conversation."""
    causes = {
        "error": pl.col("error"),
        "refused": pl.col("refused"),
        "protested": pl.col("protested") & ~pl.col("parting") & ~pl.col("person"),
        "handed": pl.col("handed") | pl.col("person"),
        "abandoned": pl.col("abandoned"),
    }
    turns = turns.with_columns(
        cause=pl.coalesce(pl.when(found).then(pl.lit(name)) for name, found in causes.items()),
        escalated=pl.col("handed") | pl.col("person"),
    ).with_columns(
        troubled=pl.col("cause").is_not_null() | pl.col("again") | pl.col("protests"),
        lost=pl.any_horizontal("bad", "escalated", "abandoned").any().over("id"),
    )
    turns = turns.with_columns(run=(pl.col("first") | ~pl.col("troubled")).cum_sum())
    run, failed = pl.col("run"), pl.col("cause").is_not_null()
    # An escalation ends the bot's chances, and abandonment ends the conversation. Else the gravest run is taken.
    gravity = (
        failed.cast(pl.Int32) + pl.sum_horizontal("error", "refused", "protests") + 100 * pl.col("abandoned")
    )
    turns = turns.with_columns(gravity=pl.when(failed).then(gravity.sum().over("run")))
    gravest = pl.when(pl.col("gravity") == pl.col("gravity").max().over("id")).then(run)
    turns = turns.with_columns(gravest=gravest)
    fatal = pl.coalesce(pl.when("escalated").then(run).min().over("id"), pl.col("gravest").min().over("id"))
    begins = failed & pl.when(failed).then(run).is_first_distinct()
    return turns.with_columns(begins=begins, blamed=begins & pl.col("lost") & (run == fatal))
