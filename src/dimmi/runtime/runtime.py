"""One turn, end to end: read the conversation, work the turn out, commit, reply."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Self

from sqlalchemy.exc import SQLAlchemyError

from dimmi.bot.bot import Bot
from dimmi.dialogue.engine import welcome
from dimmi.dialogue.session import refreshed
from dimmi.dialogue.state import Message, State
from dimmi.environment import cores
from dimmi.nlu.model import Model
from dimmi.runtime import keeping
from dimmi.runtime.bots import Bots
from dimmi.runtime.cores import Cores
from dimmi.runtime.keeping import LATER, STATE, Outlet
from dimmi.runtime.turns import Attempt, Worked
from dimmi.runtime.turns import seed_of as seed_of
from dimmi.store import schedule
from dimmi.store.conversations import LEASE_SECONDS, Store
from dimmi.store.database import IN_MEMORY, ErasedError, LeaseError
from dimmi.store.writing import transact
from dimmi.turn import Reply, Turn

Prepare = Callable[[Bot, State, Message], tuple[State, Message]]
"""Adapts a message and the state that it meets, for a caller with a protocol of its own."""


@dataclass(frozen=True, slots=True)
class Answer:
    turn: Turn
    state: State
    repeated: bool = False
    """Whether the message's id had its turn already."""

    @property
    def variables(self) -> Mapping[str, Any]:
        return self.state.variables

    def to_json(self) -> dict[str, Any]:
        """What `dimmi chat --json` prints and the server answers. Variables are left to callers who may see them."""
        turn = self.turn
        handoffs = [{"handoff": reply.handoff} for reply in turn.replies if reply.handoff is not None]
        return {
            "replies": [reply.to_json() for reply in turn.replies],
            "intent": turn.intent,
            "confidence": turn.confidence,
            "slots": [slot.to_json() for slot in turn.slots],
            "nodes": list(turn.nodes),
            "outcome": turn.outcome,
            "turn": turn.number,
            **(handoffs[-1] if handoffs else {}),
        }


