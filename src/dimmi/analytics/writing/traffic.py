"""A bot's graph as `dimmi graph` draws it, with each node's traffic and failures in place of its rules."""

from collections.abc import Callable, Iterator, Mapping

from dimmi.analytics.advice.nodes import Traffic
from dimmi.authoring.drawing import Drawing, lay_out
from dimmi.authoring.outline import Card, Fact
from dimmi.bot.graph import Graph, Vertex
from dimmi.pages import counted, shortened

WHOLE = 40
"""Up to this many nodes, a graph is drawn with those that nobody reached."""
FAULTY = 0.2
"""The share of failed conversations from which a node is outlined."""
FAILURES = {
    "fallbacks": "not understood",
    "errors": "errors",
    "protests": "fell short",
    "abandoned": "gave up",
}


def draw_traffic(
    graph: Graph, traffic: Mapping[str, Traffic], most: int, href: Callable[[str], str]
) -> Drawing:
    """Of a large graph, the `most` nodes with the most failures and then traffic, and those above them."""
    vertices = list(graph.vertices.values())
    reached = [traffic[vertex.name] for vertex in vertices if vertex.name in traffic]
    if len(vertices) > WHOLE:
        chosen = sorted(reached, key=lambda node: (-node.failed, -node.conversations))[:most]
        places = [graph.vertices[node.node].coordinate for node in chosen]
        kept = {place[:depth] for place in places for depth in range(1, len(place) + 1)}
        vertices = [vertex for vertex in vertices if vertex.coordinate in kept]
    busiest = max((node.conversations for node in reached), default=1)
    return lay_out(
        [_card(vertex, traffic.get(vertex.name), busiest, href(vertex.name)) for vertex in vertices]
    )


def _card(vertex: Vertex, node: Traffic | None, busiest: int, href: str) -> Card:
    jumps = (
        Fact("jump", f"↪ {to}", to) for to in dict.fromkeys((vertex.jump, *vertex.tries, *vertex.exits)) if to
    )
    marks = {
        "fallback": vertex.sink,
        "off": node is None,
        "faulty": node and not vertex.sink and node.failed > max(FAULTY * node.conversations, 1),
    }
    return Card(
        vertex.name,
        vertex.depth - 1,
        (*_facts(node), *jumps),
        tuple(filter(marks.get, marks)),
        "waits" if vertex.waits else "at-once",
        (("traffic", node.conversations / busiest), ("failures", node.failed / busiest)) if node else (),
        href=href if node else "",
    )


def _facts(node: Traffic | None) -> Iterator[Fact]:
    if node is None:
        yield Fact("note", "not reached")
        return
    if node.says:
        yield Fact("note", f"“{shortened(node.says, 40)}”", more=node.says)
    yield Fact("on", counted(node.conversations, "conversation"))
    if failures := [
        f"{count:,} {words}" for name, words in FAILURES.items() if (count := getattr(node, name))
    ]:
        yield Fact("fault", " · ".join(failures))
