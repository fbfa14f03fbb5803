"""What a node or a case does: set variables, call actions, speak, and say where to go."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from dimmi.bot.nodes import Act, Case, Node
from dimmi.bot.sandbox import ExpressionError
from dimmi.dialogue import history, speech
from dimmi.dialogue.clarifying import suggest
from dimmi.dialogue.results import Result, as_said
from dimmi.dialogue.scope import slot_values
from dimmi.dialogue.state import LISTS, Pending
from dimmi.dialogue.walk import Failed, Flow, Suspended, Walk
from dimmi.turn import Acted

MAX_ACTIONS = 50
"""Calls in one turn."""


def first_case(walk: Walk, cases: Sequence[Case]) -> Case | None:
    return next((case for case in cases if walk.holds(case.when)), None)


def run_case(walk: Walk, case: Case | None) -> Flow:
    """An action's jump overrules the rest. An inner case's jump overrules this one's."""
    if case is None:
        return Flow()
    walk.set(case.set)
    walk.set_contexts(case.contexts)
    flow, before = Flow(), len(walk.replies)
    for act in case.do:
        if (flow := _over(_act(walk, act), flow)).leaves:
            break
    if isinstance(case, Node) and case.aside:
        walk.events = history.set_aside(walk.events)
    if flow.leaves:
        return flow
    if not speech.say(walk, case.say, case.buttons) and len(walk.replies) > before:
        speech.offer_choices(walk, case.buttons)
    if case.suggest:
        suggest(walk, case.suggest)
    flow = _over(run_case(walk, first_case(walk, case.cases)), flow)
    if case.forget:
        walk.forget_paused()
    if case.restart:
        walk.restart()
    return _over(flow, Flow(case.jump, case.at, case.next))


def say_again(walk: Walk, case: Case | None) -> None:
    """A case's replies, without what it sets and calls."""
    if case:
        for act in case.do:
            if response := _response(walk, act.action):
                speech.say_response(walk, response)
        speech.say(walk, case.say, case.buttons)
        say_again(walk, first_case(walk, case.cases))


def _over(upper: Flow, lower: Flow) -> Flow:
    flow, after = upper if upper.leaves else lower, upper.next or lower.next
    return flow if flow.next == after else replace(flow, next=after)


def _response(walk: Walk, name: str) -> str | None:
    """For the intent `faq/hours`, the response `answer/hours` comes before `answer`."""
    member = (walk.heard.intent or "").partition("/")[2]
    return next((each for each in (f"{name}/{member}", name) if each in walk.bot.file.responses), None)


def _act(walk: Walk, act: Act) -> Flow:
    if response := _response(walk, act.action):
        _record(walk, act.action)
        speech.say_response(walk, response)
        return Flow()
    result = _call(walk, act)
    _record(walk, act.action)
    if result is None and not (act.optional or act.backup):
        raise Failed(f'the action "{act.action}" failed')
    if result is None and act.into:
        walk.assign({act.into: None})
    before = len(walk.replies)
    flow = _apply(walk, act, result) if result else Flow()
    if len(walk.replies) == before and not flow.leaves:
        speech.say(walk, act.backup)
    return flow


def _record(walk: Walk, action: str) -> None:
    if not (walk.node and walk.node.record is not None):
        walk.note("action", action)


def _call(walk: Walk, act: Act) -> Result | None:
    if len(walk.calls) >= MAX_ACTIONS:
        raise Failed(f"more than {MAX_ACTIONS} actions in one turn")
    arguments = walk.value(act.send)  # Also when the result is in hand, so that chance falls the same way.
    if in_hand := list(islice(walk.setting.results, 1)):
        [returned] = in_hand
    else:
        events, before = tuple(walk.events), len(walk.replies)
        if act.backup:
            before, walk.replies = 0, []  # This walk ends here, so it can be spoken over.
            with suppress(ExpressionError):
                speech.say(walk, act.backup)
        pending = Pending(
            action=act.action,
            variables=walk.variables,
            slots=slot_values(walk.heard),
            intent=walk.heard.intent,
            node=walk.fired[-1],
            arguments=arguments,
            text=walk.text,
            heard=walk.heard,
            events=events,
            contexts=walk.contexts,
            asking=(walk.form and walk.form.asking) or None,
            backup=tuple(walk.replies[before:]),
            corrected=walk.corrected,
            memory=walk.memory,
        )
        if act.backup or not walk.setting.act:
            raise Suspended(pending)
        returned = walk.setting.act(pending)
    result = returned if returned is None or isinstance(returned, Result) else Result(returned)
    walk.calls.append(Acted(act.action, result.variables if result else None))
    if result and walk.completed:
        walk.completed = replace(walk.completed, acted=True)
    return result


def _apply(walk: Walk, act: Act, result: Result) -> Flow:
    for said in map(as_said, result.replies):
        speech.say_for_action(walk, said)
    if result.handoff:
        speech.hand_off(walk, {})
    if result.restart:
        walk.restart()
    walk.remember(result.remember)
    if result.entities:
        lists = {**walk.memory.get(LISTS, {}), **result.entities}
        walk.remember({LISTS: {name: values for name, values in lists.items() if values} or None})
    if result.forget:
        walk.memory, walk.forgotten = {}, True
    whole = dict(result.variables) if result.value is None else result.value
    walk.assign({act.into: whole} if act.into else result.variables)
    walk.set_contexts(result.contexts)
    if result.aside:
        walk.events = history.set_aside(walk.events)
    if result.jump is None or result.jump in walk.bot.nodes:
        return Flow(result.jump, next=result.next)
    flow = _act(walk, Act(action=result.jump)) if result.jump else Flow()
    return _over(flow, Flow(next=result.next, stop=True))
