"""An agent's entities, training phrases and the parameters that these mark."""

import re
from collections.abc import Iterator, Sequence

from dimmi.importers import names
from dimmi.importers.dialogflow.export import Entity, Intent, Phrase
from dimmi.importers.draft import Draft
from dimmi.importers.slots import Slots

_REFERENCE = re.compile(r"(?<!\S)@([\w-]+(?:\.[\w-]+)*)(?::([\w-]+))?")


def add_entities(draft: Draft, entities: Sequence[Entity]) -> None:
    known = {entity.name: entity for entity in entities}
    for entity in entities:
        where = f"entity @{entity.name}"
        if entity.automated_expansion:
            draft.lose(where, "its automated expansion. A question takes only the listed values.")
        for entry in entity.entries:
            inner = _REFERENCE.fullmatch(entry.value.strip())
            if entity.is_regexp:
                draft.pattern(entity.name, entry.value, where)
            elif inner and inner[1] in known and not known[inner[1]].is_regexp:
                plain = [each for each in known[inner[1]].entries if not _REFERENCE.search(each.value)]
                draft.entity(entity.name, {each.value: each.synonyms for each in plain})
            elif _REFERENCE.search(entry.value):
                draft.lose(
                    where, f'the composite entry "{entry.value}". Its slots keep the words as one text.'
                )
            else:
                draft.entity(entity.name, {entry.value: entry.synonyms})


def declare_parameters(slots: Slots, intent: Intent) -> dict[str, str]:
    """The variable of each of an intent's parameters, which is also its slot."""
    return {
        parameter.name: _declare(
            slots, parameter.name, "" if parameter.value.endswith(".original") else parameter.data_type
        )
        for parameter in intent.parameters
    }


def _declare(slots: Slots, name: str, kind: str) -> str:
    if not kind and name in slots.types:
        return name
    built_in = kind.startswith("@sys.") and kind != "@sys.any"
    return slots.declare(
        names.variable(name), kind if built_in else kind.removeprefix("@"), built_in=built_in
    )


def add_examples(slots: Slots, intent: Intent, variables: dict[str, str], language: str | None) -> None:
    """`language` is the agent's first, if it has several. A fallback's phrases are those to turn away."""
    aliases = {
        parameter.value[1:].removesuffix(".original"): variables[parameter.name]
        for parameter in intent.parameters
        if parameter.value.startswith("$") and not intent.copies(parameter)
    }
    if not intent.fallback_intent:
        slots.draft.intent(intent.name)
    for phrase in intent.user_says:
        parts = [
            (words, alias and (aliases.get(alias) or variables.get(alias) or _declare(slots, alias, kind)))
            for words, alias, kind in _pieces(phrase)
        ]
        slots.template(
            None if intent.fallback_intent else intent.name, parts, language and (phrase.lang or language)
        )


def _pieces(phrase: Phrase) -> Iterator[tuple[str, str, str]]:
    """The words, parameter and entity of each piece. A template, "to @city:goal", has no words for its slots."""
    for piece in phrase.data:
        if not phrase.is_template:
            yield piece.text, piece.alias if piece.text and piece.meta != "@sys.ignore" else "", piece.meta
            continue
        done = 0
        for mark in _REFERENCE.finditer(piece.text):
            yield piece.text[done : mark.start()], "", ""
            yield "", mark[2] or mark[1].removeprefix("sys."), f"@{mark[1]}"
            done = mark.end()
        yield piece.text[done:], "", ""
