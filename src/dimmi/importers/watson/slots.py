"""A node with slots as a form."""

from collections.abc import Sequence
from typing import Any

from dimmi.bot.saving import COMMENT
from dimmi.importers import names
from dimmi.importers.shapes import filled, lone
from dimmi.importers.watson.cases import case_of, trimmed, written
from dimmi.importers.watson.checks import Rivals, answering, checks_of, rivals_of
from dimmi.importers.watson.code import FALSE, TRUE, Code, all_of, any_of, negated
from dimmi.importers.watson.places import Conversion, Place
from dimmi.importers.watson.replies import replies_of
from dimmi.importers.watson.skill import Node

_NEXT = {"skip_slot": "skip", "skip_all_slots": "finish"}
_STEPS = {
    "filled": {**_NEXT, "reprompt": "ask_again"},
    "nomatch": {**_NEXT, "reprompt": "ask_again", "": "wait", "get_user_input": "wait"},
    "generic": {**_NEXT, "get_user_input": "wait"},
}


def add_form(place: Place) -> None:
    """Slots that save to one variable are Watson's way to accept several kinds of answer. They make one question."""
    whole, node = place.whole, place.node
    slots: dict[str, list[Node]] = {}
    for number, slot in enumerate((c for c in whole.skill.children(node.dialog_node) if c.type == "slot"), 1):
        saved = (name for handler in whole.skill.handlers(slot, "input") for name in handler.context)
        slots.setdefault(slot.slot_variable or next(saved, f"slot_{number}"), []).append(slot)
    rivals = rivals_of(whole.skill, slots)
    questions = {
        names.variable(variable): question
        for variable, own in slots.items()
        if (question := _question(whole, own, variable, rivals))
    }
    intro = _first_that_holds(_prompts(place))
    parts = {"intro": intro, "ask": questions, "handlers": _handlers(whole, node, "generic", None)}
    if questions:
        place.out |= filled(parts)


def _question(whole: Conversion, slots: list[Node], variable: str, rivals: Rivals) -> dict[str, Any]:
    out: dict[str, Any] = {}
    places = [Place(whole, slot, out, variable) for slot in slots]
    if "." in variable:
        places[0].lose(
            f'the place of the answer inside ${variable.partition(".")[0]}. It is the variable "{variable}".'
        )
    gates = {p: FALSE if p.node.disabled else p.condition() if p.node.conditions else TRUE for p in places}
    asking = {place: prompts for place in places if (prompts := _prompts(place))}
    when = any_of([gates[place] for place in asking or places])
    for place in places:
        if asking and place not in asking and when not in (TRUE, gates[place]) and gates[place] != FALSE:
            place.lose(f"this optional slot while the question for ${variable} is not enabled.")
    gates = {place: TRUE if gate == when else gate for place, gate in gates.items()}
    checks = [check for place in places for check in checks_of(place, variable, gates[place], rivals)]
    if not asking and not checks:
        return {}
    out |= {"when": written(when)} if when != TRUE else {}
    out |= answering(checks, variable, rivals)
    prompts = [(all_of([gates[place], test]), said) for place in asking for test, said in asking[place]]
    out |= {"prompt": _first_that_holds(prompts)} if asking else {"required": False}
    found = [(c.test, c.effects, _handlers(whole, c.slot, "filled", variable)) for c in checks]
    missed = [(gates[p], dict[str, Any](), _handlers(whole, p.node, "nomatch", variable)) for p in asking]
    parts = {"keep": True, "found": _nested(found), "missed": _nested(missed)}
    return out | filled(parts)


def _nested(branches: Sequence[tuple[Code, dict[str, Any], list[dict[str, Any]]]]) -> list[dict[str, Any]]:
    """Cases for branches of which one is known to hold, each with its test, its effects and its own cases."""
    cases: list[dict[str, Any]] = []
    for number, (test, effects, own) in enumerate(branches, 1):
        guard = {"when": written(test)} if number < len(branches) and test != TRUE else {}
        cases += (
            [{**guard, **effects, **({"cases": own} if own else {})}] if guard or effects else own or [{}]
        )
    return trimmed(cases)


def _prompts(place: Place) -> list[tuple[Code, list[Any]]]:
    """Each focus handler's condition and replies."""
    prompts = []
    for handler in place.whole.skill.handlers(place.node, "focus"):
        focus = Place(place.whole, handler, place.out, place.translator.slot)
        said = replies_of(focus)
        if handler.disabled:
            if said:
                place.draft.comment(place.out, f"A prompt that is switched off in Watson: {lone(said)}")
            continue
        if changed := focus.variables(handler.context):
            focus.lose(f"the variables that the prompt sets: {', '.join(changed)}.")
        if said:
            prompts.append((focus.condition() if handler.conditions else TRUE, said))
    return prompts


def _first_that_holds(prompts: Sequence[tuple[Code, list[Any]]]) -> Any:
    replies: list[Any] = []
    for place, (test, said) in enumerate(prompts):
        when = all_of([*(negated(earlier) for earlier, _ in prompts[:place]), test])
        replies += said if when == TRUE else [{"when": written(when), "say": lone(said)}]
    return lone(replies)


def _handlers(whole: Conversion, parent: Node, event: str, slot: str | None) -> list[dict[str, Any]]:
    cases = []
    for handler in whole.skill.handlers(parent, event):
        case = case_of(whole, handler, slot)
        step = _STEPS[event].get(handler.step.behavior)
        # The editor leaves a blank handler behind, after which Watson asks again.
        if step and (handler.step.behavior or case.keys() - {"when", COMMENT}) and "jump" not in case:
            case["next"] = step
        if not handler.disabled or "when" in case:
            cases.append(case)
    return trimmed(cases)
