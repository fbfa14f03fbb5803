"""A bare answer that the open question did not ask for is still no request.

A model that was never shown "yes" or a phone number takes each for whichever request lies nearest.
"""

from dataclasses import replace

from dimmi.bot.bot import Bot, is_among
from dimmi.bot.conditions import intents_of
from dimmi.bot.examples import undashed
from dimmi.bot.parts import cases_of
from dimmi.dialogue import phrases
from dimmi.dialogue.state import State
from dimmi.nlu.data import Understanding
from dimmi.nlu.phrases import bare_answer, is_filler
from dimmi.nlu.words import split_words

DOUBT = 0.1
"""What is left of the confidence in such a request."""


def without_stray_intent(bot: Bot, state: State, text: str, heard: Understanding) -> Understanding:
    intent, word = heard.intent, next((each for each in ("yes", "no") if phrases.says(each, text)), None)
    if (
        state.waiting not in bot.nodes
        or intent is None
        or intent == state.context.intent
        or heard.confidence >= 1
        or not (word or _is_value(bot, text, heard))
        or _is_awaited(bot, state, intent)
        or (word and _is_taught(bot, intent, word))
    ):
        return heard
    ranking = tuple(replace(each, confidence=each.confidence * DOUBT) for each in heard.ranking)
    return replace(heard, intent=None, confidence=heard.confidence * DOUBT, ranking=ranking)


def _is_value(bot: Bot, text: str, heard: Understanding) -> bool:
    """Whether it is only digits, dates and the like. A listed value may well be a request: "agent"."""
    if len(text) > phrases.MAX_PHRASE or not (span := bare_answer(text)):
        return False
    values = [found for found in heard.entities if found.entity not in bot.file.entities]
    words = [word for word in split_words(text) if span[0] <= word.start < span[1]]
    rest = [w for w in words if not (w.text.isdecimal() or any(v.start <= w.start < v.end for v in values))]
    return len(rest) < len(words) and all(is_filler(word.text) for word in rest)


def _is_awaited(bot: Bot, state: State, intent: str) -> bool:
    """Whether the open form's questions, or the nodes that wait, name it."""
    conditions: list[str | None] = []
    if state.form:
        for question in bot.nodes[state.form.node].ask.values():
            conditions += [
                question.accept,
                *(each.when for case in question.found + question.missed for each in cases_of(case)),
            ]
    at = bot.parents[state.at] if state.at and state.resume and not state.form else state.waiting
    nodes = [bot.nodes[name] for name in bot.children.get(at, ())]
    conditions += (node.when for node in nodes)
    named = [name for each in filter(None, conditions) for name in intents_of(each)]
    return is_among(intent, [*named, *(name for node in nodes for name in node.intent)])


def _is_taught(bot: Bot, intent: str, word: str) -> bool:
    lines = (undashed(line) for lines in bot.file.intents.get(intent, {}).values() for line in lines)
    return any(phrases.says(word, line) for line in lines)
