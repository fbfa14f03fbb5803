"""A turn as the response of Watson's v1 `message`."""

from collections.abc import Iterator
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.logs.watson import BUILT_IN
from dimmi.server.old_clients.watson_context import id_of
from dimmi.turn import Reply, Slot, Turn
from dimmi.unicode import utf16_length

Json = dict[str, Any]

_SYSTEM = {ours: theirs for theirs, ours in BUILT_IN.items()}


def response_of(bot: Bot, turn: Turn, alternates: bool) -> Json:
    others = [each for each in turn.ranking if each[0] != turn.intent] if alternates else []
    intents = [(turn.intent, turn.confidence), *others] if turn.intent else others
    found = {(each.start, each.end, each.entity or each.slot): each for each in (*turn.slots, *turn.entities)}
    generic = [item for reply in turn.replies for item in _generic(reply)]
    custom = {key: value for reply in turn.replies for key, value in _custom(reply).items()}
    actions = {"actions": custom.pop("actions")} if isinstance(custom.get("actions"), list) else {}
    failure = "The turn failed. The server's log has the reason." if turn.outcome == "error" else None
    output = {
        "text": [item["text"] for item in generic if item["response_type"] == "text" and "text" in item],
        "generic": generic,
        "nodes_visited": [id_of(bot, name) for name in turn.nodes],
        "log_messages": [{"level": "error", "msg": failure, "code": "turn_failed"}] if failure else [],
    }
    return {
        "intents": [{"intent": intent, "confidence": confidence} for intent, confidence in intents],
        "entities": [_entity(found[place], turn.text) for place in sorted(found)],
        "output": custom | output | ({"error": failure} if failure else {}),
        **actions,
    }


def _entity(found: Slot, text: str) -> Json:
    """Watson's values are texts, and its places count UTF-16 units."""
    name, value = found.entity or found.slot, found.value
    location = [utf16_length(text[:place]) for place in (found.start, found.end)]
    numeric = {"metadata": {"numeric_value": value}} if isinstance(value, int | float) else {}
    if name in _SYSTEM and (numeric or found.details):
        name, value = _SYSTEM[name], f"{value}:00" if name == "time" and len(str(value)) == 5 else value
    elif name.removesuffix("_") in _SYSTEM:  # The skill's own @date had given way to @sys-date.
        name = name.removesuffix("_")
    return {"entity": name, "value": str(value), "location": location, "confidence": 1, **numeric}


def _generic(reply: Reply) -> Iterator[Json]:
    text, payload = reply.html or reply.text, reply.payload if isinstance(reply.payload, dict) else {}
    if reply.pause:
        yield {"response_type": "pause", "time": round(reply.pause * 1000), "typing": True}
    if "response_type" in payload:  # A kind that dimmi lacks was imported whole.
        yield payload
        return
    options = [{"label": b.label, "value": {"input": {"text": b.value}}} for b in reply.buttons if not b.url]
    if reply.image:
        yield {"response_type": "image", "source": reply.image, **({"title": text} if text else {})}
    elif text and not options:
        yield {"response_type": "text", "text": text}
    if options:
        yield {"response_type": "option", "title": "" if reply.image else text, "options": options}
    yield from ({"response_type": "text", "text": f"{b.label}: {b.url}"} for b in reply.buttons if b.url)
    if "user_defined" in payload:
        yield {"response_type": "user_defined", "user_defined": payload["user_defined"]}
    if reply.handoff is not None:
        yield {**reply.handoff, "response_type": "connect_to_agent"}


def _custom(reply: Reply) -> Json:
    """The author's own keys of `output`."""
    if not isinstance(reply.payload, dict):
        return {} if reply.payload is None else {"payload": reply.payload}
    return {} if reply.payload.keys() & {"response_type", "user_defined"} else reply.payload
