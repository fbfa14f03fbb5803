"""Rasa's ways of marking an entity in an example."""

import json
import re
from typing import Any

from dimmi.bot.fields import listed
from dimmi.importers.draft import Mark
from dimmi.importers.rasa.domain import Domain

_MARK = re.compile(r"\[([^\]]+?)\](?:\(([^:)]+?)(?::([^)]+))?\)|(\{[^}]+?\})|(\[\s*\{.*?\}\s*\]))")


def read_marks(line: str, domain: Domain) -> tuple[str, list[Mark]]:
    """The plain text and its entities. Raises ValueError for a mark whose JSON is broken."""
    text, marks, done = "", list[Mark](), 0
    for mark in _MARK.finditer(line):
        words, entity, value, one, several = mark.groups()
        text += line[done : mark.start()]
        given = [{"entity": entity, "value": value}] if entity else listed(json.loads(one or several))
        marks += (mark_of(each, len(text), len(text) + len(words), domain) for each in given)
        text, done = text + words, mark.end()
    return text + line[done:], marks


def mark_of(given: dict[str, Any], start: int, end: int, domain: Domain) -> Mark:
    if "entity" not in given:
        raise ValueError("it names no entity")
    slot = domain.slot_for(given["entity"], given.get("role"), given.get("group"))
    return Mark(start, end, slot, None if given.get("value") is None else str(given["value"]))
