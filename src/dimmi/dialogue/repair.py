"""What the engine does about the conversation itself: disclose, repeat, start over, escalate."""

from dimmi.bot.nodes import FREE_TEXT
from dimmi.dialogue import answers, phrases, speech
from dimmi.dialogue.state import NEITHER
from dimmi.dialogue.walk import MAX_MISSES, Walk
from dimmi.nlu.data import SURE
from dimmi.nlu.phrases import cancels


def asks_to(walk: Walk, kind: str) -> bool:
    """A button, or one of the bot's own examples, means what its author made it mean."""
    taught = walk.heard.intent is not None and walk.heard.confidence >= 1
    return not (taught or walk.pressed) and phrases.says(kind, walk.text)


def disclose(walk: Walk) -> None:
    """Put the words that the bot is automated before a greeting that lacks them (Mensio 2018, 1.2.2)."""
    if walk.bot.file.disclose and not any(phrases.discloses(reply.text) for reply in walk.replies):
        greeting, walk.replies = walk.replies, []
        speech.say_wording(walk, "automated")
        walk.replies += greeting


def interject(walk: Walk) -> bool:
    """Answer a message that is about the conversation, which then stands where it stood."""
    before = walk.before
    if walk.pressed and walk.pressed.value == NEITHER:
        walk.outcome = "fallback"
        speech.say_wording(walk, "rephrase")
        return True
    if walk.bot.file.disclose and asks_to(walk, "automated"):
        speech.say_wording(walk, "automated")
        again = before.said[-1:] if walk.at or walk.form else ()
    elif before.waiting and walk.repairs("hold") and _asks_to_wait(walk):
        speech.say_wording(walk, "waiting")
        walk.offers, again = list(before.offers), ()
    elif not (walk.repairs("repeat") and (again := before.said) and asks_to(walk, "repeat")):
        return False
    walk.renewed.update(walk.contexts)
    if again:
        walk.repeat_from, walk.offers = len(walk.replies), list(before.offers)
        walk.replies += again
    return True


def _asks_to_wait(walk: Walk) -> bool:
    """ "One minute" is an answer to "How long?". "Hold on" may go on, with anything but a value or a request."""
    form, heard = walk.form, walk.heard
    kind = form and answers.type_of(walk.bot, form.node, form.asking)
    if kind == "duration":
        return False
    if kind == FREE_TEXT or walk.pressed or (end := phrases.pause_ends(walk.text)) is None:
        return asks_to(walk, "wait")
    rest = walk.text[end:]
    is_request = heard.intent not in (None, form and walk.before.context.intent) and heard.confidence >= SURE
    has_value = any(found.end > end for found in heard.entities)
    decides = cancels(rest) or answers.starts_correction(rest) or phrases.says("yes", rest)
    return asks_to(walk, "wait") or not (is_request or has_value or decides)


def hold(walk: Walk) -> None:
    """A message that nothing understood does not cost the user the question that was open."""
    bot, before = walk.bot, walk.before
    lost = walk.outcome == "fallback" and before.at and not (walk.at or walk.form)
    at_top = all(bot.nodes[name].fallback and bot.parents[name] is None for name in walk.fired)
    if lost and at_top and walk.repairs("hold") and before.fallbacks < MAX_MISSES:
        walk.at, walk.resume = before.at, before.resume
        walk.offers += [offer for offer in before.offers if offer not in walk.offers]


def escalate(walk: Walk) -> str | None:
    """After too many fallbacks in a row: the node that takes over, or else a signal to the help desk."""
    escalation = walk.bot.file.escalation
    walk.fallbacks = walk.before.fallbacks + 1 if walk.outcome == "fallback" else 0
    if not walk.repairs("escalate") or walk.fallbacks < escalation.after:
        return None
    walk.fallbacks = 0
    if not escalation.jump:
        speech.say_wording(walk, "escalated")
        speech.hand_off(walk, {"reason": "fallbacks"})
    return escalation.jump
