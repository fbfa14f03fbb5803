"""Understand a message in the light of where the conversation stands."""

import re
from dataclasses import replace
from functools import partial

from dimmi.bot.bot import Bot
from dimmi.dialogue import answers
from dimmi.dialogue.availability import Parse, available
from dimmi.dialogue.completing import completed
from dimmi.dialogue.phrases import RESERVATION
from dimmi.dialogue.state import LISTS, Form, State
from dimmi.dialogue.strays import without_stray_intent
from dimmi.nlu.data import SURE, Understanding

MAX_REREADINGS = 3
"""How many of a form's latest questions a correction is tried as an answer to."""
_OPENING = re.compile(r"\W*\w[^,.;:!?]{0,60}(?=[,.;:!])")


def hear(bot: Bot, state: State, text: str, model: Parse) -> Understanding:
    """What a model's `parse` makes of a message. A correction or a long answer may take a second reading."""
    return completed(bot, state, text, _read(bot, state, text, model))


def _read(bot: Bot, state: State, text: str, model: Parse) -> Understanding:
    if given := state.memory.get(LISTS):
        lists = {
            name: each if isinstance(each, dict) else dict.fromkeys(each, ()) for name, each in given.items()
        }
        model = partial(model, lists=lists)  # type: ignore[call-arg]
    context, parse = state.context, partial(available, bot, state.contexts, model)
    if "correct" in bot.file.repair and answers.starts_correction(text):
        for form in (state.form, state.completed):
            if not (form and form.node in bot.nodes):
                continue
            # The pending "Which day?" would read the "three" of "no, three" as the third of the month.
            for back, slot in enumerate(reversed(form.answered[-MAX_REREADINGS:])):
                # "Actually, 4" answers "How many?", and is not the fourth for a day that was settled earlier.
                # "Sorry, 4" is not the fourth even for the last answer: it must have that one's type by itself.
                is_weak = back > 0 or answers.only_apologises(text)
                fits = is_weak and _answers_pending(bot, state, parse(text, context))
                if fits and back:
                    break
                for requested in [()] if fits else _readings(bot, form, slot):
                    heard = parse(text, replace(context, requested=requested))
                    if answers.correction(bot, form, heard, text):
                        return heard
    heard = parse(text, context)
    if heard.intent is None and not context.requested:
        # What the tagger guesses in a message that is out of scope is no value to keep.
        heard = replace(heard, slots=tuple(slot for slot in heard.slots if slot.entity))
    opening = _OPENING.match(text)
    if opening and _leads_nowhere(bot, state, heard) and not RESERVATION.search(text):
        # "Yes it is, and I have tried two cables" answers the question in its first words. "Yes, but" does not.
        first = parse(opening[0], context)
        if first.intent in context.expected and first.confidence >= SURE:
            return replace(heard, intent=first.intent, confidence=first.confidence, ranking=first.ranking)
    return without_stray_intent(bot, state, text, heard)


def _readings(bot: Bot, form: Form, slot: str) -> list[tuple[str, ...]]:
    """The questions to read a correction for. "No, 4" is a day only if the form has had no number."""
    is_day = slot in bot.nodes[form.node].ask and answers.type_of(bot, form.node, slot) == "date"
    return [(), (slot,)] if is_day else [(slot,)]


def _answers_pending(bot: Bot, state: State, heard: Understanding) -> bool:
    form = state.form
    if not (form and form.stage == "asking" and form.node in bot.nodes):
        return False
    if form.asking not in bot.nodes[form.node].ask:
        return False
    kind = answers.type_of(bot, form.node, form.asking)
    return kind is not None and any(value.entity == kind for value in heard.entities)


def _leads_nowhere(bot: Bot, state: State, heard: Understanding) -> bool:
    """Whether a message is neither an answer that the bot waits for nor surely a new request."""
    if (
        not state.at
        or state.at not in bot.nodes
        or not state.context.expected
        or heard.intent in state.context.expected
    ):
        return False
    under_way = bot.nodes[bot.top_of(state.at)].intent
    return heard.intent in (None, *under_way) or heard.confidence < SURE
