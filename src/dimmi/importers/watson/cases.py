"""What any of Watson's nodes does once it is chosen: variables, calls, replies and the next step."""

from collections.abc import Iterator
from typing import Any

from dimmi.importers import names
from dimmi.importers.shapes import filled, lone
from dimmi.importers.watson.code import FALSE, TRUE, Code
from dimmi.importers.watson.places import Conversion, Place
from dimmi.importers.watson.replies import replies_of
from dimmi.importers.watson.skill import Node
from dimmi.importers.watson.vocabulary import result_variable
from dimmi.importers.watson.webhooks import call_of, client_request

_LANDINGS = {"body": "reply", "condition": "condition", "user_input": "input", "client": "input"}


def written(condition: Code) -> Any:
    return {TRUE: True, FALSE: False}.get(condition, condition.text)


def case_of(
    whole: Conversion, node: Node, slot: str | None = None, result: str | None = None
) -> dict[str, Any]:
    """A conditional response or a handler. Without a condition, it always holds."""
    place = Place(whole, node, {}, slot, result)
    if node.conditions and (when := place.condition()) != TRUE:
        place.out["when"] = written(when)
    add_effects(place)
    if node.disabled and place.out.keys() - {"when"}:
        was = place.out.pop("when", "true")
        whole.draft.comment(place.out, f"Switched off in Watson. Its condition: {was}")
        return {"when": False, **place.out}
    return {} if node.disabled else place.out


def cases_of(
    whole: Conversion, nodes: list[Node], slot: str | None, result: str | None
) -> list[dict[str, Any]]:
    cases = [case_of(whole, node, slot, result) for node in nodes]
    return trimmed([case for case, node in zip(cases, nodes, strict=True) if case or not node.disabled])


def trimmed(cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A case that does nothing matters only by keeping later ones from running."""
    while cases and not cases[-1].keys() - {"when"}:
        cases.pop()
    return cases


def add_effects(place: Place) -> None:
    node, out, whole = place.node, place.out, place.whole
    values = place.variables(node.context)
    calls = [call_of(place, action) for action in node.actions if action.type != "client"]
    place.translator.reads.clear()
    replies = replies_of(place)
    if of_client := [action for action in node.actions if action.type == "client"]:
        replies.append(client_request(place, of_client))
    responses = [
        child for child in whole.skill.children(node.dialog_node) if child.type == "response_condition"
    ]
    result = next(map(result_variable, node.actions), None)
    cases = cases_of(whole, responses, place.translator.slot, result)
    changes = place.take_changes()
    if changes.keys() & {*values, *map(names.variable, place.translator.reads)}:
        # The replies read these variables as they were before.
        cases = [{"set": changes, **({"cases": cases} if cases else {})}]
    else:
        values |= changes
    parts = {"set": values, "do": lone(calls), "say": lone(replies), "cases": cases}
    out |= filled(parts)
    if place.translator.forgets:
        out["forget"] = True
    out |= _next_step(place, waits=bool(of_client))


def _next_step(place: Place, waits: bool) -> Iterator[tuple[str, Any]]:
    """A node that `waits` has asked the client to act, and goes on with the message that brings the result."""
    node, step, whole = place.node, place.node.step, place.whole
    if step.behavior == "skip_user_input" and not waits:
        children = [child for child in whole.skill.children(node.parent) if child.in_graph]
        if node.in_graph:
            yield "wait", False
        elif children:
            yield from (("jump", whole.names[children[0].dialog_node]), ("at", "condition"))
    elif step.behavior in ("jump_to", "") and step.dialog_node:
        if step.dialog_node not in whole.names:
            place.lose(f"the jump to {step.dialog_node}, which is not in the export.")
            return
        yield "jump", whole.names[step.dialog_node]
        landing = _LANDINGS.get(step.selector, "condition")
        if landing != "reply":
            yield "at", "input" if waits else landing
