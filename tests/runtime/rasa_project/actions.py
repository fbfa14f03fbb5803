"""Actions as a Rasa user writes them. They run in rasa-sdk's own environment, and know nothing of dimmi."""

from datetime import UTC, datetime

from rasa_sdk import Action, FormValidationAction, ValidationAction
from rasa_sdk.events import (
    ActionExecuted,
    FollowupAction,
    ReminderCancelled,
    ReminderScheduled,
    SessionStarted,
    SlotSet,
    UserUttered,
)


class Report(Action):
    """Answers with what the tracker's own methods make of the request."""

    def name(self):
        return "action_report"

    def run(self, dispatcher, tracker, domain):
        seen = {
            "sender": tracker.sender_id,
            "message": tracker.latest_message,
            "intent": tracker.get_intent_of_latest_message(),
            "origins": list(tracker.get_latest_entity_values("city", entity_role="from")),
            "events": [[e["event"], e.get("name") or e.get("text"), e["timestamp"]] for e in tracker.events],
            "previous": tracker.get_last_event_for("user", skip=1),
            "slots": tracker.current_slot_values(),
            "hello": domain["responses"]["utter_faq/hours"],
        }
        dispatcher.utter_message(json_message=seen)
        return []


class StartSession(Action):
    def name(self):
        return "action_session_start"

    async def run(self, dispatcher, tracker, domain):
        visits = (tracker.get_slot("visits") or 0) + 1
        return [SessionStarted(), SlotSet("visits", visits), ActionExecuted("action_listen")]


class HearShouting(Action):
    def name(self):
        return "action_hear_shouting"

    def run(self, dispatcher, tracker, domain):
        return [SlotSet("shouting", True)] if tracker.latest_message["text"].isupper() else []


class CheckSlots(ValidationAction):
    def validate_coupon(self, value, dispatcher, tracker, domain):
        return {"coupon": value.upper()}


class CheckStock(Action):
    def name(self):
        return "action_check_stock"

    def run(self, dispatcher, tracker, domain):
        return [SlotSet("in_stock", tracker.get_slot("in_stock") is None)]


class LeadOn(Action):
    def name(self):
        return "action_lead_on"

    def run(self, dispatcher, tracker, domain):
        if "lead" in tracker.latest_message["text"]:
            return [SlotSet("guests", 2), FollowupAction("table_form")]
        return [ActionExecuted("action_listen"), UserUttered("/greet", {"intent": {"name": "greet"}})]


class Remind(Action):
    def name(self):
        return "action_remind"

    def run(self, dispatcher, tracker, domain):
        if "drop" in tracker.latest_message["text"]:
            return [ReminderCancelled("tea")]
        due = datetime.fromtimestamp(tracker.events[-1]["timestamp"] + 60, UTC)
        return [ReminderScheduled("EXTERNAL_tea", due, name="tea", kill_on_user_message=False)]


class Broken(Action):
    def name(self):
        return "action_broken"

    def run(self, dispatcher, tracker, domain):
        raise RuntimeError("the database is down")


class AskSeat(Action):
    def name(self):
        return "action_ask_seat"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("Where?", buttons=[{"title": "By the window", "payload": "/inform"}])
        return []


class ValidateTable(FormValidationAction):
    def name(self):
        return "validate_table_form"

    async def required_slots(self, domain_slots, dispatcher, tracker, domain):
        return [*domain_slots, "organiser"] if (tracker.get_slot("guests") or 0) > 5 else domain_slots

    def extract_seat(self, dispatcher, tracker, domain):
        seats = [seat for seat in ("window", "bar") if seat in tracker.latest_message["text"]]
        return {"seat": seats[0]} if seats else {}

    def validate_guests(self, value, dispatcher, tracker, domain):
        if value > 8:
            dispatcher.utter_message(response="utter_too_many", most=8)
        return {"guests": value if value <= 8 else None}
