"""A stand-in for a bot's model, which knows what the user meant and errs at set rates."""

from datetime import datetime
from random import Random

from dimmi.dialogue.state import State
from dimmi.nlu.data import Understanding
from dimmi.nlu.entities import Recogniser
from dimmi.nlu.words import split_words
from dimmi.simulation.speaking import Utterance
from dimmi.simulation.wishes import Wishes
from dimmi.turn import Slot

MISSED = 0.05
MISSED_IF_GARBLED = 0.55
MISTAKEN = 0.35
"""The share of missed and unknown requests that get a wrong intent in place of none."""


class Listener:
    def __init__(self, wishes: Wishes, chance: Random) -> None:
        self.wishes, self.chance, self.intents = wishes, chance, list(wishes.examples)
        self.recogniser = Recogniser(wishes.bot.entities)

    def understand(self, said: Utterance, state: State, now: datetime) -> Understanding:
        chance, intent = self.chance, said.intent
        confidence = chance.uniform(0.75, 1) if intent else chance.uniform(0, 0.2)
        if said.foreign or (intent and chance.random() < (MISSED_IF_GARBLED if said.garbled else MISSED)):
            intent = chance.choice(self.intents) if self.intents and chance.random() < MISTAKEN else None
            confidence = chance.uniform(0.4, 0.85) if intent else chance.uniform(0, 0.2)
        entities = self._entities(said.text, state, now)
        return Understanding.given(
            intent,
            round(confidence, 3),
            slots=_slots(said, entities),
            entities=entities,
            language=self.wishes.language,
        )

    def _entities(self, text: str, state: State, now: datetime) -> tuple[Slot, ...]:
        """Found as the model finds them."""
        requested, language, words = state.context.requested, self.wishes.language, split_words(text)
        asked = self.recogniser.entities.type_of(requested[0]) if requested else None
        found = self.recogniser.find(text, words, language, now, asked)
        return tuple(self.recogniser.with_overlaps(found, text, words, language, now))


def _slots(said: Utterance, entities: tuple[Slot, ...]) -> tuple[Slot, ...]:
    slots = []
    for name, words in said.marked:
        if (start := said.text.lower().find(words.lower())) >= 0:
            end = start + len(words)
            typed = next(
                (each for each in entities if start <= each.start < end), Slot(start, end, name, words)
            )
            slots.append(Slot(typed.start, typed.end, name, typed.value, typed.entity, typed.details))
    return tuple(slots)
