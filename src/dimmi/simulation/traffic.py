"""Hold the conversations of one bot, through the engine that serves it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random
from typing import Literal, get_args

from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.bot.bot import Bot
from dimmi.dialogue.results import Returned
from dimmi.dialogue.state import Message, State
from dimmi.errors import DimmiError, suggest
from dimmi.logs.conversation import SIMULATED, Conversation
from dimmi.runtime.runtime import seed_of
from dimmi.simulation.hearing import Listener
from dimmi.simulation.speaking import Utterance
from dimmi.simulation.users import Crowd, Talk, Trouble, Visit
from dimmi.simulation.wishes import Wishes
from dimmi.turn import MAX_TEXT, Turn

Nlu = Literal["own", "meant"]

TROUBLES: tuple[Trouble, ...] = ("unknown request",) * 3 + ("rambling",) * 2
DAY = 86_400
RATED = 0.06
"""The share of real users who leave a thumb."""


@dataclass(frozen=True, slots=True)
class Plan:
    conversations: int
    testers: float
    trouble: float
    days: int
    until: float
    seed: int
    nlu: Nlu
    live: bool

    def __post_init__(self) -> None:
        if self.conversations < 1 or not 1 <= self.days <= 3650:
            raise DimmiError("Simulate at least 1 conversation, over 1 to 3,650 days.")
        if not (0 <= self.testers <= 1 and 0 <= self.trouble <= 1):
            raise DimmiError("`testers` and `trouble` are shares of the conversations, from 0 to 1.")
        if self.nlu not in get_args(Nlu):
            raise DimmiError(f'There is no nlu "{self.nlu}". {suggest(self.nlu, get_args(Nlu))}')


class Traffic:
    def __init__(self, bot: Bot, name: str, plan: Plan) -> None:
        self.bot, self.name, self.plan = bot, name, plan
        self.chance = chance = Random(f"{name} {plan.seed}")
        wishes, self.zone = Wishes(bot), bot.zone
        self.crowd, self.rehearsal = Crowd(wishes, chance), Rehearsal(bot, plan.live)
        self.listener = Listener(wishes, chance) if plan.nlu == "meant" else None
        self.results = {} if plan.live else {action: wishes.results(action) for action in bot.actions}
        self.troubles: list[Trouble] = [*TROUBLES, "outage"] if bot.actions else [*TROUBLES]
        self.testers, self.users = chance.randint(1, 5), int(plan.conversations * chance.uniform(1, 6)) + 1

    def __iter__(self) -> Iterator[Conversation]:
        return map(self._conversation, range(1, self.plan.conversations + 1))

    def _conversation(self, number: int) -> Conversation:
        chance, plan = self.chance, self.plan
        real = chance.random() >= plan.testers
        trouble = chance.choice(self.troubles) if real and chance.random() < plan.trouble else None
        visit = Visit(chance.random(), chance.choice((1, 2, 2, 3, 3, 4)), trouble)
        user = (
            f"user-{self.testers + chance.randrange(self.users) if real else chance.randrange(self.testers)}"
        )
        # People write from morning to night, and testers in office hours.
        hour = chance.triangular(6, 23.5, 15) if real else chance.uniform(9, 18)
        start = plan.until - DAY * chance.randint(1, plan.days) + 3600 * hour
        first = Turn(self.name, f"{SIMULATED}-{plan.seed}-{number:06}", 0, user=user, time=start)
        turns = list(
            self._turns(first, visit, self.crowd.user if real else self.crowd.tester, 14 if real else 5)
        )
        if real and chance.random() < RATED:
            turns[-1] = replace(
                turns[-1], feedback=1 if chance.random() < (0.1 if visit.gave_up else 0.9) else -1
            )
        return Conversation(tuple(turns), egregious=real and visit.egregious, production=real)

    def _turns(
        self, turn: Turn, visit: Visit, person: Callable[[Visit], Talk], pace: float
    ) -> Iterator[Turn]:
        results = self._results(visit)
        if self.bot.file.opening:  # A client asks such a bot for its first words.
            yield (turn := self._turn(turn, Utterance(""), visit, results, 0))
        talk = person(visit)
        with closing(talk), suppress(StopIteration):
            said = next(talk)
            while True:
                seconds = pace * self.chance.lognormvariate(0, 0.6) + len(said.text) / 8
                yield (turn := self._turn(turn, said, visit, results, seconds))
                said = talk.send(visit.last)  # type: ignore[arg-type]

    def _results(self, visit: Visit) -> Mapping[str, Sequence[Returned]]:
        if visit.trouble == "outage":
            return dict.fromkeys(self.bot.actions, (None,))
        usual = self.chance.random() < 0.75
        return {name: [each[0] if usual else self.chance.choice(each)] for name, each in self.results.items()}

    def _turn(
        self,
        before: Turn,
        said: Utterance,
        visit: Visit,
        results: Mapping[str, Sequence[Returned]],
        seconds: float,
    ) -> Turn:
        state, time = visit.last.state if visit.last else State(), round((before.time or 0) + seconds, 3)
        now = datetime.fromtimestamp(time, self.zone)
        message = Message(conversation=before.conversation, text=said.text[:MAX_TEXT])
        heard = self.listener.understand(said, state, now) if self.listener else None
        seed = seed_of(self.name, before.conversation, before.number)
        visit.last = done = self.rehearsal.turn(state, Cue(message, now, seed, heard, results))
        return Turn(
            self.name,
            before.conversation,
            before.number + 1,
            state.words(message),
            done.replies,
            done.nodes,
            done.outcome,
            done.heard.intent,
            done.heard.confidence,
            version=self.bot.version,
            user=before.user,
            time=time,
            channel=SIMULATED,
        )
