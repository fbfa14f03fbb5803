"""A conversation's state between turns: how a turn leaves it, and what time and a new bot version do to it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from dimmi.bot.bot import Bot
from dimmi.dialogue.history import Event
from dimmi.dialogue.state import Form, State
from dimmi.dialogue.walk import Walk
from dimmi.nlu.data import Context

MAX_EXPECTED = 50
"""A question that invites more intents than this invites none in particular."""
MAX_CYCLES = 200


def refreshed(bot: Bot, state: State, now: datetime) -> State:
    """The state that a message meets: expired if it was idle, and without nodes that the bot no longer has."""
    idle = bot.file.idle
    if idle and state.time is not None and now.timestamp() - state.time > 60 * idle.minutes:
        return afresh(state, state.variables if "all" in idle.carry_over else idle.carry_over)

    if not (state.form or state.paused or state.completed) and (state.at is None or state.at in bot.nodes):
        return state

    def exists(form: Form | None) -> bool:
        return form is not None and form.node in bot.nodes and form.asking in bot.nodes[form.node].ask

    return replace(
        state,
        at=state.at if state.at in bot.nodes else None,
        form=state.form if exists(state.form) else None,
        paused=tuple(p for p in state.paused if (exists(p.form) if p.form else p.node in bot.nodes)),
        completed=state.completed if state.completed and state.completed.node in bot.nodes else None,
    )


def afresh(state: State, kept: Collection[str]) -> State:
    """A new conversation with the same user, who still has these variables."""
    unfinished = [form for form in (state.form, *(p.form for p in state.paused)) if form]
    spent = {*state.spent, *(slot for form in unfinished for slot in form.answered)}
    return State(
        variables={name: value for name, value in state.variables.items() if name in kept},
        spent=tuple(sorted(name for name in spent if name in kept)),
        hosted=tuple(name for name in state.hosted if name in kept),
        context=Context(language=state.context.language),
        time_zone=state.time_zone,
        memory=state.memory,
    )


def state_after(walk: Walk) -> State:
    if walk.forgotten:
        return State()
    before, file = walk.before, walk.bot.file
    worn = {name: left - (name not in walk.renewed) for name, left in walk.contexts.items()}
    said = tuple(replace(reply, handoff=None, pause=None) for reply in walk.replies[walk.repeat_from :])
    return State(
        started=True,
        turns=before.turns + 1,
        at=walk.at,
        resume=walk.resume and walk.at is not None,
        form=walk.form,
        paused=tuple(walk.paused),
        completed=_undoable(walk),
        variables=walk.variables,
        spent=tuple(sorted(walk.spent)),
        hosted=before.hosted,
        contexts={name: left for name, left in worn.items() if left},
        offers=tuple(walk.offers),
        said=said if walk.repairs("repeat") or file.disclose else (),
        cycles=dict(list(walk.cycles.items())[-MAX_CYCLES:]),
        events=_remembered(walk.events, file.history),
        fallbacks=walk.fallbacks,
        context=_context(walk),
        time_zone=walk.message.time_zone or before.time_zone,
        time=walk.setting.now.timestamp() if file.idle else None,
        memory=walk.memory,
    )


def after_aside(before: State, after: State) -> State:
    """A node that fired unasked leaves the conversation where it stood, unless it waits for an answer itself."""
    if not after.started:
        return after
    offers = (
        *after.offers,
        *(old for old in before.offers if all(old.value != o.value for o in after.offers)),
    )
    if after.at or after.form:
        return replace(after, offers=offers)
    changed = {name: getattr(after, name) for name in ("variables", "memory", "cycles", "time")}
    return replace(before, offers=offers, **changed)


def _undoable(walk: Walk) -> Form | None:
    is_held = walk.at and walk.at == walk.before.at and (walk.outcome == "fallback" or not walk.fired)
    if is_held and not walk.completed:
        return walk.before.completed  # The question that followed the form is still open.
    if not (walk.completed and walk.completed.answered and walk.repairs("correct")):
        return None
    then = walk.completed.before
    changed = {
        name: then.get(name)
        for name in {**then, **walk.variables}
        if then.get(name) != walk.variables.get(name)
    }
    return replace(walk.completed, before=changed)


def _remembered(events: list[Event], history: int) -> tuple[Event, ...]:
    """Without a history, `last_action` is still known."""
    return tuple(events[-history:] if history else [e for e in events if e.kind == "action"][-1:])


def _context(walk: Walk) -> Context:
    bot, form = walk.bot, walk.form
    waiting = bot.children.get(walk.at, []) if walk.at else []
    if walk.at and walk.resume:
        start = bot.position_of(walk.at)
        waiting = bot.children[bot.parents[walk.at]][start : start + MAX_EXPECTED + 1]
    expected = (i for name in waiting for i in bot.nodes[name].intent)
    context = replace(
        walk.before.context.after(walk.heard),
        agent=next((reply.text for reply in reversed(walk.replies) if reply.text), ""),
        expected=tuple(dict.fromkeys(expected if len(waiting) <= MAX_EXPECTED else ())),
    )
    if not form:
        return context
    # An answer goes on with the form's own request, whatever was said in between.
    asked = form.stage == "asking" and not bot.nodes[form.node].ask[form.asking].accept
    intent = next(iter(bot.nodes[form.node].intent), None)
    return replace(context, requested=(form.asking,) if asked else (), intent=intent)
