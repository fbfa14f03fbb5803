"""Put the shards' tallies together: each bot's usage and ranked fixes, and the fleet's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate

import polars as pl

from dimmi.analytics.advice import nodes
from dimmi.analytics.advice.fixes import Fix
from dimmi.analytics.advice.grouping import Reader
from dimmi.analytics.advice.proposals import Strays, propose
from dimmi.analytics.advice.tallies import Tally, few_per_intent
from dimmi.analytics.advice.topics import Topic, find_topics
from dimmi.analytics.advice.transcripts import Transcript, fetch
from dimmi.analytics.advice.usage import Summary, summarise, with_unknowns
from dimmi.analytics.meanings import choose_encoder
from dimmi.analytics.shards import Shards
from dimmi.bot.graph import Graph
from dimmi.logs.graphs import Graphs

SENTENCES, PER_ROOT = 6000, 12
"""The encoder reads this many in all, and this many times the root of the number of conversations."""
PER_BOT = (100, 2500)
"""The fewest and the most for one bot. With 1,500, thousands of sentences lose up to 0.04 of B-cubed F."""


@dataclass(frozen=True, slots=True)
class BotAdvice:
    name: str
    domain: str | None
    summary: Summary
    fixes: tuple[Fix, ...]
    """The one that could save the most conversations first."""
    strays: Strays
    topics: tuple[Topic, ...]
    traffic: Mapping[str, nodes.Traffic]
    graph: Graph | None


@dataclass(frozen=True, slots=True, eq=False)
class Advice:
    summary: Summary
    bots: tuple[BotAdvice, ...]
    """By name."""
    fixes: tuple[Fix, ...]
    """Of all bots, ranked."""
    conversations: pl.DataFrame
    """A row for each. `public` is its id as it may be shown, and `text` its first message."""
    transcripts: Mapping[int, Transcript]
    """By row: the worst conversations, and the examples of each bot's first `detailed` fixes."""
    detailed: int
    masked: bool

    def fixes_by_row(self, *, lost: bool) -> pl.DataFrame:
        """row, fix: the title of each fix that affects a conversation, or only of the one that it was `lost` to."""
        titled = (
            (fix.evidence.lost_rows if lost else fix.evidence.affected_rows)
            .to_frame("row")
            .with_columns(fix=pl.lit(fix.title))
            for fix in self.fixes
        )
        return pl.concat([self.conversations.select("row", fix=pl.lit("")).clear(), *titled], rechunk=True)


def advise(
    tallies: Sequence[Tally], shards: Shards, graphs: Graphs, encoder: str | None = None, masked: bool = True
) -> Advice:
    """`encoder` groups the sentences. Without one it is chosen by their language."""
    whole = _joined(tallies)
    sentences = pl.concat(
        table.select("bot", "text", reply=pl.lit("")) for table in (whole.missed, whole.requests)
    )
    reader = Reader(encoder or choose_encoder(sentences.gather_every(len(sentences) // 100_000 + 1)))
    needs = {bot: math.sqrt(count) for bot, count in sentences["bot"].value_counts().rows()}
    share = (SENTENCES + PER_ROOT * math.sqrt(len(whole.conversations))) / (sum(needs.values()) or 1)
    bots = tuple(
        _advise_bot(
            bot, own, graphs, reader, min(max(round(share * needs.get(bot, 0)), PER_BOT[0]), PER_BOT[1])
        )
        for bot, own in _by_bot(whole)
    )
    summary = summarise(whole.conversations) if len(bots) > 1 else bots[0].summary
    detailed = 30 if len(bots) <= 10 else 15 if len(bots) <= 150 else 8
    fixes = _ranked([fix for bot in bots for fix in bot.fixes])
    spots = [spot for bot in bots for fix in bot.fixes[:detailed] for spot in fix.evidence.examples]
    spots += [spot for each in (summary, *(bot.summary for bot in bots)) for spot in each.worst]
    transcripts = fetch((spot.row for spot in spots), whole.conversations, shards, masked)
    return Advice(summary, bots, fixes, whole.conversations, transcripts, detailed, masked)


def _joined(tallies: Sequence[Tally]) -> Tally:
    """One tally, whose rows count through all the shards."""
    starts = [0, *accumulate(len(each.conversations) for each in tallies)]

    def table(name: str) -> pl.DataFrame:
        parts: list[pl.DataFrame] = [getattr(each, name) for each in tallies]
        row = pl.selectors.by_name("row", require_all=False)
        return pl.concat(part.with_columns(row + start) for part, start in zip(parts, starts, strict=False))

    whole = Tally(*(table(field.name) for field in fields(Tally)))
    conversations = with_unknowns(whole.conversations).with_row_index("row")
    return replace(whole, conversations=conversations, known=few_per_intent(whole.known))


def _by_bot(whole: Tally) -> Iterator[tuple[str, Tally]]:
    """One at a time, since all of them together would be a second copy."""
    tables: list[pl.DataFrame] = [getattr(whole, field.name) for field in fields(Tally)]
    grouped = (table.select("bot").with_row_index().group_by("bot").agg("index") for table in tables)
    places = [dict(zip(rows["bot"], rows["index"], strict=True)) for rows in grouped]
    for bot in sorted(places[0]):
        yield bot, Tally(*(table[rows.get(bot, [])] for table, rows in zip(tables, places, strict=True)))


def _advise_bot(bot: str, own: Tally, graphs: Graphs, reader: Reader, budget: int) -> BotAdvice:
    summary = summarise(own.conversations)
    proposed, strays = (
        propose(bot, own.missed, own.known, reader, budget) if len(own.missed) else ([], Strays())
    )
    topics, improved = (
        find_topics(bot, own.requests, reader, budget, summary) if len(own.requests) else ([], [])
    )
    return BotAdvice(
        name=bot,
        domain=own.conversations.select(pl.col("domain").min()).item(),
        summary=summary,
        fixes=_ranked([*proposed, *improved, *nodes.node_fixes(bot, own.failures)]),
        strays=strays,
        topics=tuple(topics),
        traffic=nodes.traffic_of(own.visits, own.failures),
        graph=nodes.latest_graph(bot, own.visits, graphs),
    )


def _ranked(fixes: Sequence[Fix]) -> tuple[Fix, ...]:
    """Without those that happened once and lost nothing."""
    worthy = (fix for fix in fixes if fix.evidence.saves or fix.evidence.affects > 1)
    return tuple(
        sorted(worthy, key=lambda fix: (-fix.evidence.saves, -fix.evidence.affects, fix.bot, fix.title))
    )
