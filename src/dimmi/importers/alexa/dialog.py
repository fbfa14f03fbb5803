"""A skill's dialog model as forms."""

import re
from collections.abc import Iterator
from typing import Any

from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.shapes import one_of
from dimmi.importers.slots import Slots

SLOT = re.compile(r"\{([^{}]+)\}")
_COMPARISONS = {
    "isGreaterThan": ">",
    "isGreaterThanOrEqualTo": ">=",
    "isLessThan": "<",
    "isLessThanOrEqualTo": "<=",
}


def forms(
    slots: Slots, models: dict[str, Any], named: dict[str, dict[str, str]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The node of each intent that the dialog model asks questions for."""
    draft = slots.draft
    dialog: dict[str, Any] = next((model["dialog"] for model in models.values() if model.get("dialog")), {})
    for intent in dialog.get("intents") or ():
        if (name := intent["name"]) not in named:
            continue
        prompts = _Prompts(draft, models, named[name])
        ask: dict[str, Any] = {variable: {"required": False} for variable in named[name].values()}
        confirm = prompts.of(intent, "confirmation")
        for slot in intent.get("slots") or ():
            if variable := named[name].get(slot["name"]):
                where = f'intent "{name}", slot {slot["name"]}'
                ask[variable] = _question(draft, where, slot, variable, prompts) | slots.question(variable)
                if own := prompts.of(slot, "confirmation"):
                    draft.notice(f'intent "{name}"', "It asks for one confirmation, after its last question.")
                    confirm = confirm or own
        for slot in _declared(models, name):
            if (slot.get("multipleValues") or {}).get("enabled"):
                ask[named[name][slot["name"]]]["many"] = True
        if ask:
            told = "".join(f", {names.literal(slot)} = {names.printed(slot)}" for slot in ask)
            say = f"Understood {names.literal(name)}{told}."
            yield name, {"ask": ask, **({"confirm": confirm} if confirm else {}), "say": say}
        elif confirm:
            draft.lose(f'intent "{name}"', "its confirmation, as it has no slots. Ask with `say` and `then`.")


def _declared(models: dict[str, Any], name: str) -> Iterator[dict[str, Any]]:
    """An intent's slots as the language model has them."""
    for model in models.values():
        for intent in model["languageModel"].get("intents") or ():
            yield from intent.get("slots") or () if intent["name"] == name else ()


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
            names.printed(self.named.get(piece, piece)) if number % 2 else names.literal(piece)
            for number, piece in enumerate(SLOT.split(text))
        ]
        return self.draft.reply("".join(pieces), where)


def _question(
    draft: Draft, where: str, slot: dict[str, Any], variable: str, prompts: _Prompts
) -> dict[str, Any]:
    prompt = prompts.of(slot, "elicitation")
    question: dict[str, Any] = {"prompt": prompt} if prompt else {"required": False}
    value, rules = names.reference(variable), []
    for rule in slot.get("validations") or ():
        if rule["type"] in _COMPARISONS:
            limit = (
                rule["value"]
                if re.fullmatch(r"-?\d+(\.\d+)?", str(rule["value"]))
                else names.quoted(rule["value"])
            )
            rules.append((f"{value} {_COMPARISONS[rule['type']]} {limit}", rule))
        elif rule["type"] in ("isInSet", "isNotInSet"):
            among = names.quoted([each.lower() for each in rule["values"]])
            rules.append((f"{value} | lower {'in' if rule['type'] == 'isInSet' else 'not in'} {among}", rule))
        elif rule["type"] == "hasEntityResolutionMatch":
            question["retry"] = prompts.saying(rule.get("prompt")) or None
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
