"""Which troubles each turn shows, and what they add up to where there are no labels."""

import math

import polars as pl

from dimmi.analytics.egregious.reading import MEMORY, Reading
from dimmi.analytics.findings import Trouble

SAME_STEMS = 0.7
"""The cosine of two messages' sets of stems from which the second counts as the first said again."""
SAME_MEANING = 0.8
UNRELATED = 0.15
"""The cosine under which a reply has nothing to do with what was asked."""
RELATED = 0.4
"""The cosine from which it plainly has. Between the two, a reply adds to a score but is not named as a reason."""
USUAL_APTNESS = 0.55
"""The cosine of a conversation's most relevant reply with its message."""
SHORT_REPLY_WORDS = 3
USUAL_TURNS = 4
MOST_REASONS = 50
"""Of one kind in one conversation, so that a bot stuck in a loop does not overflow a spreadsheet's cell."""
UNSEEN = 0.49
"""The highest chance of a trouble that leaves no sign. It is under the threshold, so every flag has a reason."""
VISIBLE = [trouble for trouble in Trouble if trouble.weight]
GRAVE = (Trouble.THUMBS_DOWN, Trouble.ERROR, Trouble.ANGER, Trouble.PERSON, Trouble.LEFT)
"""These weigh the same in a conversation of any length. The others turn up by chance in a long one."""


def find_signs(reading: Reading, *, meaningful: bool) -> pl.DataFrame:
    """The turns, with a column for each visible trouble. `meaningful` vectors know more than spelling."""
    c = pl.col
    guessed = c("outcome").is_null()
    error = c("outcome").eq_missing("error")
    fallback = c("outcome").eq_missing("fallback") | (guessed & c("not_trained"))
    refusal = guessed & c("refusal") & ~fallback
    answered = ~(error | fallback | refusal)

    def repeats(back: int) -> pl.Expr:
        return (c("place") >= back) & c("bot_text").eq_missing(c("bot_text").shift(back))

    # "Anything else?" may well come back after a while, but not twice running.
    lately = pl.any_horizontal(map(repeats, range(2, MEMORY + 1))) & (c("bot_words") > SHORT_REPLY_WORDS + 1)
    repeat = answered & (c("bot_words") > 0) & (repeats(1) | lately) & ~c("farewell")
    # One word said twice is more often an answer to two questions than a request made again.
    same_words = (c("reasked") > 1) & (c("reasked") >= SAME_STEMS * (c("asked") * c("asked").shift()).sqrt())
    same_meaning = (c("user_last") >= SAME_MEANING) & (c("asked") > 1) & (c("asked").shift() > 1)
    # Asking back, and taking the answer, is how a task goes on whatever it is about.
    in_task = c("bot_question") | ((c("place") > 0) & c("bot_question").shift() & ~c("user_question"))
    unrelated = (c("context") < UNRELATED) & (c("shared") == 0) & (c("asked") > 1) & ~in_task
    last = c("place") == c("length") - 1
    content = c("pleasure") | c("farewell") | (c("feedback").fill_null(0) > 0)
    # A log may lack the replies altogether, and users may send several messages running.
    silence = guessed & last & (c("reply") == "") & (c("reply") != "").any().over("row") & c("user_question")
    signs = {
        Trouble.THUMBS_DOWN: c("feedback").fill_null(0) < 0,
        Trouble.ERROR: error,
        Trouble.ANGER: c("anger"),
        Trouble.PERSON: c("person"),
        Trouble.CORRECTION: c("correction"),
        Trouble.LEFT: last & (~answered | repeat) & ~content,
        Trouble.FALLBACK: fallback,
        Trouble.REFUSAL: refusal,
        Trouble.REPEAT: repeat,
        Trouble.REPHRASE: (c("place") > 0) & (same_words | same_meaning),
        Trouble.GARBLED: c("leftovers") | (c("stutters") > 0) & (c("stutters") * 20 >= c("bot_words")),
        Trouble.SILENCE: silence & ~content,
        Trouble.CONFUSION: c("confusion") & (c("place") > 0) & ~c("correction"),
        Trouble.OFF_TOPIC: unrelated & answered & ~repeat & ~content & (c("bot_words") > 0) & meaningful,
    }
    turns = reading.turns.with_columns(sign.fill_null(False).alias(t.name) for t, sign in signs.items())
    troubled = pl.any_horizontal(trouble.name for trouble in VISIBLE)
    stated = (c("asked") > 0) & (c("bot_words") > 0) & ~c("bot_question") & ~content & answered & meaningful
    spoke = (c("user_words") > 0) & meaningful
    return turns.with_columns(
        drift=stated * (1 - c("context") / RELATED).clip(0, 1),
        mood=pl.when(spoke).then(c("pleased") - pl.mean_horizontal("angry", "correcting", "confused")),
        aptness=pl.when(spoke & (c("bot_words") > 0) & answered).then("relevance"),
        troubled=troubled,
        happy=(c("feedback").fill_null(0) > 0) | (c("pleasure") & ~troubled),
    )


def harm() -> pl.Expr:
    """Over a conversation's turns: the chance that its troubles ruined it, halved by a happy ending."""
    dilution = (USUAL_TURNS / pl.len().clip(USUAL_TURNS / 2)).sqrt()
    hazard = pl.sum_horizontal(
        pl.col(trouble.name).sum() * -math.log1p(-trouble.weight) * (1 if trouble in GRAVE else dilution)
        for trouble in VISIBLE
    )
    return (1 - (-hazard).exp()) / (1 + ended_well())


def ended_well() -> pl.Expr:
    """Over a conversation's turns: the user was pleased after the last trouble."""
    place = pl.col("place") + 1
    return (place * pl.col("happy")).max() >= (place * pl.col("troubled")).max().clip(1)


def uncalibrated() -> pl.Expr:
    """Of a conversation's signals and its bot's.

    Unseen trouble is suggested by a troubled bot, drifting replies, a cold user, and no reply that was apt.
    """
    c = pl.col
    odds = 1 + 16 * c("mood").fill_null(0) + 4 * (c("aptness") - USUAL_APTNESS).fill_null(0)
    clear = (1 - c("usual_harm")) * (1 - c("drift")) / (1 + (-odds).exp())
    unseen = UNSEEN * (1 - clear) / (1 + c("ended_well"))
    # Squared, since visible trouble has those effects too, and has been counted.
    return c("harm") + unseen * (1 - c("harm")) ** 2


def reasons_of(turns: pl.DataFrame) -> pl.DataFrame:
    """row, and its `reasons` in the order of the turns, for each conversation that has some."""
    found = pl.concat(
        turns.select("row", turn="number", found=trouble.name)
        .filter("found")
        .filter(pl.int_range(pl.len()).over("row") < MOST_REASONS)
        .select("row", "turn", trouble=pl.lit(trouble.name))
        for trouble in VISIBLE
    )
    ordered = found.sort("row", "turn", maintain_order=True)
    return ordered.group_by("row").agg(reasons=pl.struct("turn", "trouble"))
