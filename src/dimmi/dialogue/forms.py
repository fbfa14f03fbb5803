"""A form: take answers, ask for the rest, confirm, correct and cancel.

The functions that take a message give a `Move`: what the engine does next.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dimmi.bot.schema import FREE_TEXT, RESERVED, Question
from dimmi.dialogue import answers, choosing, phrases, speech
from dimmi.dialogue.cases import first_case, run_case
from dimmi.dialogue.state import Form, Offer, Paused
from dimmi.dialogue.walk import MAX_MISSES, Flow, Walk
from dimmi.nlu.data import SURE
from dimmi.nlu.phrases import cancels
from dimmi.nlu.words import key_of, name_as_words


@dataclass(frozen=True, slots=True)
class Complete:
    """The node has its answers, and goes on."""


@dataclass(frozen=True, slots=True)
class Released:
    """The form has given up, and the message is a new one."""

    node: str


Move = Flow | Complete | Released


def start(walk: Walk, name: str) -> Move:
    """Begin a form, or take up the run of it that a digression paused."""
    node = walk.bot.nodes[name]
    paused = next((each.form for each in walk.paused if each.node == name and each.form), None)
    walk.paused = [each for each in walk.paused if each.node != name]
    if walk.completed and walk.completed.node == name:
        walk.completed = None
    before = {slot: walk.variables[slot] for slot in node.ask if slot in walk.variables}
    walk.form = form = paused or Form(name, before=before)
    for slot in () if paused else walk.spent & before.keys():
        del walk.variables[slot]
    carried = {slot: value for slot, value in walk.heard.carried.items() if slot in node.ask}
    flow = _take(walk, {} if walk.message_used else {**carried, **_answers(walk, form)}) or Flow()
    empty = all(walk.variables.get(slot) is None for slot in node.ask)
    if empty and not flow.leaves and speech.say(walk, node.intro):
        flow = replace(flow, next=flow.next or "wait")
    return _proceed(walk, flow)


def hear(walk: Walk, form: Form) -> Move:
    """Take a message as an answer, a wish to stop, a correction, or a change of subject."""
    node, pressed = walk.bot.nodes[form.node], walk.pressed
    if form.stage != "asking":
        return _hear_confirmation(walk, form)
    kind, found = answers.type_of(walk.bot, form.node, form.asking), _answers(walk, form)
    is_open = not node.ask[form.asking].accept
    if pressed and not (pressed.intent or pressed.text or pressed.slots):
        # A label is understood like typed words, unless the author gave the button a value of its own.
        if not kind or form.asking not in found or pressed.value.casefold() != pressed.label.casefold():
            found[form.asking] = _as_answer(node.ask[form.asking], pressed.value)
    elif _cancels(walk, kind) and not (kind and form.asking in found):
        walk.enter(form.node)
        return _proceed(walk, Flow(next="cancel"), announce=True)
    elif mended := _correction(walk, form):
        found = mended
    elif form.asking not in found and (move := amend(walk)):
        return move
    else:
        words = (
            is_open
            and (kind == FREE_TEXT or not found)
            and answers.open_answer(kind, walk.message, walk.text)
        )
        if words and not first_case(walk, node.handlers):
            found = {form.asking: _as_answer(node.ask[form.asking], words)}
        if found and (kind != FREE_TEXT or pressed) and (other := _clear_request(walk, form)):
            return Flow(other)
    return _respond(walk, form, found)


def amend(walk: Walk) -> Move | None:
    """Run the form that the last message completed again, if this one corrects it."""
    done = walk.before.completed
    if not done or not (mended := _correction(walk, done)):
        return None
    if not done.acted:
        walk.restore(done.before)
    slots = walk.bot.nodes[done.node].ask
    walk.spent -= slots.keys()
    if walk.form and walk.form.digressions:  # It waits once more for the request that had interrupted it.
        choosing.pause(walk, Paused(walk.form.node, walk.form))
    walk.at, walk.form = None, replace(done, before={slot: walk.variables.get(slot) for slot in slots})
    walk.enter(done.node)
    return _proceed(walk, _take(walk, mended) or Flow())


def ask_again(walk: Walk, form: Form) -> Move:
    walk.form = form
    walk.enter(form.node)
    return _proceed(walk, Flow())


def cancel(walk: Walk, form: Form) -> None:
    walk.restore({slot: form.before.get(slot) for slot in form.answered})
    walk.close(form)


def _answers(walk: Walk, form: Form) -> dict[str, Any]:
    questions = walk.bot.nodes[form.node].ask
    slots = [
        slot for slot, question in questions.items() if not question.accept and walk.holds(question.when)
    ]
    missing = [slot for slot in slots if walk.variables.get(slot) is None]
    return answers.answers(walk.bot, form, slots, missing, walk.heard, walk.text)


def _as_answer(question: Question, value: Any) -> Any:
    return [value] if question.many else value


def _cancels(walk: Walk, kind: str | None = None) -> bool:
    """ "Cancel the booking" counts too, unless it is one of the bot's requests or any words are an answer."""
    heard = walk.heard
    request = heard.intent not in (None, walk.before.context.intent) and heard.confidence >= SURE
    loosely = kind != FREE_TEXT and phrases.says("give_up", walk.text)
    return walk.repairs("cancel") and (
        cancels(walk.text) or (loosely and not (request and choosing.has_node(walk)))
    )


def _correction(walk: Walk, form: Form) -> dict[str, Any]:
    return answers.correction(walk.bot, form, walk.heard, walk.text) if walk.repairs("correct") else {}


