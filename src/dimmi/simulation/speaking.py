"""Words for a wish, varied as people vary them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any

import regex

from dimmi.dialogue.answers import type_of
from dimmi.dialogue.state import Form
from dimmi.simulation.wishes import Wish, Wishes

_CODES = "#### ##### ###### ######## ########## ################ ###-###-#### A##### AB###### a#@example.org".split()
_WORD = re.compile(r"[^\W\d]{5,}")


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    intent: str | None = None
    """What the user means, if the bot has an intent for it."""
    marked: tuple[tuple[str, str], ...] = ()
    """Slots, each with its words."""
    foreign: bool = False
    """Whether it asks for what the bot does not know."""
    garbled: bool = False


class Voice:
    def __init__(self, wishes: Wishes, chance: Random) -> None:
        self.wishes, self.bot, self.phrases, self.chance = wishes, wishes.bot, wishes.phrases, chance
        self.marked: dict[str, list[str]] = {}
        for example in (example for examples in wishes.examples.values() for example in examples):
            for slot in example.slots:
                self.marked.setdefault(slot.slot, []).append(example.text[slot.start : slot.end])
        self._spellings = cache(self._all_spellings)

    def pick(self, phrases: Sequence[str]) -> str:
        """One of some phrases, with a digit for each `#`."""
        return re.sub("#", lambda _: str(self.chance.randint(1, 9)), self.chance.choice(phrases))

    def wording(self, wish: Wish, exact: bool = False) -> Utterance:
        """An example of the intent with other values in its slots, unless it is to be `exact`."""
        wanted, text, marked = dict(wish.values), wish.words, []
        if wish.intent:
            examples = self.wishes.examples[wish.intent]
            fitting = (e for e in examples if any(slot.slot in wanted for slot in e.slots))
            example = self.chance.choice([*fitting] or examples if wanted else examples)
            text = example.text
            for slot in reversed(example.slots):
                words = text[slot.start : slot.end]
                if slot.slot in wanted or not exact:
                    words = self.value(slot.slot, wanted.pop(slot.slot, None))
                text = text[: slot.start] + words + text[slot.end :]
                marked.append((slot.slot, words))
            text = f"{text} {wish.words}"
        more = [(name, self.value(name, value)) for name, value in wanted.items()]
        text = " ".join([text.strip(), *(words for _, words in more)]).strip()
        return Utterance(text or self.pick(self.phrases.values[""]), wish.intent, (*marked, *more))

    def value(self, name: str, wanted: Any = None) -> str:
        """Words for a value of a slot or an entity."""
        entity = self.bot.entities.type_of(name) or name
        if wanted is not None:
            return self.chance.choice([str(wanted), *self.bot.entities.lists.get(entity, {}).get(wanted, ())])
        own, frames = self._spellings(name, entity)
        return self.chance.choice(own) if own else self.pick(frames)

    def answer(self, form: Form) -> Utterance:
        if form.stage != "asking":
            return self.small_talk("yes")
        question = self.bot.nodes[form.node].ask[form.asking]
        if question.accept and (wishes := self.wishes.accepted(question.accept)):
            return self.wording(self.chance.choice(wishes))
        kind = type_of(self.bot, form.node, form.asking)
        typed = kind in self.bot.entities.names
        words = self.value(kind if kind and typed else form.asking)
        # Any frame round an answer without a type would become part of it.
        return Utterance(
            self.chance.choice(self.phrases.answers).format(words) if typed else words,
            None,
            ((form.asking, words),),
        )

    def small_talk(self, kind: str) -> Utterance:
        return Utterance(self.pick(self.phrases.small_talk[kind]), self.wishes.small_talk[kind])

    def foreign(self, topic: Sequence[str]) -> Utterance:
        return Utterance(self.pick(self.phrases.asking).format(self.pick(topic)), foreign=True)

    def typed(self, said: Utterance, care: float) -> Utterance:
        """With a user's own courtesies, letter case and slips. `care` runs from 0 to 1."""
        text, chance = said.text, self.chance
        if len(text) > 12 and self.wishes.language[:2] in ("en", "it"):
            if chance.random() < 0.25:
                text = f"{self.pick(self.phrases.before)} {text}"
            if chance.random() < 0.2:
                text = f"{text.rstrip('.?!')} {self.pick(self.phrases.after)}"
        if chance.random() > 0.6 + 0.4 * care:
            text = self._slip(text)
        if care < 0.5:
            text = text.lower().rstrip(".?!") or text
        elif care > 0.8:
            text = text[:1].upper() + text[1:]
        return replace(said, text=text)

    def garbled(self, said: Utterance) -> Utterance:
        """Half of a request, lost in a story and typed in haste."""
        words = said.text.split()
        kept = " ".join(word for word in words if self.chance.random() < 0.7) or said.text
        parts = [self._slip(self._slip(kept)), self.pick(self.phrases.stories)]
        return replace(said, text=", ".join(self.chance.sample(parts, 2)), garbled=True)

    def _slip(self, text: str) -> str:
        if not (words := list(_WORD.finditer(text))):
            return text
        word = self.chance.choice(words)
        at = self.chance.randrange(word.start() + 1, word.end() - 1)
        slip = self.chance.choice((text[at], text[at + 1] + text[at], text[at] * 2 + text[at + 1]))
        return text[:at] + slip + text[at + 2 :]

    def _all_spellings(self, name: str, entity: str) -> tuple[Sequence[str], Sequence[str]]:
        """The bot's own words for a kind of value, or else phrases to `pick` from."""
        entities, values = self.bot.entities, self.phrases.values
        if listed := entities.lists.get(entity):
            return [words for value, synonyms in listed.items() for words in (value, *synonyms[:3])], ()
        own = self.marked.get(name, [])
        if pattern := entities.patterns.get(entity):
            codes = [c for c in _CODES if regex.fullmatch(pattern, c.replace("#", "7"), regex.I, timeout=1)]
            return own, codes or _CODES
        if entity in entities.built_in:
            return (), values[entity]
        return own, next(phrases for key, phrases in values.items() if key in name.lower())
