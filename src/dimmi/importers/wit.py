"""A Wit.ai app: today's export with `utterances/`, or the old one with `expressions.json`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft, Mark
from dimmi.importers.language import set_language
from dimmi.importers.slots import Slots
from dimmi.importers.source import Source
from dimmi.importers.starter import add_dialog
from dimmi.records import loaded
from dimmi.unicode import from_utf16

Row = dict[str, Any]


def _utterances(data: dict[str, Any]) -> list[Row]:
    rows = data.get("utterances") or data.get("data")
    fits = isinstance(rows, list) and all(isinstance(row, dict) and "text" in row for row in rows)
    return rows if fits and rows and any(row.keys() & {"entities", "intent"} for row in rows) else []


def _is_app(data: dict[str, Any]) -> bool:
    return "zip-command" in data or {"lang", "name", "version"} <= data.keys()


def recognises(source: Source) -> bool:
    return bool(source.documents(_utterances) or source.documents(_is_app))


def convert(source: Source) -> Draft:
    rows = [row for _, data in source.documents(_utterances) for row in _utterances(data)]
    draft, chief = Draft("wit", examples=len(rows)), _intent_trait(rows)
    app = source.document(_is_app)[1] if source.documents(_is_app) else {}
    set_language(draft, source, app.get("data", app).get("lang"), (row["text"] for row in rows))
    prebuilt = _declare_all(draft, source, chief)
    slots = Slots(draft)

    def marks(text: str, labels: Any, within: int = 0) -> Iterator[Mark]:
        for label in labels or ():
            entity, _, role = label["entity"].partition(":")
            if entity != chief and label.get("start") is not None:
                start, end = _span(text, label, within)
                yield from marks(text, label.get("entities") or label.get("subentities"), start)
                built_in = _bare(entity) in prebuilt or _bare(entity) != entity
                slot = slots.declare(label.get("role") or role or _bare(entity), entity, built_in=built_in)
                yield Mark(start, end, slot, None if built_in else _value(label))

    for row in rows:
        traits = _traits(row)
        intent = row.get("intent") or traits.get(chief)
        slots.example(intent, row["text"], list(marks(row["text"], row.get("entities"))))
        for trait in traits.keys() - {chief}:
            draft.lose(f"trait {trait}", "a label on whole messages. A message has one intent here.")
    if rows and not any(draft.tree.get("intents", {}).values()):
        raise DimmiError(
            f"{source.path}: this Wit.ai app marks entities only. None of its sentences has an intent, so a bot "
            "could not tell what is asked. Give them intents in Wit.ai and export it again."
        )
    if chief != "intent":
        draft.notice(f"trait {chief}", "The app has no intents, so the values of this trait are the bot's.")
    if "out_of_scope" in draft.tree:
        draft.notice("utterances without an intent", "They are under `out_of_scope`.")
    add_dialog(draft)
    return draft


def _traits(row: Row) -> dict[str, str | None]:
    """A sentence's labels that belong to no words. In the old export, `intent` is one even if it has some."""
    old = (
        each for each in row.get("entities") or () if each.get("start") is None or each["entity"] == "intent"
    )
    return {each.get("trait") or each["entity"]: _value(each) for each in (*old, *(row.get("traits") or ()))}


def _intent_trait(rows: list[Row]) -> str:
    """Before Wit.ai had intents, a trait did their job, and its author named it."""
    counts = Counter(trait for row in rows for trait in _traits(row))
    named = "intent" in counts or any(row.get("intent") for row in rows)
    usual = [] if named else [trait for trait, count in counts.most_common(1) if 2 * count >= len(rows)]
    return usual[0] if usual else "intent"


def _declare_all(draft: Draft, source: Source, chief: str) -> set[str]:
    """Returns the names of Wit's own entities."""
    prebuilt = set()
    for path in (path for path in source.files if path.suffix.lower() == ".json"):
        kind, data = path.parent.name, source.json(path)
        part = data.get("data", data) if isinstance(data, dict) else None
        if path != source.path and kind in ("entities", "intents", "traits") and isinstance(part, dict):
            _declare(draft, kind, part, chief, source.where(path))
            if part.get("builtin") or _bare(part["name"]) != part["name"]:
                prebuilt.add(_bare(part["name"]))
        elif path.name in ("stories.json", "actions.json") and part:
            draft.lose(source.where(path), "Wit's retired stories and their actions. Write them as nodes.")
    return prebuilt


def _declare(draft: Draft, kind: str, part: dict[str, Any], chief: str, where: str) -> None:
    name, values = part["name"], part.get("keywords") or part.get("values") or ()
    if kind == "intents":
        draft.intent(name)
    elif name == chief:
        for value in values:
            draft.intent(value if isinstance(value, str) else value["value"])
    elif kind == "entities" and "keywords" in (part.get("lookups") or ["keywords"]):
        for value in values:
            synonyms = value.get("synonyms") or value.get("expressions") or ()
            draft.entity(name, {value.get("keyword") or value["value"]: synonyms})
            if value.get("metadata"):
                draft.lose(where, "the metadata of its values.")


def _bare(entity: str) -> str:
    return entity.removeprefix("wit$").removeprefix("wit/")


def _value(label: dict[str, Any]) -> str | None:
    """The old export holds each value as JSON in a text."""
    value = label.get("value")
    if isinstance(value, str) and value.startswith('"'):
        value = value if (text := loaded(value)) is None else text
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
