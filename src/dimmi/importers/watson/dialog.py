"""A skill's tree of nodes as a bot's dialog."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

from dimmi.errors import DimmiError
from dimmi.importers import names
from dimmi.importers.shapes import filled, lone
from dimmi.importers.watson.cases import add_effects, written
from dimmi.importers.watson.chains import chained
from dimmi.importers.watson.code import FALSE, TRUE
from dimmi.importers.watson.places import Conversion, Place, where_of
from dimmi.importers.watson.skill import Node
from dimmi.importers.watson.slots import add_form
from dimmi.importers.watson.spel import Operation, Short, Tree

MAX_DEPTH = 60
MAX_NAME = 50

_ENTERING = {"returns": "returns", "does_not_return": "stays", "not_available": "never"}
_LEAVING = {
    "allow_all": "any",
    "allow_returning": "returning",
    "allow_all_never_return": "no_return",
    "not_allowed": "never",
}


def dialog_of(whole: Conversion) -> list[dict[str, Any]]:
    skill = whole.skill
    whole.names = _names(list(_graph(whole, None, 1)))
    whole.chained = chained(skill)
    whole.printed = frozenset(
        re.findall(r"\$(\w+)", json.dumps([node.output for node in skill.dialog_nodes]))
    )
    leaves_forms = any(node.digress_out_slots.startswith("allow") for node in skill.dialog_nodes)
    # In Watson a digression returns only if its node says so, and in dimmi it returns to a form by default.
    top = Node(dialog_node="", digress_in="does_not_return" if leaves_forms else "")
    dialog = [_node(whole, node, top, True) for node in skill.children(None) if node.in_graph]
    _report_unused(whole)
    return dialog


def _graph(whole: Conversion, parent: str | None, depth: int) -> Iterator[Node]:
    for node in whole.skill.children(parent):
        if depth > MAX_DEPTH:
            raise DimmiError(
                f"{where_of(node)} is more than {MAX_DEPTH} levels deep. Move it up and jump to it."
            )
        if node.in_graph:
            yield node
            yield from _graph(whole, node.dialog_node, depth + 1)


def _names(nodes: list[Node]) -> dict[str, str]:
    """A node's title, or else an id that its author chose, or else a description."""
    named: dict[str, str] = {}
    counts: Counter[str] = Counter()
    taken = {node.dialog_node for node in nodes}
    for node in sorted(nodes, key=lambda node: not node.title.strip()):
        chosen = (
            "" if re.fullmatch(r"(node|folder)_[\d_]+|[\da-f-]{32,}", node.dialog_node) else node.dialog_node
        )
        name = stem = " ".join((node.title.strip() or chosen or _described(node)).split())
        while name in taken and name != node.dialog_node:
            counts[stem] += 1
            name = f"{stem} {counts[stem] + 1}"
        taken.add(name)
        named[node.dialog_node] = name
    return named


def _described(node: Node) -> str:
    """What a node's condition names, or for want of that, how it is reached."""
    named = re.findall(r"[#@$:]\(?([\w-]+)|['\"]([^'\"]{1,20})['\"]", node.conditions)
    words = dict.fromkeys(word for pair in named for word in re.findall(r"\w[\w-]*", " ".join(pair)))
    plain = {"": "step", "false": "step", "true": "otherwise"}.get(node.conditions.lower())
    return shorten(" ".join(words) or plain or node.conditions, MAX_NAME, placeholder="") or "step"


def _node(whole: Conversion, node: Node, folder: Node, top: bool) -> dict[str, Any]:
    """`folder` has the digression settings that the node inherits."""
    name, skill = whole.names[node.dialog_node], whole.skill
    place = Place(whole, node, {"name": name})
    out = place.out
    if name != node.dialog_node:
        out["id"] = node.dialog_node
    if node.description.strip():
        whole.draft.comment(out, node.description)
    out |= filled({"folder": node.type == "folder", "disabled": node.disabled})
    _add_condition(place, top)
    keys = ("digress_in", "digress_out", "digress_out_slots")
    settings = node.model_copy(update={key: getattr(folder, key) for key in keys if not getattr(node, key)})
    children = [child for child in skill.children(node.dialog_node) if child.in_graph]
    if node.type != "folder":
        if node.type == "frame":
            add_form(place)
        add_effects(place)
        out |= _digressions(settings, out, top, bool(children), bool(folder.digress_in))
        _add_label(place)
    if children:
        inside = node.type == "folder"
        above = settings if inside else Node(dialog_node="")
        out["then"] = [_node(whole, child, above, top and inside) for child in children]
    return out


def _add_condition(place: Place, top: bool) -> None:
    node, out = place.node, place.out
    if not node.conditions:
        if node.type != "folder":
            out["when"] = False  # Only a jump reaches it.
        return
    tree = place.parsed_condition()
    parts = list(tree.operands) if isinstance(tree, Operation) and tree.sign == "&&" else [tree]
    for part in parts:
        if (intents := _intents(part)) and place.whole.vocabulary.intents.issuperset(intents):
            out["intent"] = lone(list(dict.fromkeys(intents)))
            parts.remove(part)
            break
    when = place.condition(Operation("&&", tuple(parts)), ["intent"] if "intent" in out else [])
    # A `true` among the top-level nodes may be a router. At their end it is the same as `anything_else`.
    last = node is place.whole.skill.children(None)[-1] or "anything_else" in node.conditions
    if when == TRUE and "intent" not in out and top and last and node.type != "folder":
        out["fallback"] = True
    elif when != TRUE or "intent" not in out:
        out["when"] = written(when)
    if when == FALSE and node.conditions.lower() != "false":
        place.draft.comment(out, f"Its condition in Watson: {node.conditions}")


def _intents(tree: Tree) -> list[str]:
    """The intents of `#a` or `#a || #b`. Empty for any other condition."""
    options = tree.operands if isinstance(tree, Operation) and tree.sign == "||" else (tree,)
    intents = [option.name for option in options if isinstance(option, Short) and option.sign == "#"]
    return intents if len(intents) == len(options) else []


def _digressions(
    node: Node, out: dict[str, Any], top: bool, waits: bool, explicit: bool
) -> Iterator[tuple[str, str]]:
    entering = _ENTERING.get(node.digress_in)
    if top and entering and (explicit or entering != "stays"):
        yield "digress_in", entering
    if waits and (leaving := _LEAVING.get(node.digress_out, "any")) != "any":
        yield "digress_out", leaving
    if "ask" in out and (leaving := _LEAVING.get(node.digress_out_slots, "never")) != "never":
        yield "digress_form", leaving


def _add_label(place: Place) -> None:
    node, settings = place.node, place.whole.skill.settings.disambiguation
    label = node.user_label.strip() or (
        node.title.strip() if settings.suggestion_text_policy == "title" else ""
    )
    if settings.enabled and label and "#" in node.conditions and not node.disambiguation_opt_out:
        place.out["label"] = names.literal(label)


def _report_unused(whole: Conversion) -> None:
    """Watson keeps the slots of a node whose slots are switched off, and never runs them."""
    ids = {node.dialog_node for node in whole.skill.dialog_nodes}
    for node in whole.skill.dialog_nodes:
        if node.dialog_node in whole.placed:
            continue
        if node.type not in ("slot", "event_handler") or node.parent not in ids:
            whole.draft.lose(where_of(node), f"this {node.type} node, which has no place in the tree.")
        elif node.parent in whole.placed and node.type == "slot":
            whole.draft.notice(where_of(node), "This slot is left out, as its node's slots are switched off.")
