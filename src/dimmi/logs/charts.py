"""Flow charts in JSON, which stand for the graph of a bot that has no other."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dimmi.bot.graph import Graph, Vertex
from dimmi.logs.cues import FALLBACK
from dimmi.records import Record, parse, read_json

SHAPE = 'Flow charts look like {"BOT": {"graph": {"NODE": "NEXT NODE"}, "replies": {"NODE": "TEXT"}}}.'


class Chart(Record):
    graph: dict[str, str | list[str]]
    replies: Mapping[str, str] = {}


def holds_charts(value: Any) -> bool:
    return isinstance(value, dict) and any(isinstance(v, dict) and "graph" in v for v in value.values())


def read_charts(path: Path) -> dict[tuple[str, str | None], Graph]:
    charts: Any = read_json(path)
    return {
        (bot, None): _graph(parse(Chart, chart, f'{path}, bot "{bot}"', SHAPE))
        for bot, chart in charts.items()
    }


def _graph(chart: Chart) -> Graph:
    """A node's next node is its child, or a jump if it has a place already. Chains start at the top level."""
    after = {node: [to] if isinstance(to, str) else to for node, to in chart.graph.items()}
    targets = {node for following in after.values() for node in following}
    places: dict[str, tuple[int, ...]] = {}
    vertices = []
    chains = 0
    # Nodes that something leads to come last: only a cycle is still without a place by then.
    for start in sorted({**after, **chart.replies}, key=targets.__contains__):
        if start in places:
            continue
        chains += 1
        places[start] = (chains,)
        pending = [start]
        while pending:
            node = pending.pop()
            following = dict.fromkeys(after.get(node, []))
            jump = next((name for name in following if name in places), None)
            children = [name for name in following if name not in places]
            places |= {name: (*places[node], number) for number, name in enumerate(children, 1)}
            pending += children
            sink = not following and FALLBACK(chart.replies.get(node, ""))
            vertices.append(Vertex(node, places[node], sink=sink, jump=jump))
    return Graph(vertices)
