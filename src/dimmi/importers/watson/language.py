"""A skill's intents, entities and counterexamples."""

import re
from collections.abc import Iterator, Mapping
from itertools import cycle

from dimmi.bot.saving import Noted
from dimmi.importers import names
from dimmi.importers.draft import Draft, Mark
from dimmi.importers.watson.skill import Example, Skill
from dimmi.importers.watson.vocabulary import Vocabulary
from dimmi.unicode import from_utf16

_REFERENCE = re.compile(r"(?<!\w)@(\w[\w-]*)(?::(?:\(([^()]+)\)|([\w-]+)))?")


def add_language(skill: Skill, vocabulary: Vocabulary, draft: Draft) -> None:
    if not (language := names.language(skill.language)):
        draft.notice(
            "language", f'"{skill.language}" names no language, so the bot is in English. Set `language`.'
        )
    draft.tree["language"] = language or "en"
    if draft.tree["language"][:2] not in ("en", "it"):
        for name in sorted(vocabulary.entities & {"sys-date", "sys-time"}):
            draft.lose(
                f'entity "{name}"',
                "dates and times in words, which are read in English and Italian. Digits work.",
            )
    _add_entities(skill, vocabulary, draft)
    words = {
        entity.entity: cycle(listed)
        for entity in skill.entities
        if (listed := [value.value for value in entity.values if not value.patterns])
    }
    for intent in skill.intents:
        draft.intent(intent.intent)
        for example in intent.examples:
            text = example.text if example.mentions else _with_values(example.text, words)
            if text != example.text:
                draft.notice(
                    f'intent "{intent.intent}"', "Each @entity in an example is now one of its values."
                )
            draft.example(intent.intent, text, _marks(example, vocabulary))
    for example in skill.counterexamples:
        draft.example(None, example.text)


def _add_entities(skill: Skill, vocabulary: Vocabulary, draft: Draft) -> None:
    system = [names.builtin(entity.entity) for entity in skill.entities if entity.entity.startswith("sys-")]
    draft.tree["built_in"] = Noted(list(filter(None, system)), "The system entities that the skill had on.")
    draft.tree["overlapping"] = True
    for entity in skill.entities:
        name, where = vocabulary.entity(entity.entity), f'entity "{entity.entity}"'
        if entity.entity.startswith("sys-"):
            continue
        if name != entity.entity:
            draft.notice(
                where, f'It is called "{name}", as a built-in entity that the skill uses has its name.'
            )
        patterns = vocabulary.patterns.get(entity.entity, {})
        listed = {value.value: value.synonyms for value in entity.values if not value.patterns}
        if listed or not patterns:
            draft.entity(name, listed)
        for pattern in patterns.values():
            draft.pattern(name, pattern, where)


def _with_values(text: str, words: Mapping[str, Iterator[str]]) -> str:
    return _REFERENCE.sub(lambda at: at[2] or at[3] or next(words[at[1]]) if at[1] in words else at[0], text)


def _marks(example: Example, vocabulary: Vocabulary) -> Iterator[Mark]:
    """Watson counts in UTF-16 units."""
    for mention in example.mentions:
        start, end = (from_utf16(example.text, place) for place in mention.location)
        yield Mark(start, end, vocabulary.entity(mention.entity))
