"""One turn, end to end: lease, understand, walk, call actions, commit, reply."""

import copy
import logging
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter
from sqlalchemy.exc import SQLAlchemyError

from dimmi.bot.bot import Bot
from dimmi.bot.loading import read_bot
from dimmi.dialogue.engine import advance, welcome
from dimmi.dialogue.hearing import hear
from dimmi.dialogue.session import refreshed
from dimmi.dialogue.state import Finished, Message, Pending, Result, State
from dimmi.errors import DimmiError, suggest
from dimmi.nlu.model import Model
from dimmi.runtime.actions import RESULT, Action, Call, call_action, load_actions
from dimmi.runtime.webhooks import load_webhooks
from dimmi.store.conversations import LEASE_SECONDS, Lease, Store
from dimmi.store.database import IN_MEMORY
from dimmi.training import models_of
from dimmi.turn import Acted, Reply, Turn

log = logging.getLogger(__name__)

LOGGED_INTENTS = 3
"""Enough of a ranking for a replay to ask again which of the closest was meant."""

_STATE = TypeAdapter(State)


@dataclass(frozen=True, slots=True)
class Answer:
    turn: Turn
    variables: Mapping[str, Any]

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
            **(handoffs[-1] if handoffs else {}),
        }


@dataclass(frozen=True, slots=True)
class _Loaded:
    bot: Bot
    model: Model
    actions: Mapping[str, Action]
    env: Mapping[str, str]


class Runtime:
    """Bots and the database that keeps their conversations. Bots that need training are trained first."""

    def __init__(self, bots: Path | Iterable[str | Path], database: str | Path = IN_MEMORY) -> None:
        self.bots: dict[str, Bot] = {}
        for bot in map(read_bot, [bots] if isinstance(bots, str | Path) else bots):
            if (twin := self.bots.setdefault(bot.name, bot)) is not bot:
                raise DimmiError(
                    f'{twin.folder} and {bot.folder} are both named "{bot.name}". Change one\'s `name`.'
                )
        every = list(self.bots.values())
        actions = [load_actions(bot) | load_webhooks(bot) for bot in every]
        self._store = Store(database)
        self._loaded = {
            each[0].name: _Loaded(*each, _environment(each[0]))
            for each in zip(every, models_of(every), actions, strict=True)
        }
        for bot in every:
            self._store.keep_graph(bot.name, bot.version, bot.graph)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def send(self, bot: str, message: Message, *, channel: str = "python", at: float | None = None) -> Answer:
        """Answer a message, sent now or `at` a Unix time. The turn is stored before this returns.

        Safe to call from many threads and processes: a conversation has one writer at a time.
        """
        loaded, began, sent = self._find(bot), time.perf_counter(), time.time() if at is None else at
        patience = (
            max(
                (action.seconds for action in loaded.actions.values()), default=loaded.bot.file.action_timeout
            )
            + 2 * LEASE_SECONDS
        )
        lease = self._store.lease(bot, message.conversation, patience, message.id)
        try:
            state = _STATE.validate_python(lease.state or {})
            if lease.answered:
                self._store.release(lease)
                return Answer(lease.answered, state.variables)
            now = datetime.fromtimestamp(
                sent, ZoneInfo(message.time_zone or state.time_zone or loaded.bot.file.time_zone)
            )
            state = refreshed(loaded.bot, state, now)
            done = self._walk(loaded, lease, state, message, now)
            turn = Turn(
                bot=bot,
                conversation=message.conversation,
                number=lease.turns + 1,
                text=state.words(message),
                replies=done.replies,
                nodes=done.nodes,
                outcome=done.outcome,
                intent=done.heard.intent,
                confidence=done.heard.confidence,
                slots=done.heard.slots,
                entities=done.heard.entities,
                ranking=tuple((each.intent, each.confidence) for each in done.heard.ranking[:LOGGED_INTENTS]),
                actions=done.calls,
                version=loaded.bot.version,
                user=message.user and self._store.pseudonym(message.user),
                time=sent,
                channel=channel,
                latency_ms=round((time.perf_counter() - began) * 1000, 2),
            )
            stored = _STATE.dump_python(done.state, mode="json", exclude_defaults=True)
            self._store.commit(lease, stored, turn, message.id)
        except BaseException:
            with suppress(SQLAlchemyError):  # If the database is the trouble, the lease runs out by itself.
                self._store.release(lease)
            raise
        return Answer(turn, done.state.variables)

    def welcome(self, bot: str, conversation: str) -> tuple[Reply, ...]:
        """The replies that a conversation's first answer starts with, to show before any message."""
        loaded = self._find(bot)
        now = datetime.now(ZoneInfo(loaded.bot.file.time_zone))
        return welcome(loaded.bot, now, seed_of(bot, conversation, 0), loaded.env)

    def _find(self, bot: str) -> _Loaded:
        if bot not in self._loaded:
            raise DimmiError(f'There is no bot "{bot}". {suggest(bot, self._loaded)}')
        return self._loaded[bot]

    def _walk(self, loaded: _Loaded, lease: Lease, state: State, message: Message, now: datetime) -> Finished:
        bot, text = loaded.bot, state.words(message)
        heard = hear(bot, state, text, partial(loaded.model.parse, now=now, language=message.language))
        seed = seed_of(bot.name, message.conversation, lease.turns)
        results: list[Result | None] = []
        while isinstance(
            step := advance(bot, state, message, heard, now, seed, results, env=loaded.env), Pending
        ):
            # A message without an id is known again by its place in the conversation and its content.
            again = message.id or (lease.turns, text, message.location)
            key = self._store.pseudonym(bot.name, message.conversation, again, len(results), step.action)
            given = {field.name: getattr(step, field.name) for field in fields(step)}
            call = Call(**copy.deepcopy(given), message=message, now=now, key=key)
            results.append(self._act(loaded, lease, step.action, call))
        if step.error:
            log.error("%s: %s", bot.name, step.error)
        return replace(step, calls=tuple(map(_with_effects, step.calls, results)))

    def _act(self, loaded: _Loaded, lease: Lease, name: str, call: Call) -> Result | None:
        if not (action := loaded.actions.get(name)):
            return None
        if (earlier := self._store.begin_action(lease, call.key, name, action.seconds)) is not None:
            return RESULT.validate_python(earlier)
        if result := call_action(name, action, call):
            self._store.end_action(call.key, RESULT.dump_python(result, mode="json"))
        return result


def _with_effects(call: Acted, result: Result | None) -> Acted:
    effects = result and RESULT.dump_python(result, mode="json", exclude={"variables"}, exclude_defaults=True)
    return replace(call, effects=effects or None)


def _environment(bot: Bot) -> dict[str, str]:
    """Only what the bot's expressions name, so that `{{ env }}` cannot list the server's secrets."""
    if missing := [name for name in bot.environment if name not in os.environ]:
        log.warning("%s: these environment variables are not set: %s.", bot.name, ", ".join(missing))
    return {name: os.environ[name] for name in bot.environment if name in os.environ}


def seed_of(bot: str, conversation: str, turns: int) -> str:
    return f"{bot} {conversation} {turns}"
