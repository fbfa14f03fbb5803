"""The turn record as a table, which is what every log is read into."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

import polars as pl
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from dimmi.logs.conversation import Conversation, reply_text
from dimmi.turn import Acted, Reply, Slot, Turn

KEY = ("bot", "conversation")
SCHEMA = pl.Schema(
    {
        "bot": pl.String(),
        "conversation": pl.String(),
        "number": pl.Int32(),
        "text": pl.String(),
        "reply": pl.String(),
        "replies": pl.Int16(),
        "nodes": pl.List(pl.String),
        "outcome": pl.String(),
        "intent": pl.String(),
        "confidence": pl.Float32(),
        "version": pl.String(),
        "time": pl.Float64(),
        "channel": pl.String(),
        "user": pl.String(),
        "feedback": pl.Int8(),
        "latency_ms": pl.Float32(),
        "handoff": pl.Boolean(),
        "domain": pl.String(),
        "egregious": pl.Boolean(),
        "production": pl.Boolean(),
    }
)
"""A row for each turn. `reply` joins the bot's messages, and `replies` counts them.

What a log lacks is null, but for `text`, `reply`, `replies` and `nodes`, which are empty or 0.
"""
LABELS = ("domain", "egregious", "production")
"""The same on every turn of a conversation."""
DETAILS: Mapping[str, Any] = {
    "messages": tuple[Reply, ...],
    "slots": tuple[Slot, ...],
    "entities": tuple[Slot, ...],
    "ranking": tuple[tuple[str, float], ...],
    "actions": tuple[Acted, ...],
    "variables": dict[str, Any],
    "waiting": str,
    "scheduled": bool,
}
"""What only a replay needs. Each is a further column of JSON, which is read only on request."""
APART = "\x1e"
"""Stands between the JSON of messages that make one turn. JSON itself cannot hold it."""

_PLAIN = [name for name in SCHEMA if name in Turn.__slots__ and name != "replies"]
_FIELDS = {name: "replies" if name == "messages" else name for name in DETAILS}
_EMPTY: Mapping[str, Any] = {"text": "", "reply": "", "replies": 0, "nodes": []}


def changes(*names: str) -> pl.Expr:
    """True on each row that differs from the one before in any of these columns."""
    return pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in names)


def completed(turns: pl.DataFrame) -> pl.DataFrame:
    """With every column of the schema, in its order and type, and then any details."""
    columns = []
    for name, kind in SCHEMA.items():
        column = pl.col(name).cast(kind) if name in turns.columns else pl.lit(None, kind)
        columns.append(
            (column.fill_null(pl.lit(_EMPTY[name], kind)) if name in _EMPTY else column).alias(name)
        )
    return turns.with_columns(columns).select(*SCHEMA, *(name for name in DETAILS if name in turns.columns))


def turns_table(conversations: Iterable[Conversation], detailed: bool = False) -> pl.DataFrame:
    pairs = [(conversation, turn) for conversation in conversations for turn in conversation.turns]
    columns = {name: [getattr(turn, name) for _, turn in pairs] for name in _PLAIN}
    columns |= {name: [getattr(conversation, name) for conversation, _ in pairs] for name in LABELS}
    columns["reply"] = [reply_text(turn) for _, turn in pairs]
    columns["replies"] = [len(turn.replies) for _, turn in pairs]
    columns["handoff"] = [
        any(reply.handoff is not None for reply in turn.replies) or (False if turn.version else None)
        for _, turn in pairs
    ]
    # Polars is slow to take lists from Python, and quick to read them as JSON.
    columns["nodes"] = list(map(json.dumps, columns["nodes"]))
    for name, field in _FIELDS.items() if detailed else ():
        columns[name] = [to_json(getattr(turn, field), fallback=str).decode() for _, turn in pairs]
    schema = {name: pl.String() if name == "nodes" else SCHEMA.get(name, pl.String()) for name in columns}
    table = pl.DataFrame(columns, schema=schema)
    return completed(table.with_columns(pl.col("nodes").str.json_decode(SCHEMA["nodes"])))


def conversations_of(turns: pl.DataFrame) -> Iterator[Conversation]:
    """The conversations of a table that is sorted by them."""
    # By way of text, as 0.7 in single precision would fail a bot's `confidence >= 0.7`.
    turns = turns.with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64))
    for _, group in groupby(turns.iter_rows(named=True), key=lambda row: (row["bot"], row["conversation"])):
        rows = list(group)
        yield Conversation(tuple(map(_turn, rows)), **{name: rows[0][name] for name in LABELS})


def _turn(row: Mapping[str, Any]) -> Turn:
    facts: dict[str, Any] = {name: row[name] for name in _PLAIN}
    facts["nodes"] = tuple(row["nodes"])
    for name, field in _FIELDS.items():
        for part in (row.get(name) or "").split(APART):
            if part and part not in ("null", "[]"):
                with suppress(ValidationError):  # Other logs use these names for fields of other shapes.
                    value = _reader(name).validate_json(part)
                    facts[field] = facts[field] + value if isinstance(facts.get(field), tuple) else value
    turn = Turn(**facts)
    if not row["reply"] or reply_text(turn).split() == row["reply"].split():
        return turn
    # Only the bot's words are known, or its messages were logged in another shape.
    parts = row["reply"].split("\n")
    return replace(turn, replies=tuple(map(Reply, parts if len(parts) == row["replies"] else [row["reply"]])))


@cache
def _reader(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(DETAILS[name])
