"""Facebook Messenger's webhooks and Send API."""

import time
from collections.abc import Iterable
from typing import Any

from dimmi.channels.calls import Calls
from dimmi.channels.fitting import MORE, Limits, Page, batches, pages
from dimmi.channels.message import Content
from dimmi.channels.meta import Meta
from dimmi.channels.platform import Address, Heard, Json, Part, Rate, reaction, typed
from dimmi.channels.spans import Spans, disarmed, is_web, text_of
from dimmi.turn import Button, Location, Reply

LIMITS = Limits(text=1999, buttons=30, label=20, value=1000, text_with_buttons=640, links=False)
QUICK_REPLIES = 13
GET_STARTED = "GET_STARTED"


class Messenger(Meta):
    rate: Rate = 40
    chat_rate: Rate = 5

    def events(self, payload: Any) -> Iterable[Any]:
        entries = payload["entry"] if payload.get("object") == "page" else ()
        return [event for entry in entries for event in entry.get("messaging", ())]

    def hear(self, event: Any) -> Heard | None:
        key, about, content = None, None, None
        if (message := event.get("message")) and not message.get("is_echo"):
            key, content = message["mid"], _content(message)
        elif postback := event.get("postback"):
            key, value = postback.get("mid"), postback["payload"]
            content = Content(start=True) if value == GET_STARTED else Content(button=value)
        elif event.get("reaction", {}).get("action") == "react":
            content, about = reaction(event["reaction"].get("emoji", "")), event["reaction"]["mid"]
        if not content:
            return None
        user, sent = str(event["sender"]["id"]), event["timestamp"]
        route = {"page": str(event["recipient"]["id"]), "heard": sent / 1000}
        return Heard(key or str(sent), user, user, content, route=route, time=sent / 1000, about=about)

    def fit(self, reply: Reply, address: Address) -> list[Part]:
        """Messenger has had no location button since 2019, so such a reply is its text alone."""
        parts = []
        if reply.image and is_web(reply.image):
            parts.append(
                Part({"attachment": {"type": "image", "payload": {"url": reply.image}}}, reply.image)
            )
        # Quick replies vanish with the next message, so they must be all the buttons that there are.
        quick = len(reply.buttons) <= QUICK_REPLIES and not any(
            is_web(button.url) for button in reply.buttons
        )
        for page in pages(reply, LIMITS, _written):
            parts += _parts(page, quick)
        return parts

    async def send(self, part: Part, address: Address, calls: Calls) -> str:
        kind = "RESPONSE" if time.time() - address.route["heard"] < 60 else "UPDATE"
        body = {"recipient": {"id": address.room}, "messaging_type": kind, "message": part.body}
        return str((await self._post(calls, address.route["page"], body)).get("message_id"))


def _content(message: Json) -> Content:
    if "quick_reply" in message:
        return Content(button=message["quick_reply"]["payload"])
    for attachment in message.get("attachments", ()):
        if attachment["type"] == "location":
            at = attachment["payload"]["coordinates"]
            return Content(location=Location(latitude=at["lat"], longitude=at["long"]))
    return typed(message.get("text"))


def _written(spans: Spans) -> str:
    """Only some of Messenger's apps show formatting, so none is sent."""
    return disarmed(text_of(spans))


def _parts(page: Page, quick: bool) -> list[Part]:
    text = _written(page.spans)
    if not page.buttons:
        return [Part({"text": text}, page.plain)]
    if quick:
        choices = [
            {"content_type": "text", "title": each.label, "payload": each.value} for each in page.buttons
        ]
        return [Part({"text": text, "quick_replies": choices}, page.plain)]
    cards = batches([_button(each) for each in page.buttons], 3)
    if len(cards) == 1:
        return [Part(_template("button", text=text, buttons=cards[0]), page.plain)]
    elements = [{"title": f"{n}/{len(cards)}", "buttons": card} for n, card in enumerate(cards, 1)]
    carousel = Part(_template("generic", elements=elements), page.plain)
    return [carousel] if text == MORE else [Part({"text": text}, ""), carousel]


def _template(kind: str, **payload: Any) -> Json:
    return {"attachment": {"type": "template", "payload": {"template_type": kind, **payload}}}


def _button(button: Button) -> Json:
    if button.url:
        return {"type": "web_url", "title": button.label, "url": button.url}
    return {"type": "postback", "title": button.label, "payload": button.value}
