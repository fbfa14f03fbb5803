"""From a row for each conversation to a row for each message."""

import json
from dataclasses import replace

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs import json_fields
from dimmi.logs.batch import Batch, Job, renamed, samples_of
from dimmi.logs.layout import comparable
from dimmi.logs.table import KEY, LABELS
from dimmi.logs.values import flattened, literal
from dimmi.records import loaded

_SHARED = (*KEY, *LABELS, "user", "channel", "version", "line")
_AT_START = ("time", "date")
_AT_END = ("feedback", "handoff", "outcome")
_SPEAKER = r"^\s*(?:\[(?P<time>[^\]]*)\]\s*)?(?P<role>[^\W\d][\w -]{0,29}):\s*(?P<text>.*)$"


def messages_of(batch: Batch, job: Job) -> Batch:
    """Each message, with what its conversation's row says. One with no messages keeps an empty one."""
    rows = batch.rows
    if "conversation" not in rows.columns:
        rows = rows.with_columns(
            conversation=pl.format("{}{}", pl.lit(batch.before.rpartition("/")[2]), "line")
        )
    cells = rows["transcript"]
    if cells.dtype != pl.String:
        owners, messages = _from_lists(cells, job)
    elif cells.str.contains(r"^\s*\[\s*[{\]]").any():
        owners, messages = _from_json(batch, job)
    else:
        owners, messages = _from_text(batch, job)
    if not {"text", "nodes", "reply"} & {*messages.columns}:
        raise DimmiError(
            f'{batch.before}{rows["line"][0]}: no message here has "text" or "nodes". Name it with --column text=NAME.'
        )
    above = rows[owners]
    ends = dict.fromkeys(_AT_START, owners.is_first_distinct()) | dict.fromkeys(
        _AT_END, owners.is_last_distinct()
    )
    columns = {column.name: column for column in messages if column.name not in (*KEY, "line", "transcript")}
    for name in (name for name in (*_SHARED, *ends) if name in above.columns):
        if name not in columns:
            columns[name] = above.select(pl.when(ends.get(name, True)).then(name)).to_series()
        elif name in _SHARED:
            columns[name] = columns[name].cast(pl.String).fill_null(above[name].cast(pl.String))
    return replace(batch, rows=pl.DataFrame(columns | {"piece": owners.cast(pl.Int64)}))


def _exploded(lists: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The row that each item came from, and the items. An empty list gives one null."""
    rows = lists.alias("item").to_frame().with_row_index("owner").explode("item", empty_as_null=True)
    return rows["owner"], rows["item"]


def _from_lists(cells: pl.Series, job: Job) -> tuple[pl.Series, pl.DataFrame]:
    owners, items = _exploded(cells) if isinstance(cells.dtype, pl.List) else (cells, cells)
    if not isinstance(items.dtype, pl.Struct) or items is cells:
        raise DimmiError(f"A transcript is text or a list of messages, and not {cells.dtype}.")
    table = flattened(items.struct.unnest())
    return owners, renamed(table, _fields(samples_of(table), job), owners)


def _from_json(batch: Batch, job: Job) -> tuple[pl.Series, pl.DataFrame]:
    cells = batch.rows["transcript"].replace("", "[]")
    if cells.str.contains(r"^\[\s*\{'").any():
        cells = pl.Series([json.dumps(value, default=str) if (value := literal(c)) else c for c in cells])
    lists = [value for text in json_fields.spread(cells) if isinstance(value := loaded(text), list)]
    fields = _fields(json_fields.samples_of(each for value in lists for each in value), job)
    fields = json_fields.with_rare(fields, cells, job)
    shape = pl.List(pl.Struct(dict.fromkeys(json_fields.keys_of(fields) or ["text"], pl.String())))
    table, whole = json_fields.decoded(
        '{"m":' + cells.str.replace_all("\n", " ", literal=True) + "}", {"m": shape}
    )
    batch.refuse(
        ~whole | ~cells.str.starts_with("["), "transcript", "That is not a whole list of messages in JSON."
    )
    owners, items = _exploded(table["m"])
    if not fields and items.is_null().all():
        fields = {"text": "text"}
    return owners, json_fields.picked(items.struct.unnest(), fields).with_columns(
        line=owners
    ) if fields else owners.to_frame()


def _from_text(batch: Batch, job: Job) -> tuple[pl.Series, pl.DataFrame]:
    """Lines such as "User: hi". One that starts with no known speaker goes on with the message before."""
    owners, lines = _exploded(batch.rows["transcript"].str.replace_all("\r\n?", "\n").str.split("\n"))
    parts = lines.str.extract_groups(_SPEAKER).struct.unnest().with_columns(owner=owners, whole=lines)
    known = [name for name in parts["role"].drop_nulls().unique() if job.layout.role_of(name)]
    starts = parts["role"].is_in(known).fill_null(False)
    strange = (owners.is_first_distinct() & ~starts & (lines != "")).filter(owners.is_first_distinct())
    advice = 'Each message should start a line, as in "User: hi". Name other speakers with --role NAME=bot.'
    batch.refuse(strange, "transcript", advice)
    others = parts["role"].filter(~starts).drop_nulls()
    if len(others) and 2 * (commonest := others.value_counts(sort=True).row(0))[1] > batch.rows.height > 1:
        job.warn_once(
            "speaker", f'Lines that start with "{commonest[0]}:" go on with the message before. {advice}'
        )
    messages = (
        parts.with_columns(text=pl.when(starts).then("text").otherwise("whole"))
        .group_by((starts | owners.is_first_distinct()).cum_sum().alias("message"), maintain_order=True)
        .agg(pl.col("owner", "role", "time").first(), pl.col("text").str.join("\n").str.strip_chars())
    )
    # A time of day alone says nothing of when a conversation was.
    dated = messages["time"].str.contains(r"\d[-/.]\d+[-/.]\d").any()
    return messages["owner"], messages.select("role", "text", *["time"] * bool(dated))


def _fields(samples: dict[str, list[str]], job: Job) -> dict[str, str]:
    fields = job.fields(samples)
    if "text" not in fields and (value := next((key for key in samples if comparable(key) == "value"), None)):
        fields["text"] = value
    return {name: path for name, path in fields.items() if name not in (*KEY, "transcript")}
