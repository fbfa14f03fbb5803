"""Offer the requests that a message may have meant."""

from collections.abc import Iterable

from dimmi.bot.examples import undashed
from dimmi.dialogue import choosing, speech
from dimmi.dialogue.state import NEITHER, Offer
from dimmi.dialogue.walk import Walk
from dimmi.nlu.data import Ranked
from dimmi.nlu.markup import read_markup
from dimmi.nlu.words import name_as_words

CLOSE = 0.6
"""An intent with this share of the first one's confidence scores alike."""
IN_SCOPE = 0.6
"""What the close intents must have together. With less, the message is more likely about something else."""
HOPELESS = 0.02
MAX_CHOICES = 3


def clarify(walk: Walk) -> bool:
    """Ask which was meant, if several intents score alike and lead to different nodes."""
    ranking = walk.heard.ranking
    if not walk.repairs("clarify") or walk.pressed or len(ranking) < 2:
        return False
    close = [each for each in ranking[:MAX_CHOICES] if each.confidence >= CLOSE * ranking[0].confidence]
    if len(close) < 2 or sum(each.confidence for each in close) < IN_SCOPE:
        return False
    if len(offers := _offers(walk, close)) < 2:
        return False
    speech.say_wording(walk, "clarify")
    neither = walk.render(speech.translated(walk, speech.wording(walk, "neither")))
    speech.offer(walk, [*offers, *([Offer(neither, NEITHER)] if neither else [])])
    return True


def suggest(walk: Walk, count: int) -> None:
    speech.offer(
        walk, _offers(walk, (each for each in walk.heard.ranking if each.confidence >= HOPELESS))[:count]
    )


def _offers(walk: Walk, ranking: Iterable[Ranked]) -> list[Offer]:
    """A button for each node that the message would reach with one of these intents."""
    with walk.scope.showing({"intent": None}):
        anyway = choosing.would_take(walk)
    offers: dict[str, Offer] = {}
    for each in ranking:
        with walk.scope.showing({"intent": each.intent, "confidence": 1.0}):
            name = choosing.would_take(walk)
        if not name or name == anyway or name in offers or walk.bot.nodes[name].fallback:
            continue
        if (label := _label(walk, name, each.intent)) and all(label != o.label for o in offers.values()):
            # The message's own words, so that the node gets the values that were in it.
            offers[name] = Offer(label, label, each.intent, text=walk.text)
    return list(offers.values())


def _label(walk: Walk, name: str, intent: str) -> str:
    if walk.bot.is_labelled:
        return walk.render(speech.translated(walk, walk.bot.nodes[name].label or {"": ""}))
    examples = speech.translated(walk, walk.bot.file.intents.get(intent) or {"": ()})
    line = next(filter(None, map(undashed, examples)), "")
    words = read_markup(line)[0] or name_as_words(intent)
    return words[:1].upper() + words[1:]
