"""Move a form along: take answers, ask for the rest, confirm, and end it. A `Move` is what the engine does next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dimmi.bot.nodes import RESERVED
from dimmi.bot.sandbox import shown
from dimmi.dialogue import answers, speech
from dimmi.dialogue.cases import first_case, run_case
from dimmi.dialogue.state import Form, Offer, Paused
from dimmi.dialogue.walk import Flow, Walk

MAX_WORDS = 20
"""Values for which a form remembers the user's own words."""


@dataclass(frozen=True, slots=True)
class Complete:
    """The node has its answers, and goes on."""


@dataclass(frozen=True, slots=True)
class Released:
    """The form has given up, and the message is a new one."""

    node: str


Move = Flow | Complete | Released


def ask_again(walk: Walk, form: Form) -> Move:
    walk.form = form
    walk.enter(form.node)
    return proceed(walk, Flow())


def resumed(walk: Walk, paused: Paused) -> Form | None:
    """Asking the price of another treatment does not change the one that is being booked."""
    walk.restore({slot: value for slot, value in paused.answers.items() if slot in walk.spent})
    return paused.form


def cancel(walk: Walk, form: Form) -> None:
    walk.restore({slot: form.before.get(slot) for slot in form.answered})
    walk.close(form)


def take(walk: Walk, found: Mapping[str, Any]) -> Flow | None:
    """Give each question its answer, in order. None if the message has no answer."""
    assert walk.form is not None
    flow, walk.message_used = None, True
    for slot, question in walk.bot.nodes[walk.form.node].ask.items():
        if not walk.form or not (slot in found or question.accept) or not walk.holds(question.when):
            continue
        if slot not in found and not walk.holds(question.accept):
            continue
        value = (
            found[slot]
            if slot in found
            else walk.value("{{ text }}" if question.value is None else question.value)
        )
        walk.previous, form, said = walk.variables.get(slot), walk.form, len(walk.replies)
        walk.assign({slot: value})
        answered = (*(each for each in form.answered if each != slot), slot)
        walk.form = replace(form, answered=answered, words=_words(walk, form))
        if walk.holds(question.valid) or (
            walk.repairs("correct") and _takes_other_reading(walk, slot, value)
        ):
            if answers.type_of(walk.bot, form.node, slot) in ("date", "time") and isinstance(value, str):
                walk.form = replace(walk.form, near={**form.near, slot: walk.variables[slot]})
            own = skipping(walk, slot, run_case(walk, first_case(walk, question.found)))
        else:
            own = Flow(next="ask_again")
            speech.say(walk, question.invalid or speech.wording(walk, "invalid"))
        if own.next == "ask_again":
            walk.assign({slot: None})
        elif slot in found and slot in form.answered and len(walk.replies) == said:  # Or a case has spoken.
            changed = walk.previous not in (None, walk.variables.get(slot))
            walk.mended += (walk.form or form).words_for(value) if changed else []
        if own.leaves or own.next in ("finish", "cancel"):
            return own
        flow = own if own.next == "wait" else flow or Flow()
    return flow


def _takes_other_reading(walk: Walk, slot: str, value: Any) -> bool:
    """Where 08:00 is refused, "8" may be 20:00."""
    assert walk.form is not None
    times = (each for each in walk.heard.entities if each.entity == "time" and each.value == value)
    if not (other := next(((each.details or {}).get("alternative") for each in times), None)):
        return False
    walk.assign({slot: other})
    if not (is_valid := walk.holds(walk.bot.nodes[walk.form.node].ask[slot].valid)):
        walk.assign({slot: value})
    return is_valid


def _words(walk: Walk, form: Form) -> dict[str, str]:
    found = (*walk.heard.entities, *walk.heard.slots)
    every = form.words | {shown(each.value): walk.text[each.start : each.end] for each in found}
    return dict([(value, words) for value, words in every.items() if words not in ("", value)][-MAX_WORDS:])


def skipping(walk: Walk, slot: str, flow: Flow) -> Flow:
    if flow.next == "skip" and walk.form:
        walk.form = replace(walk.form, skipped=(*walk.form.skipped, slot))
    return flow


def proceed(walk: Walk, flow: Flow, announce: bool = False) -> Move:
    """Ask for the first missing answer or, with all in hand, confirm them and go on."""
    if not (form := walk.form):  # A case has restarted the conversation.
        return flow
    if flow.next == "cancel":
        cancel(walk, form)
        if announce:
            speech.say_wording(walk, "kept" if form.acted else "cancelled")
        return replace(flow, next=None)
    if flow.leaves:
        walk.close(form)
        return flow
    node, missing = walk.bot.nodes[form.node], _missing(walk, form)
    if flow.next == "finish":
        return complete(walk, replace(form, skipped=(*form.skipped, *missing)))
    if missing:
        walk.form, question = replace(form, asking=missing[0], stage="asking"), node.ask[missing[0]]
        if flow.next != "wait":
            retry = form.misses and form.asking == missing[0] and question.retry
            walk.offers = []
            # A confirmation or the node's reply can show a new value. The next question would pass over it.
            if walk.mended and walk.repairs("correct"):
                speech.say_wording(walk, "corrected")
            speech.say(walk, retry or question.prompt, question.buttons)
    elif node.confirm or form.acted:
        walk.form = replace(form, asking=form.asking or next(iter(node.ask)), stage="confirming")
        if form.acted and form.answered:
            walk.previous = form.before.get(form.answered[-1])
        speech.say(walk, speech.wording(walk, "redo") if form.acted else node.confirm)
        labels = {
            word: walk.render(speech.translated(walk, speech.wording(walk, word))) for word in ("yes", "no")
        }
        speech.offer(walk, [Offer(label, word) for word, label in labels.items()])
    else:
        return complete(walk, form)
    return Flow()


def _missing(walk: Walk, form: Form) -> list[str]:
    missing: list[str] = []
    for slot, question in walk.bot.nodes[form.node].ask.items():
        if walk.variables.get(slot) is not None or slot in form.skipped or not walk.holds(question.when):
            continue
        # A default may rest on the answers before it, so it waits for them.
        if not missing and (default := _default(walk, form, slot)) not in (None, ""):
            walk.assign({slot: default})
        elif question.required:
            missing.append(slot)
    return missing


def _default(walk: Walk, form: Form, slot: str) -> Any:
    """It may read the question's own answer from the last run."""
    if (written := walk.bot.nodes[form.node].ask[slot].default) is None:
        return None
    earlier = {slot: form.before.get(slot)}
    with walk.scope.showing({"variables": walk.variables | earlier} | ({} if slot in RESERVED else earlier)):
        return walk.value(written)


def complete(walk: Walk, form: Form) -> Move:
    walk.variables |= {slot: None for slot in walk.bot.nodes[form.node].ask if slot not in walk.variables}
    if form.acted:
        walk.corrected = {slot: old for slot, old in form.before.items() if old != walk.variables.get(slot)}
    walk.close(form)
    walk.completed = replace(
        form, asking="", stage="asking", before=dict(walk.variables), misses=0, digressions=0, acted=False
    )
    return Complete()
