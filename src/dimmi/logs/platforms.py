"""Rows from the logs of Watson and Rasa, whose nested records are read one by one."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import polars as pl

from dimmi.logs.batch import Job
from dimmi.logs.conversation import Conversation
from dimmi.logs.rasa import read_events, read_tracker
from dimmi.logs.table import KEY, turns_table
from dimmi.logs.watson import read_watson
from dimmi.records import loaded
from dimmi.unicode import encodable


def watson_rows(values: pl.DataFrame, before: str, bot: str, job: Job) -> Iterator[pl.DataFrame]:
    objects = ((f"{before}{line}", value) for line, _, value in _objects(values, before, job))
    rows = turns_table(read_watson(objects, bot, job.assistants), job.detailed)
    yield rows.with_columns(pl.col("number").replace(0, None), pl.col("handoff").fill_null(False))


def rasa_rows(values: pl.DataFrame, before: str, bot: str, job: Job) -> Iterator[pl.DataFrame]:
    """The turns of trackers. Single events stay as they are until `with_events_read` has all of a sender's."""
    sessions, pieces, events = [], [], []
    for line, text, value in _objects(values, before, job):
        if "event" in value:
            time = stamp if isinstance(stamp := value.get("timestamp"), int | float) else None
            events.append((bot, str(value.get("sender_id")), time, text, f"{before}{line}"))
            continue
        for session in read_tracker(value, f"{before}{line}", bot):
            sessions.append(session)
            pieces += [job.next_piece()] * len(session.turns)
    yield (_rasa_table(sessions, job).with_columns(piece=pl.Series(pieces, dtype=pl.Int64)))
    schema = dict.fromkeys((*KEY, "time", "event", "where"), pl.String) | {"time": pl.Float64}
    yield pl.DataFrame(events, schema=schema, orient="row")


def with_events_read(rows: pl.DataFrame, job: Job) -> tuple[pl.DataFrame, int]:
    """Turns in place of Rasa's single events, and how many messages of users among those were copies."""
    if "event" not in rows.columns:
        return rows, 0
    events = rows.filter(pl.col("event").is_not_null()).sort(*KEY, "time", maintain_order=True)
    copies = events.select(
        pl.col("time").is_not_null() & ~pl.struct(*KEY, "event").is_first_distinct()
    ).to_series()
    repeated = events["event"].filter(copies).str.contains(r'"event": *"user"').sum()
    senders = groupby(
        events.filter(~copies).select(*KEY, "where", "event").iter_rows(), key=lambda row: row[:2]
    )
    sessions = (
        session
        for (bot, _), group in senders
        for session in read_events(((where, loaded(text)) for *_, where, text in group), bot)
    )
    turns = _rasa_table(sessions, job).with_columns(source=-1, piece=0)
    others = rows.filter(pl.col("event").is_null()).drop("event", "where")
    return pl.concat([others, turns], how="diagonal_relaxed"), int(repeated)


def _rasa_table(sessions: Iterable[Conversation], job: Job) -> pl.DataFrame:
    rows = turns_table(sessions, job.detailed).drop("number")
    if job.detailed:  # A replay compares actions, which say all that an outcome would.
        return rows
    lost = pl.col("intent").is_null() & pl.col("confidence").is_not_null()
    return rows.with_columns(
        pl.col("outcome").fill_null(pl.when(lost).then(pl.lit("fallback")).otherwise(pl.lit("answered")))
    )


def _objects(values: pl.DataFrame, before: str, job: Job) -> Iterable[tuple[int, str, Any]]:
    for line, text in values.select("line", "json").iter_rows():
        if "\\ud" in text.lower():
            text = encodable(json.dumps(loaded(text), ensure_ascii=False))
        if isinstance(value := loaded(text), dict):
            yield line, text, value
        else:
            job.skipped.append(f"{before}{line}")