def _clear_request(walk: Walk, form: Form) -> str | None:
    """A message that could be the answer leaves the form only if it is clearly something else."""
    answering = sum(slot.end - slot.start for slot in walk.heard.slots if slot.slot == form.asking)
    clear = bool(walk.heard.intent) and walk.heard.confidence >= SURE and 2 * answering <= len(walk.text)
    return choosing.leave_form(walk, form) if clear and not walk.bot.nodes[form.node].digress_form else None


def _respond(walk: Walk, form: Form, found: Mapping[str, Any]) -> Move:
    node = walk.bot.nodes[form.node]
    walk.enter(form.node)
    walk.form = replace(form, misses=0, digressions=0)
    flow = _take(walk, found)
    if not (flow and flow.leaves) and (handler := first_case(walk, node.handlers)):
        handled = run_case(walk, handler)
        flow = _skipping(walk, form.asking, handled if handled != Flow() else flow or handled)
    if flow is not None:
        walk.renewed.update(walk.contexts)
        return _proceed(walk, flow)
    walk.fired.pop()
    walk.message_used = False
    del walk.changes_at[form.node]
    if other := choosing.leave_form(walk, form):
        return Flow(other)
    if walk.repairs("let_go") and form.misses >= MAX_MISSES:
        cancel(walk, form)
        return Released(form.node)
    walk.enter(form.node)
    walk.renewed.update(walk.contexts)
    walk.form, walk.outcome = replace(form, misses=form.misses + 1), "fallback"
    question = node.ask[form.asking] if form.stage == "asking" else Question()
    if not (missed := first_case(walk, question.missed)) and not question.retry and walk.repairs("let_go"):
        speech.say_wording(walk, "not_understood")
    return _proceed(walk, _skipping(walk, form.asking, run_case(walk, missed)))


def _take(walk: Walk, found: Mapping[str, Any]) -> Flow | None:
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
        walk.previous, form = walk.variables.get(slot), walk.form
        walk.assign({slot: value})
        walk.form = replace(form, answered=(*(each for each in form.answered if each != slot), slot))
        if walk.holds(question.valid):
            own = _skipping(walk, slot, run_case(walk, first_case(walk, question.found)))
        else:
            own = Flow(next="ask_again")
            speech.say(walk, question.invalid or speech.wording(walk, "invalid"))
        if own.next == "ask_again":
            walk.assign({slot: None})
        if own.leaves or own.next in ("finish", "cancel"):
            return own
        flow = own if own.next == "wait" else flow or Flow()
    return flow


def _skipping(walk: Walk, slot: str, flow: Flow) -> Flow:
    if flow.next == "skip" and walk.form:
        walk.form = replace(walk.form, skipped=(*walk.form.skipped, slot))
    return flow


def _proceed(walk: Walk, flow: Flow, announce: bool = False) -> Move:
    """Ask for the first missing answer or, with all in hand, confirm them and go on."""
    if not (form := walk.form):  # A case has restarted the conversation.
        return flow
    if flow.next == "cancel":
        cancel(walk, form)
        if announce:
            speech.say_wording(walk, "cancelled")
        return replace(flow, next=None)
    if flow.leaves:
        walk.close(form)
        return flow
    node, missing = walk.bot.nodes[form.node], _missing(walk, form)
    if flow.next == "finish":
        return _complete(walk, replace(form, skipped=(*form.skipped, *missing)))
    if missing:
        walk.form, question = replace(form, asking=missing[0], stage="asking"), node.ask[missing[0]]
        if flow.next != "wait":
            retry = form.misses and form.asking == missing[0] and question.retry
            walk.offers = []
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
        return _complete(walk, form)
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


def _complete(walk: Walk, form: Form) -> Move:
    walk.variables |= {slot: None for slot in walk.bot.nodes[form.node].ask if slot not in walk.variables}
    if form.acted:
        walk.corrected = {slot: old for slot, old in form.before.items() if old != walk.variables.get(slot)}
    walk.close(form)
    walk.completed = Form(
        form.node, answered=form.answered, skipped=form.skipped, before=dict(walk.variables)
    )
    return Complete()


def _hear_confirmation(walk: Walk, form: Form) -> Move:
    """Yes goes on. A new value is confirmed in turn. No asks what to change, and the form asks for that again."""
    questions, word = walk.bot.nodes[form.node].ask, walk.pressed and walk.pressed.value
    yes, no = (word == each or phrases.says(each, walk.text) for each in ("yes", "no"))
    found = _correction(walk, form) or _answers(walk, replace(form, asking=""))
    found = {slot: value for slot, value in found.items() if value != walk.variables.get(slot)}
    yes = yes or (not found and phrases.agrees(walk.text))
    words = f" {key_of(walk.text)} "
    named = [slot for slot in questions if f" {key_of(name_as_words(slot))} " in words]
    if found and not (yes or no) and (other := _clear_request(walk, form)):
        return Flow(other)
    if yes and form.stage == "confirming":
        walk.enter(form.node)
        return _complete(walk, form)
    if _cancels(walk) or (no and (form.acted or form.stage == "changing")):
        walk.enter(form.node)
        return _proceed(walk, Flow(next="cancel"), announce=True)
    if no:
        walk.enter(form.node)
        walk.form = replace(form, stage="changing", misses=0)
        speech.say_wording(walk, "change")
        return Flow()
    if not found and form.stage == "changing":
        if phrases.says("nothing", walk.text):
            return ask_again(walk, form)
        if not named and (other := choosing.leave_form(walk, form)):
            return Flow(other)
        walk.restore(dict.fromkeys(named or form.answered))
        return ask_again(walk, form)
    return _respond(walk, form, found)
