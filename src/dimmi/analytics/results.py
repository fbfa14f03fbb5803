"""What an analysis found, for the whole fleet and for each bot."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from dimmi.analytics.detector import Detector, Score
from dimmi.analytics.findings import Trouble
from dimmi.analytics.spaces import Basis, Neighbour, Space

WORST = 5


@dataclass(frozen=True, slots=True)
class Summary:
    """Figures for a set of conversations. What their log cannot tell is None."""

    conversations: int
    simulated: int
    turns: int
    flagged: int
    flagged_rate: float | None
    """None if the log has only the names of nodes, and no graph to read them by."""
    mean_score: float
    fallback_rate: float | None
    """Of the turns whose outcome is known."""
    period: tuple[datetime, datetime] | None
    troubles: tuple[tuple[Trouble, int], ...]
    """How many conversations had each kind, commonest first."""
    worst: tuple[Score, ...]


@dataclass(frozen=True, slots=True)
class BotResult:
    name: str
    domain: str | None
    summary: Summary
    neighbours: Mapping[Basis, tuple[Neighbour, ...]]
    """In each space that has the bot, structure first."""


@dataclass(frozen=True, slots=True)
class Analysis:
    report: Path
    summary: Summary
    bots: tuple[BotResult, ...]
    scores: tuple[Score, ...]
    """Every conversation, masked, by bot and id."""
    spaces: tuple[Space, ...]
    detector: Detector
    repeated_turns: int
    """Copies that overlapping logs held, and that were counted once."""
    skipped_lines: tuple[str, ...]


def summarise(scores: Sequence[Score]) -> Summary:
    turns = [turn for score in scores for turn in score.conversation.turns]
    outcomes = Counter(turn.outcome for turn in turns if turn.outcome)
    times = [turn.time for turn in turns if turn.time is not None]
    troubles = Counter(trouble for score in scores for trouble in {r.trouble for r in score.reasons})
    del troubles[Trouble.WORDING], troubles[Trouble.SHAPE]
    flagged = sum(score.flagged for score in scores)
    readable = flagged or outcomes or any(turn.text or turn.replies for turn in turns)
    return Summary(
        conversations=len(scores),
        simulated=sum(score.conversation.simulated for score in scores),
        turns=len(turns),
        flagged=flagged,
        flagged_rate=flagged / len(scores) if readable else None,
        mean_score=sum(score.value for score in scores) / len(scores),
        fallback_rate=outcomes["fallback"] / outcomes.total() if outcomes else None,
        period=(datetime.fromtimestamp(min(times), UTC), datetime.fromtimestamp(max(times), UTC))
        if times
        else None,
        troubles=tuple(sorted(troubles.items(), key=lambda item: (-item[1], item[0].name))),
        worst=tuple(heapq.nlargest(WORST, (s for s in scores if s.reasons), key=lambda s: s.value)),
    )


def describe_bots(scores: Iterable[Score], spaces: Sequence[Space]) -> tuple[BotResult, ...]:
    by_bot: dict[str, list[Score]] = {}
    for score in scores:
        by_bot.setdefault(score.conversation.bot, []).append(score)
    return tuple(
        BotResult(
            name,
            next((score.conversation.domain for score in own if score.conversation.domain), None),
            summarise(own),
            {space.basis: space.neighbours(name) for space in spaces if name in space.bots},
        )
        for name, own in by_bot.items()
    )
