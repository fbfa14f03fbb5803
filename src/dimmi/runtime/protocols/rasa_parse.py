"""What was understood of a message, as Rasa gives it to actions and from `/model/parse`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.replies import Saying
from dimmi.importers.rasa_payloads import FALLBACK_INTENT
from dimmi.names import family_of
from dimmi.nlu.data import Ranked, Understanding
from dimmi.runtime.protocols.rasa_duckling import dimension_of, duckling_entities
from dimmi.turn import Slot

Json = dict[str, Any]


def options_of(bot: Bot) -> Mapping[str, Any]:
    """What the import kept of Rasa's domain. Without it, every built-in entity counts as Duckling's."""
    kept = (webhook.options for webhook in bot.file.webhooks.values() if webhook.protocol == "rasa")
    return next(kept, {"duckling": [dimension_of(entity) for entity in bot.file.built_in]})


class ParseData:
    def __init__(self, bot: Bot, options: Mapping[str, Any]) -> None:
        self.bot, self.options = bot, options

    def of(self, text: str, heard: Understanding, now: datetime) -> Json:
        ranking = [each for each in heard.ranking if each.intent != heard.intent]
        ranking.insert(0, Ranked(heard.intent or FALLBACK_INTENT, heard.confidence))
        totals: Counter[str] = Counter()
        for each in ranking:
            totals[rasa_intent(each.intent)] += each.confidence  # type: ignore[assignment]
        intents = [{"name": name, "confidence": min(1.0, total)} for name, total in totals.items()]
        return {
            "text": text,
            "intent": intents[0],
            "intent_ranking": intents,
            "entities": self.entities(text, (*heard.slots, *heard.entities), now),
            "response_selector": self.selections(ranking),
        }

    def entities(self, text: str, found: Sequence[Slot], now: datetime) -> list[Json]:
        """`found` has the slots first. A value that fills a slot is among the entities again."""
        dimensions, roles = self.options.get("duckling", ()), self.options.get("roles", {})
        distinct = {(each.start, each.end, str(each.value)): each for each in reversed(found)}
        ordered = sorted(distinct.values(), key=lambda each: each.start)
        own = (*self.bot.file.entities, *self.bot.file.patterns)
        marked = [
            {"entity": each.slot, **roles.get(each.slot, {}), "start": each.start, "end": each.end}
            | {"value": each.value, "confidence_entity": 1.0, "extractor": "DIETClassifier"}
            for each in ordered
            if each.slot in roles
            or (dimension_of(each.entity) not in dimensions and each.entity in (None, *own))
            or (each.start == each.end and dimension_of(each.entity) not in dimensions)
        ]
        return [*marked, *duckling_entities(text, ordered, dimensions, now)]

    def selections(self, ranking: Sequence[Ranked]) -> Json:
        members = [intent for intent in self.bot.file.intents if "/" in intent]
        families = list(dict.fromkeys(map(rasa_intent, members)))
        scores = dict.fromkeys(members, 0.0) | {
            each.intent: each.confidence for each in ranking if "/" in each.intent
        }
        selections: Json = {"all_retrieval_intents": families}
        for family in ("default", *families):
            own = {
                intent: score
                for intent, score in scores.items()
                if family in ("default", rasa_intent(intent))
            }
            total = sum(own.values()) or 1
            ranked = [
                {"intent_response_key": intent, "confidence": own[intent] / total}
                for intent in sorted(own, key=own.__getitem__, reverse=True)[:10]
            ]
            best: Json = ranked[0] if ranked else {"intent_response_key": None, "confidence": 0.0}
            name = f"utter_{best['intent_response_key']}"
            texts = list(texts_of(self.bot.file.responses.get(name, ()))) or None
            response = best | {"utter_action": name, "template_name": name, "responses": texts}
            selections[family] = {"response": response, "ranking": ranked}
        return selections


def rasa_intent(intent: str | None) -> str:
    return family_of(intent or FALLBACK_INTENT)


def texts_of(sayings: Sequence[Saying]) -> Iterator[Json]:
    for saying in sayings:
        yield from (
            [{"text": saying.text}] if saying.text else texts_of((*saying.random, *saying.cycle, *saying.say))
        )
