"""Which conversations people judged egregious, from a CSV or JSON Lines file."""

import logging
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dimmi.analytics.privacy import as_cell, public_id
from dimmi.errors import DimmiError
from dimmi.logs.conversation import Conversation
from dimmi.records import Record, Verdict, parse, read_rows

logger = logging.getLogger(__name__)

SHAPE = 'Labels need "conversation" and "egregious" (true, false or empty), and may have "bot".'
COLUMNS = {"conversation": ("conversation id", "conversation_id"), "egregious": ()}


class Label(Record):
    conversation: str
    bot: str = ""
    egregious: Verdict = None


def apply_labels(conversations: Sequence[Conversation], path: Path) -> list[Conversation]:
    """The conversations with the file's labels, which take the place of those in the log."""
    rows_of: dict[str, list[int]] = {}
    for row, conversation in enumerate(conversations):
        for name in {_comparable(conversation.id), _comparable(public_id(conversation))}:
            rows_of.setdefault(name, []).append(row)
    verdicts: dict[int, tuple[bool, str]] = {}
    strays = []
    for where, value in read_rows(path, COLUMNS, SHAPE):
        label = parse(Label, value, where, SHAPE)
        if label.egregious is None:
            continue
        name = _comparable(label.conversation)
        rows = [
            row
            # A data frame writes whole numbers with a point.
            for row in rows_of.get(name) or rows_of.get(name.removesuffix(".0"), [])
            if _comparable(label.bot) in ("", _comparable(conversations[row].bot))
        ]
        if len(rows) > 1:
            raise DimmiError(f'{where}: several bots have a conversation with this id. Add a "bot" column.')
        if not rows:
            strays.append(f"{where} ({label.conversation!r})")
        elif (earlier := verdicts.setdefault(rows[0], (label.egregious, where)))[0] != label.egregious:
            raise DimmiError(f"{where}: {earlier[1]} gives this conversation the opposite label. Keep one.")
    if not verdicts and not strays:
        raise DimmiError(f"{path}: there are no labels in it. {SHAPE}")
    if not verdicts:
        raise DimmiError(
            f"{strays[0]}: no label is for a conversation in the logs. Check bots and ids; "
            "a spreadsheet keeps an id whole only in a column that is formatted as text."
        )
    if strays:
        logger.warning(
            "Labels for conversations that the logs lack: %d, first at %s.", len(strays), strays[0]
        )
    return [
        replace(conversation, egregious=verdicts[row][0]) if row in verdicts else conversation
        for row, conversation in enumerate(conversations)
    ]


def _comparable(name: str) -> str:
    """The file may have begun as a conversations.csv, where names are escaped."""
    return as_cell(unicodedata.normalize("NFKC", name))
