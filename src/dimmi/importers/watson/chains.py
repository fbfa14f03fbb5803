"""Which nodes with slots follow another in one turn, and so hear the message that it heard."""

from collections.abc import Iterator
from itertools import pairwise

from dimmi.importers.watson.skill import Node, Skill

_Visit = tuple[str, bool]
"""A node's id, and whether it is only tried, so that its later siblings may run in its place."""


def chained(skill: Skill) -> frozenset[str]:
    """A node that leads back to itself is left out: its author means it to ask again."""
    nodes = {node.dialog_node: node for node in skill.dialog_nodes}
    families = ([n for n in skill.children(parent) if n.in_graph] for parent in (None, *nodes))
    later = {one.dialog_node: other.dialog_node for family in families for one, other in pairwise(family)}
    followers: set[str] = set()
    loops: set[str] = set()
    for frame in (node for node in skill.dialog_nodes if node.type == "frame"):
        waiting, seen = list(_next(skill, frame)), set[_Visit]()
        while waiting:
            name, tried = visit = waiting.pop()
            if visit in seen or name not in nodes:
                continue
            seen.add(visit)
            if tried and name in later and nodes[name].conditions.lower() != "true":
                waiting.append((later[name], True))
            if nodes[name].type == "frame":
                (loops if name == frame.dialog_node else followers).add(name)
            else:
                waiting += _next(skill, nodes[name])
    return frozenset(followers - loops)


def _next(skill: Skill, node: Node) -> Iterator[_Visit]:
    children = skill.children(node.dialog_node)
    for step in (node.step, *(child.step for child in children if not child.in_graph)):
        if step.behavior == "skip_user_input" or node.type == "folder":
            yield from [(child.dialog_node, True) for child in children if child.in_graph][:1]
        elif step.dialog_node and step.selector in ("body", "condition"):
            yield step.dialog_node, step.selector == "condition"
