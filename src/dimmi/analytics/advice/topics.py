"""What people ask of a bot whose log has text alone, and how each topic fares."""

from dataclasses import dataclass

import polars as pl

from dimmi.analytics.advice import grouping
from dimmi.analytics.advice.fixes import Evidence, Fix, Kind, Wordings, sampled, weigh
from dimmi.analytics.advice.grouping import Reader
from dimmi.analytics.advice.naming import name_groups
from dimmi.analytics.advice.proposals import MAX_GROUPS, WORDINGS, new_intent
from dimmi.analytics.advice.usage import Summary

SIGNS = ("rephrased", "refused", "escalated", "abandoned")
FEW_REQUESTS = 100
"""Below this, two conversations make a topic. Otherwise it takes three."""


@dataclass(frozen=True, slots=True)
class Topic:
    """Each rate is a share of the topic's requests."""

    name: str
    sentences: Wordings
    requests: int
    rephrased: float
    """The user asked again, corrected the bot or lost patience."""
    refused: float | None
    """This and the next two are None where the log cannot tell."""
    escalated: float | None
    abandoned: float | None
    trouble: Evidence | None
    """The conversations with any of these, if there are some."""

    @property
    def lost(self) -> int:
        return self.trouble.saves if self.trouble else 0


def find_topics(
    bot: str, requests: pl.DataFrame, reader: Reader, budget: int, summary: Summary
) -> tuple[list[Topic], list[Fix]]:
    """Worst first: by the conversations lost, then by those with any trouble, then by requests."""
    requests, scale = sampled(requests)
    grouped = grouping.group(requests, reader, budget)
    names = name_groups(grouped)
    # Groups with the same words become one topic. One with no words of its own is small talk.
    grouped = grouped.with_columns(
        pl.col("group").replace_strict(names, default=None, return_dtype=pl.String)
    )
    said = grouping.wordings(grouped, WORDINGS)
    troubles = weigh(grouped.filter(pl.any_horizontal("blamed", *SIGNS)), "group", scale)
    rates = (
        grouped.drop_nulls("group")
        .group_by("group")
        .agg(pl.col("row").n_unique(), pl.len(), pl.col(SIGNS).mean())
    )
    topics = [
        Topic(
            name,
            said[name],
            round(count * scale),
            again,
            None if summary.usage.refusal_rate is None else refused,
            person if summary.readable or summary.usage.containment_rate is not None else None,
            None if summary.usage.abandonment_rate is None else left,
            troubles.get(name),
        )
        for name, size, count, again, refused, person, left in rates.sort(
            "len", "group", descending=[True, False]
        ).rows()
        if size >= 2 + (len(requests) >= FEW_REQUESTS)
    ]
    topics.sort(key=lambda topic: (-topic.trouble.saves, -topic.trouble.affects) if topic.trouble else (0, 0))
    taken: set[str] = set()
    fixes = [
        Fix(
            bot,
            Kind.TOPIC,
            topic.name,
            topic.trouble,
            topic.sentences,
            new_intent(topic.name, topic.sentences, taken) if (topic.refused or 0) >= 0.5 else None,
        )
        for topic in topics[:MAX_GROUPS]
        if topic.trouble
    ]
    return topics[:MAX_GROUPS], fixes
