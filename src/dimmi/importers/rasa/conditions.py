"""Rasa's tests of intents, slots, entities and history, as expressions."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from dimmi.dialogue.history import NO_INTENT, START
from dimmi.importers import names
from dimmi.importers.names import quoted
from dimmi.importers.rasa.cases import Fact
from dimmi.importers.rasa.domain import OTHER, Domain
from dimmi.importers.rasa.learning import Branch
from dimmi.importers.rasa.nlu import Vocabulary
from dimmi.importers.rasa_payloads import FALLBACK_INTENT

_MOMENT = '(entities.date or now.date) ~ "T" ~ (entities.time or "00:00") ~ ":00.000" ~ now.iso[-6:]'


def slot_value(slot: str) -> str:
    return names.reference(names.variable(slot))


def among(subject: str, values: Sequence[Any], negated: bool = False) -> str:
    if len(values) == 1:
        return f"{subject} {'!=' if negated else '=='} {quoted(values[0])}"
    return f"{subject} {'not in' if negated else 'in'} {quoted(values)}"


def all_of(tests: Iterable[str | None]) -> str:
    return " and ".join(filter(None, tests))


def condition(tests: Iterable[str | None]) -> dict[str, str]:
    """The `when` of a node or a rule, if there is anything to test."""
    whole = all_of(tests)
    return {"when": re.sub(r"^\(([^()]*)\)$", r"\1", whole)} if whole else {}


def any_of(tests: Sequence[str]) -> str:
    return tests[0] if len(tests) == 1 else f"({' or '.join(tests)})"


def intent_is(
    intents: Sequence[str], words: Vocabulary, negated: bool = False, subject: str = "intent"
) -> str:
    plain = [None if name == FALLBACK_INTENT else name for name in intents if name not in words.families]
    tests = [among(subject, plain, negated)] if plain else []
    sign = "not in" if negated else "in"
    tests += [f"{quoted(name + '/')} {sign} {subject}" for name in intents if name in words.families]
    return all_of(tests) if negated else any_of(tests)


def entity_value(entity: str, words: Vocabulary, many: bool = False) -> str:
    if entity == "time" and entity in words.dimensions:  # Duckling's is a date and a time in one.
        return f"({_MOMENT} if entities.date or entities.time)"
    return f"({_values(entity, words)} or none)" if many else f"{_values(entity, words)} | last"


def _values(entity: str, words: Vocabulary) -> str:
    return any_of([f"values_of({quoted(source)})" for source in words.sources(entity)])


def condition_of(branch: Branch, domain: Domain, words: Vocabulary) -> str:
    loop = among("active_loop", [branch.loop]) if branch.loop else "not active_loop"
    facts = (_fact(fact, value, domain, words) for fact, value in branch.facts)
    return all_of([loop if branch.loop_stated else None, _history(branch), *facts])


def _history(branch: Branch) -> str | None:
    if not branch.history:
        return None
    if branch.rule and len(branch.history) == 1 and (step := branch.history[0][0]) != NO_INTENT:
        # A rule sees every turn, also those that stories pass over.
        return "not last_action" if step == START else among("last_action", [step])
    return f"after({', '.join(quoted(steps if steps[1:] else steps[0]) for steps in branch.history)})"


def _fact(fact: Fact, value: Any, domain: Domain, words: Vocabulary) -> str:
    if fact.kind == "entity":
        is_moment = fact.name == "time" and "time" in words.dimensions
        return "(entities.date or entities.time)" if is_moment else _values(fact.name, words)
    slot, variable = domain.slots[fact.name], slot_value(fact.name)
    if fact.kind == "level":
        return f"{variable} {'<=' if value == slot.limits[0] else '>=' if value == slot.limits[1] else '=='} {value}"
    if slot.type == "list":
        return variable if value else f"not {variable}"
    if value is None or slot.type not in ("bool", "categorical"):
        return f"{variable} is {'none' if value is None else 'defined'}"
    if slot.type == "bool":
        # A button sends its truth as text.
        truth = among(variable, [True, "true", "True"], negated=not value)
        return truth if value else f"{variable} is defined and {truth}"
    if value != OTHER:
        return among(f"{variable} | lower", [str(value).lower()])
    others = [str(one).lower() for one in slot.values if one != OTHER]
    return f"{variable} is defined and {among(f'{variable} | lower', others, negated=True)}"
