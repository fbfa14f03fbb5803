"""A LUIS app, as JSON of any schema or as `.lu` files."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from dimmi.importers.draft import Draft, Mark
from dimmi.importers.language import set_language
from dimmi.importers.ludown import lu_files, read_app
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog
from dimmi.unicode import from_utf16

_PLACEHOLDER = re.compile(r"(?<!\\)\{([^{}]+)\}")


def _is_app(data: dict[str, Any]) -> bool:
    return "luis_schema_version" in data


def recognises(source: Source) -> bool:
    return bool(source.documents(_is_app) or lu_files(source))


def convert(source: Source) -> Draft:
    app = source.document(_is_app)[1] if source.documents(_is_app) else read_app(source)
    draft = azure_draft(
        "luis", (each["name"] for each in app.get("intents") or ()), app.get("utterances") or []
    )
    set_language(draft, source, app.get("culture"))
    for entity in app.get("closedLists") or ():
        values = entity.get("subLists") or ()
        draft.entity(entity["name"], {value["canonicalForm"]: value.get("list") or () for value in values})
    for entity in app.get("regex_entities") or app.get("regexEntities") or ():
        if pattern := entity.get("regexPattern"):
            draft.pattern(entity["name"], pattern, f"entity {entity['name']}")
    _add_examples(Slots(draft), app)
    for key in ("phraselists", "model_features", "regex_features"):
        for feature in app.get(key) or ():
            draft.lose(
                f"{key}: {feature.get('name')}", "a hint to LUIS's learner. Use its words in examples."
            )
    for where, line in app.get("unread", ()):
        draft.lose(where, f'the line "{line[:80]}", which is no intent or entity.')
    add_dialog(draft)
    return draft


def azure_draft(platform: str, declared: Iterable[str], utterances: list[dict[str, Any]]) -> Draft:
    """With the intents of LUIS or of its successor, both of which count "None" as one."""
    intents = dict.fromkeys([*declared, *(utterance["intent"] for utterance in utterances)])
    draft = Draft(platform, intents=len(intents), examples=len(utterances))
    for name in intents:
        if scope_of(name) is None:
            draft.notice('intent "None"', "Its examples are under `out_of_scope`.")
        else:
            draft.intent(name)
    return draft


def scope_of(intent: str) -> str | None:
    return None if intent == "None" else intent


def _add_examples(slots: Slots, app: dict[str, Any]) -> None:
    kinds = dict(_kinds(app))
    prebuilt = [*(app.get("bing_entities") or ()), *(e["name"] for e in app.get("prebuiltEntities") or ())]
    for name in prebuilt:
        slots.declare(name, name, built_in=True)

    def slot(entity: str, role: str | None) -> str:
        kind = kinds.get(entity, entity)
        return slots.declare(role or entity.rpartition("::")[2], kind, built_in=kind in prebuilt)

    def marks(text: str, labels: Any) -> Iterator[Mark]:
        for label in labels or ():
            yield from marks(text, label.get("children"))
            start, end = _span(app, text, label)
            slots.remember(name := slot(label["entity"], label.get("role")), text[start:end])
            yield Mark(start, end, name)

    for utterance in app.get("utterances") or ():
        text = utterance["text"]
        slots.example(scope_of(utterance["intent"]), text, list(marks(text, utterance.get("entities"))))
    for pattern in app.get("patterns") or ():
        parts = [
            ("", slot(*piece.partition(":")[::2])) if number % 2 else (piece.replace("\\", ""), None)
            for number, piece in enumerate(_PLACEHOLDER.split(_one_reading(pattern["pattern"])))
        ]
        slots.template(scope_of(pattern["intent"]), parts)
        slots.draft.notice("patterns", "Each became one more example, with values filled in.")


def _span(app: dict[str, Any], text: str, label: dict[str, Any]) -> tuple[int, int]:
    """`endPos` is the last character. Schema 1 counts words and signs instead."""
    if str(app.get("luis_schema_version")).startswith("1."):
        words = list(re.finditer(r"\w+|\S", text))[label["startPos"] : label["endPos"] + 1]
        return (words[0].start(), words[-1].end()) if words else (0, 0)
    return from_utf16(text, label["startPos"]), from_utf16(text, label["endPos"] + 1)


def _kinds(app: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The roles, and the learnt entities that must be an instance of another."""
    for key in ("closedLists", "regex_entities", "prebuiltEntities"):
        yield from ((role, each["name"]) for each in app.get(key) or () for role in each.get("roles") or ())
    pending = list(app.get("entities") or ())
    for entity in pending:
        pending += [child for child in entity.get("children") or () if isinstance(child, dict)]
        required = (f.get("modelName") for f in entity.get("features") or () if f.get("isRequired"))
        if kind := entity.get("instanceOf") or next(required, None):
            yield entity["name"], kind


def _one_reading(pattern: str) -> str:
    """A pattern with its `[optional]` parts, and the first of each `(this|that)`."""
    pattern, found = re.sub(r"(?<!\\)\[", "(", re.sub(r"(?<!\\)\]", ")", pattern)).strip("^$"), 1
    while found:
        pattern, found = re.subn(r"(?<!\\)\(([^()|]*)[^()]*(?<!\\)\)", r"\1", pattern)
    return pattern
