"""A skill's interaction models, each in today's form whichever form it was saved in."""

import re
from pathlib import Path
from typing import Any

from dimmi.files import read_lines
from dimmi.importers import names
from dimmi.importers.source import Source

Model = dict[str, Any]


def _is_model(data: dict[str, Any]) -> bool:
    if isinstance(model := data.get("interactionModel", data), dict) and "languageModel" in model:
        return True
    intents = data.get("intents")
    return (
        isinstance(intents, list)
        and data.keys() <= {"intents", "types", "prompts", "dialog"}
        and any(isinstance(intent, dict) and intent.keys() & {"samples", "slots"} for intent in intents)
    )


def recognises(source: Source) -> bool:
    return bool(source.documents(_is_model))


def read_models(source: Source) -> dict[str, Model]:
    """By the locale in each file's name, which a single file need not have."""
    found = source.documents(_is_model)
    locales = [_locale(path) for path, _ in found]
    if len(found) > 1 and (len(set(locales)) < len(found) or not all(locales)):
        raise source.several([path for path, _ in found])
    models = {_locale(path): _current(source, data.get("interactionModel", data)) for path, data in found}
    return dict(sorted(models.items(), key=lambda item: item[0] != "en-US"))


def _locale(path: Path) -> str:
    return names.language(path.stem) or "" if re.fullmatch(r"[a-z]{2}[-_][A-Z]{2}", path.stem) else ""


def _current(source: Source, model: Model) -> Model:
    """An old intent schema keeps its samples, and the values of each type, in text files beside it."""
    if "languageModel" in model:
        return model
    intents = {
        (name := each.get("name") or each["intent"]): each | {"name": name} for each in model["intents"]
    }
    kinds = {slot["type"] for intent in intents.values() for slot in intent.get("slots") or ()}
    types = list(model.get("types") or ())
    for path in source.files:
        if path.stem in kinds and path.suffix.lower() in ("", ".txt"):
            values = [{"name": {"value": line}} for line in read_lines(path)]
            types.append({"name": path.stem, "values": values})
        elif "utterance" in path.stem.lower() and path.suffix.lower() in ("", ".txt", ".baf"):
            for words in (line.split(maxsplit=1) for line in read_lines(path)):
                if len(words) == 2:
                    intents.setdefault(words[0], {"name": words[0]}).setdefault("samples", []).append(
                        words[1]
                    )
    return model | {"languageModel": {"intents": list(intents.values()), "types": types}}
