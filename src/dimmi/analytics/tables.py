"""The analysis as CSV files. An empty cell is a value that the log cannot tell."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from dimmi.analytics.privacy import as_cell
from dimmi.analytics.results import Analysis

Row = Sequence[object]
OPENING_LETTERS = 200


def write_table(rows: Iterable[Row], file: TextIO) -> None:
    csv.writer(file).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, str):
        return as_cell(value)
    return value


def conversation_rows(analysis: Analysis) -> Iterator[Row]:
    yield (
        *("bot", "conversation", "egregious_score", "reasons", "scoring", "egregious"),
        *("turns", "simulated", "opening"),
    )
    for score in sorted(analysis.scores, key=lambda score: -score.value):
        conversation = score.conversation
        trained = "trained" if conversation.egregious is None else "out of fold"
        yield (
            conversation.bot,
            conversation.id,
            score.value,
            "; ".join(map(str, score.reasons)),
            trained if analysis.detector.trained else "uncalibrated",
            conversation.egregious,
            len(conversation.turns),
            conversation.simulated,
            conversation.opening[:OPENING_LETTERS],
        )


def bot_rows(analysis: Analysis) -> Iterator[Row]:
    figures = (
        "conversations",
        "turns",
        "simulated",
        "flagged",
        "flagged_rate",
        "mean_score",
        "fallback_rate",
    )
    yield ("bot", "domain", *figures, "basis", "nearest", "similarity")
    for bot in analysis.bots:
        nearest = ((basis, near[0].bot, near[0].similarity) for basis, near in bot.neighbours.items())
        yield (
            bot.name,
            bot.domain,
            *(getattr(bot.summary, figure) for figure in figures),
            *next(nearest, (None, None, None)),
        )


def vector_rows(analysis: Analysis) -> Iterator[Row]:
    width = max((space.vectors.shape[1] for space in analysis.spaces), default=0)
    yield ("bot", "basis", *(f"v{number}" for number in range(1, width + 1)))
    for space in analysis.spaces:
        for bot, vector in zip(space.bots, space.vectors.tolist(), strict=True):
            yield (bot, space.basis, *vector, *[None] * (width - len(vector)))
