"""Where graphs come from when a log has none: bot folders, and flow charts in JSON."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dimmi.bot.graph import Graph, Vertex
from dimmi.errors import DimmiError
from dimmi.logs.cues import sounds_like_fallback
from dimmi.records import Record, parse, read_objects
from dimmi.turn import Turn

Graphs = dict[tuple[str, str | None], Graph]
"""By bot and version. The graph under no version serves the turns whose own version has none."""

SHAPE = 'Flow charts look like {"BOT": {"graph": {"NODE": "NEXT NODE"}, "replies": {"NODE": "TEXT"}}}.'


class Chart(Record):
    graph: dict[str, str | list[str]]
    replies: Mapping[str, str] = {}


def graph_of(turn: Turn, graphs: Graphs) -> Graph | None:
    return graphs.get((turn.bot, turn.version)) or graphs.get((turn.bot, None))


def read_bots(path: Path) -> Graphs:
    """The graphs of a bot folder, a folder of bot folders, or a file of flow charts."""
    if path.is_file() and path.name != "bot.yml":
        return read_charts(path)
    files = [file for file in (path, path / "bot.yml") if file.is_file()] or sorted(path.glob("*/bot.yml"))
    if not files:
        raise DimmiError(
            f"{path}: no bots here. Give --bots a folder with a bot.yml, a folder of such folders, "
            "or a JSON file of flow charts."
        )
    from dimmi.bot.loading import read_bot

    graphs: Graphs = {}
    for file in files:
        bot = read_bot(file.parent)
        graphs[bot.name, bot.version] = graphs[bot.name, None] = bot.graph
    return graphs


def holds_charts(value: Any) -> bool:
    return isinstance(value, dict) and any(isinstance(v, dict) and "graph" in v for v in value.values())


def read_charts(path: Path) -> Graphs:
    charts: Any = next((value for _, value in read_objects(path, [])), None)
    if not holds_charts(charts):
        raise DimmiError(f"{path}:1: there are no flow charts here. {SHAPE}")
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
            sink = not following and sounds_like_fallback(chart.replies.get(node, ""))
            vertices.append(Vertex(node, places[node], sink=sink, jump=jump))
    return Graph(vertices)
