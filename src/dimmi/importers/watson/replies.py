"""A node's `output` as replies."""

from collections.abc import Iterator, Mapping
from typing import Any

from dimmi.importers.shapes import filled, lone
from dimmi.importers.watson.places import Place

MAX_PAUSE = 300

_MEDIA = ("video", "audio", "iframe")


def replies_of(place: Place) -> list[Any]:
    output = dict(place.node.output)
    text, generic = output.pop("text", None), output.pop("generic", None) or []
    generic = [
        each for each in (generic if isinstance(generic, list) else [generic]) if isinstance(each, dict)
    ]
    replies = [reply for each in generic for reply in _generic(place, each) if reply]
    # For a while the editor wrote each text in both forms.
    if not any(_variants(each) for each in generic if each.get("response_type") == "text"):
        replies[:0] = filter(None, _texts(place, text))
    # A key whose expression only changes a variable is how Watson's manual has that done.
    custom = {
        key: value
        for key, value in place.value(output, "output").items()
        if value is not None or not output[key]
    }
    return [*replies, {"payload": custom}] if custom else replies


def _variants(written: Mapping[str, Any]) -> list[Any]:
    values = written.get("values") or []
    values = [value.get("text") if isinstance(value, dict) else value for value in _listed(values)]
    return [value for value in values if value not in (None, "", [])]


def _texts(place: Place, written: Any) -> Iterator[Any]:
    if not isinstance(written, dict):
        for each in _listed(written):
            yield from _texts(place, each) if isinstance(each, dict | list) else [place.text(each)]
        return
    if written.get("append") is False:
        place.lose('"append": false, which took back the replies of the nodes before this one.')
    variants, policy = _variants(written), written.get("selection_policy")
    if policy == "multiline":
        yield place.text(str(written.get("delimiter") or "\n").join(map(str, variants)))
        return
    said = [
        reply for variant in variants if (reply := lone([text for text in _texts(place, variant) if text]))
    ]
    yield from said if len(said) < 2 else [{"random" if policy == "random" else "cycle": said}]


def _generic(place: Place, response: dict[str, Any]) -> Iterator[Any]:
    kind = response.get("response_type")
    channels = [each.get("channel") for each in response.get("channels") or ()]
    if channels and "chat" not in channels:
        place.notice(
            f"A reply only for {', '.join(map(str, channels))} is a payload, for that channel's client."
        )
        kind = "for another channel"
    caption = place.text(
        "\n".join(str(response[key]) for key in ("title", "description") if response.get(key))
    )
    match kind:
        case "text":
            yield from _texts(place, response if "values" in response else response.get("text"))
        case "option":
            buttons = [
                button for option in response.get("options") or () if (button := _button(place, option))
            ]
            yield filled({"text": caption, "buttons": buttons})
        case "image":
            yield filled({"text": caption, "image": place.template(str(response.get("source") or ""))})
        case "pause":
            if (seconds := min(float(response.get("time") or 0) / 1000, MAX_PAUSE)) > 0:
                yield {"pause": int(seconds) if seconds == int(seconds) else seconds}
        case "connect_to_agent":
            available = response.get("agent_available") or {}
            text = available.get("message") if isinstance(available, dict) else available
            details = {key: value for key, value in response.items() if value and key not in _HANDOFF_OWN}
            yield filled({"text": place.text(text or ""), "handoff": place.value(details, "handoff") or True})
        case "search_skill" | "search":
            place.lose("the search of a Watson Discovery collection. Call your own search with `do`.")
        case "user_defined":
            yield {"payload": place.value({"user_defined": response.get("user_defined")}, "output")}
        case _:
            text = place.text(response.get("message_to_user") or "")
            if kind in _MEDIA:
                place.notice(f"The {kind} is a link, with a payload for a client that can embed it.")
                text = f"{caption}\n{place.template(str(response.get('source') or ''))}".strip()
            yield filled({"text": text, "payload": place.value(response, "output")})


_HANDOFF_OWN = ("response_type", "agent_available", "channels")


def _button(place: Place, option: Mapping[str, Any]) -> Any:
    value = option.get("value") or {}
    value = value if isinstance(value, dict) else {"input": {"text": value}}
    sent = value.get("input") or {}
    label, text = place.text(option.get("label") or ""), place.template(str(sent.get("text") or "")).strip()
    intents = value.get("intents") or sent.get("intents") or [{}]
    entities = value.get("entities") or sent.get("entities") or ()
    more = filled(
        {
            "text": text if label and text != label else "",
            "intent": intents[0].get("intent"),
            "slots": {
                place.whole.vocabulary.entity(each["entity"]): place.value(each.get("value"), "")
                for each in entities
            },
        }
    )
    return {"label": label or text, **more} if more and (label or text) else label or text


def _listed(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]
