"""Understand a message in the light of where the conversation stands."""

import re
from collections.abc import Callable
from dataclasses import replace

from dimmi.bot.bot import Bot
from dimmi.dialogue import forms
from dimmi.dialogue.state import State
from dimmi.nlu.data import SURE, Context, Understanding

_OPENING = re.compile(r"\W*\w[^,.;:!?]{0,60}(?=[,.;:!])")
_RESERVATION = re.compile(
    r"\?|\b(?:but|wait|hold on|actually|unless|if|ma|però|aspetta|anzi|se)\b", re.IGNORECASE
)


def hear(bot: Bot, state: State, text: str, parse: Callable[[str, Context], Understanding]) -> Understanding:
    """What a model's `parse` makes of a message. A correction or a long answer may take a second reading."""
    context, form = state.context, forms.open_form(bot, state)
    if form and form.values and forms.starts_correction(text):
        # The pending "Which day?" would read the "three" of "no, three" as the third of the month.
        heard = parse(text, replace(context, requested=tuple(forms.answered(bot, form)[:1])))
        if forms.correction(bot, form, heard, text):
            return heard
    heard = parse(text, context)
    opening = _OPENING.match(text)
    if opening and _leads_nowhere(bot, state, heard) and not _RESERVATION.search(text):
        # "Yes it is, and I have tried two cables" answers the question in its first words. "Yes, but" does not.
        first = parse(opening[0], context)
        if first.intent in context.expected and first.confidence >= SURE:
            return replace(heard, intent=first.intent, confidence=first.confidence, ranking=first.ranking)
    return heard


def _leads_nowhere(bot: Bot, state: State, heard: Understanding) -> bool:
    """Whether a message is neither an answer that the bot waits for nor surely a new request."""
    if state.at not in bot.nodes or not state.context.expected or heard.intent in state.context.expected:
        return False
    under_way = bot.file.dialog[bot.graph.vertices[state.at].coordinate[0] - 1].intent
    return heard.intent in (None, *under_way) or heard.confidence < SURE
