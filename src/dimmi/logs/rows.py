"""From the batches of a plain file to typed rows, each a message or a whole turn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import get_args

import polars as pl

from dimmi.logs import values
from dimmi.logs.batch import Batch, Job
from dimmi.logs.merging import folded
from dimmi.logs.table import DETAILS, SCHEMA
from dimmi.logs.times import Calendar
from dimmi.logs.transcripts import messages_of
from dimmi.turn import Outcome

_TEXTS = ("bot", "conversation", "text", "intent", "version", "channel", "user", "domain", "message")
_CONTENT = ("text", "reply", "nodes", "intent", "role", "time", "number")
_OF_THE_USER = ("intent", "confidence", "slots", "entities", "ranking")
_NODE_SEPARATOR = r"\s*(?:->|→|[>|;,\n])\s*"


def typed_rows(batches: Callable[[Job], Iterable[Batch]], bot: str, job: Job) -> Iterator[pl.DataFrame]:
    """What `merging.merged` takes. `batches` reads the file, and may have to do so twice for its dates."""

    def again() -> Iterator[Batch]:
        spare = replace(job, skipped=[])
        parts = (part for batch in batches(spare) for part, _ in _parts(batch, spare))
        return (part for part in parts if {"time", "date"} & {*part.rows.columns})

    calendar = Calendar(job.layout.dates, again)
    for batch in batches(job):
        for part, whole in _parts(batch, job):
            rows = _typed(part, calendar, job)
            rows = rows.with_columns(bot=rows["bot"].fill_null(bot) if "bot" in rows.columns else pl.lit(bot))
            if whole:
                yield folded(
                    rows.with_columns(piece=job.next_piece() * 2**32 + pl.col("piece")), "piece"
                ).drop("line")
            else:
                yield rows.rename({"line": "place"})


def _parts(batch: Batch, job: Job) -> Iterator[tuple[Batch, bool]]:
    """The messages of a batch's transcripts, then its other rows."""
    rows = batch.rows
    if "transcript" in rows.columns:
        cells = rows["transcript"]
        whole = cells.is_not_null()
        if not {"text", "nodes"} & {*rows.columns} and "conversation" in rows.columns:
            whole |= values.texts(rows["conversation"]).is_not_null()
            rows = rows.with_columns(cells.fill_null("") if cells.dtype == pl.String else cells)
        if batch.sheet:
            whole &= rows["transcript"] != ""
        if whole.any():
            yield messages_of(replace(batch, rows=rows.filter(whole)), job), True
        rows = rows.filter(~whole).drop("transcript")
    said = {name: _filled(rows[name]) for name in (*_CONTENT, "conversation") if name in rows.columns}
    blank = ~pl.DataFrame(said | {"": rows["line"].is_null()}).select(pl.any_horizontal(pl.all())).to_series()
    if batch.sheet and "conversation" in said:
        # A total or a remark under the table has no id, or nothing but one.
        words = [
            filled for name, filled in said.items() if name in ("text", "reply", "nodes", "role", "time")
        ]
        stray = ~blank & ~pl.select(pl.any_horizontal(*words, False)).to_series()
        job.skipped += (f"{batch.before}{line}" for line in rows["line"].filter(stray))
        blank |= stray
    if not blank.all():
        yield replace(batch, rows=rows.filter(~blank) if blank.any() else rows), False


def _filled(column: pl.Series) -> pl.Series:
    return (
        (column.str.len_bytes() > 0).fill_null(False) if column.dtype == pl.String else column.is_not_null()
    )


def _typed(batch: Batch, calendar: Calendar, job: Job) -> pl.DataFrame:
    given = {column.name: column for column in batch.rows}
    found = {name: values.texts(given[name]) for name in _TEXTS if name in given} | {
        name: given[name] for name in ("line", "piece") if name in given
    }
    found["conversation"] = _ids(batch, found.get("conversation", given["line"].clear(len(given["line"]))))
    if "text" in found and (parts := found["text"].str.starts_with('[{"type": "')).any():
        # The APIs of language models send a message as a list of parts.
        found["text"] = (
            values.lists(found["text"]).list.join("\n").zip_with(parts.fill_null(False), found["text"])
        )
    if "bot" in found:
        found["bot"] = values.names(found["bot"])
    found |= {name: values.as_json(given[name]) for name in DETAILS if name in given}
    if "time" in given or "date" in given:
        found["time"] = calendar.seconds(batch)
    if "nodes" in given:
        found["nodes"] = values.lists(given["nodes"], _NODE_SEPARATOR)
    if "reply" in given:
        found |= _replies(given["reply"], given.get("replies"), job.detailed)
    rows = pl.DataFrame(found | _measures(batch, job))
    return _by_side(rows, _roles(batch, job))


def _ids(batch: Batch, ids: pl.Series) -> pl.Series:
    batch.refuse(ids.is_null(), "conversation", "Every row needs its conversation's id.")
    ids = values.names(ids.cast(pl.String))
    if batch.sheet:
        rounded = ids.str.contains(r"^\d[.,]\d+[eE]\+\d+$")
        problem = "A spreadsheet has rounded this id. Export the log again, and open that column as text."
        batch.refuse(rounded, "conversation", problem)
    # A data frame writes whole numbers with a point.
    return ids.str.strip_suffix(".0") if ids.str.ends_with(".0").all() else ids


