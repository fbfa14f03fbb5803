"""From the sentences that a bot did not understand to intents that its owner can paste in."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from dimmi.analytics.advice import grouping
from dimmi.analytics.advice.fixes import Fix, Kind, Wordings, sampled, weigh
from dimmi.analytics.advice.grouping import Reader
from dimmi.analytics.advice.naming import STOP, intent_name, name_groups, topical
from dimmi.bot.saving import Lines, dump_yaml
from dimmi.logs.cues import plain_column, pleased
from dimmi.nlu.markup import escaped

WORDINGS = 12
MOST = 0.7
"""The share of a group's sentences that makes a fact true of the group."""
SAME_INTENT = 0.62
"""The least cosine between a group's centre and an intent's, for the group to be that intent."""
MAX_GROUPS = 60
SHORT = 5


@dataclass(frozen=True, slots=True)
class Strays:
    """The sentences that were not understood, and are like no other."""

    count: int = 0
    sentences: Wordings = ()


def propose(
    bot: str, missed: pl.DataFrame, known: pl.DataFrame, reader: Reader, budget: int
) -> tuple[list[Fix], Strays]:
    missed, scale = sampled(missed)
    grouped = grouping.group(missed, reader, budget, [*known["text"], *STOP])
    words, said = name_groups(grouped), grouping.wordings(grouped, WORDINGS)
    groups = (
        grouped.drop_nulls("group")
        .group_by("group", maintain_order=True)
        .agg(
            "at",
            "intent",
            declined=pl.col("declined").is_not_null().mean() >= MOST,
            grateful=_only_thanks(pl.col("key")).mean() >= MOST,
            read=pl.col("key").filter(pl.col("typical").is_not_null()),
            size=pl.col("row").n_unique(),
        )
        .filter(pl.col("size") > 1)
        .sort("size", descending=True, maintain_order=True)
        .head(MAX_GROUPS)
    )
    intents = _centres(known, reader, budget) if len(groups) else {}
    thanked = known.filter(_only_thanks(pl.col("text")))["intent"].mode().sort()
    thanks = next(((Kind.MORE_EXAMPLES, intent) for intent in thanked), (Kind.NEW_INTENT, "thanks"))
    subjects = {}
    for number, after, recognised, declined, grateful, read, _ in groups.rows():
        own, title = reader.centre(read), _title(words.get(number), said[number][0][0])
        likeness, nearest = max(((float(c @ own), intent) for intent, c in intents.items()), default=(0, ""))
        if grouping.prevailing(after, MOST):
            continue  # They answer a node's question.
        if grateful:
            kind, subject = thanks
        elif declined:
            kind, subject = Kind.DECLINED, title
        elif intent := grouping.prevailing(recognised, MOST):
            kind, subject = Kind.NO_NODE, intent
        elif likeness >= SAME_INTENT + reader.shift:
            kind, subject = Kind.MORE_EXAMPLES, nearest
        else:
            kind, subject = Kind.NEW_INTENT, title
        subjects[number] = f"{kind.name} {subject}"
    of_group = pl.col("group").replace_strict(subjects, default=None, return_dtype=pl.String)
    # Groups that call for the same change become one fix.
    placed = grouped.with_columns(group=pl.coalesce(of_group, f"{Kind.ANSWERS.name} " + pl.col("at")))
    said = grouping.wordings(placed, WORDINGS)
    taken, fixes = {*known["intent"], *missed["declined"].drop_nulls()}, []
    for key, evidence in weigh(placed, "group", scale).items():
        name, subject = key.split(" ", 1)
        kind = Kind[name]
        fixes.append(Fix(bot, kind, subject, evidence, said[key], _yaml(kind, subject, said[key], taken)))
    return fixes, Strays(round(placed["group"].null_count() * scale), said.get(None, ()))


def _only_thanks(texts: pl.Expr) -> pl.Expr:
    return pleased(plain_column(texts)) & ~topical(plain_column(texts))


def _title(phrase: str | None, sentence: str) -> str:
    """One word says less than a short sentence that has it."""
    return phrase if phrase and (" " in phrase or len(sentence.split()) > SHORT) else sentence.rstrip("?!.")


def _centres(known: pl.DataFrame, reader: Reader, budget: int) -> Mapping[str, np.ndarray]:
    each = max(budget // 2 // max(known["intent"].n_unique(), 1), 2)
    examples = known.group_by("intent", maintain_order=True).agg(pl.col("text").head(each))
    return {intent: reader.centre(texts) for intent, texts in examples.rows()}


def _yaml(kind: Kind, subject: str, sentences: Wordings, taken: set[str]) -> str | None:
    if kind in (Kind.NEW_INTENT, Kind.DECLINED):
        return new_intent(subject, sentences, taken)
    if kind is Kind.MORE_EXAMPLES:
        return dump_yaml({"intents": {subject: _examples(sentences)}})
    return dump_yaml({"dialog": [_node(subject)]}) if kind is Kind.NO_NODE else None


def new_intent(words: str, sentences: Wordings, taken: set[str]) -> str:
    """An intent and its node, under a name that is then added to `taken`."""
    taken.add(name := intent_name(words, taken))
    return dump_yaml({"intents": {name: _examples(sentences)}, "dialog": [_node(name)]})


def _examples(sentences: Wordings) -> Lines:
    return Lines(escaped(text) for text, _ in sentences)


def _node(intent: str) -> dict[str, str]:
    return {"intent": intent, "say": "Write the answer here."}
