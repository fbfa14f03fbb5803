"""A node with slots as a form."""

import re
from collections import Counter
from typing import Any

from dimmi.bot.saving import COMMENT
from dimmi.importers import names
from dimmi.importers.watson.cases import case_of, trimmed, written
from dimmi.importers.watson.code import FALSE, TRUE, Code, all_of, any_of, constant, infix, negated
from dimmi.importers.watson.message import entity_of
from dimmi.importers.watson.places import RETIRED, Conversion, Place
from dimmi.importers.watson.replies import lone, replies_of
from dimmi.importers.watson.skill import Node

_NEXT = {"skip_slot": "skip", "skip_all_slots": "finish"}
_STEPS = {
    "filled": {**_NEXT, "reprompt": "ask_again"},
    "nomatch": {**_NEXT, "reprompt": "ask_again", "": "wait", "get_user_input": "wait"},
    "generic": {**_NEXT, "get_user_input": "wait"},
}
_ASKING = Code("form.asking")


def add_form(place: Place) -> None:
    whole, node = place.whole, place.node
    slots = [child for child in whole.skill.children(node.dialog_node) if child.type == "slot"]
    checked = [_checked_entity(whole, slot) for slot in slots]
    variables = [_variable(whole, slot, number) for number, slot in enumerate(slots, 1)]
    counts, questions = Counter(checked), {}
    for slot, entity, variable in zip(slots, checked, variables, strict=True):
        shared = entity is not None and counts[entity] > 1
        rivals = [
            names.variable(name) for name, other in zip(variables, checked, strict=True) if other == entity
        ]
        question = _question(Place(whole, slot, {}, variable), variable, rivals if shared else [])
        if (key := names.variable(variable)) in questions:
            Place(whole, slot, place.out).lose(f"this second slot for ${variable}.")
        elif question:
            questions[key] = question
    parts = {"intro": _prompt(place), "ask": questions, "handlers": _handlers(whole, node, "generic", None)}
    if questions:
        place.out |= {key: value for key, value in parts.items() if value}


def _events(whole: Conversion, parent: Node, event: str) -> list[Node]:
    return [child for child in whole.skill.children(parent.dialog_node) if child.event_name == event]


def _variable(whole: Conversion, slot: Node, number: int) -> str:
    saved = (name for handler in _events(whole, slot, "input") for name in handler.context)
    return slot.slot_variable or next(saved, f"slot_{number}")


def _checked_entity(whole: Conversion, slot: Node) -> str | None:
    """The entity that a slot takes, unless its author has already tied it to its own question."""
    conditions = " ".join(handler.conditions for handler in _events(whole, slot, "input"))
    found = re.match(r"@([\w-]+)(?![\w:-])", conditions)
    return found[1] if found and "slot_in_focus" not in conditions else None


def _question(place: Place, variable: str, rivals: list[str]) -> dict[str, Any]:
    """`rivals` are the slots that take the same entity. Watson gives a value to only one of them."""
    whole, slot, out = place.whole, place.node, place.out
    if slot.disabled or slot.conditions:
        out["when"] = written(FALSE if slot.disabled else place.condition())
    if "." in variable:
        place.lose(
            f'the place of the answer inside ${variable.partition(".")[0]}. It is the variable "{variable}".'
        )
    prompt, also = _prompt(place), _add_check(place, variable, rivals)
    if not prompt and out.get("accept") is False:
        return {}
    out |= {"prompt": prompt} if prompt else {"required": False}
    out["keep"] = True
    found = _handlers(whole, slot, "filled", variable)
    if also:
        closed = found if found and "when" not in found[-1] else [*found, {}]
        found = [{**case, "set": {**also, **case.get("set", {})}} for case in closed]
    parts = {"found": found, "missed": _handlers(whole, slot, "nomatch", variable)}
    return out | {key: cases for key, cases in parts.items() if cases}


def _add_check(place: Place, variable: str, rivals: list[str]) -> dict[str, Any]:
    """Say which messages answer a question, and with what. Returns the other variables that an answer sets."""
    whole, out, key = place.whole, place.out, names.variable(variable)
    checks = [Place(whole, handler, out, variable) for handler in _events(whole, place.node, "input")]
    checks = [check for check in checks if check.node.conditions and not check.node.disabled]
    if not checks:
        out["accept"] = False
        return {}
    trees = [check.parsed_condition() for check in checks]
    tests = [check.condition(tree) for check, tree in zip(checks, trees, strict=True)]
    first, entity = checks[0], entity_of(trees[0])
    also = first.variables(first.node.context)
    value = also.pop(key, True)
    for check in checks:
        if check.node.context != first.node.context:
            check.lose("the value of this second check of the slot, which takes that of the first.")
        if replies_of(check) or check.node.actions:
            check.lose("the output of a slot's check. Put it under `found`.")
    if entity in RETIRED:
        return also  # Without a type, any words answer.
    if entity in whole.vocabulary.entities and len(checks) == 1 and value == tests[0].template:
        out |= {"type": whole.vocabulary.entity(entity), **({"eager": True} if rivals else {})}
        return also
    turn = TRUE
    if rivals:
        others = infix("not in", [_ASKING, constant(rivals[1:])])
        turn = others if rivals[0] == key else infix("==", [_ASKING, constant(key)])
    out |= {"accept": written(all_of([any_of(tests), turn])), "value": value}
    return also


def _prompt(place: Place) -> Any:
    """The replies of the first focus handler whose condition holds."""
    replies: list[Any] = []
    refused: list[Code] = []
    for handler in _events(place.whole, place.node, "focus"):
        focus = Place(place.whole, handler, place.out, place.translator.slot)
        said = replies_of(focus)
        if handler.disabled:
            if said:
                place.draft.comment(place.out, f"A prompt that is switched off in Watson: {lone(said)}")
            continue
        if changed := focus.variables(handler.context):
            focus.lose(f"the variables that the prompt sets: {', '.join(changed)}.")
        test = focus.condition() if handler.conditions else TRUE
        if said:
            when = all_of([*refused, test])
            replies += said if when == TRUE else [{"when": written(when), "say": lone(said)}]
            refused.append(negated(test))
    return lone(replies)


def _handlers(whole: Conversion, parent: Node, event: str, slot: str | None) -> list[dict[str, Any]]:
    cases = []
    for handler in _events(whole, parent, event):
        case = case_of(whole, handler, slot)
        step = _STEPS[event].get(handler.step.behavior)
        # The editor leaves a blank handler behind, after which Watson asks again.
        if step and (handler.step.behavior or case.keys() - {"when", COMMENT}) and "jump" not in case:
            case["next"] = step
        if not handler.disabled or "when" in case:
            cases.append(case)
    return trimmed(cases)
