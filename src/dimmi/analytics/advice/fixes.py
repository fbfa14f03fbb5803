"""A fix: one change to a bot, the evidence for it, and the conversations that it could save."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import polars as pl

EXAMPLES = 3
SAMPLE = 5000
"""The most conversations of one bot whose sentences are grouped."""


Wordings = tuple[tuple[str, int], ...]
"""What users wrote, and how often."""


class Kind(Enum):
    """Each with a fix's title, what its conversations have in common, and what to do."""

    NEW_INTENT = (
        "Add an intent for “{}”",
        "Not understood",
        "Drop any line that does not belong, write the answer, and put the node above the fallback.",
    )
    DECLINED = (
        "Stop declining “{}”",
        "Declined",
        "The bot says that it cannot help with these. If it should, mend that reply, or give them their own intent.",
    )
    MORE_EXAMPLES = (
        "Add examples to the intent {}",
        "Not understood",
        "These resemble sentences that the intent did recognise. If they ask for something else, give them their own.",
    )
    NO_NODE = (
        "Answer the intent {}",
        "Recognised but not answered",
        "The bot was sure of the intent and still fell back. Add a node for it, or loosen its node's condition.",
    )
    TOPIC = (
        "Improve the answers on “{}”",
        "Went wrong",
        "Read what the bot answered, then add what it lacks to its instructions or its sources.",
    )
    ANSWERS = (
        "Accept more replies at {}",
        "Reply not understood",
        "People wrote these when the node asked its question. Accept them, or offer buttons.",
    )
    FALLBACK = ("Find out what falls to {}", "Fell back", "The log has no sentence to learn from here.")
    ERROR = (
        "Mend the error at {}",
        "Failed",
        "An action or an expression failed. The bot's own log says why.",
    )
    QUESTION = (
        "Rework the question at {}",
        "Left unanswered",
        "People leave at this question. Say why it is asked, offer choices, or do without it.",
    )
    REPLY = (
        "Check the reply of {}",
        "Fell short",
        "People reject it, or it is repeated or beside the point. See whether this is the right node for them.",
    )
    HANDOFF = (
        "Reduce the hand-offs at {}",
        "Went to a person",
        "These went to a person with no failure just before. That may be as intended.",
    )

    def __init__(self, title: str, symptom: str, advice: str) -> None:
        self.title, self.symptom, self.advice = title, symptom, advice

    @property
    def at_node(self) -> bool:
        return self not in (Kind.NEW_INTENT, Kind.DECLINED, Kind.MORE_EXAMPLES, Kind.NO_NODE, Kind.TOPIC)


@dataclass(frozen=True, slots=True)
class Spot:
    row: int
    """Of the conversation, in `Advice.conversations`."""
    turn: int | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    saves: int
    """The lost conversations whose trouble began here. Each counts for one fix only."""
    affects: int
    """The conversations in which it happened, lost or not."""
    estimated: bool
    """Both are scaled up from a sample."""
    examples: tuple[Spot, ...]
    lost_rows: pl.Series = field(repr=False, compare=False)
    affected_rows: pl.Series = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Fix:
    bot: str
    kind: Kind
    subject: str
    """A node, an intent, or the words of a group of sentences."""
    evidence: Evidence
    sentences: Wordings = ()
    yaml: str | None = None

    @property
    def title(self) -> str:
        return self.kind.title.format(self.subject)


def weigh(turns: pl.DataFrame, by: str, scale: float = 1) -> dict[Any, Evidence]:
    """The evidence of each group of turns, where every conversation stands for `scale` of them."""
    unlike = -pl.col("typical") if "typical" in turns.columns else pl.col("lot")
    ordered = turns.drop_nulls(by).sort(~pl.col("blamed"), unlike, "lot", "number", nulls_last=True)
    groups = (
        ordered.unique(["row", by], keep="first", maintain_order=True)
        .group_by(by, maintain_order=True)
        .agg(pl.col("row", "number").head(EXAMPLES), lost=pl.col("row").filter("blamed"), rows="row")
    )
    return {
        key: Evidence(
            round(len(lost) * scale),
            round(len(rows) * scale),
            scale > 1,
            tuple(map(Spot, *spots)),
            lost,
            rows,
        )
        for (key, *spots), lost, rows in zip(
            groups.drop("lost", "rows").rows(), groups["lost"], groups["rows"], strict=True
        )
    }


def sampled(turns: pl.DataFrame) -> tuple[pl.DataFrame, float]:
    """The turns of up to SAMPLE conversations, and how many conversations each of those stands for."""
    lots = turns["lot"].unique().sort()
    drawn = turns if len(lots) <= SAMPLE else turns.filter(pl.col("lot") <= lots[SAMPLE - 1])
    return drawn.sort("lot", "number"), max(len(lots) / SAMPLE, 1)
