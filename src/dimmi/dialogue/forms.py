"""What a message means to a form's question: an answer, a correction, a wish to stop, or another request."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dimmi.bot.nodes import FREE_TEXT, Question
from dimmi.dialogue import answers, asides, choosing, phrases, speech
from dimmi.dialogue.asking import Move, Released, cancel, proceed, resumed, skipping, take
from dimmi.dialogue.cases import first_case, run_case
from dimmi.dialogue.completing import noting_part_of_day
from dimmi.dialogue.state import Form
from dimmi.dialogue.walk import MAX_MISSES, Flow, Walk
from dimmi.nlu.data import SURE
from dimmi.nlu.phrases import cancels


def start(walk: Walk, name: str) -> Move:
    """Begin a form, or take up the run of it that a digression paused."""
    node = walk.bot.nodes[name]
    paused = next((resumed(walk, each) for each in walk.paused if each.node == name and each.form), None)
    walk.paused = [each for each in walk.paused if each.node != name]
    if walk.completed and walk.completed.node == name:
        walk.completed = None
    before = {slot: walk.variables[slot] for slot in node.ask if slot in walk.variables}
    walk.form = form = noting_part_of_day(
        walk.bot, paused or Form(name, before=before), walk.heard, walk.text
    )
    for slot in () if paused else walk.spent & before.keys():
        del walk.variables[slot]
    carried = {slot: value for slot, value in walk.heard.carried.items() if slot in node.ask}
    flow = take(walk, {} if walk.message_used else {**carried, **answered(walk, form)}) or Flow()
    empty = all(walk.variables.get(slot) is None for slot in node.ask)
    if empty and not flow.leaves and speech.say(walk, node.intro):
        flow = replace(flow, next=flow.next or "wait")
    return proceed(walk, flow)


def hear(walk: Walk, form: Form) -> Move:
    """Take a message as an answer, a wish to stop, a correction, or a change of subject."""
    node, pressed = walk.bot.nodes[form.node], walk.pressed
    kind, found = answers.type_of(walk.bot, form.node, form.asking), answered(walk, form)
    is_open = not node.ask[form.asking].accept
    # "Stop" may be a value in the entity's list. What the tagger only guesses at is none.
    is_listed = form.asking in found and any(each.entity == kind for each in walk.heard.entities)
    if pressed and not (pressed.intent or pressed.text or pressed.slots):
        # A label is understood like typed words, unless the author gave the button a value of its own.
        if not kind or form.asking not in found or pressed.value.casefold() != pressed.label.casefold():
            found[form.asking] = _as_answer(node.ask[form.asking], pressed.value)
    elif wants_to_stop(walk, kind) and (kind in (None, FREE_TEXT) or not is_listed):
        walk.enter(form.node)
        return proceed(walk, Flow(next="cancel"), announce=True)
    elif mended := correction(walk, form):
        found = mended
    elif form.asking not in found and (move := amend(walk)):
        return move
    else:
        words = (
            is_open
            and (kind == FREE_TEXT or not found)
            and answers.open_answer(form.asking, kind, walk.message, walk.text)
        )
        if words and not first_case(walk, node.handlers):
            found = {form.asking: _as_answer(node.ask[form.asking], words)}
        if found and (kind != FREE_TEXT or pressed) and (other := clear_request(walk, form)):
            return Flow(other)
        if is_open and kind is None and not form.misses and _is_unheeded_request(walk, form):
            found = {}
    return respond(walk, form, found)


def amend(walk: Walk) -> Move | None:
    """Run the form that the last message completed again, if this one corrects it."""
    done = walk.before.completed
    if not done or not (mended := correction(walk, done)):
        return None
    if not done.acted:
        walk.restore(done.before)
    slots = walk.bot.nodes[done.node].ask
    walk.spent -= slots.keys()
    if walk.form and walk.form.digressions:  # It waits once more for the request that had interrupted it.
        choosing.pause(walk, walk.form.node, walk.form)
    walk.at, walk.form = None, replace(done, before={slot: walk.variables.get(slot) for slot in slots})
    walk.enter(done.node)
    return proceed(walk, take(walk, mended) or Flow())


def answered(walk: Walk, form: Form) -> dict[str, Any]:
    questions = walk.bot.nodes[form.node].ask
    slots = [
        slot for slot, question in questions.items() if not question.accept and walk.holds(question.when)
    ]
    missing = [slot for slot in slots if walk.variables.get(slot) is None]
    return asides.meant(walk, form, answers.answers(walk.bot, form, slots, missing, walk.heard, walk.text))


def _as_answer(question: Question, value: Any) -> Any:
    return [value] if question.many else value


def wants_to_stop(walk: Walk, kind: str | None = None) -> bool:
    """ "Cancel the booking" counts too, unless it is one of the bot's requests or any words are an answer."""
    heard = walk.heard
    request = heard.intent not in (None, walk.before.context.intent) and heard.confidence >= SURE
    loosely = kind != FREE_TEXT and phrases.says("give_up", walk.text)
    return walk.repairs("cancel") and (
        cancels(walk.text) or (loosely and not (request and choosing.has_node(walk)))
    )


def correction(walk: Walk, form: Form) -> dict[str, Any]:
    return answers.correction(walk.bot, form, walk.heard, walk.text) if walk.repairs("correct") else {}


def clear_request(walk: Walk, form: Form) -> str | None:
    """A message that could be the answer leaves the form only if it is clearly something else."""
    gives_way = _is_request(walk, form) and not walk.bot.nodes[form.node].digress_form
    return choosing.leave_form(walk, form) if gives_way else None


def _is_request(walk: Walk, form: Form) -> bool:
    heard, words = walk.heard, walk.text.strip(" .!")
    answering = sum(slot.end - slot.start for slot in heard.slots if slot.slot == form.asking)
    corrects = any(
        slot.slot in walk.bot.nodes[form.node].ask and walk.text[slot.start : slot.end] == words
        for slot in heard.slots
    )
    return (
        bool(heard.intent) and heard.confidence >= SURE and 2 * answering <= len(walk.text) and not corrects
    )


def _is_unheeded_request(walk: Walk, form: Form) -> bool:
    """ "When are you open" is no name, even where it may not interrupt. Said twice, it is the answer."""
    other = walk.heard.intent not in (walk.before.context.intent, *walk.bot.nodes[form.node].intent)
    return other and _is_request(walk, form) and choosing.has_node(walk)


def respond(walk: Walk, form: Form, found: Mapping[str, Any]) -> Move:
    node, form = walk.bot.nodes[form.node], noting_part_of_day(walk.bot, form, walk.heard, walk.text)
    walk.enter(form.node)
    walk.form = replace(form, misses=0, digressions=0)
    flow = take(walk, found)
    if not (flow and flow.leaves) and (handler := first_case(walk, node.handlers)):
        handled = run_case(walk, handler)
        flow = skipping(walk, form.asking, handled if handled != Flow() else flow or handled)
    if flow is not None:
        walk.renewed.update(walk.contexts)
        return proceed(walk, flow)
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
    return proceed(walk, skipping(walk, form.asking, run_case(walk, missed)))
