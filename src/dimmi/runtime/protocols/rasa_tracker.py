"""A conversation as a rasa-sdk action reads it: the tracker and the domain."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.replies import Saying
from dimmi.dialogue.history import Event
from dimmi.nlu.data import Ranked
from dimmi.runtime.actions import Call
from dimmi.runtime.protocols.rasa_duckling import dimension_of, duckling_entities
from dimmi.turn import Slot

Json = dict[str, Any]

_FALLBACK = "nlu_fallback"
_LISTEN = "action_listen"
_NO_SLOTS = ("active_loop", "form_validation")


class Tracker:
    def __init__(self, call: Call, bot: Bot, options: Mapping[str, Any]) -> None:
        self.call, self.bot, self.options = call, bot, options
        self.slot_names = {variable: slot for slot, variable in options.get("renamed", {}).items()}

    def state(self) -> Json:
        call, message = self.call, self.latest_message()
        known = {**dict.fromkeys(self.bot.file.variables), "requested_slot": None, **call.variables}
        start = call.events[0].time if call.events else call.now.timestamp()
        events = [
            action_event("action_session_start", start),
            {"event": "session_started", "timestamp": start},
        ]
        events += (each for event in call.events for each in self.events(event))
        if said := [event for event in events if event["event"] == "user"]:
            said[-1]["parse_data"] = message
        latest = next(event["name"] for event in reversed(events) if event["event"] == "action")
        loop = call.variables.get("active_loop")
        return {
            "sender_id": call.message.conversation,
            "slots": dict(self.slot(name, value) for name, value in known.items() if name not in _NO_SLOTS),
            "latest_message": message,
            "latest_event_time": events[-1]["timestamp"],
            "followup_action": None,
            "paused": False,
            "events": events,
            "latest_input_channel": "rest",
            "active_loop": active_loop(loop) if loop else {},
            "latest_action": {"action_name": latest},
            "latest_action_name": latest,
        }

    def domain(self) -> Json:
        file, slots = self.bot.file, {}
        for variable, initial in file.variables.items():
            name = self.slot_names.get(variable, variable)
            known = dict(self.options.get("slots", {}).get(name, {}))
            conditions = [{"active_loop": form} for form in known.pop("forms", ())]
            mappings = [{"type": "custom"} | ({"conditions": conditions} if conditions else {})]
            if variable not in (*_NO_SLOTS, "requested_slot"):
                slots[name] = {"type": "any", "initial_value": initial, "mappings": mappings} | known
        # Rasa 2 keeps each slot's mappings in the form, and its SDK expects a mapping there.
        is_old = self.options.get("version") == 2
        forms = {
            form: {"required_slots": {slot: [] for slot in required} if is_old else required}
            for form, required in self.options.get("forms", {}).items()
        }
        return {
            "intents": list(dict.fromkeys(map(_family, file.intents))),
            "entities": list(
                dict.fromkeys([*file.entities, *file.patterns, *self.options.get("duckling", ())])
            ),
            "slots": slots,
            "forms": forms,
            "responses": {name: list(_texts(sayings)) for name, sayings in file.responses.items()},
            "actions": [action for webhook in file.webhooks.values() for action in webhook.actions],
        }

    def slot(self, variable: str, value: Any) -> tuple[str, Any]:
        names_a_slot = variable == "requested_slot" and isinstance(value, str)
        return self.slot_names.get(variable, variable), self.slot_names.get(
            value, value
        ) if names_a_slot else value

    def events(self, event: Event) -> Iterator[Json]:
        at, name = {"timestamp": event.time}, event.name or ""
        if event.kind == "message":
            text, found = event.value["text"], [Slot(**each) for each in event.value["slots"]]
            intent = {"name": _family(event.name), "confidence": event.value["confidence"]}
            then = datetime.fromtimestamp(event.time, self.call.now.tzinfo)
            parsed = {"text": text, "intent": intent, "entities": self.entities(text, found, then)}
            yield action_event(_LISTEN, event.time)
            yield {
                "event": "user",
                **at,
                "text": text,
                "parse_data": parsed,
                "input_channel": "rest",
                "metadata": {},
            }
        elif event.kind == "action":
            yield action_event(name, event.time)
        elif event.kind == "reply":
            yield {"event": "bot", **at, "text": event.value, "data": {}, "metadata": {}}
        elif name == "active_loop":
            yield {"event": "active_loop", **at, "name": event.value}
        elif name not in _NO_SLOTS:
            yield slot_event(*self.slot(name, event.value), event.time)

    def latest_message(self) -> Json:
        call, heard = self.call, self.call.heard
        ranking = [each for each in heard.ranking if each.intent != heard.intent]
        ranking.insert(0, Ranked(heard.intent or _FALLBACK, heard.confidence))
        totals: Counter[str] = Counter()
        for each in ranking:
            totals[_family(each.intent)] += each.confidence  # type: ignore[assignment]
        intents = [{"name": name, "confidence": min(1.0, total)} for name, total in totals.items()]
        return {
            "text": call.text,
            "intent": intents[0],
            "intent_ranking": intents,
            "entities": self.entities(call.text, (*heard.slots, *heard.entities), call.now),
            "response_selector": self.selections(ranking),
            "message_id": call.message.id or call.key,
            "metadata": {},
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
        families = list(dict.fromkeys(map(_family, members)))
        scores = dict.fromkeys(members, 0.0) | {
            each.intent: each.confidence for each in ranking if "/" in each.intent
        }
        selections: Json = {"all_retrieval_intents": families}
        for family in ("default", *families):
            own = {
                intent: score for intent, score in scores.items() if family in ("default", _family(intent))
            }
            total = sum(own.values()) or 1
            ranked = [
                {"intent_response_key": intent, "confidence": own[intent] / total}
                for intent in sorted(own, key=own.__getitem__, reverse=True)[:10]
            ]
            best: Json = ranked[0] if ranked else {"intent_response_key": None, "confidence": 0.0}
            name = f"utter_{best['intent_response_key']}"
            texts = list(_texts(self.bot.file.responses.get(name, ()))) or None
            response = best | {"utter_action": name, "template_name": name, "responses": texts}
            selections[family] = {"response": response, "ranking": ranked}
        return selections


def action_event(name: str, time: float) -> Json:
    return {"event": "action", "timestamp": time, "name": name, "policy": None, "confidence": 1.0}


def slot_event(name: str, value: Any, time: float) -> Json:
    return {"event": "slot", "timestamp": time, "name": name, "value": value}


def active_loop(form: str) -> Json:
    return {"name": form, "is_interrupted": False, "rejected": False}


def _family(intent: str | None) -> str:
    return (intent or _FALLBACK).partition("/")[0]


def _texts(sayings: Sequence[Saying]) -> Iterator[Json]:
    for saying in sayings:
        yield from (
            [{"text": saying.text}] if saying.text else _texts((*saying.random, *saying.cycle, *saying.say))
        )
