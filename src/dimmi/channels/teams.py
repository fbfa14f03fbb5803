"""Microsoft Teams, through the Activity protocol of Azure Bot Service."""

import html
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from pydantic import Field, PrivateAttr

from dimmi.channels.calls import CallError, Calls, ClosedError
from dimmi.channels.fitting import MORE, Limits, batches, pages
from dimmi.channels.message import Content
from dimmi.channels.platform import (
    Address,
    Heard,
    Json,
    Part,
    Platform,
    Rate,
    Secret,
    Url,
    Webhook,
    reaction,
    typed,
)
from dimmi.channels.spans import Spans, is_web
from dimmi.channels.teams_tokens import Keys, OwnToken
from dimmi.turn import Button, Reply

LIMITS = Limits(text=10_000, buttons=24, label=80, value=200)
"""A whole activity may have 40 KB in UTF-16."""


class Teams(Platform):
    app_id: str
    tenant: str = Field(pattern=r"^[\w.-]+$")
    password: Secret
    login: Url = "https://login.microsoftonline.com"
    openid: Url = "https://login.botframework.com/v1/.well-known/openidconfiguration"
    rate: Rate = 50
    chat_rate: Rate = 2

    _keys: Keys = PrivateAttr(default_factory=Keys)
    _token: OwnToken = PrivateAttr(default_factory=OwnToken)

    async def verify(self, request: Webhook, calls: Calls) -> None:
        await self._keys.verify(request, self.app_id, self.openid, calls)

    def hear(self, event: Any) -> Heard | None:
        if not (content := _content(event)):
            return None
        room, route = event["conversation"]["id"], {"service": event["serviceUrl"]}
        about = event["replyToId"] if content.feedback else None
        return Heard(event["id"], event["from"]["id"], room, content, route=route, about=about)

    def fit(self, reply: Reply, address: Address) -> list[Part]:
        parts = []
        if reply.image and is_web(reply.image):
            parts.append(
                Part(_card([{"type": "Image", "url": reply.image, "altText": reply.text[:200]}]), reply.image)
            )
        for page in pages(reply, LIMITS, _written):
            if (text := _written(page.spans)) != MORE or not page.buttons:
                parts.append(Part({"text": text, "textFormat": "xml"}, "" if page.buttons else page.plain))
            if page.buttons:
                # Teams hides those of a set's buttons that come after the sixth.
                sets = [{"type": "ActionSet", "actions": _actions(some)} for some in batches(page.buttons, 6)]
                parts.append(Part(_card(sets), page.plain))
        return parts

    async def send(self, part: Part, address: Address, calls: Calls) -> str:
        token = await self._token.get(f"{self.login}/{self.tenant}", self.app_id, self.password, calls)
        service, room = address.route["service"].rstrip("/"), quote(address.room, safe="")
        url = f"{service}/v3/conversations/{room}/activities"
        response = await calls("POST", url, token=token, json={"type": "message", **part.body})
        if response.status in (200, 201, 202):
            return str(response.body.get("id"))
        error = response.body.get("error")
        why = error.get("code") if isinstance(error, dict) else None
        if response.status == 401:
            self._token.drop()
            raise CallError("HTTP 401: the bot's token was refused")
        if response.status in (403, 404) and response.body:
            raise ClosedError(f"HTTP {response.status} {why}")
        raise response.failure(why, whole_account=False)  # Its limits are mostly on one conversation.


def _content(activity: Json) -> Content | None:
    own, locale = activity["recipient"]["id"], activity.get("locale")
    match activity["type"]:
        case "message" if isinstance(value := activity.get("value"), dict):
            return Content(button=str(value.get("choice") or next(iter(value.values()), "")), locale=locale)
        case "message":
            text = activity.get("text") or ""
            for entity in activity.get("entities", ()):
                if entity.get("mentioned", {}).get("id") == own:
                    text = text.replace(entity["text"], "")
            text = re.sub("</?at>", "", text).replace("&nbsp;", " ").strip()
            return typed(text, time_zone=activity.get("localTimezone"), locale=locale)
        case "messageReaction":
            return next(
                filter(None, (reaction(each["type"]) for each in activity.get("reactionsAdded", ()))), None
            )
        case "conversationUpdate" if activity["conversation"].get("conversationType") == "personal":
            if any(member["id"] == own for member in activity.get("membersAdded", ())):
                return Content(start=True, locale=locale)
    return None


def _written(spans: Spans) -> str:
    written = []
    for span in spans:
        text = html.escape(span.text, quote=False).replace("\n", "<br>")
        for tag in reversed(span.styles):
            text = f"<{tag}>{text}</{tag}>"
        written.append(f'<a href="{html.escape(span.url)}">{text}</a>' if span.url else text)
    return "".join(written)


def _card(body: list[Json]) -> Json:
    card = {"type": "AdaptiveCard", "version": "1.4", "body": body}
    return {"attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}]}


def _actions(buttons: Sequence[Button]) -> list[Json]:
    return [
        {"type": "Action.OpenUrl", "title": button.label, "url": button.url}
        if button.url
        else {"type": "Action.Submit", "title": button.label, "data": {"choice": button.value}}
        for button in buttons
    ]
