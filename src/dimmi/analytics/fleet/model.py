"""A fleet's trained networks, one for each basis, on which later bots can be placed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from dimmi.analytics.fleet.embedding import POSITIVES, Embedding, fit_embedding
from dimmi.analytics.fleet.network import DEFAULT, PAPER
from dimmi.analytics.fleet.spaces import Basis, Space, space_of
from dimmi.analytics.shards import KEY, Shards
from dimmi.logs.graphs import Graphs

USUAL: tuple[Basis, ...] = ("structure", "content")
SAMPLE = 100_000
"""The conversations to learn from, shared evenly among the bots. Training reads each about twice."""
PER_BOT = 30, 2000
SAVED = "{} (saved)"
"""What a model's bot is called beside a newer log of it."""


@dataclass(frozen=True, slots=True)
class FleetModel:
    embeddings: tuple[Embedding, ...]
    domains: Mapping[str, str]

    def spaces(self) -> tuple[Space, ...]:
        return tuple(space_of(e.basis, e.bots, e.vectors(), self.domains) for e in self.embeddings)

    def place(self, shards: Shards, graphs: Graphs) -> tuple[Space, ...]:
        """The log's bots among the model's, which do not move. Each is placed as if it were the only one."""
        return tuple(self._placed(_sample(shards, [e.basis for e in self.embeddings], POSITIVES), graphs))

    def _placed(self, turns: pl.DataFrame, graphs: Graphs) -> Iterator[Space]:
        logged = set(turns["bot"].unique())
        names = {bot: SAVED.format(bot) for bot in logged}
        domains = {names.get(bot, bot): domain for bot, domain in self.domains.items()} | _domains(turns)
        for embedding in self.embeddings:
            if placed := embedding.place(turns, graphs):
                bots = [*placed, *(names.get(bot, bot) for bot in embedding.bots)]
                vectors = np.vstack([*placed.values(), embedding.arrays["anchors"]])
                yield space_of(embedding.basis, bots, vectors, domains, list(placed))


def fit_model(
    shards: Shards, graphs: Graphs, bases: Sequence[str] = USUAL, paper: bool = False, placing: bool = False
) -> FleetModel:
    """A network for each of the bases that two bots or more can enter. `placing` makes it fit to save."""
    if len(shards.bots) < 2:
        return FleetModel((), {})
    turns = _sample(shards, bases, int(np.clip(SAMPLE // len(shards.bots), *PER_BOT)))
    designs = PAPER if paper else DEFAULT
    fitted = (
        fit_embedding(basis, designs[basis], turns, graphs, placing) for basis in designs if basis in bases
    )
    return FleetModel(tuple(filter(None, fitted)), _domains(turns))


def _sample(shards: Shards, bases: Sequence[str], per_bot: int) -> pl.DataFrame:
    columns = [*KEY, "domain", "version", "nodes", *(["text", "reply"] if set(bases) - {"structure"} else [])]
    return shards.sample(per_bot, columns)


def _domains(turns: pl.DataFrame) -> dict[str, str]:
    return dict(
        turns.select("bot", "domain")
        .drop_nulls()
        .unique("bot", keep="first", maintain_order=True)
        .iter_rows()
    )
