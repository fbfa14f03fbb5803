"""WhatsApp's Cloud API."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import Field

from dimmi.channels.calls import Calls
from dimmi.channels.fitting import Limits, Page, clipped, pages
from dimmi.channels.message import Content
from dimmi.channels.meta import Meta
from dimmi.channels.platform import Address, Heard, Json, Part, Rate, reaction, typed
from dimmi.channels.spans import Spans, disarmed, is_web, spans_of, spelled_out, text_of
from dimmi.turn import Location, Reply
from dimmi.unicode import utf16_length

logger = logging.getLogger(__name__)

LIST = Limits(
    text=4096, buttons=10, label=24, value=200, text_with_buttons=1024, links=False, link_buttons=False
)
BUTTONS = replace(LIST, buttons=3, label=20, value=256)

_SIGNS = {"b": "*", "i": "_", "code": "`"}


class WhatsApp(Meta):
    phone_number_id: str | None = None
    """Of the one number to answer for, if the app has several."""
    template: str | None = None
    """An approved template with one variable, which carries a reply after the 24 hours."""
    template_language: str = "en"
    menu: str = Field("Choose", min_length=1, max_length=20)
    rate: Rate = 80
    chat_rate: Rate = 1

    def events(self, payload: Any) -> Iterable[Any]:
        entries = payload["entry"] if payload.get("object") == "whatsapp_business_account" else ()
        for value in (change["value"] for entry in entries for change in entry["changes"]):
            for status in value.get("statuses", ()):
                for error in status.get("errors", ()):
                    logger.warning(
                        "WhatsApp could not deliver a reply: code %s, %s.",
                        error.get("code"),
                        error.get("title"),
                    )
            yield from ((value, message) for message in value.get("messages", ()))

    def hear(self, event: Any) -> Heard | None:
        value, message = event
        number = value["metadata"]["phone_number_id"]
        if self.phone_number_id not in (None, number) or not (content := _content(message)):
            return None
        # Someone with a username may have no phone number to show, and may get one later.
        phone, contacts = message.get("from"), value.get("contacts", ())
        theirs = (
            each.get("user_id") for each in contacts if len(contacts) == 1 or each.get("wa_id") == phone
        )
        user = message.get("from_user_id") or next(theirs, None) or message["from"]
        route = {"number": number, "to": {"to": phone} if phone else {"recipient": user}}
        about = message.get("reaction", {}).get("message_id")
        return Heard(
            message["id"], user, user, content, route=route, time=float(message["timestamp"]), about=about
        )

    def fit(self, reply: Reply, address: Address) -> list[Part]:
        parts = []
        if reply.image and is_web(reply.image):
            parts.append(Part({"type": "image", "image": {"link": reply.image}}, reply.image))
        choices = [button for button in reply.buttons if not button.url]
        few = len(choices) <= BUTTONS.buttons and all(
            utf16_length(each.label) <= BUTTONS.label for each in choices
        )
        limits = BUTTONS if few else LIST
        laid = list(pages(reply, replace(limits, text=1024) if reply.location else limits, _written))
        parts += (Part(self._body(page, few), page.plain) for page in laid)
        if reply.location:
            text, plain = (
                (_written(laid[-1].spans), parts.pop().plain) if laid and not choices else ("📍", "")
            )
            parts.append(Part(_interactive("location_request_message", text, name="send_location"), plain))
        return parts

    def fit_late(self, reply: Reply) -> list[Part]:
        # A template's variable may hold no line break.
        text = " ".join(disarmed(text_of(spelled_out(spans_of(reply)))).split())
        if not (self.template and text):
            return []
        body = {"type": "body", "parameters": [{"type": "text", "text": clipped(text, 900)}]}
        template = {"name": self.template, "language": {"code": self.template_language}, "components": [body]}
        return [Part({"type": "template", "template": template}, "")]

    async def send(self, part: Part, address: Address, calls: Calls) -> str:
        body = {"messaging_product": "whatsapp", **address.route["to"], **part.body}
        sent = await self._post(calls, address.route["number"], body)
        return str(sent.get("messages", [{}])[0].get("id"))

    def _body(self, page: Page, few: bool) -> Json:
        text, rows = _written(page.spans), [{"id": each.value, "title": each.label} for each in page.buttons]
        if not rows:
            return {"type": "text", "text": {"body": text}}
        if few:
            return _interactive("button", text, buttons=[{"type": "reply", "reply": row} for row in rows])
        return _interactive("list", text, button=self.menu, sections=[{"rows": rows}])


def _content(message: Json) -> Content | None:
    kind = message["type"]
    held = message.get(kind) or {}
    match kind:
        case "interactive" if held["type"] in ("button_reply", "list_reply"):
            return Content(button=held[held["type"]]["id"])
        case "button":
            return Content(button=held["payload"])
        case "location":
            return Content(location=Location(**held))
        case "reaction":
            return reaction(held.get("emoji", ""))
        case "request_welcome":
            return Content(start=True)
        case "system":
            return None
    return typed(held.get("body") or held.get("caption"))


def _interactive(kind: str, text: str, **action: Any) -> Json:
    return {"type": "interactive", "interactive": {"type": kind, "body": {"text": text}, "action": action}}


def _written(spans: Spans) -> str:
    # Over the whole text, since a user's pair of signs may stand on both sides of a styled word.
    text, offset, written = disarmed(text_of(spans)), 0, []
    for span in spans:
        words, signs = text[offset : offset + len(span.text)], "".join(_SIGNS[each] for each in span.styles)
        written.append(re.sub(r"\S(.*\S)?", rf"{signs}\g<0>{signs[::-1]}", words) if signs else words)
        offset += len(span.text)
    return "".join(written)
