"""Columns from JSON objects, whose keys and types may differ from one to the next."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from dimmi.logs.batch import SAMPLE, Batch, Job
from dimmi.logs.json_text import read_values
from dimmi.logs.layout import NAMES
from dimmi.logs.table import DETAILS
from dimmi.records import loaded
from dimmi.unicode import encodable

MAX_DEPTH = 3

_UNSAFE = r"\\[\\tbfr]|\\u00[01]|\\u[dD][89abAB]..(?:[^\\]|\\[^u])"
"""Polars writes a nested value back as JSON without these escapes, and reads half of an emoji as NUL."""


def read_json(path: Path, name: str, job: Job) -> Iterator[Batch]:
    return (_batch(values, f"{name}:", job) for values in read_values(path, job.skipped))


def _batch(values: pl.DataFrame, before: str, job: Job) -> Batch:
    """A line that is no object is skipped."""
    objects = [loaded(text) for text in spread(values["json"])]
    fields = job.fields(samples := samples_of(objects))
    if samples:
        job.log_fields(samples, f"{before}{values['line'][0]}")
    fields = with_rare(fields, values["json"], job)
    table, whole = decoded(values["json"], dict.fromkeys(keys_of(fields), pl.String()))
    job.skipped += (f"{before}{line}" for line in values["line"].filter(~whole))
    return Batch(picked(table, fields).with_columns(values["line"].filter(whole).cast(pl.Int64)), before)


def spread(texts: pl.Series) -> pl.Series:
    return texts.gather_every(len(texts) // SAMPLE + 1)


def samples_of(objects: Iterable[Any]) -> dict[str, list[str]]:
    """The values under each key. Those of an inner object go by a path, such as `message.text`."""
    samples: dict[str, list[str]] = {}
    for each in objects:
        for path, value in _leaves(each, "", MAX_DEPTH) if isinstance(each, dict) else ():
            texts = samples.setdefault(path, [])
            if value not in (None, ""):
                texts.append(
                    value
                    if isinstance(value, str)
                    else json.dumps(value[:1] if isinstance(value, list) else value)
                )
    return samples


def with_rare(fields: Mapping[str, str], texts: pl.Series, job: Job) -> dict[str, str]:
    """Also the fields that only objects beyond the sample have, under dimmi's own names."""
    if len(texts) <= SAMPLE:
        return dict(fields)
    known = {*fields, *fields.values(), *job.layout.columns}
    wanted = [name for name in (*NAMES, *job.details) if name not in known]
    keys = [f'"{name}":' for name in wanted if name not in ("date", "message", "role", "messages")]
    present = texts.str.extract_many(keys).explode().drop_nulls().unique().sort()
    return {**fields, **{key[1:-2]: key[1:-2] for key in present}}


def keys_of(fields: Mapping[str, str]) -> list[str]:
    """The keys to decode for these fields. A key may itself have a dot in its name."""
    return list(dict.fromkeys(key for path in fields.values() for key in (path, path.partition(".")[0])))


def picked(table: pl.DataFrame, fields: Mapping[str, str]) -> pl.DataFrame:
    columns = {}
    for name, path in fields.items():
        key, *inner = path.split(".")
        columns[name] = table[path]
        if inner:
            route = "$" + "".join(f"[{step!r}]" for step in inner)
            columns[name] = columns[name].fill_null(table[key].str.json_path_match(route))
    return pl.DataFrame(columns)


def decoded(texts: pl.Series, schema: Mapping[str, pl.DataType]) -> tuple[pl.DataFrame, pl.Series]:
    """A row for each text that is a JSON object, and which texts were. A nested value becomes JSON text."""
    shape = pl.Struct(schema or {"": pl.String()})
    # Python mends a few objects first, and all of them only if Polars refuses the rest.
    for suspect in (texts.str.contains(_UNSAFE), texts.is_not_null()):
        places = suspect.arg_true()
        objects = map(loaded, texts.gather(places))
        mended = [json.dumps(_fitted(each, shape)) if isinstance(each, dict) else None for each in objects]
        lines = texts.clone().scatter(places, pl.Series(mended, dtype=pl.String)) if mended else texts
        if not (count := lines.count()):
            break
        with suppress(pl.exceptions.PolarsError):
            table = pl.read_ndjson(lines.str.join("\n").cast(pl.Binary)[0], schema=shape.to_schema())
            if table.height == count:
                return table, lines.is_not_null()
    return pl.DataFrame(schema=shape.to_schema()), texts.is_null()


def _leaves(value: Mapping[str, Any], above: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, inner in value.items():
        if isinstance(inner, dict) and depth > 1 and key not in DETAILS:
            yield from _leaves(inner, f"{above}{key}.", depth - 1)
        else:
            yield encodable(f"{above}{key}"), inner


def _fitted(value: Any, kind: Any) -> Any:
    if isinstance(kind, pl.Struct):
        given = value if isinstance(value, dict) else {}
        return {each.name: _fitted(given.get(each.name), each.dtype) for each in kind.fields}
    if isinstance(kind, pl.List):
        return [_fitted(each, kind.inner) for each in value] if isinstance(value, list) else None
    if isinstance(value, str):
        return encodable(value)
    return None if value is None else json.dumps(value)
