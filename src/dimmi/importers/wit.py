"""A Wit.ai app: today's export with `utterances/`, or the old one with `expressions.json`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft, Mark
from dimmi.importers.slots import Slots, from_utf16
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog, set_language


def _utterances(data: dict[str, Any]) -> list[dict[str, Any]]:
    rows = data.get("utterances") or data.get("data")
    fits = isinstance(rows, list) and all(isinstance(row, dict) and "text" in row for row in rows)
    return rows if fits and rows and any("entities" in row for row in rows) else []


def _is_app(data: dict[str, Any]) -> bool:
    return "zip-command" in data or {"lang", "name", "version"} <= data.keys()


def recognises(source: Source) -> bool:
    return bool(source.documents(_utterances) or source.documents(_is_app))


def convert(source: Source) -> Draft:
    draft = Draft("wit")
    app = source.document(_is_app)[1] if source.documents(_is_app) else {}
    set_language(draft, source, app.get("data", app).get("lang"))
    prebuilt = set()
    for path in (path for path in source.files if path.suffix == ".json"):
        kind, data = path.parent.name, source.json(path)
        part = data.get("data", data) if isinstance(data, dict) else None
        if path != source.path and kind in ("entities", "intents", "traits") and isinstance(part, dict):
            _declare(draft, kind, part, source.where(path))
            prebuilt |= (
                {_bare(part["name"])} if part.get("builtin") or _bare(part["name"]) != part["name"] else set()
            )
        elif path.name in ("stories.json", "actions.json") and part:
            draft.lose(source.where(path), "Wit's retired stories and their actions. Write them as nodes.")
    slots = Slots(draft)

    def marks(text: str, labels: Any, within: int = 0) -> Iterator[Mark]:
        for label in labels or ():
            entity, _, role = label["entity"].partition(":")
            if entity == "intent":
                continue
            if label.get("start") is None:
                draft.lose(f"trait {entity}", "a label on whole messages. A message has one intent here.")
                continue
            start, end = _span(text, label, within)
            yield from marks(text, label.get("entities") or label.get("subentities"), start)
            built_in = _bare(entity) in prebuilt or _bare(entity) != entity
            slot = slots.declare(label.get("role") or role or _bare(entity), entity, built_in=built_in)
            yield Mark(start, end, slot, None if built_in else _value(label))

    for _, data in source.documents(_utterances):
        for row in _utterances(data):
            labels = row.get("entities") or ()
            old = (_value(label) for label in labels if label["entity"] == "intent")
            slots.example(row.get("intent") or next(old, None), row["text"], list(marks(row["text"], labels)))
            for trait in row.get("traits") or ():
                draft.lose(
                    f"trait {trait['trait']}", "a label on whole messages. A message has one intent here."
                )
    if "out_of_scope" in draft.tree and not draft.tree.get("intents"):
        raise DimmiError(
            f"{source.path}: this Wit.ai app marks entities only. None of its sentences has an intent, so a bot "
            "could not tell what is asked. Give them intents in Wit.ai and export it again."
        )
    if "out_of_scope" in draft.tree:
        draft.notice("utterances without an intent", "They are under `out_of_scope`.")
    add_dialog(draft)
    return draft


def _declare(draft: Draft, kind: str, part: dict[str, Any], where: str) -> None:
    name, values = part["name"], part.get("keywords") or part.get("values") or ()
    if kind == "intents":
        draft.intent(name)
    elif name == "intent":
        for value in values:
            draft.intent(value["value"])
    elif kind == "entities" and "keywords" in (part.get("lookups") or ["keywords"]):
        for value in values:
            draft.entity(
                name,
                {
                    value.get("keyword") or value["value"]: value.get("synonyms")
                    or value.get("expressions")
                    or ()
                },
            )
            if value.get("metadata"):
                draft.lose(where, "the metadata of its values.")


def _bare(entity: str) -> str:
    return entity.removeprefix("wit$").removeprefix("wit/")


def _value(label: dict[str, Any]) -> str | None:
    """The old export holds each value as JSON in a text."""
    value = label.get("value")
    with suppress(ValueError, TypeError):
        value = json.loads(value)  # type: ignore[arg-type]
    return None if value is None else str(value)


def _span(text: str, label: dict[str, Any], within: int) -> tuple[int, int]:
    """Exports differ in how they count and from where, so the quoted words decide."""
    start, end = label["start"], label["end"]
    readings = [
        (within + start, within + end),
        (start, end),
        (from_utf16(text, start), from_utf16(text, end)),
    ]
    words = label.get("body") or _value(label)
    return next((span for span in readings if text[span[0] : span[1]] == words), readings[0])
