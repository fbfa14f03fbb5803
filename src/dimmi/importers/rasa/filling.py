"""Slot mappings as `fill` rules, and as what a form takes from the message that starts it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from dimmi.importers import names
from dimmi.importers.rasa.conditions import (
    all_of,
    among,
    any_of,
    condition,
    entity_value,
    intent_is,
    slot_value,
)
from dimmi.importers.rasa.domain import Domain, Mapping
from dimmi.importers.rasa.nlu import Vocabulary
from dimmi.importers.shapes import lone, with_texts

_LIKELIEST = "(intent or message.ranking[0].intent)"


def fill_rules(domain: Domain, words: Vocabulary) -> dict[str, Any]:
    fill = {}
    for name, slot in domain.slots.items():
        ways = [m for m in slot.mappings if m.type in ("from_entity", "from_intent", "from_text")]
        needed = (way for at, way in enumerate(ways) if not _is_needless(way, ways[:at], ways[at + 1 :]))
        if rules := [rule for way in needed for rule in _rules(name, way, domain, words)]:
            fill[names.variable(name)] = lone(rules)
    return fill


def first_values(form: str, domain: Domain, words: Vocabulary) -> dict[str, str]:
    """Mappings that need the form to be active get a second chance when it starts."""
    values = {}
    for name in domain.forms[form].slots:
        slot, options = domain.slots[name], []
        for way in slot.mappings:
            in_form = any(condition == (form, None) for condition in way.conditions)
            tests = [_wanted(way, words)]
            if way.type == "from_trigger_intent" and (in_form or not way.conditions):
                value, tests = names.quoted(way.value), [among("active_loop", [form], negated=True), *tests]
            elif (
                way.entity
                and in_form
                and _always(way) not in slot.mappings
                and not _is_shared(way, form, domain)
            ):
                value = entity_value(way.entity, words, slot.type == "list")
            else:
                continue
            options.append(f"({value} if {all_of(tests)})" if any(tests) else value)
        if options:
            defaults = "".join(f" | default({option})" for option in [*options[1:], slot_value(name)])
            values[names.variable(name)] = f"{{{{ {options[0]}{defaults} }}}}"
    return values


def custom_mappings(domain: Domain, words: Vocabulary) -> dict[str, str]:
    """The actions that extract slots, each with the condition under which it runs."""
    tests = defaultdict(list)
    for name, slot in domain.slots.items():
        for way in (way for way in slot.mappings if way.type == "custom" and way.action):
            tests[str(way.action)].append(
                all_of([_wanted(way, words), *_situation(name, way, domain, words)])
            )
    return {action: any_of(list(dict.fromkeys(each))) if all(each) else "" for action, each in tests.items()}


def _rules(name: str, way: Mapping, domain: Domain, words: Vocabulary) -> list[dict[str, Any]]:
    rule: dict[str, Any] = {}
    tests = list(_situation(name, way, domain, words))
    if way.intents and way.type == "from_intent":
        domain.intents |= {intent: domain.intents.get(intent, {}) for intent in way.intents}
        rule["intent"] = lone(list(way.intents))
    else:
        tests.append(_wanted(way, words))
    rule |= condition(tests)
    many = domain.slots[name].type == "list"
    if way.entity == "time" and "time" in words.dimensions:
        return [rule | {"value": f"{{{{ {entity_value('time', words)} }}}}"}]
    if way.entity:
        return [
            rule | {"slot": slot} | ({"many": True} if many else {}) for slot in words.sources(way.entity)
        ]
    value = "{{ text }}" if way.type == "from_text" else inert(way.value)
    return [rule | {"value": [value] if many else value}]


def inert(value: Any) -> Any:
    """A value whose texts are no templates."""
    return with_texts(value, names.literal)


def _wanted(way: Mapping, words: Vocabulary) -> str:
    if way.intents:
        # A name or an address is out of scope for dimmi's model, where Rasa's took the nearest intent.
        is_answer = way.type in ("from_text", "from_entity")
        return intent_is(way.intents, words, subject=_LIKELIEST if is_answer else "intent")
    return intent_is(way.not_intents, words, negated=True) if way.not_intents else ""


def _situation(name: str, way: Mapping, domain: Domain, words: Vocabulary) -> Iterator[str]:
    by_question: dict[str | None, list[str | None]] = defaultdict(list)
    for loop, question in way.conditions:
        by_question[question if loop else None].append(loop)
    if by_question:
        # Once another request has interrupted a form, the next message is no answer to its question.
        yield any_of(
            [
                f"{among('last_action', forms)} and {among('requested_slot', [question])}"
                if question
                else among("active_loop", forms)
                for question, forms in by_question.items()
            ]
        )
    named = {form for form, _ in way.conditions}
    for form_name, form in domain.forms.items():
        if named and form_name not in named:
            continue
        elsewhere = [] if len(named) == 1 else [among("active_loop", [form_name], negated=True)]
        if form.ignored_intents and not way.intents:
            yield any_of([*elsewhere, intent_is(form.ignored_intents, words, negated=True)])
        if name in form.slots and _is_shared(way, form_name, domain):
            yield any_of([*elsewhere, among("requested_slot", [name])])


def _is_shared(way: Mapping, form: str, domain: Domain) -> bool:
    """An entity that fits two of a form's slots goes only to the one that was asked for."""
    takers = sum(way in domain.slots[name].mappings for name in domain.forms[form].slots)
    return bool(way.entity) and takers > 1


def _always(way: Mapping) -> Mapping:
    return Mapping("from_entity", way.entity)


def _is_needless(way: Mapping, earlier: list[Mapping], later: list[Mapping]) -> bool:
    """Whether the slot takes this entity from any message anyway, before another mapping can get in between."""
    alike = takewhile(lambda other: other.entity == way.entity, later)
    return bool(way.entity) and _always(way) in (*earlier, *alike)
