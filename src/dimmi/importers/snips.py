"""A Snips dataset, as JSON or as the YAML files that it is generated from."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dimmi.bot.yaml_file import Map, place_of, read_documents
from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft
from dimmi.importers.language import set_language
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source, opening
from dimmi.importers.starter import add_dialog

_KIND = re.compile(r"""^type: *["']?(intent|entity)\b""", re.MULTILINE | re.IGNORECASE)
_MARK = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^()]*)\))?")


def _is_dataset(data: dict[str, Any]) -> bool:
    intents = data.get("intents")
    return isinstance(intents, dict) and any(
        isinstance(i, dict) and "utterances" in i for i in intents.values()
    )


def _yaml_files(source: Source) -> list[Path]:
    return [p for p in source.files if p.suffix.lower() in (".yml", ".yaml") and _KIND.search(opening(p))]


def recognises(source: Source) -> bool:
    return bool(source.documents(_is_dataset) or _yaml_files(source))


def convert(source: Source) -> Draft:
    draft = Draft("snips")
    dataset = source.document(_is_dataset)[1] if source.documents(_is_dataset) else _from_yaml(source)
    utterances = (each for intent in dataset["intents"].values() for each in intent.get("utterances") or ())
    texts = (part.get("text") or "" for utterance in utterances for part in utterance["data"])
    set_language(draft, source, dataset.get("language"), texts)
    for name, entity in (dataset.get("entities") or {}).items():
        for entry in entity.get("data") or ():
            value, synonyms = entry["value"], entry.get("synonyms") or ()
            apart = not entity.get("use_synonyms", True)
            draft.entity(name, dict.fromkeys([value, *synonyms], ()) if apart else {value: synonyms})
        if not entity.get("automatically_extensible", True):
            draft.notice(
                f"entity {name}", "A value that is not on its list fills the slot too, with no `entity`."
            )
    slots, examples = Slots(draft), []
    for name, intent in dataset["intents"].items():
        draft.intent(name)
        for utterance in intent.get("utterances") or ():
            parts = []
            for part in utterance["data"]:
                kind, slot, words = part.get("entity") or "", part.get("slot_name"), part.get("text") or ""
                slot = slot and slots.declare(slot, kind, built_in=kind.startswith("snips/"))
                if slot and words:
                    slots.remember(slot, words)
                parts.append((words, slot))
            examples.append((name, parts))
    for name, parts in examples:
        slots.template(name, parts)
    add_dialog(draft)
    return draft


def _from_yaml(source: Source) -> dict[str, Any]:
    dataset: dict[str, Any] = {"intents": {}, "entities": {}}
    for path in _yaml_files(source):
        for document in filter(None, read_documents(path)):
            _check(document, path)
            if document["type"].lower() == "intent":
                kinds = {slot["name"]: slot["entity"] for slot in document.get("slots") or ()}
                utterances = [
                    {"data": list(_parts(line, kinds))} for line in document.get("utterances") or () if line
                ]
                dataset["intents"].setdefault(document["name"], {"utterances": []})["utterances"] += (
                    utterances
                )
            else:
                values = [[v] if isinstance(v, str) else v for v in document.get("values") or () if v]
                dataset["entities"][document["name"]] = {
                    "data": [{"value": value[0], "synonyms": value[1:]} for value in values],
                    **{
                        key: str(document.get(key)).lower() not in ("no", "false", "off")
                        for key in ("use_synonyms", "automatically_extensible")
                    },
                }
    return dataset


def _check(document: Any, path: Path) -> None:
    where = (isinstance(document, Map) and place_of(document, list(document)[:1])) or path
    if not isinstance(document, Map) or str(document.get("type")).lower() not in ("intent", "entity"):
        raise DimmiError(f'{where}: each part after a "---" needs `type: intent` or `type: entity`.')
    if not document.get("name"):
        raise DimmiError(f"{where}: `name` is missing.")
    for key in ("utterances", "values", "slots"):
        if not isinstance(items := document.get(key) or [], list):
            raise DimmiError(
                f'{place_of(document, [key])}: `{key}` needs a list, with "- " before each item.'
            )
        for number, item in enumerate(items):
            if key == "utterances" and not isinstance(item or "", str):
                raise DimmiError(f"{place_of(document, [key, number])}: put this utterance in quotes.")


def _parts(line: str, kinds: dict[str, str]) -> Iterator[dict[str, str | None]]:
    """`[slot](words)`, `[slot:entity](words)` or `[slot]`."""
    done = 0
    for mark in _MARK.finditer(line):
        slot, entity, words = mark.groups()
        if entity:
            kinds.setdefault(slot, entity)
        yield {"text": line[done : mark.start()]}
        yield {"text": words, "slot_name": slot, "entity": entity or kinds.get(slot, slot)}
        done = mark.end()
    yield {"text": line[done:]}
