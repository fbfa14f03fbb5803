"""A project of Azure's conversational language understanding."""

from typing import Any

from dimmi.errors import DimmiError
from dimmi.importers import names
from dimmi.importers.draft import Draft, Mark
from dimmi.importers.language import set_language
from dimmi.importers.luis import azure_draft, scope_of
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog
from dimmi.unicode import from_utf16


def _is_project(data: dict[str, Any]) -> bool:
    return isinstance(data.get("assets"), dict) and isinstance(data.get("metadata"), dict)


def recognises(source: Source) -> bool:
    return bool(source.documents(_is_project))


def convert(source: Source) -> Draft:
    path, project = source.document(_is_project)
    about, assets = project["metadata"], project["assets"]
    if (kind := about.get("projectKind", "Conversation")).lower() != "conversation":
        raise DimmiError(
            f'{path}: this Azure project is of the kind "{kind}". Export one of the kind Conversation.'
        )
    utterances = assets.get("utterances") or assets.get("examples") or []
    draft = azure_draft("clu", map(_name, assets.get("intents") or ()), utterances)
    set_language(draft, source, about.get("language"))
    spoken = [names.language(utterance.get("language") or "") for utterance in utterances]
    languages = list(dict.fromkeys(filter(None, [draft.tree.get("language"), *spoken])))
    if len(languages) > 1:
        draft.tree["language"] = languages
    slots, named = _slots(draft, {_name(entity): entity for entity in assets.get("entities") or ()})
    in_utf16 = project.get("stringIndexType", "Utf16CodeUnit").lower() == "utf16codeunit"
    for utterance, language in zip(utterances, spoken, strict=True):
        text, marks = utterance["text"], []
        for label in utterance.get("entities") or ():
            name, start = label.get("category") or label["entityName"], label["offset"]
            start, end = (from_utf16(text, at) if in_utf16 else at for at in (start, start + label["length"]))
            marks.append(Mark(start, end, named.get(name, name)))
        intent = scope_of(utterance["intent"])
        slots.example(intent, text, marks, (language or languages[0]) if len(languages) > 1 else None)
    if any(str(utterance.get("dataset")).lower() == "test" for utterance in utterances):
        draft.notice(
            "the test set", "Its utterances are examples too. `dimmi eval --folds 5` scores the bot."
        )
    if threshold := (about.get("settings") or {}).get("confidenceThreshold"):
        draft.notice(
            "confidenceThreshold", f"{threshold} is on Azure's scale. The bot learns when to reject."
        )
    add_dialog(draft)
    return draft


def _name(part: dict[str, Any]) -> str:
    return str(part.get("category") or part["name"])


def _slots(draft: Draft, entities: dict[str, Any]) -> tuple[Slots, dict[str, str]]:
    """With the name that each entity has as a slot."""
    for name, entity in entities.items():
        for value in (entity.get("list") or {}).get("sublists") or ():
            synonyms = [text for group in value.get("synonyms") or () for text in group.get("values") or ()]
            draft.entity(name, {value["listKey"]: synonyms})
        for expression in (entity.get("regex") or {}).get("expressions") or ():
            draft.pattern(name, expression["regexPattern"], f"entity {name}")
    slots, named = Slots(draft), {}
    for name, entity in entities.items():
        prebuilt = [each["category"] for each in entity.get("prebuilts") or ()]
        own = any(name in draft.tree.get(key, ()) for key in ("entities", "patterns"))
        built_in = bool(prebuilt) and not own
        named[name] = slots.declare(name, prebuilt.pop(0) if built_in else name, built_in=built_in)
        for other in prebuilt:
            draft.lose(f"entity {name}", f"its prebuilt component {other}: a slot has one type.")
    return slots, named
