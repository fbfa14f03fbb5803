"""Typed columns from what people and programs write. A value that cannot be read becomes null."""

import ast
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import polars as pl

from dimmi.logs.layout import comparable
from dimmi.records import VERDICTS, loaded
from dimmi.unicode import encodable

_UP, _DOWN = "positive up thumbsup like good helpful 👍", "negative down thumbsdown dislike bad unhelpful 👎"
FEEDBACK = dict.fromkeys(_UP.split(), 1) | dict.fromkeys(_DOWN.split(), -1) | {"1": 1, "0": 0, "-1": -1}
MISSING = ("", "n/a", "na", "nan", "null", "none", "nat", "-", "#n/a", "<na>")


def each_distinct(column: pl.Series, read: Callable[[str], Any], kind: pl.DataType) -> pl.Series:
    """For columns with few different values, which Python can afford to read one by one."""
    texts = column.cast(pl.String)
    distinct = texts.drop_nulls().unique()
    values = pl.Series([*map(read, distinct), None], dtype=kind)
    places = texts.replace_strict(
        distinct, range(len(distinct)), default=len(distinct), return_dtype=pl.UInt32
    )
    return values.gather(places).alias(column.name)


def words(column: pl.Series, meanings: Mapping[str, Any], kind: pl.DataType) -> pl.Series:
    def read(text: str) -> Any:
        text = text.strip().replace("\u2212", "-").removesuffix(".0")
        return meanings.get(text, meanings.get(comparable(text)) if not text[-1:].isdigit() else None)

    return each_distinct(column, read, kind)


def verdicts(column: pl.Series) -> pl.Series:
    return column if column.dtype == pl.Boolean else words(column, VERDICTS, pl.Boolean())


def numbers(column: pl.Series) -> pl.Series:
    """Allows a decimal comma and a per cent sign, so it is not for amounts with thousands marks."""
    if column.dtype != pl.String:
        found = column.cast(pl.Float64, strict=False)
    elif (found := column.cast(pl.Float64, strict=False)).null_count() > column.null_count():
        plain = column.str.normalize("NFKC").str.replace(",", ".", literal=True).str.replace(r"\s*%$", "e-2")
        found = plain.str.strip_chars().cast(pl.Float64, strict=False)
    return found.set(~found.is_finite(), None)


def unread(column: pl.Series, typed: pl.Series) -> pl.Series:
    """Where a column says something and its typed form does not."""
    lost = typed.is_null() & column.is_not_null()
    if not lost.any() or column.dtype.is_float():
        return lost & False
    return lost & ~column.cast(pl.String).str.strip_chars().str.to_lowercase().is_in(MISSING)


def texts(column: pl.Series) -> pl.Series:
    """Null in place of nothing."""
    if column.dtype.is_nested():
        return as_json(column)
    whole = column.dtype.is_float() and (column == column.round()).all()
    column = (column.cast(pl.Int64, strict=False) if whole else column).cast(pl.String)
    return column.replace("", None) if (column.str.len_bytes() == 0).any() else column


def names(column: pl.Series) -> pl.Series:
    """The same for two that differ only in spaces round them, or in how their accents are composed."""
    column = column.str.strip_chars()
    return (
        column
        if column.str.len_bytes().sum() == column.str.len_chars().sum()
        else column.str.normalize("NFC")
    )


def as_json(column: pl.Series) -> pl.Series:
    if not column.dtype.is_nested():
        return column.cast(pl.String)
    encoded = column.alias("v").to_frame().to_struct(column.name).struct.json_encode()
    return encoded.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None)


def lists(column: pl.Series, separator: str | None = None) -> pl.Series:
    """Lists of texts, from lists of texts or of objects with a "text", from JSON, or from one text."""
    if isinstance(column.dtype, pl.List) and not column.dtype.inner.is_nested():
        return column.cast(pl.List(pl.String))
    column = texts(column)
    if (listed := column.str.starts_with("[")).all():
        with suppress(pl.exceptions.PolarsError):
            if not column.str.starts_with("[{").any():
                return column.str.json_decode(pl.List(pl.String))
            objects = column.str.json_decode(pl.List(pl.Struct({"text": pl.String})))
            if not (found := objects.list.eval(pl.element().struct.field("text"))).explode().is_null().all():
                return found
    if listed.any() or separator:
        # By way of text, as Polars is slow to take lists from Python.
        joined = each_distinct(column, lambda text: "\0".join(_items(text, separator)), pl.String())
        return joined.replace("", None).str.split("\0")
    return column.str.split("\0")


def literal(text: str) -> Any:
    """A list as a data frame writes it into a cell: JSON, or Python's own spelling. None if it is neither."""
    if (value := loaded(text)) is None:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(text)
    return value


def flattened(table: pl.DataFrame) -> pl.DataFrame:
    """The fields of an inner record go by a path, such as `message.text`."""
    while inner := [c.name for c in table if isinstance(c.dtype, pl.Struct) and c.name != "variables"]:
        table = table.unnest(inner, separator=".")
    return table


def _items(text: str, separator: str | None) -> list[str]:
    value = literal(text) if re.match(r"\[\s*[\"'{\]\d]", text) and text.endswith("]") else None
    if not isinstance(value, list):
        return [part.strip() for part in re.split(separator, text) if part.strip()] if separator else [text]
    items = (
        each.get("text") or each.get("dialog_node") if isinstance(each, dict) else each for each in value
    )
    return [encodable(str(each)) for each in items if each not in (None, "")]
