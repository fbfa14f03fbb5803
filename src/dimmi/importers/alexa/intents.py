"""A skill's intents, samples and slot types."""

import re
from typing import Any

from dimmi.importers import names
from dimmi.importers.alexa.dialog import SLOT, forms
from dimmi.importers.alexa.models import read_models
from dimmi.importers.draft import Draft
from dimmi.importers.language import set_language
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog

_FALLBACK = "AMAZON.FallbackIntent"
_STANDARD = {
    "en": {
        "Yes": "yes|yes please|sure|yeah|that's right",
        "No": "no|no thanks|nope|not really",
        "Stop": "stop|be quiet|that's enough|goodbye",
        "Cancel": "cancel|never mind|forget it",
        "Help": "help|help me|what can I say|how does this work",
        "Repeat": "repeat|say that again|pardon",
        "Next": "next|skip|next one",
        "Previous": "previous|go back|the one before",
        "StartOver": "start over|restart|start again",
        "NavigateHome": "go home|home screen",
    },
    "it": {
        "Yes": "sì|certo",
        "No": "no|no grazie",
        "Stop": "stop|basta",
        "Cancel": "annulla",
        "Help": "aiuto",
    },
    "de": {
        "Yes": "ja|gerne",
        "No": "nein|nein danke",
        "Stop": "stopp",
        "Cancel": "abbrechen",
        "Help": "hilfe",
    },
    "es": {"Yes": "sí|claro", "No": "no|no gracias", "Stop": "para", "Cancel": "cancela", "Help": "ayuda"},
    "fr": {"Yes": "oui|bien sûr", "No": "non|non merci", "Stop": "stop", "Cancel": "annule", "Help": "aide"},
}
"""Examples for the standard intents, whose own are Amazon's and in no export."""


def convert(source: Source) -> Draft:
    models = read_models(source)
    draft = Draft("alexa", examples=0)
    if len(models) > 1:
        draft.tree["language"] = list(models)
    else:
        ((locale, model),) = models.items()
        intents = model["languageModel"].get("intents") or ()
        set_language(draft, source, locale, (text for each in intents for text in each.get("samples") or ()))
        models = {"": model}
    for model in models.values():
        for kind in model["languageModel"].get("types") or ():
            values = [value["name"] for value in kind.get("values") or () if value["name"].get("value")]
            if not (kind["name"].startswith("AMAZON.") and names.builtin(kind["name"])):
                draft.entity(kind["name"], {value["value"]: value.get("synonyms") or () for value in values})
            if any(value.get("id") for value in kind.get("values") or ()):
                draft.lose(f"type {kind['name']}", "the ids of its values. A slot holds the value's name.")
    slots = Slots(draft)
    named: dict[str, dict[str, str]] = {}
    for locale, model in models.items():
        for intent in model["languageModel"].get("intents") or ():
            named.setdefault(intent["name"], {}).update(_add_intent(slots, intent, locale))
    draft.intents = len(named)
    add_dialog(draft, dict(forms(slots, models, named)))
    return draft


def _add_intent(slots: Slots, intent: dict[str, Any], locale: str) -> dict[str, str]:
    """Returns the name that each of the intent's slots has in the bot."""
    draft, name, named = slots.draft, intent["name"], {}
    for slot in intent.get("slots") or ():
        kind = slot.get("type") or ""
        built_in = kind.startswith("AMAZON.") and kind not in draft.tree.get("entities", ())
        free = kind in ("AMAZON.SearchQuery", "AMAZON.LITERAL")
        named[slot["name"]] = slots.declare(
            names.variable(slot["name"]), kind, built_in=built_in and not free
        )
        if slot.get("samples"):
            draft.notice("samples of slots", "They are not needed: a question reads its answer by itself.")
    scope = None if name == _FALLBACK else name
    for sample in intent.get("samples") or ():
        parts: list[tuple[str, str | None]] = []
        for number, piece in enumerate(SLOT.split(sample)):
            words, _, slot = piece.rpartition("|")
            parts.append((words, named.get(slot, slot)) if number % 2 else (piece, None))
        slots.template(scope, parts, locale)
        draft.examples = (draft.examples or 0) + 1
    if scope:
        draft.intent(scope)
    if scope and (standard := re.fullmatch(r"AMAZON\.(\w+)Intent", name)):
        language = locale[:2] or slots.languages[0]
        spelt = re.sub(r"\B[A-Z]", r" \g<0>", standard[1]).lower() if language == "en" else ""
        if examples := _STANDARD.get(language, {}).get(standard[1], spelt):
            for example in examples.split("|"):
                draft.example(name, example, language=locale)
            draft.notice("standard intents", "Amazon does not export their examples, so dimmi added a few.")
        else:
            draft.lose(f'intent "{name}"', f"Amazon's own examples in {locale or language}. Write some.")
    return named
