"""The protocol of Rasa's action server, so that actions written for rasa-sdk run unchanged."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from dimmi.bot.bot import Bot, is_among
from dimmi.bot.schema import Webhook
from dimmi.dialogue.history import was_filled
from dimmi.dialogue.results import Later, Result, Said
from dimmi.dialogue.state import Offer
from dimmi.importers.rasa_payloads import read_payload
from dimmi.runtime.actions import Call
from dimmi.runtime.protocols.rasa_parse import Json
from dimmi.runtime.protocols.rasa_tracker import Tracker, action_event, active_loop, slot_event
from dimmi.turn import Reply

logger = logging.getLogger(__name__)

RASA_VERSION = "3.6.21"
"""The release whose requests these follow. An SDK of another release warns once, and works."""

_REJECTED = 400
_WITHOUT_EFFECT = ("action", "session_started", "resume", "action_execution_rejected", "loop_interrupted")
_PARTS = (
    "text",
    "buttons",
    "quick_replies",
    "image",
    "custom",
    "elements",
    "attachment",
    "response",
    "template",
)


def request(call: Call, bot: Bot, webhook: Webhook) -> Json:
    tracker = Tracker(call, bot, webhook.options)
    state = tracker.state()
    if (form := _form_of(call, webhook)) and form != call.action:
        # The SDK validates the slot events that end the list.
        now, slots = call.now.timestamp(), state["slots"]
        if not _is_active(form, call):
            slots["requested_slot"] = None
        state["events"] += [
            slot_event("requested_slot", slots["requested_slot"], now),
            action_event(form, now),
        ]
        state["events"] += (
            slot_event(slot, slots.get(slot), now) for slot in _to_validate(form, call, webhook)
        )
        state |= {"active_loop": active_loop(form), "latest_action_name": form}
    return {
        "next_action": call.action,
        "sender_id": state["sender_id"],
        "tracker": state,
        "domain": tracker.domain(),
        "version": RASA_VERSION,
    }


def result(status: int, body: Any, call: Call, bot: Bot, webhook: Webhook) -> Result:
    form = _form_of(call, webhook)
    if form and status == _REJECTED:
        return Result({"form_validation": {"accepted": False, "chose_question": False}})
    if status != 200:
        why = body.get("error") if isinstance(body, dict) else None
        raise ValueError(
            f"the action server answered {status}. {str(why or 'Its log has the reason.')[:300]}"
        )
    events = body.get("events") or []
    made = Result(replies=tuple(said for each in body.get("responses") or () for said in _said(each, bot)))
    for event in events:
        made = _applied(made, event, call, bot, webhook)
    return _judged(made, events, form, call, webhook) if form else made


def _form_of(call: Call, webhook: Webhook) -> str | None:
    form = call.action.removeprefix("validate_")
    return form if form in webhook.options.get("forms", ()) else None


def _is_active(form: str, call: Call) -> bool:
    return bool(call.variables.get("active_loop") == form)


def _is_answer(form: str, call: Call) -> bool:
    """Whether the form sees this message first, as opposed to starting or coming back after an action."""
    steps = [event.kind for event in call.events if event.kind in ("message", "action")]
    return _is_active(form, call) and steps[-1:] == ["message"]


def _to_validate(form: str, call: Call, webhook: Webhook) -> list[str]:
    renamed, required = webhook.options.get("renamed", {}), webhook.options["forms"][form]
    if not _is_active(form, call):
        return [slot for slot in required if call.variables.get(renamed.get(slot, slot)) is not None]
    asked = call.variables.get("requested_slot")
    slots = dict.fromkeys([*required, *([asked] if asked and asked not in renamed.values() else [])])
    return [s for s in slots if _is_answer(form, call) and was_filled(call.events, [renamed.get(s, s)])]


def _judged(made: Result, events: list[Json], form: str, call: Call, webhook: Webhook) -> Result:
    """A validation's result, with whether the form takes the message and whether its next question is chosen."""
    variables, is_code = dict(made.variables), form == call.action
    if variables.get("active_loop", form) is None:
        variables["requested_slot"] = None
    refused = any(event["event"] == "action_execution_rejected" for event in events)
    filled = is_code or _to_validate(form, call, webhook) or made.variables.keys() - {"requested_slot"}
    if _is_answer(form, call) and not filled and not refused:
        made, variables = Result(), {}  # The message is for the rules and stories.
    verdict = {
        "accepted": bool(filled) and not refused,
        "chose_question": is_code or "requested_slot" in variables,
    }
    return replace(made, variables=variables | {"form_validation": verdict})


