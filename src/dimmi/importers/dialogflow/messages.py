"""Dialogflow's rich messages as a bot's replies. An export and a webhook's answer spell them differently."""

import re
from collections.abc import Iterator
from typing import Any

from dimmi.importers.shapes import filled

Saying = dict[str, Any]
"""A reply as `bot.yml` has it, but with plain texts. `variants` holds the texts to choose from."""

EVENT = "incoming_event"
"""The variable that raises an event, and the name of the node that reads it."""

_EXPORTED = {
    "0": "text",
    "1": "card",
    "2": "quickReplies",
    "3": "image",
    "4": "payload",
    "14": "speech",
    "15": "telephonyTransferCall",
    "message": "text",
    "simple_response": "speech",
    "basic_card": "card",
    "suggestion_chips": "suggestions",
    "link_out_chip": "linkOutSuggestion",
    "list_card": "listSelect",
    "carousel_card": "listSelect",
    "custom_payload": "payload",
}
_ALIKE = {
    "basicCard": "card",
    "carouselSelect": "listSelect",
    "simpleResponses": "speech",
    "telephonySynthesizeSpeech": "speech",
}


def exported(message: dict[str, Any]) -> list[Saying] | None:
    """The replies for a message of an export. None if it is of a kind that a bot cannot say."""
    kind = _EXPORTED.get(str(message.get("type", 0)), "")
    return _sayings(kind, message.get("payload") if kind == "payload" else message)


def answered(message: dict[str, Any]) -> list[Saying]:
    """The replies for a message of a webhook's answer."""
    parts = ((_ALIKE.get(kind, kind), body) for kind, body in message.items() if isinstance(body, dict))
    return [saying for kind, body in parts for saying in _sayings(kind, body) or ()]


def chosen(by_platform: dict[str, list[Saying]]) -> tuple[list[Saying], str]:
    """One set of replies for every channel, and the platform that it draws on besides the default, "".

    Buttons, cards and images exist only under a platform, so the richest platform lends its own.
    """
    default = by_platform.get("", [])
    others = {name: sayings for name, sayings in by_platform.items() if name and sayings}
    if default:
        others = {
            name: [s for s in sayings if s.keys() - {"variants", "payload"}]
            for name, sayings in others.items()
        }
    richest = max(others, key=lambda name: len(others[name]), default="")
    return [*default, *others.get(richest, ())], richest if others.get(richest) else ""


def _sayings(kind: str, body: Any) -> list[Saying] | None:
    match kind:
        case "text":
            texts = body.get("speech") or body.get("text") or []
            variants = [text for text in ([texts] if isinstance(texts, str) else texts) if text.strip()]
            return [{"variants": variants}] if variants else []
        case "speech":
            items = body.get("simpleResponses") or body.get("items") or [body]
            texts = [_first(item, "displayText", "textToSpeech", "text", "ssml") for item in items]
            return _sayings("text", {"text": [re.sub(r"<[^<>]+>", "", text) for text in texts]})
        case "card":
            image = _first(body, "imageUrl", "imageUri") or _first(body.get("image") or {}, "url", "imageUri")
            lines = [body.get("subtitle"), body.get("formattedText")]
            return _card(body.get("title"), lines, image, list(map(_button, body.get("buttons") or ())))
        case "quickReplies":
            labels = body.get("replies") or body.get("quickReplies") or ()
            return _card(None, [body.get("title")], "", [{"label": label} for label in labels])
        case "image":
            return _card(None, [], _first(body, "imageUrl", "imageUri"), [])
        case "suggestions":
            return _card(None, [], "", list(map(_button, body.get("suggestions") or ())))
        case "linkOutSuggestion":
            return _card(
                None, [], "", [{"label": body.get("destinationName"), "url": _first(body, "url", "uri")}]
            )
        case "listSelect":
            return _card(body.get("title"), [], "", list(map(_button, body.get("items") or ())))
        case "telephonyTransferCall":
            return [{"handoff": {"phone": body.get("phoneNumber")}}]
        case "payload":
            return list(_payload(body))
    return None


def _payload(payload: Any) -> Iterator[Saying]:
    """Dialogflow Messenger's `richContent` is Dialogflow's own form. Any other payload is the author's."""
    if not isinstance(payload, dict) or payload.keys() != {"richContent"}:
        yield from [{"payload": payload}] if payload else []
        return
    for item in (
        item for card in payload["richContent"] for item in (card if isinstance(card, list) else [card])
    ):
        kind, text = item.get("type"), item.get("text")
        if kind in ("description", "info", "accordion"):
            link = item.get("actionLink")
            lines = [item.get("subtitle"), *(text if isinstance(text, list) else [text])]
            image = ((item.get("image") or {}).get("src") or {}).get("rawUrl", "")
            yield from _card(
                item.get("title"),
                lines,
                image,
                [{"label": item.get("title") or link, "url": link}] if link else [],
            )
        elif kind == "image":
            yield from _card(None, [], item.get("rawUrl", ""), [])
        elif kind in ("chips", "button", "list"):
            yield from _card(None, [], "", list(map(_button, item.get("options") or [item])))
        elif kind != "divider":
            yield {"payload": {"richContent": [[item]]}}


def _button(given: dict[str, Any]) -> dict[str, Any]:
    label = _first(given, "text", "title")
    target = _first(
        given.get("openUrlAction") or given.get("openUriAction") or given, "postback", "link", "url", "uri"
    )
    button: dict[str, Any] = {"label": label}
    if target and target != label:
        button["url" if re.match(r"https?://|tel:|mailto:", target) else "text"] = target
    if event := (given.get("event") or {}).get("name"):
        button["set"] = {**(given["event"].get("parameters") or {}), EVENT: event}
    return button


def _card(
    title: str | None, lines: list[str | None], image: str, buttons: list[dict[str, Any]]
) -> list[Saying]:
    body = [line.strip() for line in lines if line and line.strip()]
    head = [f"**{title.strip()}**" if body else title.strip()] if title and title.strip() else []
    parts = {"text": "\n".join([*head, *body]), "image": image, "buttons": [b for b in buttons if b["label"]]}
    return [card] if (card := filled(parts)) else []


def joined(sayings: list[Saying]) -> list[Saying]:
    """Buttons that stand alone go under the reply before them."""
    replies: list[Saying] = []
    for saying in sayings:
        if saying.keys() == {"buttons"} and replies and replies[-1].keys() & {"text", "variants", "image"}:
            replies[-1] = replies[-1] | {"buttons": [*replies[-1].get("buttons", ()), *saying["buttons"]]}
        else:
            replies.append(saying)
    return replies


def _first(given: dict[str, Any], *keys: str) -> str:
    return next((given[key] for key in keys if given.get(key) and isinstance(given[key], str)), "")
