"""One turn of a conversation: the greeting if it is the first, the walk, and what is left if that fails."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType

from dimmi.bot.bot import Bot
from dimmi.bot.sandbox import ExpressionError
from dimmi.dialogue import repair, route, speech
from dimmi.dialogue.results import Returned
from dimmi.dialogue.session import afresh, after_aside, refreshed, state_after
from dimmi.dialogue.state import Finished, Message, Pending, State
from dimmi.dialogue.walk import Failed, Setting, Suspended, Walk
from dimmi.dialogue.wording import built_in
from dimmi.nlu.data import Understanding
from dimmi.turn import Reply

_NO_ENVIRONMENT: Mapping[str, str] = MappingProxyType({})


def advance(
    bot: Bot,
    state: State,
    message: Message,
    heard: Understanding,
    now: datetime,
    seed: str,
    results: Sequence[Returned] = (),
    *,
    env: Mapping[str, str] = _NO_ENVIRONMENT,
    opening: bool = False,
    node: str | None = None,
    act: Callable[[Pending], Returned] | None = None,
) -> Finished | Pending:
    """The turn for one message, or the next action that it needs.

    To resume, call again with that action's result added to `results`. The walk starts over and,
    being pure, comes the same way. With `opening`, a first message is itself the one that opens the dialog.
    With `node`, that node fires aside from the conversation, in place of any that the message would reach.
    `act` calls an action at once, which spares that walk. An action with a backup is still handed back.
    """
    setting, walks = Setting(bot, now, random.Random(seed), iter(results), env, act), list[Walk]()
    try:
        state = _with_hosts(refreshed(bot, state, now), message)
        if node:
            walks.append(Walk(setting, replace(state, at=None, form=None, paused=()), message, heard))
            route.fire(walks[0], node)
            return _finished(walks, after_aside(state, state_after(walks[0])))
        _take_turn(setting, state, message, heard, opening, walks)
    except Suspended as suspended:
        return suspended.pending
    except (ExpressionError, Failed) as error:
        return _undone(walks, str(error))
    return _finished(walks, state_after(walks[-1]))


def welcome(
    bot: Bot, now: datetime, seed: str, env: Mapping[str, str] = _NO_ENVIRONMENT
) -> tuple[Reply, ...]:
    """The replies that the first turn will start with, for a client that shows them before any message."""
    setting = Setting(bot, now, random.Random(seed), iter(()), env)
    walk = _unprompted(setting, State(), Message(conversation="welcome", text=""), None)
    with suppress(ExpressionError, Failed, Suspended):  # The first turn will meet it again.
        _greet(walk)
        repair.disclose(walk)
        return tuple(walk.replies)
    return ()


def _take_turn(
    setting: Setting, state: State, message: Message, heard: Understanding, opening: bool, walks: list[Walk]
) -> None:
    """Each walk goes into `walks` before it runs, so that the caller can tell how far a failed turn came."""
    file, walk = setting.bot.file, Walk(setting, state, message, heard)
    if state.started and walk.repairs("restart") and repair.asks_to(walk, "restart"):
        walks.append(walk)
        speech.say_wording(walk, "restarted")
        walks.append(_unprompted(setting, afresh(state, state.hosted), message, heard.language))
        _greet(walks[-1])
        return
    if not state.started:
        walks.append(greeting := _unprompted(setting, state, message, heard.language))
        _greet(greeting, opens := file.opening and not opening)
        repair.disclose(greeting)
        if greeting.fired and message.text is not None and not message.text.strip():
            return  # An empty first message asks for the opening and nothing more.
        state = replace(state_after(greeting), started=opens, turns=int(opens))
        walk = Walk(setting, state, message, heard)
    walks.append(walk)
    walk.fill_defaults()
    route.respond(walk)
    if not (walk.offers or walk.at or walk.form):
        walk.offers = walks[0].offers  # The greeting's buttons reach the user with this answer.


def _unprompted(setting: Setting, state: State, message: Message, language: str | None) -> Walk:
    empty = Message(conversation=message.conversation, text="", time_zone=message.time_zone)
    return Walk(setting, state, empty, Understanding(None, 0.0, language=language))


def _greet(walk: Walk, opens: bool = True) -> None:
    walk.fill_defaults()
    speech.say(walk, walk.bot.file.welcome)
    if opens and walk.bot.file.opening:
        route.open_dialog(walk)


def _with_hosts(state: State, message: Message) -> State:
    if not (given := message.variables):
        return state
    return replace(
        state,
        variables={**state.variables, **given},
        spent=tuple(name for name in state.spent if name not in given),
        hosted=tuple(dict.fromkeys((*state.hosted, *given))),
    )


def _finished(walks: Sequence[Walk], state: State, error: str | None = None) -> Finished:
    return Finished(
        state,
        tuple(reply for walk in walks for reply in walk.replies),
        tuple(name for walk in walks for name in walk.fired),
        walks[-1].outcome,
        walks[-1].heard,
        error,
        tuple(name for walk in walks for name in walk.actions),
        tuple(call for walk in walks for call in walk.calls),
    )


def _undone(walks: Sequence[Walk], why: str) -> Finished:
    """A polite reply and the state as it was, so that the user can say the same again."""
    walk = walks[-1]
    walk.replies, walk.outcome, walk.error, walk.sayings = [], "error", why, 0
    try:
        speech.say_wording(walk, "error")
    except (ExpressionError, Failed):
        walk.replies = []
        speech.say(walk, built_in(walk.language).error or ())
    time = walk.setting.now.timestamp() if walk.bot.file.idle else None
    where = f'node "{walk.fired[-1]}": ' if walk.fired else ""
    return _finished(walks, replace(walk.before, started=True, time=time), where + why)
