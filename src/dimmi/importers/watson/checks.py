"""A slot's "Check for" and "Save it as": which messages answer a question, and with what."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dimmi.importers import names
from dimmi.importers.shapes import filled, lone
from dimmi.importers.watson.cases import written
from dimmi.importers.watson.code import TRUE, Code, all_of, any_of, choice, constant, infix
from dimmi.importers.watson.message import entity_of, with_seconds
from dimmi.importers.watson.places import RETIRED, Place
from dimmi.importers.watson.replies import replies_of
from dimmi.importers.watson.skill import Node, Skill
from dimmi.importers.watson.spel import Short

Rivals = Mapping[str, Sequence[str]]
"""For each entity, the variables of the slots that take it. Watson gives a value to only one of them."""

_ASKING = Code("form.asking")


@dataclass(frozen=True, slots=True)
class Check:
    slot: Node
    place: Place
    test: Code
    entity: str | None
    """The entity that is the whole condition."""
    value: Any
    effects: dict[str, Any]
    """What else an answer sets and says."""


def rivals_of(skill: Skill, slots: Mapping[str, Sequence[Node]]) -> Rivals:
    takers: dict[str, dict[str, None]] = {}
    for variable, own in slots.items():
        for handler in (handler for slot in own for handler in _inputs(skill, slot)):
            if entity := _taken(handler):
                takers.setdefault(entity, {})[names.variable(variable)] = None
    return {entity: list(variables) for entity, variables in takers.items() if len(variables) > 1}


def _inputs(skill: Skill, slot: Node) -> list[Node]:
    return [
        handler for handler in skill.handlers(slot, "input") if handler.conditions and not handler.disabled
    ]


def _taken(handler: Node) -> str | None:
    """The entity that a check takes, unless its author has already tied it to its own question."""
    found = re.match(r"@([\w-]+)(?![\w:-])", handler.conditions)
    return found[1] if found and "slot_in_focus" not in handler.conditions else None


def checks_of(slot: Place, variable: str, gate: Code, rivals: Rivals) -> Iterator[Check]:
    key = names.variable(variable)
    for handler in _inputs(slot.whole.skill, slot.node):
        place = Place(slot.whole, handler, slot.out, variable)
        tree = place.parsed_condition()
        test = all_of([gate, place.condition(tree), _turn(key, rivals.get(_taken(handler) or "", ()))])
        values = place.variables(handler.context)
        value = values.pop(key, True)
        if handler.actions:
            place.lose("the call in a slot's check. Put it under `found`.")
        effects = filled({"set": values, "say": lone(replies_of(place))})
        entity = entity_of(tree) if isinstance(tree, Short) else None
        yield Check(slot.node, place, test, entity, value, effects)


def _turn(key: str, rivals: Sequence[str]) -> Code:
    if not rivals:
        return TRUE
    if rivals[0] == key:
        return infix("not in", [_ASKING, constant(list(rivals[1:]))])
    return infix("==", [_ASKING, constant(key)])


def answering(checks: Sequence[Check], variable: str, rivals: Rivals) -> dict[str, Any]:
    """The keys of a question that take an answer. Of several checks, the first that holds gives the value."""
    if not checks:
        return {"accept": False}
    first, key = checks[0], names.variable(variable)
    retired = [check for check in checks if check.entity in RETIRED]
    if len(retired) == len(checks):
        return {}  # Without a type, any words answer.
    if len(checks) == 1 and (kind := _type(first, rivals)):
        if first.entity == "sys-time":
            exact = with_seconds(Code(names.reference(key))).template
            first.effects["set"] = {key: exact, **first.effects.get("set", {})}
        return {"type": kind, **({"eager": True} if first.entity in rivals else {})}
    tests, value = [check.test for check in checks], first.value
    if retired or any(check.value != value for check in checks):
        values = [c.place.code(c.place.node.context.get(variable, True), variable) for c in checks]
        if retired:
            tests.append(all_of([infix("==", [_ASKING, constant(key)]), Code("text")]))
            values.append(Code("text"))
        chosen = values.pop()
        for test, code in zip(tests[-2::-1], values[::-1], strict=True):
            chosen = choice(test, code, chosen)
        value = chosen.template
    return {"accept": written(any_of(tests)), "value": value}


def _type(check: Check, rivals: Rivals) -> str | None:
    """The entity of a check that a typed question does alike."""
    whole, entity = check.place.whole, check.entity
    if entity is None or entity not in whole.vocabulary.entities or entity in whole.vocabulary.patterns:
        return None
    # Unlike Watson, a type takes the number 0 and a bare "4" for a date, and nothing from a message that
    # answered another form. But only a type shares out the values of one message among rivals.
    if (entity.startswith("sys-") or check.slot.parent in whole.chained) and entity not in rivals:
        return None
    saved = check.place.translator.value(Short("@", entity)).template
    return whole.vocabulary.entity(entity) if check.value == saved else None
