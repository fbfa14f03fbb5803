"""A Snips dataset, as JSON or as the YAML files that it is generated from."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from dimmi.bot.yaml_file import MAX_BYTES
from dimmi.errors import DimmiError
from dimmi.files import read_text
from dimmi.importers.draft import Draft
from dimmi.importers.language import set_language
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog

_KIND = re.compile(r"""^type: *["']?(intent|entity)\b""", re.MULTILINE)
_MARK = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^()]*)\))?")


def _is_dataset(data: dict[str, Any]) -> bool:
    intents = data.get("intents")
    return isinstance(intents, dict) and any(
        isinstance(i, dict) and "utterances" in i for i in intents.values()
    )


def _yaml_files(source: Source) -> list[Path]:
    small = (
        p for p in source.files if p.suffix.lower() in (".yml", ".yaml") and p.stat().st_size < MAX_BYTES
    )
    return [path for path in small if _KIND.search(path.read_text("utf-8-sig", "replace"))]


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
        try:
            documents = [d for d in yaml.load_all(read_text(path), yaml.CBaseLoader) if isinstance(d, dict)]
        except yaml.YAMLError as error:
            raise DimmiError(f"{path}: this is not YAML ({' '.join(str(error).split())}). Mend it.") from None
        for document in documents:
            if document.get("type") == "intent":
                kinds = {slot["name"]: slot["entity"] for slot in document.get("slots") or ()}
                utterances = [
                    {"data": list(_parts(line, kinds))} for line in document.get("utterances") or ()
                ]
                dataset["intents"].setdefault(document["name"], {"utterances": []})["utterances"] += (
                    utterances
                )
            elif document.get("type") == "entity":
                values = [[v] if isinstance(v, str) else v for v in document.get("values") or ()]
                dataset["entities"][document["name"]] = {
                    "data": [{"value": value[0], "synonyms": value[1:]} for value in values],
                    **{
                        key: document.get(key, "yes").lower() not in ("no", "false", "off")
                        for key in ("use_synonyms", "automatically_extensible")
                    },
                }
    return dataset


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
