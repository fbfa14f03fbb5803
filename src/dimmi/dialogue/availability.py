"""Hear only the intents whose contexts are active."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from dimmi.bot.bot import Bot
from dimmi.nlu.data import Context, Ranked, Understanding
from dimmi.nlu.words import key_of

CLOSE = 0.25
"""The share of the best intent's confidence at which another may take its place."""

Parse = Callable[[str, Context], Understanding]


def available(
    bot: Bot, contexts: Collection[str], parse: Parse, text: str, context: Context
) -> Understanding:
    """What `parse` makes of a message, in the bot's own intents."""
    if not bot.file.requires:
        return accepted(bot, parse(text, context))
    head = bot.twins.head
    as_learnt = replace(
        context, intent=context.intent and head(context.intent), expected=tuple(map(head, context.expected))
    )
    heard = accepted(bot, parse(text, as_learnt))
    if context.requested and heard.intent and heard.intent == as_learnt.intent:
        return replace(heard, intent=context.intent)  # A form outlasts the contexts that opened it.
    return _narrowed(bot, contexts, text, heard) if heard.ranking else heard


def accepted(bot: Bot, heard: Understanding) -> Understanding:
    """With the likeliest intent, in a bot that rejects nothing. Mere signs and counterexamples have none."""
    if bot.file.reject or heard.intent or not heard.confidence:
        return heard
    return replace(heard, intent=heard.ranking[0].intent)


def _narrowed(bot: Bot, contexts: Collection[str], text: str, heard: Understanding) -> Understanding:
    """Of intents that fit a message about as well, the one that needs the most contexts is meant."""
    requires, twins, top = bot.file.requires, bot.twins, heard.ranking[0]

    def best(intents: Iterable[str]) -> str | None:
        active = (name for name in intents if all(needed in contexts for needed in requires.get(name, ())))
        return max(active, key=lambda name: len(requires.get(name, ())), default=None)

    ranking = [
        Ranked(name, each.confidence) for each in heard.ranking if (name := best(twins.group(each.intent)))
    ]
    if intent := best(twins.owners.get(key_of(text), ())):
        confidence = 1.0
    else:
        close = [each.intent for each in ranking if each.confidence >= CLOSE * top.confidence]
        # A model that is sure of one intent for "yep" leaves nothing to another that shares its "yes".
        kin = (each.intent for each in ranking if each.intent in twins.shared.get(top.intent, ()))
        intent = heard.intent and (best(close) or next(kin, None))
        if not intent:
            confidence = ranking[0].confidence if ranking else 0.0
            return replace(heard, intent=None, confidence=confidence, ranking=tuple(ranking))
        confidence = top.confidence
    others = (Ranked(e.intent, min(e.confidence, 1 - confidence)) for e in ranking if e.intent != intent)
    return replace(heard, intent=intent, confidence=confidence, ranking=(Ranked(intent, confidence), *others))
