"""Walk a bot's graph for one message (Herzig et al. 2019, sections 2.1 and 2.2)."""

from dimmi.bot.bot import is_among
from dimmi.bot.nodes import Node
from dimmi.bot.schema import Filling
from dimmi.dialogue import asking, choosing, confirming, forms, repair, speech
from dimmi.dialogue.cases import run_case, say_again
from dimmi.dialogue.clarifying import clarify
from dimmi.dialogue.scope import values_of
from dimmi.dialogue.walk import Failed, Flow, Walk


def respond(walk: Walk) -> None:
    _listen(walk)
    if not repair.interject(walk):
        _go(walk, _first_node(walk))
        repair.hold(walk)
    if taking_over := repair.escalate(walk):
        if walk.form:
            asking.cancel(walk, walk.form)
        walk.at = None
        walk.forget_paused()
        _go(walk, taking_over)


def open_dialog(walk: Walk) -> None:
    """Walk for a user who has said nothing yet, and so cannot be misunderstood."""
    _listen(walk)
    _go(walk, choosing.top_level(walk, lambda name: not walk.bot.nodes[name].fallback))


def fire(walk: Walk, name: str) -> None:
    if name not in walk.bot.nodes:
        raise Failed(f'a message was scheduled for the node "{name[:100]}", which does not exist')
    _go(walk, name)


def _listen(walk: Walk) -> None:
    heard, rules = walk.heard, walk.bot.file.fill
    found = [slot.to_json() for slot in (*heard.slots, *heard.entities)] if walk.bot.file.history else []
    walk.note("message", heard.intent, {"text": walk.text, "confidence": heard.confidence, "slots": found})
    walk.assign({**(walk.message.variables or {}), **(walk.pressed.set if walk.pressed else {})})
    values = {
        name: next((v for rule in rules[name] if (v := _filled(walk, rule)) not in (None, "")), None)
        for name in rules
    }
    walk.assign({name: value for name, value in values.items() if value is not None})


def _filled(walk: Walk, rule: Filling) -> object:
    intent = walk.heard.intent
    if (rule.intent and not is_among(intent, rule.intent)) or is_among(intent, rule.not_intent):
        return None
    if not walk.holds(rule.when):
        return None
    if not rule.slot:
        return walk.value(rule.value)
    values = values_of(walk.heard, rule.slot)
    return None if not values else values if rule.many else values[-1]


def _first_node(walk: Walk) -> str | None:
    if form := walk.form:
        return _moved(walk, (forms.hear if form.stage == "asking" else confirming.hear)(walk, form))
    if move := forms.amend(walk):
        return _moved(walk, move)
    waiting, resume, walk.at, walk.resume = walk.at, walk.resume, None, False
    if waiting and (name := (choosing.sibling_from if resume else choosing.child_of)(walk, waiting)):
        return name
    if (not waiting or walk.bot.nodes[waiting].digress_out == "any") and clarify(walk):
        walk.at, walk.resume, walk.asked = waiting, resume, True
        return None
    return _or_apology(
        walk, choosing.leave_children(walk, waiting, resume) if waiting else choosing.top_level(walk)
    )


def _go(walk: Walk, name: str | None) -> None:
    """Fire nodes until one waits. If none does, go back to whatever a digression interrupted."""
    while name or (walk.paused and not (walk.at or walk.form or walk.asked)):
        name = _fire(walk, name) if name else _go_back(walk)


def _fire(walk: Walk, name: str) -> str | None:
    node, walk.returning = walk.enter(name), False
    if node.fallback:
        walk.outcome = "fallback"
    if node.record:
        walk.note("action", node.record)
    return _moved(walk, forms.start(walk, name) if node.ask else asking.Complete())


def _go_back(walk: Walk) -> str | None:
    if walk.repairs("let_go") and any(reply.handoff is not None for reply in walk.replies):
        walk.forget_paused()  # The user has been told that a person takes over.
        return None
    paused, walk.returning = walk.paused.pop(), True
    if form := asking.resumed(walk, paused):
        return _moved(walk, asking.ask_again(walk, form))
    say_again(walk, walk.enter(paused.node))
    walk.at = paused.node
    return None


def _moved(walk: Walk, move: asking.Move) -> str | None:
    """The next node to fire in this turn, if any."""
    if isinstance(move, asking.Released):
        # A failed answer has the form's own intent, which would start the form again.
        own = walk.bot.top_of(move.node)
        return _or_apology(walk, choosing.top_level(walk, lambda name: name != own))
    if isinstance(move, asking.Complete):
        return _act(walk, walk.fired[-1])
    name, looked = choosing.follow(walk, move)
    return name or (_dead_end(walk) if looked else None)


def _act(walk: Walk, name: str) -> str | None:
    node = walk.bot.nodes[name]
    walk.paused = [paused for paused in walk.paused if paused.node != name]
    if node.fallback and _is_bare(node):
        speech.say_wording(walk, "not_understood")
    flow = run_case(walk, node)
    if flow.next == "cancel" and walk.paused and (form := walk.paused.pop().form):
        asking.cancel(walk, form)
    if flow.leaves:
        return _moved(walk, Flow(flow.jump, flow.at))
    if not node.wait:
        return choosing.child_of(walk, name) or _dead_end(walk)
    walk.at, walk.resume = name if node.then else None, False
    return None


def _is_bare(node: Node) -> bool:
    return (
        not (node.say or node.set or node.do or node.cases or node.jump or node.then or node.contexts)
        and node.wait
    )


def _dead_end(walk: Walk) -> str | None:
    return None if walk.bot.file.dead_end == "stop" else _or_apology(walk, choosing.top_level(walk))


def _or_apology(walk: Walk, name: str | None) -> str | None:
    if name is None:
        walk.outcome = "fallback"
        speech.say_wording(walk, "not_understood")
    return name