def _replies(column: pl.Series, counts: pl.Series | None, detailed: bool) -> dict[str, pl.Series]:
    if counts is not None and column.dtype == pl.String:
        return {"reply": column, "replies": counts.cast(SCHEMA["replies"], strict=False)}
    lists = values.lists(column)
    found = {
        "reply": lists.list.join("\n").str.strip_chars(),
        "replies": lists.list.len().cast(SCHEMA["replies"]),
    }
    logged = values.as_json(column)
    # dimmi's own replies say when a person takes over.
    if logged.str.contains(r'^\[\{.*"buttons":').any():
        found["handoff"] = logged.str.contains('"handoff":', literal=True)
    return found | ({"messages": logged} if detailed else {})


def _measures(batch: Batch, job: Job) -> dict[str, pl.Series]:
    """A label or a number that orders turns must be readable. Any other value that is not is left out."""
    found = {}
    for column in batch.rows:
        name, problem = column.name, None
        if name in ("egregious", "production", "handoff", "fallback"):
            found[name] = values.verdicts(column)
            problem = "Write true, false or nothing." if name in ("egregious", "production") else None
        elif name == "number":
            numbers = values.numbers(column)
            found[name] = numbers.set(numbers != numbers.round(), None).cast(pl.Int32, strict=False)
            problem = "Turns are counted in whole numbers. Leave the column out with --column number=."
        elif name in ("confidence", "latency_ms"):
            numbers = values.numbers(column)
            found[name] = (numbers / 100 if name == "confidence" and (numbers > 1.5).any() else numbers).cast(
                pl.Float32
            )
        elif name == "feedback":
            found[name] = values.words(column, values.FEEDBACK, pl.Int8())
        elif name == "outcome":
            found[name] = values.words(column, {word: word for word in get_args(Outcome)}, pl.String())
        else:
            continue
        unread = values.unread(column, found[name])
        if problem:
            batch.refuse(unread, name, problem)
        elif first := batch.first(unread, name):
            job.warn_once(name, f'{first[0]}: "{name}" is "{first[1]}". Such values are left out.')
            if name == "feedback":  # The 1 of five stars is no thumb up.
                del found[name]
    if (failed := found.pop("fallback", None)) is not None and "outcome" not in found:
        found["outcome"] = failed.replace_strict({True: "fallback", False: "answered"}, default=None)
    return found


def _roles(batch: Batch, job: Job) -> pl.Series | None:
    rows = batch.rows
    for name, sides in (("is_bot", ("bot", "user")), ("is_user", ("user", "bot"))):
        if name in rows.columns and "role" not in rows.columns:
            flags = values.verdicts(rows[name])
            batch.refuse(flags.is_null(), name, "Write true or false.")
            return flags.replace_strict([True, False], sides)
    if "role" not in rows.columns:
        if not {"reply", "nodes"} & {*rows.columns} and _filled(rows["text"]).any():
            advice = "Name a column with --column role=NAME or --column reply=NAME."
            job.warn_once(
                "role", f"{batch.before}{rows['line'][0]}: no words of the bot were found. {advice}"
            )
        return None
    speakers = values.texts(rows["role"])
    roles = values.each_distinct(speakers, job.layout.role_of, pl.String())
    problem = "Say who that is with --role NAME=user, =bot, =operator or =skip."
    batch.refuse(roles.is_null() & speakers.is_not_null(), "role", problem)
    # Beside a bot, an agent is a person and the system is a prompt. Without one, they are the bot.
    present = set(roles.unique())
    own = next((name for name in ("bot", "agent", "system") if name in present), None)
    return roles.replace({"agent": "operator", "system": "skip"} | ({own: "bot"} if own else {}))


def _by_side(rows: pl.DataFrame, roles: pl.Series | None) -> pl.DataFrame:
    """A row that `opens` a turn has the user's words. Any other has the bot's, as its reply."""
    if roles is None:
        return rows.with_columns(opens=True)
    lacking = {
        name: pl.lit(None, SCHEMA[name]) for name in ("text", "reply", "replies") if name not in rows.columns
    }
    rows = rows.with_columns(role=roles, **lacking).filter(pl.col("role").ne_missing("skip"))
    opens = pl.col("role").fill_null("user") == "user"
    words = pl.when(~opens).then("text")
    changes = {
        "opens": opens,
        "text": pl.when(opens).then("text"),
        "reply": pl.coalesce(words, "reply"),
        "replies": pl.coalesce("replies", words.is_not_null().cast(SCHEMA["replies"])),
    }
    for name in (name for name in _OF_THE_USER if name in rows.columns):
        # A bot's own act is no intent of the user, but some logs put the user's on the reply to it.
        if rows.select((opens & pl.col(name).is_not_null()).any()).item():
            changes[name] = pl.when(opens).then(name)
    if (roles == "operator").any():
        changes["handoff"] = (pl.col("role") == "operator") | (
            pl.col("handoff").fill_null(False) if "handoff" in rows.columns else False
        )
    return rows.with_columns(**changes).drop("role")
