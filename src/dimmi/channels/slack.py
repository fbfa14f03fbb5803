"""Slack's Events API, interactions and Block Kit."""

import html
import json
import re
import time
from typing import Any
from urllib.parse import parse_qs

from dimmi.channels.calls import CallError, Calls, ClosedError, RefusedError
from dimmi.channels.fitting import Limits, clipped, pages
from dimmi.channels.message import Content
from dimmi.channels.platform import (
    Address,
    ForgedError,
    Heard,
    Json,
    Part,
    Platform,
    Rate,
    Secret,
    Url,
    Webhook,
    digest,
    reaction,
    require,
    typed,
)
from dimmi.channels.spans import Span, is_web, text_of
from dimmi.turn import Button, Reply

LIMITS = Limits(text=3000, buttons=25, label=75, value=2000)
MAX_AGE = 300

_STYLES = {"b": "bold", "i": "italic", "code": "code"}
_CLOSED = {"channel_not_found", "is_archived", "not_in_channel", "cannot_dm_bot", "messages_tab_disabled"}
_REFUSED = re.compile("invalid_(blocks|arg)|msg_|no_text|restricted_action|cannot_reply|too_many_")


class Slack(Platform):
    token: Secret
    signing_secret: Secret
    api: Url = "https://slack.com/api"
    rate: Rate = 5
    chat_rate: Rate = 1

    async def verify(self, request: Webhook, calls: Calls) -> None:
        sent = request.headers.get("x-slack-request-timestamp", "")
        if not re.fullmatch("[0-9]{1,12}", sent) or abs(time.time() - int(sent)) > MAX_AGE:
            raise ForgedError
        signature = digest(self.signing_secret, f"v0:{sent}:".encode() + request.body)
        require(request.headers.get("x-slack-signature"), f"v0={signature}")

    def payload(self, request: Webhook) -> Any:
        form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
        return json.loads(parse_qs(request.body.decode())["payload"][0] if form else request.body)

    def handshake(self, request: Webhook) -> str | None:
        payload = self.payload(request)
        return str(payload["challenge"]) if payload.get("type") == "url_verification" else None

    def hear(self, event: Any) -> Heard | None:
        if event.get("type") == "block_actions":
            return _press(event)
        inner = event.get("event", {})
        if inner.get("type") == "reaction_added" and (felt := reaction(inner["reaction"])):
            item = inner["item"]
            return Heard(inner["event_ts"], inner["user"], item["channel"], felt, about=item["ts"])
        direct = inner.get("channel_type") == "im"
        if inner.get("type") != ("message" if direct else "app_mention") or inner.get("bot_id"):
            return None
        if inner.get("subtype") not in (None, "file_share", "thread_broadcast"):
            return None
        text = inner.get("text", "")
        for own in event.get("authorizations", ()):
            text = re.sub(rf"<@{re.escape(own['user_id'])}(\|[^>]*)?>[,:]?", "", text)
        # The message's `ts`, unlike `event_id`, is also the same when one message makes two events.
        thread = inner.get("thread_ts") or (None if direct else inner["ts"])
        return Heard(inner["ts"], inner["user"], inner["channel"], typed(_as_typed(text)), thread)

    def fit(self, reply: Reply, address: Address) -> list[Part]:
        parts = []
        if reply.image and is_web(reply.image):
            alt = clipped(reply.text or "image", 200)
            image = {"type": "image", "image_url": reply.image, "alt_text": alt}
            parts.append(Part({"text": html.escape(alt, quote=False), "blocks": [image]}, reply.image))
        for page in pages(reply, LIMITS):
            section = {"type": "rich_text_section", "elements": [_element(span) for span in page.spans]}
            blocks = [{"type": "rich_text", "elements": [section]}]
            if page.buttons:
                blocks.append(
                    {"type": "actions", "elements": [_button(*each) for each in enumerate(page.buttons)]}
                )
            notice = html.escape(text_of(page.spans), quote=False)
            parts.append(Part({"text": notice, "blocks": blocks}, page.plain))
        return parts

    async def send(self, part: Part, address: Address, calls: Calls) -> str:
        to = {"channel": address.room} | ({"thread_ts": address.thread} if address.thread else {})
        body = to | part.body | {"mrkdwn": False, "unfurl_links": False}
        response = await calls(
            "POST", f"{self.api}/chat.postMessage", token=self.token.get_secret_value(), json=body
        )
        if response.body.get("ok"):
            return str(response.body.get("ts"))
        error = str(response.body.get("error", ""))
        if error in ("ratelimited", "rate_limited"):
            raise CallError(error, response.retry_after, whole_account=True)
        if error in _CLOSED:
            raise ClosedError(error)
        raise RefusedError(error) if _REFUSED.match(error) else response.failure(error)


def _press(payload: Json) -> Heard | None:
    action = payload["actions"][0]
    if action["action_id"].startswith("link-"):  # Slack reports these too.
        return None
    value = action.get("selected_option", action).get("value") or action["text"]["text"]
    thread = payload.get("message", {}).get("thread_ts") or payload["container"].get("thread_ts")
    return Heard(
        action["action_ts"], payload["user"]["id"], payload["channel"]["id"], Content(button=value), thread
    )


def _as_typed(text: str) -> str:
    """Slack sends an address as `<mailto:a@b.it|a@b.it>`, and escapes three signs."""
    text = re.sub(r"<([^<>|]*)(?:\|([^<>]*))?>", lambda link: link[2] or link[1], text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _element(span: Span) -> Json:
    """Rich text, unlike mrkdwn, has no signs for a user's words to hold: `<!everyone>` calls nobody."""
    kind = {"type": "link", "url": span.url} if span.url else {"type": "text"}
    style = {"style": {_STYLES[each]: True for each in span.styles}} if span.styles else {}
    return {**kind, "text": span.text, **style}


def _button(number: int, button: Button) -> Json:
    link = {"action_id": f"link-{number}", "url": button.url}
    does = link if button.url else {"action_id": f"choice-{number}", "value": button.value}
    return {"type": "button", "text": {"type": "plain_text", "text": button.label}, **does}
