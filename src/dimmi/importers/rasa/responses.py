"""A project's responses, with their variants, conditions and buttons."""

import re
from typing import Any

from dimmi.bot.fields import listed
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.conditions import all_of, among, slot_value
from dimmi.importers.rasa.domain import Domain
from dimmi.importers.rasa.file import typed
from dimmi.importers.rasa_payloads import read_payload
from dimmi.importers.shapes import filled, one_of, with_texts

_FIELD = re.compile(r"\{\{|\}\}|\{([\w.-]+)\}")
_BARE_FIELD = re.compile(r'(":\s*)(\{[\w.-]+\})')
_OWN_KEYS = (
    "text",
    "image",
    "buttons",
    "quick_replies",
    "custom",
    "condition",
    "channel",
    "id",
    "button_type",
)


def convert_responses(domain: Domain, draft: Draft) -> dict[str, Any]:
    responses = {}
    for name, (where, given) in domain.responses.items():
        variants = []
        for variant in (each if isinstance(each, dict) else {"text": each} for each in given):
            if channel := variant.get("channel"):
                shown = variant.get("text") or typed(variant)
                draft.lose(where, f'the variant of "{name}" for the channel {channel}: {shown}')
            else:
                variants.append(_variant(variant, where, domain, draft))
        responses[name] = one_of(variants) if variants else []
    return responses


def template(value: Any) -> Any:
    """Rasa fills a text as Python's `format` would: `{name}` is a slot, and `{{` is a brace."""
    return with_texts(value, _template)


def _template(value: str) -> str:
    done, plain, made = 0, "", ""
    for field in _FIELD.finditer(value):
        plain, done = plain + value[done : field.start()] + ("" if field[1] else field[0][0]), field.end()
        if field[1]:
            plain, made = "", f"{made}{names.literal(plain)}{{{{ {slot_value(field[1])} }}}}"
    return made + names.literal(plain + value[done:])


def _variant(given: dict[str, Any], where: str, domain: Domain, draft: Draft) -> Any:
    tests = [
        among(slot_value(each["name"]), [each.get("value")]) for each in typed(listed(given.get("condition")))
    ]
    others = {key: typed(value) for key, value in given.items() if key not in _OWN_KEYS and value is not None}
    custom = typed(given.get("custom"))
    buttons = [*listed(given.get("buttons")), *listed(given.get("quick_replies"))]
    variant = {
        "when": all_of(tests),
        "text": draft.reply(template(str(given.get("text") or "").strip()), where),
        "image": template(str(given.get("image") or "")),
        "payload": template(others | {"custom": custom} if others and custom else others or custom),
        "buttons": [_button(button, domain) for button in buttons],
    }
    variant = filled(variant)
    return variant["text"] if variant.keys() == {"text"} else variant or ""


def _button(given: dict[str, Any], domain: Domain) -> Any:
    label, payload = template(str(given.get("title") or given["payload"])), str(given.get("payload") or "")
    if url := given.get("url"):
        return {"label": label, "url": template(str(url))}
    unescaped = _BARE_FIELD.sub(r'\1"\2"', payload)
    if "{{" in payload:
        unescaped = _FIELD.sub(lambda field: field[0] if field[1] else field[0][0], unescaped)
    if meant := read_payload(unescaped):
        intent, entities = meant
        domain.intents.setdefault(intent, {})
        return {"label": label, "intent": intent} | ({"slots": template(entities)} if entities else {})
    return {"label": label, "text": words} if payload and (words := template(payload)) != label else label
