"""Dialogflow ES's fulfilment webhook, version 2: a WebhookRequest goes out and a WebhookResponse comes back."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from pydantic.alias_generators import to_camel

from dimmi.bot.bot import Bot
from dimmi.bot.schema import Webhook
from dimmi.dialogue.results import Result, Said
from dimmi.dialogue.state import Offer
from dimmi.importers import names
from dimmi.importers.dialogflow import messages
from dimmi.runtime.actions import Call
from dimmi.runtime.protocols import require_success
from dimmi.turn import Button, Reply

OWN = "context_parameters"
"""The variable for what the webhook keeps in each context, apart from the intents' parameters."""

_UNITS = {"day": 86_400, "h": 3600, "min": 60, "s": 1}


def request(call: Call, bot: Bot, webhook: Webhook) -> dict[str, Any]:
    agent = f"projects/{quote(bot.name, safe='')}/agent"
    session = f"{agent}/sessions/{quote(call.message.conversation, safe='')}"
    node, parameters, remembered = bot.nodes[call.node], {}, {}
    known = _parameters(bot, webhook)
    for variable, name in known.items():
        if (value := call.variables.get(variable)) is not None:
            remembered[name] = _shaped(value, variable, call, bot, webhook)
            remembered[f"{name}.original"] = _words(variable, value, call)
    variables = {known[variable]: variable for variable in node.ask}
    for name, value in call.arguments.items():
        variable = variables.get(name, name)
        empty = [] if variable in node.ask and node.ask[variable].many else ""
        parameters[name] = empty if value is None else _shaped(value, variable, call, bot, webhook)
        remembered |= {name: parameters[name], f"{name}.original": _words(variable, value, call)}
    own = call.variables.get(OWN) or {}
    # Dialogflow has already counted this message. A context on its last one is listed without a count.
    contexts = {name: left - (name not in node.contexts) for name, left in call.contexts.items()}
    texts = [reply.text for reply in call.backup if reply.text]
    query = {
        "queryText": call.text,
        "languageCode": (call.heard.language or bot.file.language[0]).lower(),
        "action": webhook.options.get("actions", {}).get(call.node),
        "parameters": parameters,
        "allRequiredParamsPresent": True,
        "fulfillmentText": texts[0] if texts else None,
        "fulfillmentMessages": [part for reply in call.backup for part in _messages(reply)]
        or [{"text": {"text": [""]}}],
        "outputContexts": [
            {
                "name": f"{session}/contexts/{name}",
                **({"lifespanCount": lifespan} if lifespan else {}),
                "parameters": remembered | own.get(name, {}),
            }
            for name, lifespan in contexts.items()
        ],
        "intent": {
            "name": f"{agent}/intents/{quote(call.node, safe='')}",
            "displayName": call.node,
            **({"isFallback": True} if node.fallback else {}),
        },
        "intentDetectionConfidence": call.heard.confidence if call.intent in node.intent else 1,
    }
    return {
        "responseId": call.key,
        "session": session,
        "queryResult": {key: value for key, value in query.items() if value is not None},
        "originalDetectIntentRequest": {"payload": call.variables.get("payload") or {}},
    }


def result(status: int, body: Any, call: Call, bot: Bot, webhook: Webhook) -> Result:
    require_success(status)
    body = _camel(body or {})
    known, contexts = _parameters(bot, webhook), {}
    variables: dict[str, Any] = {}
    own = {name: held for name, held in (call.variables.get(OWN) or {}).items() if name in call.contexts}
    for context in map(_camel, body.get("outputContexts") or ()):
        name = context["name"].rpartition("/")[2].lower()
        contexts[name] = max(int(context.get("lifespanCount") or 0), 0)
        if not contexts[name]:
            own.pop(name, None)
            continue
        for key, value in (context.get("parameters") or {}).items():
            if key.endswith(".original"):
                continue
            if not (holders := [variable for variable in known if known[variable] == key]):
                own[name] = own.get(name, {}) | {key: value}
            # A webhook often sends a context back as it got it, with dates in Dialogflow's form.
            if all(value != _shaped(call.variables.get(each), each, call, bot, webhook) for each in holders):
                variables |= dict.fromkeys(
                    holders or [names.variable(key)], None if value in ("", []) else value
                )
    if own or OWN in call.variables:
        variables[OWN] = own
    if event := body.get("followupEventInput"):
        given = {names.variable(key): value for key, value in (event.get("parameters") or {}).items()}
        variables |= given | {messages.EVENT: event["name"]}
        return Result(variables, contexts=contexts, jump=messages.EVENT)
    replies = tuple(map(_said, messages.joined(_sayings(body))))
    return Result(variables, replies, contexts, handoff=bool(body.get("liveAgentHandoff")))


