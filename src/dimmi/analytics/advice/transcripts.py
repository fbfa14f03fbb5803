"""The conversations that a report shows, fetched from the log once it is known which they are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

import polars as pl

from dimmi.analytics.findings import Trouble
from dimmi.analytics.privacy import mask_column
from dimmi.analytics.shards import KEY, Shards, detached

LETTERS = 600
"""Of one message."""
TURNS, NEARBY = 12, 6
"""How many turns are shown of a whole conversation, and around one turn."""


@dataclass(frozen=True, slots=True)
class Line:
    """One turn."""

    number: int
    text: str
    reply: str
    nodes: tuple[str, ...]
    troubles: tuple[Trouble, ...]


@dataclass(frozen=True, slots=True)
class Transcript:
    bot: str
    id: str
    score: float | None
    flagged: bool | None
    egregious: bool | None
    """Its label."""
    simulated: bool
    lines: tuple[Line, ...]

    @property
    def troubles(self) -> dict[Trouble, list[int]]:
        """Each kind with its turns, gravest first."""
        found = {kind: [line.number for line in self.lines if kind in line.troubles] for kind in Trouble}
        return {kind: turns for kind, turns in found.items() if turns}

    def headline(self, turn: int | None) -> str:
        """What the user wrote in this turn, or else first."""
        written = [line for line in self.lines if line.text]
        return next(
            (line.text for line in (*(line for line in written if line.number == turn), *written)), ""
        )

    def around(self, turn: int | None) -> tuple[Line, ...]:
        """The lines from shortly before this turn or else the first trouble."""
        places = (
            n for n, line in enumerate(self.lines) if (line.troubles if turn is None else line.number == turn)
        )
        most = TURNS if turn is None else NEARBY
        start = max(min(next(places, 0) - 2, len(self.lines) - most), 0)
        return self.lines[start : start + most]


def fetch(
    rows: Iterable[int], conversations: pl.DataFrame, shards: Shards, masked: bool
) -> Mapping[int, Transcript]:
    wanted = conversations[sorted(set(rows))]
    keys = detached(wanted.select(*KEY, "row"))
    turns = pl.concat(shards.map(_turns, keys, masked, columns=[*KEY, "number", "text", "reply", "nodes"]))
    said = {row: list(own) for row, own in groupby(turns.rows(), key=lambda turn: turn[0])}
    heads = wanted.select("row", "reasons", "bot", "public", "score", "flagged", "egregious", "simulated")
    transcripts = {}
    for row, reasons, bot, name, score, flagged, egregious, simulated in heads.rows():
        troubles: dict[int, list[Trouble]] = {}
        for reason in reasons or ():
            troubles.setdefault(reason["turn"], []).append(Trouble[reason["trouble"]])
        lines = (
            Line(n, text, reply, tuple(nodes), tuple(troubles.get(n, ())))
            for _, n, text, reply, nodes in said[row]
        )
        transcripts[row] = Transcript(bot, name, score, flagged, egregious, simulated, tuple(lines))
    return transcripts


def _turns(turns: pl.DataFrame, keys: pl.DataFrame, masked: bool) -> pl.DataFrame:
    found = turns.join(keys, KEY, maintain_order="left")
    texts = (mask_column(found[name]) if masked else found[name] for name in ("text", "reply"))
    return detached(found.select("row", "number", *(text.str.head(LETTERS + 1) for text in texts), "nodes"))
