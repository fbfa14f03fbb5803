"""Rasa's ways of marking an entity in an example."""

import json
import re

from dimmi.importers.draft import Mark
from dimmi.importers.rasa.domain import Domain
from dimmi.importers.rasa.project import listed

_MARK = re.compile(r"\[([^\]]+?)\](?:\(([^:)]+?)(?::([^)]+))?\)|(\{[^}]+?\})|(\[\s*\{.*?\}\s*\]))")


def read_marks(line: str, domain: Domain) -> tuple[str, list[Mark]]:
    """The plain text and its entities. Raises ValueError for a mark whose JSON is broken."""
    text, marks, done = "", [], 0
    for mark in _MARK.finditer(line):
        words, entity, value, one, several = mark.groups()
        text += line[done : mark.start()]
        for each in [{"entity": entity, "value": value}] if entity else listed(json.loads(one or several)):
            if "entity" not in each:
                raise ValueError("it names no entity")
            slot = domain.slot_for(each["entity"], each.get("role"), each.get("group"))
            meant = None if each.get("value") is None else str(each["value"])
            marks.append(Mark(len(text), len(text) + len(words), slot, meant))
        text, done = text + words, mark.end()
    return text + line[done:], marks
