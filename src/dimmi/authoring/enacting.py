"""Turn a step of a conversation test into the message and the results that the engine takes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import zip_longest
from typing import Any

from pydantic import ValidationError

from dimmi.authoring.differences import Difference
from dimmi.authoring.names import is_intent
from dimmi.authoring.rehearsal import Cue
from dimmi.bot.bot import Bot
from dimmi.bot.sandbox import shown
from dimmi.bot.scripts import FAIL, Given, Script, Step
from dimmi.dialogue.results import Returned
from dimmi.dialogue.state import Message, State
from dimmi.errors import DimmiError, suggest
from dimmi.nlu.data import Understanding
from dimmi.runtime.actions import RESULT
from dimmi.turn import Location, Slot


def cue_of(bot: Bot, script: Script, step: Step, state: State, now: datetime, seed: str) -> Cue:
    # A turn that gives only values reads as if the user had typed them.
    values = ", ".join(shown(given.value) for given in (*step.slots, *step.entities))
    if not (values or state.started) and bot.file.opening and step.intent:
        values = step.intent  # An empty first message would only ask for the opening.
    text = None if step.button is not None or step.location else values if step.user is None else step.user
    labelled = (offer.value for offer in state.offers if offer.label == step.button)
    message = Message(
        conversation="test",
        text=text,
        button=next(labelled, step.button),
        location=Location(**step.location.model_dump()) if step.location else None,
        language=script.language,
        time_zone=script.time_zone,
        variables=step.variables or None,
    )
    pressed = state.pressed(message)
    heard = None
    if step.understood or not state.words(message) or (pressed and pressed.intent and step.button):
        heard = _understanding(bot, step, state.words(message), script.language or bot.file.language[0])
    results = {
        action: [
            _result(script, *call)
            for call in zip_longest(step.results.get(action, ()), step.effects.get(action, ()))
        ]
        for action in {*step.results, *step.effects}
    }
    return Cue(message, now, seed, heard, results)


def _result(script: Script, variables: Any, effects: Mapping[str, Any] | None) -> Returned:
    if variables == FAIL or not effects:
        return None if variables == FAIL else variables or {}
    try:
        return RESULT.validate_python({**effects, "variables": variables or {}})
    except ValidationError as error:
        wrong = error.errors()[0]
        raise DimmiError(f'test "{script.name}": `{wrong["loc"][0]}` in `effects`: {wrong["msg"]}.') from None


def _understanding(bot: Bot, step: Step, text: str, language: str) -> Understanding:
    taken: list[Slot] = []

    def placed(given: Given) -> Slot:
        """At its words in the text, or else beyond the text's end, so that two values never overlap."""
        words, after = shown(given.value).lower(), max((len(text), *(slot.end for slot in taken)))
        start = text.lower().find(words)
        while start >= 0 and words and any(s.start < start + len(words) and start < s.end for s in taken):
            start = text.lower().find(words, start + 1)
        start = given.start if given.start is not None else start if start >= 0 else after
        entity = given.entity or bot.entities.type_of(given.slot)
        taken.append(
            Slot(start, given.end or start + len(words), given.slot, given.value, entity, given.details)
        )
        return taken[-1]

    slots, loose = tuple(map(placed, step.slots)), tuple(map(placed, step.entities))
    typed = [replace(slot, slot=slot.entity) for slot in slots if slot.entity]
    entities = sorted(
        [*typed, *(replace(s, entity=s.entity or s.slot) for s in loose)], key=lambda s: s.start
    )
    confidence = step.confidence if step.intent or "confidence" in step.model_fields_set else 0
    return Understanding.given(
        step.intent, confidence, slots=slots, entities=tuple(entities), language=language
    )


def slips(bot: Bot, step: Step, state: State) -> Iterator[Difference]:
    """Names in a test that lead nowhere, which would otherwise pass as a fallback or an empty result."""
    if step.intent and not is_intent(bot, step.intent):
        remedy = suggest(step.intent, bot.file.intents)
        yield Difference("given intent", (step.intent,), (f"No such intent. {remedy}",))
    known = {*bot.actions, *bot.served}
    for action in step.results.keys() - known:
        yield Difference("given result", (action,), (f"No such action. {suggest(action, known)}",))
    if step.button is not None and not any(step.button in (o.label, o.value) for o in state.offers):
        yield Difference("button on offer", (step.button,), tuple(offer.label for offer in state.offers))
