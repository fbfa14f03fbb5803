"""An Alexa skill's interaction model, or a skill package with one for each locale."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog, one_of, set_language, understood

_SLOT = re.compile(r"\{([^{}]+)\}")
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
_COMPARISONS = {
    "isGreaterThan": ">",
    "isGreaterThanOrEqualTo": ">=",
    "isLessThan": "<",
    "isLessThanOrEqualTo": "<=",
}


def _is_model(data: dict[str, Any]) -> bool:
    return isinstance(model := data.get("interactionModel", data), dict) and "languageModel" in model


def recognises(source: Source) -> bool:
    return bool(source.documents(_is_model))


def convert(source: Source) -> Draft:
    found = source.documents(_is_model)
    models = {_locale(path): data.get("interactionModel", data) for path, data in found}
    if len(found) > 1 and (len(models) < len(found) or not all(models)):
        raise source.several([path for path, _ in found])
    draft = Draft("alexa", examples=0)
    if len(models) > 1:
        models = dict(sorted(models.items(), key=lambda item: item[0] != "en-US"))
        draft.tree["language"] = list(models)
    else:
        set_language(draft, source, next(iter(models)))
        models = dict.fromkeys([""], *models.values())
    for model in models.values():
        for kind in model["languageModel"].get("types") or ():
            values = [value["name"] for value in kind.get("values") or ()]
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
    add_dialog(draft, dict(_forms(draft, models, named)))
    return draft


def _locale(path: Path) -> str:
    return names.language(path.stem) or "" if re.fullmatch(r"[a-z]{2}[-_][A-Z]{2}", path.stem) else ""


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
        for number, piece in enumerate(_SLOT.split(sample)):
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


def _forms(
    draft: Draft, models: dict[str, Any], named: dict[str, dict[str, str]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The node of each intent that the dialog model asks questions for."""
    for intent in next((model["dialog"] for model in models.values() if model.get("dialog")), {}).get(
        "intents", ()
    ):
        if (name := intent["name"]) not in named:
            continue
        prompts = _Prompts(draft, models, named[name])
        ask = {variable: {"required": False} for variable in named[name].values()}
        confirm = prompts.of(intent, "confirmation")
        for slot in intent.get("slots") or ():
            if variable := named[name].get(slot["name"]):
                ask[variable] = _question(
                    draft, f'intent "{name}", slot {slot["name"]}', slot, variable, prompts
                )
                if own := prompts.of(slot, "confirmation"):
                    draft.notice(f'intent "{name}"', "It asks for one confirmation, after its last question.")
                    confirm = confirm or own
        if ask:
            told = "".join(f", {names.literal(slot)} = {{{{ {names.reference(slot)} }}}}" for slot in ask)
            yield (
                name,
                {"ask": ask, **({"confirm": confirm} if confirm else {}), "say": understood(name, told)},
            )
        elif confirm:
            draft.lose(f'intent "{name}"', "its confirmation, as it has no slots. Ask with `say` and `then`.")


class _Prompts:
    def __init__(self, draft: Draft, models: dict[str, Any], named: dict[str, str]) -> None:
        self.draft, self.models, self.named = draft, models, named

    def of(self, part: dict[str, Any], purpose: str) -> Any:
        return part.get(f"{purpose}Required") and self.saying((part.get("prompts") or {}).get(purpose))

    def saying(self, key: str | None) -> Any:
        found = {
            locale: one_of([self._template(each["value"], f"prompt {key}") for each in prompt["variations"]])
            for locale, model in self.models.items()
            for prompt in model.get("prompts") or ()
            if prompt["id"] == key
        }
        return found.get("", found)

    def _template(self, text: str, where: str) -> str:
        pieces = [
            f"{{{{ {names.reference(self.named.get(piece, piece))} }}}}"
            if number % 2
            else names.literal(piece)
            for number, piece in enumerate(_SLOT.split(text))
        ]
        return self.draft.reply("".join(pieces), where)


def _question(
    draft: Draft, where: str, slot: dict[str, Any], variable: str, prompts: _Prompts
) -> dict[str, Any]:
    prompt = prompts.of(slot, "elicitation")
    question: dict[str, Any] = {"prompt": prompt} if prompt else {"required": False}
    if (slot.get("multipleValues") or {}).get("enabled"):
        question["many"] = True
    value, rules = names.reference(variable), []
    for rule in slot.get("validations") or ():
        if rule["type"] in _COMPARISONS:
            limit = (
                rule["value"]
                if re.fullmatch(r"-?\d+(\.\d+)?", rule["value"])
                else names.quoted(rule["value"])
            )
            rules.append((f"{value} {_COMPARISONS[rule['type']]} {limit}", rule))
        elif rule["type"] in ("isInSet", "isNotInSet"):
            among = names.quoted([each.lower() for each in rule["values"]])
            rules.append((f"{value} | lower {'in' if rule['type'] == 'isInSet' else 'not in'} {among}", rule))
        elif rule["type"] == "hasEntityResolutionMatch":
            question["retry"] = prompts.saying(rule.get("prompt"))
        else:
            draft.lose(where, f"the validation {rule['type']}. Write it under `valid`.", question)
    if rules:
        question["valid"] = " and ".join(condition for condition, _ in rules)
        # Only the first rule that is broken speaks.
        question["invalid"] = [
            {
                "when": " and ".join([*(kept for kept, _ in rules[:number]), f"not ({condition})"]),
                "say": prompts.saying(rule.get("prompt")),
            }
            for number, (condition, rule) in enumerate(rules)
        ]
    return question