class Runtime:
    """Bots and the database that keeps their conversations. A bot that needs training is trained as it loads.

    With `preload`, only that many bots are loaded now, and each other one at its first message.
    `workers` is how many processes share this machine's cores.
    `public_url` is where users reach a server on the same database, for actions' links and pictures.
    "" is a server with no such address, whose pictures only its own clients can fetch.
    """

    def __init__(
        self,
        bots: Path | Iterable[str | Path],
        database: str | Path = IN_MEMORY,
        *,
        preload: int | None = None,
        workers: int = 1,
        public_url: str | None = None,
    ) -> None:
        self._address = public_url and public_url.rstrip("/")
        self._cores = Cores(max(cores() // workers, 1))
        # The bots come first, so that a mistake in one leaves no new database behind.
        first: list[Bot] = []
        self.hosted = Bots([bots] if isinstance(bots, str | Path) else bots, first.append, preload)
        self.store = store = Store(database)
        self.hosted.on_load = lambda bot: store.keep_graph(bot.name, bot.version, bot.graph)
        try:
            for bot in first:
                self.hosted.on_load(bot)
        except BaseException:
            self.close()
            raise
        self.folders = self.hosted.folders
        self.outlets: dict[str | None, Outlet] = {}
        """By channel."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def bot(self, name: str) -> Bot:
        return self.hosted[name].bot

    def model(self, name: str) -> Model:
        return self.hosted[name].model

    def send(
        self,
        bot: str,
        message: Message,
        *,
        channel: str = "python",
        at: float | None = None,
        prepare: Prepare | None = None,
        opening: bool = False,
    ) -> Answer:
        """Answer a message, sent now or `at` a Unix time. The turn is stored before this returns.

        Safe to call from many threads and processes: a conversation has one writer at a time.
        """

        def work(attempt: Attempt, state: State) -> Worked:
            now = attempt.now(state, message.time_zone)
            met = refreshed(attempt.loaded.bot, state, now), message
            return attempt.answer(*(prepare(attempt.loaded.bot, *met) if prepare else met), now, opening)

        user = message.user and self.store.pseudonym(message.user)
        return self._take_turn(bot, message, channel, user, at, work)

    def send_due(self, at: float | None = None) -> list[Turn]:
        """Give each scheduled message whose time has come its turn. A server does this by itself."""
        sent: list[Turn] = []
        while claimed := self.claim_due(at):
            sent += filter(None, (self.send_scheduled(due, at) for due in claimed))
        return sent

    def claim_due(self, at: float | None = None) -> list[schedule.Due]:
        now = time.time() if at is None else at
        return schedule.claim(self.store.engine, self.folders, now, has_outbox=bool(self.outlets))

    def send_scheduled(self, due: schedule.Due, at: float | None = None) -> Turn | None:
        """None if the message is no longer wanted, or had nothing to say."""
        if due.content == keeping.FAREWELL_SENT:
            keeping.finish_forgetting(self.store, due)
            return None
        later = LATER.validate_python(due.content)
        message = Message(conversation=due.conversation, text="", id=f"scheduled:{due.id}")

        def work(attempt: Attempt, state: State) -> Worked:
            since = self.store.turns_after(due.bot, due.conversation, due.after) if later.if_silent else []
            now = attempt.now(state)
            late = later.until is not None and now > later.until
            if (
                late
                or not all(turn.scheduled for turn in since)
                or not schedule.waits(self.store.engine, due)
            ):
                transact(self.store.engine, partial(schedule.strike, due=due))
                raise schedule.CancelledError
            if later.intent or later.node:  # It was asked for with these variables, however long ago.
                state = refreshed(attempt.loaded.bot, replace(state, time=None), now)
            return attempt.remind(state, later, message, now)

        with suppress(schedule.CancelledError, ErasedError):
            answer = self._take_turn(due.bot, message, due.channel, due.user, at, work, due)
            return None if answer.repeated or keeping.is_silent(answer.turn, due) else answer.turn
        return None

    def welcome(self, bot: str, conversation: str) -> tuple[Reply, ...]:
        """The replies that a conversation's first answer starts with, to show before any message."""
        loaded = self.hosted[bot]
        now = datetime.now(loaded.bot.zone)
        return welcome(loaded.bot, now, seed_of(bot, conversation, 0), loaded.env)

    def _take_turn(
        self,
        bot: str,
        message: Message,
        channel: str | None,
        user: str | None,
        at: float | None,
        work: Callable[[Attempt, State], Worked],
        due: schedule.Due | None = None,
    ) -> Answer:
        loaded, began = self.hosted[bot], time.perf_counter()
        longest = max(
            (each.seconds for each in loaded.actions.values()), default=loaded.bot.file.action_timeout
        )
        deadline = began + longest + 2 * LEASE_SECONDS
        first = None
        while True:
            place = self.store.read(
                bot, message.conversation, deadline - time.perf_counter(), message.id, user
            )
            first = first or place
            if place.erased not in (None, first.erased):
                raise ErasedError
            state = STATE.validate_python(place.state or {})
            if place.answered:
                return Answer(place.answered, state, repeated=True)
            try:
                moment = time.time() if at is None else at
                attempt = Attempt(
                    self.store, loaded, place, channel, user, moment, self._cores, self._address
                )
                # In a context of its own, or an idle thread's would keep this version of the bot alive.
                worked = copy_context().run(work, attempt, state)
                turn = replace(worked.turn, latency_ms=round((time.perf_counter() - began) * 1000, 2))
                keeping.keep(attempt, replace(worked, turn=turn), message.id, due, self.outlets.get(channel))
                return Answer(turn, worked.state)
            except BaseException as error:
                if place.leased:
                    with suppress(SQLAlchemyError):  # If the database is the trouble, the lease runs out.
                        self.store.release(place)
                # A turn that has called no action has done nothing yet, and simply starts over.
                if place.leased or type(error) is not LeaseError or time.perf_counter() > deadline:
                    raise
