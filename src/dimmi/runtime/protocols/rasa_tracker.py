"""A conversation as a rasa-sdk action reads it: the tracker and the domain."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.dialogue.history import Event
from dimmi.runtime.actions import Call
from dimmi.runtime.protocols.rasa_parse import Json, ParseData, rasa_intent, texts_of
from dimmi.turn import Slot

_LISTEN = "action_listen"
_NO_SLOTS = ("active_loop", "form_validation")


class Tracker:
    def __init__(self, call: Call, bot: Bot, options: Mapping[str, Any]) -> None:
        self.call, self.bot, self.options = call, bot, options
        self.parsed = ParseData(bot, options)
        self.slot_names = {variable: slot for slot, variable in options.get("renamed", {}).items()}

    def state(self) -> Json:
        call = self.call
        message = self.parsed.of(call.text, call.heard, call.now)
        message |= {"message_id": call.message.id or call.key, "metadata": {}}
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
            "sender_id": call.message.user or call.message.conversation,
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
            "intents": list(dict.fromkeys(map(rasa_intent, file.intents))),
            "entities": list(
                dict.fromkeys([*file.entities, *file.patterns, *self.options.get("duckling", ())])
            ),
            "slots": slots,
            "forms": forms,
            "responses": {name: list(texts_of(sayings)) for name, sayings in file.responses.items()},
            "actions": [action for webhook in file.webhooks.values() for action in webhook.actions],
        }

    def slot(self, variable: str, value: Any) -> tuple[str, Any]:
        if variable == "requested_slot" and isinstance(value, str):
            value = self.slot_names.get(value, value)
        return self.slot_names.get(variable, variable), value

    def events(self, event: Event) -> Iterator[Json]:
        at, name = {"timestamp": event.time}, event.name or ""
        if event.kind == "message":
            text, found = event.value["text"], [Slot(**each) for each in event.value["slots"]]
            intent = {"name": rasa_intent(event.name), "confidence": event.value["confidence"]}
            then = datetime.fromtimestamp(event.time, self.call.now.tzinfo)
            parsed = {"text": text, "intent": intent, "entities": self.parsed.entities(text, found, then)}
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


def action_event(name: str, time: float) -> Json:
    return {"event": "action", "timestamp": time, "name": name, "policy": None, "confidence": 1.0}


def slot_event(name: str, value: Any, time: float) -> Json:
    return {"event": "slot", "timestamp": time, "name": name, "value": value}


def active_loop(form: str) -> Json:
    return {"name": form, "is_interrupted": False, "rejected": False}
