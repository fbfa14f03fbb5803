"""Messages of Rasa's REST channel: the payloads that come in, and the items that go out."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.dialogue.state import Message, Offer, State
from dimmi.importers.rasa_payloads import OF_EVERY_BOT, read_payload
from dimmi.runtime.runtime import Answer
from dimmi.turn import Button, Reply


def with_payload(bot: Bot, state: State, message: Message) -> tuple[State, Message]:
    """A payload as the press of a button. It can do only what the user could by pressing or typing."""
    text = (message.text or "").strip()
    intent, entities = read_payload(text) or (None, {})
    offer = state.offered(text)
    if intent and not offer:
        wanted = intent, _as_text(entities)
        offer = next((o for o in state.offers if (o.intent, _as_text(o.slots)) == wanted), None)
    if intent and not offer and not entities and _can_be_typed(bot, intent):
        state = replace(state, offers=(offer := Offer(text, text, intent),))
    return state, message.model_copy(update={"text": None, "button": offer.value}) if offer else message


def items_of(answer: Answer) -> Iterator[dict[str, Any]]:
    for reply in answer.turn.replies:
        if reply.buttons:
            yield {"text": reply.text, "buttons": [_button(each, answer.state) for each in reply.buttons]}
        elif reply.text:
            yield from ({"text": part} for part in reply.text.strip().split("\n\n"))
        yield from _attachments(reply)


def _can_be_typed(bot: Bot, intent: str) -> bool:
    if intent in OF_EVERY_BOT:
        return intent in bot.file.intents
    return intent not in bot.file.requires and any(bot.file.intents.get(intent, {}).values())


def _as_text(entities: Mapping[str, Any]) -> dict[str, str]:
    """A button's 5 and a client's "5" are the same choice."""
    return {name: str(value) for name, value in entities.items()}


def _button(button: Button, state: State) -> dict[str, str]:
    if button.url:
        return {"title": button.label, "url": button.url}
    offer = next((offer for offer in state.offers if offer.value == button.value), None)
    if not offer or not offer.intent or offer.set or offer.text or offer.value != offer.label:
        return {"title": button.label, "payload": button.value}
    entities = json.dumps(offer.slots, ensure_ascii=False) if offer.slots else ""
    return {"title": button.label, "payload": f"/{offer.intent}{entities}"}


def _attachments(reply: Reply) -> Iterator[dict[str, Any]]:
    """An imported payload is Rasa's `custom` itself, unless its response also had an attachment or elements."""
    payload = reply.payload
    is_wrapped = isinstance(payload, dict) and payload.keys() & {"attachment", "elements"}
    parts = payload if is_wrapped and payload.keys() <= {"attachment", "elements", "custom"} else None
    parts = {"image": reply.image, **(parts or {"custom": payload})}
    yield from ({key: parts[key]} for key in ("custom", "image", "attachment") if parts.get(key))
    elements = parts.get("elements")
    for card in elements if isinstance(elements, list) else ():
        if isinstance(card, dict):
            caption = f"{card.get('title', '')} : {card.get('subtitle', '')}"
            yield {"text": caption, "buttons": card.get("buttons", [])}
    if reply.handoff is not None:
        yield {"custom": {"handoff": reply.handoff}}
