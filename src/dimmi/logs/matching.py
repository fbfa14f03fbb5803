"""Match a log's turns with graphs, whatever the log calls its bots and their nodes."""

import logging
from collections.abc import Sequence

import polars as pl

from dimmi.logs.graphs import Graphs, graph_of
from dimmi.logs.table import SCHEMA
from dimmi.pages import some

logger = logging.getLogger(__name__)

_ROUTE = ("bot", "version", "nodes")


class Matcher:
    """A bot with no graph under its own name takes the one that has the most of its nodes, if that is half."""

    def __init__(self, graphs: Graphs) -> None:
        self.graphs, self.seen = graphs, set[tuple[str, str | None]]()

    def matched(self, turns: pl.DataFrame) -> pl.DataFrame:
        """With nodes by their names, and with the outcomes that a graph's sink tells."""
        fired = turns.filter(pl.col("nodes").list.len() > 0)
        for bot, version in fired.select("bot", "version").unique().iter_rows():
            if (bot, version) not in self.seen and not graph_of(bot, version, self.graphs):
                self._adopt(bot, fired.filter(bot=bot)["nodes"].explode().unique().to_list())
            self.seen.add((bot, version))
        fired = fired.filter(pl.col("bot").is_in({bot for bot, _ in self.graphs}))
        # A log that has outcomes and versions is dimmi's own, and has the names too.
        if not (fired["outcome"].null_count() or fired["version"].null_count()):
            return turns
        route = pl.struct("bot", "version", path=pl.col("nodes").list.join("\0")).hash().alias("route")
        routes = fired.select(*_ROUTE, route).unique("route")
        found = [self._read(*row) for row in routes.select(_ROUTE).iter_rows()]
        told = pl.DataFrame(found, schema={"named": pl.String, "told": pl.String}, orient="row")
        told = told.with_columns(pl.col("named").str.split("\0"), routes["route"])
        turns = turns.with_columns(route).join(told, on="route", how="left", maintain_order="left")
        changes = {"nodes": pl.coalesce("named", "nodes"), "outcome": pl.coalesce("outcome", "told")}
        return turns.with_columns(**changes).select(*SCHEMA)

    def warn(self) -> None:
        absent = {bot for bot, version in self.seen if (bot, version) not in self.graphs}
        if bare := sorted(bot for bot in absent if (bot, None) not in self.graphs):
            logger.warning("Nodes but no graph for %s. Give --bots to compare structure too.", some(bare))
        if changed := sorted(absent.difference(bare)):
            logger.warning("Some turns of %s are of another version than the graph given.", some(changed))

    def _adopt(self, bot: str, nodes: Sequence[str]) -> None:
        given = {name: graph for (name, version), graph in self.graphs.items() if version is None}
        known = {name: sum(map(graph.names.__contains__, nodes)) for name, graph in given.items()}
        if known and 2 * known[best := max(known, key=known.__getitem__)] >= len(nodes):
            logger.info('The nodes of "%s" are those of the bot "%s".', bot, best)
            self.graphs[bot, None] = given[best]

    def _read(self, bot: str, version: str | None, nodes: Sequence[str]) -> tuple[str | None, str | None]:
        if (graph := graph_of(bot, version, self.graphs)) is None:
            return None, None
        # Watson also logs the parts of a node, such as its questions and its conditional replies.
        names = graph.names
        if not (known := [names[node] for node in nodes if node in names]):
            return None, None
        outcome = "fallback" if any(graph.vertices[name].sink for name in known) else "answered"
        return "\0".join(known), outcome if graph.has_sink else None