def _parameters(bot: Bot, webhook: Webhook) -> dict[str, str]:
    """What Dialogflow calls each variable that a form fills."""
    renamed = webhook.options.get("names", {})
    return {name: renamed.get(name, name) for node in bot.nodes.values() for name in node.ask}


def _camel(part: Any) -> dict[str, Any]:
    """Google reads `fulfillment_text` as well as `fulfillmentText`."""
    if not isinstance(part, dict):
        raise TypeError("the webhook's answer is not a JSON object")
    return {to_camel(key): value for key, value in part.items()}


def _words(slot: str, value: Any, call: Call) -> Any:
    typed = (call.text[found.start : found.end] for found in call.heard.slots if found.slot == slot)
    return next(typed, "" if value is None else value if isinstance(value, list) else str(value))


def _shaped(value: Any, slot: str, call: Call, bot: Bot, webhook: Webhook) -> Any:
    """A value as Dialogflow's entity of that kind gives it."""
    if isinstance(value, list):
        return [_shaped(item, slot, call, bot, webhook) for item in value]
    entity, kind = bot.entities.type_of(slot), webhook.options.get("types", {}).get(slot)
    details = next((e.details for e in call.heard.entities if e.value == value and e.details), {})
    if value is None or isinstance(value, dict):
        return value
    if kind in ("sys.person", "sys.location"):
        return {"name" if kind == "sys.person" else "city": value}
    if entity == "money":
        return {"amount": value, "currency": details.get("currency") or ""}
    if entity == "duration" and isinstance(value, int | float):
        unit = next((unit for unit, seconds in _UNITS.items() if value % seconds == 0), "s")
        return {"amount": value / _UNITS[unit], "unit": unit}
    if entity not in ("date", "time"):
        return value

    def moment(given: str, clock: str) -> str:
        spelt = f"{given}T{clock}" if entity == "date" else f"{call.now.date()}T{given}"
        try:
            return datetime.fromisoformat(spelt).replace(tzinfo=call.now.tzinfo).isoformat()
        except ValueError:
            return given

    if kind in ("sys.date-period", "sys.time-period"):
        ends = moment(value, "00:00"), moment(details.get("end") or value, "23:59:59")
        return {f"start{entity.title()}": ends[0], f"end{entity.title()}": ends[1]}
    clock = next(
        (e.value for e in call.heard.entities if e.entity == "time" and kind == "sys.date-time"), None
    )
    return {"date_time": moment(value, clock)} if clock else moment(value, "12:00")


def _messages(reply: Reply) -> Iterator[dict[str, Any]]:
    if reply.text:
        yield {"text": {"text": [reply.text]}}
    if reply.image:
        yield {"image": {"imageUri": reply.image}}
    if reply.buttons:
        yield {"quickReplies": {"quickReplies": [button.label for button in reply.buttons]}}
    if reply.payload is not None:
        yield {"payload": reply.payload}


def _sayings(body: dict[str, Any]) -> list[messages.Saying]:
    by_platform: dict[str, list[messages.Saying]] = defaultdict(list)
    for message in map(_camel, body.get("fulfillmentMessages") or ()):
        platform = message.get("platform", "")
        by_platform["" if platform == "PLATFORM_UNSPECIFIED" else platform] += messages.answered(message)
    if not by_platform[""]:
        by_platform[""] = messages.answered({"text": {"text": body.get("fulfillmentText") or ""}})
    sayings, payload = messages.chosen(by_platform)[0], body.get("payload") or {}
    # Actions on Google's library puts all that it says in the payload.
    for item in () if sayings else payload.get("google", {}).get("richResponse", {}).get("items", ()):
        sayings += messages.answered({"speech": item["simpleResponse"]} if "simpleResponse" in item else item)
    return [*sayings, *messages.answered({"payload": payload})]


def _said(saying: messages.Saying) -> Said:
    given = saying.get("buttons", ())
    offers = tuple(
        Offer(each["label"], each["label"], set=each.get("set", {}), text=each.get("text"))
        for each in given
        if "url" not in each
    )
    reply = Reply(
        "\n".join(saying.get("variants", ())) or saying.get("text", ""),
        tuple(Button(each["label"], each["label"], each.get("url")) for each in given),
        image=saying.get("image"),
        payload=saying.get("payload"),
        handoff=saying.get("handoff"),
    )
    return Said(reply, offers)
