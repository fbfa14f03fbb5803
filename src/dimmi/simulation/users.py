"""How real users and testers behave. Each yields its messages, and is sent the bot's turn for each."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random
from typing import Literal, TypeVar

from dimmi.dialogue.state import Finished
from dimmi.simulation.speaking import Utterance, Voice
from dimmi.simulation.wishes import Wish, Wishes

Trouble = Literal["unknown request", "rambling", "outage"]
Talk = Generator[Utterance, Finished, None]
T = TypeVar("T")

MAX_ANSWERS = 8
"""Questions that a user answers for one request."""
LEAVING = 0.04
EGREGIOUS = 2
"""Failures after which a user who leaves unserved should have had a person's help."""


@dataclass
class Visit:
    """One conversation as its user lives it, which is more than its log shows."""

    care: float
    patience: int
    """Failures in a row that end it."""
    trouble: Trouble | None = None
    failures: int = 0
    gave_up: bool = False
    left: bool = False
    """Whether the user went away at a question."""
    last: Finished | None = None

    @property
    def egregious(self) -> bool:
        return self.failures >= (EGREGIOUS if self.gave_up else 2 * EGREGIOUS)


class Crowd:
    """The people who talk to one bot. Their tastes are drawn once, so that no two bots get the same traffic."""

    def __init__(self, wishes: Wishes, chance: Random) -> None:
        self.wishes, self.chance, self.voice = wishes, chance, Voice(wishes, chance)
        self.requests = chance.sample(wishes.requests, len(wishes.requests))
        self.topics = chance.sample(wishes.phrases.topics, chance.randint(3, 6))
        skew = chance.uniform(0.6, 1.3)
        self._weights = list(
            accumulate(rank**-skew for rank in range(1, len(self.requests) + len(self.topics)))
        )
        self.scripts = [chance.getrandbits(32) for _ in range(chance.randint(3, 15))]
        self.scripted = chance.uniform(0.2, 0.8)

    def user(self, visit: Visit) -> Talk:
        """Someone who comes for a few things, tries again when misunderstood, and in the end gives up."""
        chance, voice = self.chance, self.voice
        if visit.last and self.wishes.invited(visit.last.state) and chance.random() < 0.5:
            yield from self._answers(visit)
        elif self.wishes.small_talk["hello"] and chance.random() < 0.25:
            yield voice.typed(voice.small_talk("hello"), visit.care)
        count = chance.choice((1, 1, 1, 2, 2, 3))
        troubled = chance.randrange(count) if visit.trouble else None
        for number in range(count):
            if not (visit.gave_up or visit.left):
                yield from self._request(visit, visit.trouble if number == troubled else None)
        if visit.left:
            return
        if visit.gave_up:
            # Many leave without a word, and a few who were served grumble all the same.
            for phrases in (self.wishes.phrases.complaints, self.wishes.phrases.person):
                if chance.random() < 0.15 * visit.failures:
                    yield voice.typed(Utterance(voice.pick(phrases), foreign=True), visit.care)
        elif chance.random() < 0.03:
            yield Utterance(voice.pick(self.wishes.phrases.complaints), foreign=True)
        elif (
            self.wishes.small_talk[kind := chance.choice(("thanks", "thanks", "bye"))]
            and chance.random() < 0.5
        ):
            yield voice.typed(voice.small_talk(kind), visit.care)

    def tester(self, visit: Visit) -> Talk:
        """Someone who runs the same few scripts, pokes at the bot, or plays a user."""
        chance, voice = self.chance, self.voice
        if chance.random() < self.scripted:
            # The same seed gives the same words, for as long as the bot answers alike.
            voice.chance = script = Random(chance.choice(self.scripts))
            try:
                for wish in script.choices(self.requests, k=script.randint(1, 3)):
                    yield voice.wording(wish, exact=True)
                    for _ in range(script.randint(0, MAX_ANSWERS)):
                        if said := self._answer(visit, script):
                            yield said
            finally:
                voice.chance = chance
        elif chance.random() < 0.5:
            for _ in range(chance.choice((1, 1, 2, 4))):
                probe = Utterance(voice.pick(self.wishes.phrases.probes), foreign=True)
                said = chance.choice((probe, voice.wording(chance.choice(self.requests), exact=True)))
                yield said
                if chance.random() < 0.3:
                    yield said
        else:
            yield from self.user(visit)

    def _request(self, visit: Visit, trouble: Trouble | None) -> Talk:
        chance, voice = self.chance, self.voice
        wish, topic = self._favoured(self.requests), self._favoured(self.topics)
        for attempt in range(visit.patience):
            said = voice.foreign(topic) if trouble == "unknown request" else voice.wording(wish)
            if trouble == "rambling" and chance.random() < 0.8**attempt:
                said = voice.garbled(said)
            if attempt:
                said = replace(said, text=voice.pick(self.wishes.phrases.again).format(said.text))
            if (yield from self._served(visit, voice.typed(said, visit.care))):
                yield from self._answers(visit)
                return
        visit.gave_up = True

    def _answers(self, visit: Visit) -> Talk:
        missed = 0
        for _ in range(MAX_ANSWERS):
            if not (said := self._answer(visit, self.chance)):
                return
            if self.chance.random() < LEAVING:
                visit.left = True
                return
            missed = 0 if (yield from self._served(visit, said)) else missed + 1
            if missed >= visit.patience or (missed and visit.last and visit.last.outcome == "error"):
                visit.gave_up = True
                return

    def _answer(self, visit: Visit, chance: Random) -> Utterance | None:
        """What a user says to the bot's question, if it asked one."""
        if not visit.last or visit.last.outcome == "error":
            return None
        state, voice = visit.last.state, self.voice
        if state.offers and chance.random() < (0.7 if state.form or state.at else 0.4):
            offer = chance.choice(state.offers)
            return Utterance(offer.label, self.wishes.intent_of(offer.text or offer.label))
        if state.form:
            return voice.answer(state.form)
        if invited := self.wishes.invited(state):
            return voice.wording(chance.choice([wish for wish in invited if wish != Wish()] or invited))
        kind = chance.choice(("yes", "no"))
        asked = state.context.agent.endswith("?") and visit.last.outcome == "answered"
        # Rasa's stories wait at no node, so only a question mark shows that the bot expects a yes or a no.
        return (
            voice.small_talk(kind)
            if asked and self.wishes.bot.file.history and self.wishes.small_talk[kind]
            else None
        )

    def _served(self, visit: Visit, said: Utterance) -> Generator[Utterance, Finished, bool]:
        """Says something, and judges the reply as only the user can: by what was meant."""
        before, done = visit.last, (yield said)
        stuck = (
            before is not None and not said.intent and bool(done.replies) and done.replies == before.replies
        )
        mistaken = said.foreign or (
            said.intent is not None and done.heard.intent != said.intent and not self._answered(before, done)
        )
        failed = done.outcome != "answered" or mistaken or stuck
        visit.failures += failed
        return not failed

    @staticmethod
    def _answered(before: Finished | None, done: Finished) -> bool:
        """Whether a form took a message as its answer, whatever the intent."""
        return bool(before and before.state.form and before.state.form != done.state.form)

    def _favoured(self, choices: Sequence[T]) -> T:
        return self.chance.choices(choices, cum_weights=self._weights[: len(choices)])[0]