def _applied(made: Result, event: Json, call: Call, bot: Bot, webhook: Webhook) -> Result:
    renamed = webhook.options.get("renamed", {})
    match event["event"]:
        case "slot":
            name, value = event["name"], event.get("value")
            value = renamed.get(value, value) if name == "requested_slot" else value
            return replace(made, variables={**made.variables, renamed.get(name, name): value})
        case "active_loop" | "form":
            return replace(made, variables={**made.variables, "active_loop": event.get("name")})
        case "reset_slots":
            first = {**dict.fromkeys(call.variables), **bot.file.variables}
            loop = {**call.variables, **made.variables}.get("active_loop")
            return replace(made, variables=first | {"active_loop": loop})
        case "bot":
            said = _said({"text": event.get("text"), **(event.get("data") or {})}, bot)
            return replace(made, replies=(*made.replies, *said))
        case "followup":
            return replace(made, jump="" if event["name"] == "action_listen" else event["name"])
        case "restart":
            return replace(made, variables={}, restart=True, jump="")
        case "rewind":
            return replace(made, aside=True, jump="")
        case "pause":
            return replace(made, handoff=True, jump="")
        case "reminder":
            return replace(made, later=(*made.later, _reminder(event, call)))
        case "cancel_reminder" if event.get("name"):
            return replace(made, later=(*made.later, Later(name=event["name"])))
        case "user" if node := _node_for(event, bot):
            return replace(made, jump=node)
        case kind if kind not in _WITHOUT_EFFECT:
            logger.warning(
                'The action "%s" returned a "%s" event, which dimmi does not apply.', call.action, kind
            )
    return made


def _reminder(event: Json, call: Call) -> Later:
    if event.get("entities"):
        logger.warning(
            'The action "%s" gave its reminder entities, which dimmi does not pass on.', call.action
        )
    return Later(
        at=datetime.fromisoformat(event["date_time"]).astimezone(),  # As in Rasa, no zone means the server's.
        intent=event["intent"],
        name=event.get("name"),
        if_silent=event.get("kill_on_user_msg", True),
    )


def _node_for(event: Json, bot: Bot) -> str | None:
    """An action may speak for the user, to start what an intent would."""
    intent = ((event.get("parse_data") or {}).get("intent") or {}).get("name")
    return next((name for name in bot.children[None] if is_among(intent, bot.nodes[name].intent)), None)


def _said(message: Json, bot: Bot) -> Iterator[Said]:
    offers = tuple(map(_offer, [*(message.get("buttons") or ()), *(message.get("quick_replies") or ())]))
    others = {key: message[key] for key in ("elements", "attachment") if message.get(key)}
    custom = message.get("custom") or None
    payload = (others | {"custom": custom} if custom else others) if others else custom
    name = message.get("response") or message.get("template")
    if name and name not in bot.file.responses:
        logger.error('An action wants the response "%s", which the bot does not have.', name)
    elif name and not message.get("text"):
        values = {key: value for key, value in message.items() if key not in _PARTS}
        yield Said(offers=offers, use=name, values=values)
        offers = ()
    if offers or payload or message.get("text") or message.get("image"):
        yield Said(
            Reply(str(message.get("text") or ""), image=message.get("image") or None, payload=payload), offers
        )


def _offer(button: Json) -> Offer:
    payload = str(button.get("payload") or button["title"])
    label = str(button.get("title") or payload)
    if meant := read_payload(payload):
        return Offer(label, payload, intent=meant[0], slots=meant[1])
    return Offer(label, payload, text=payload)
