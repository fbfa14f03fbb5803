"""Batches from typed stores: Parquet files, and dimmi's own database."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs.batch import SAMPLE, Batch, Job, renamed, samples_of
from dimmi.logs.table import SCHEMA
from dimmi.logs.values import flattened

ROWS = 100_000


def read_parquet(path: Path, name: str, job: Job) -> Iterator[Batch]:
    try:
        whole = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        first = whole.head(SAMPLE).collect()
        # A data frame's own index is no field, and a folder such as "bot=shop" stands for a column.
        folders = dict(part.split("=", 1) for part in Path(name).parent.parts if "=" in part)
        constants = [pl.lit(value).alias(key) for key, value in folders.items() if key not in first.columns]
        fields = job.log_fields(samples_of(flattened(first.with_columns(constants))), name)
        used = {*chain(fields.values(), (path.partition(".")[0] for path in fields.values()))}
        whole = whole.select(pl.nth(n) for n, column in enumerate(first.columns) if column in used)
        step = ROWS // 5 if "transcript" in fields else ROWS
        for start in range(0, whole.select(pl.len()).collect().item(), step):
            table = flattened(whole.slice(start, step).collect().with_columns(constants))
            lines = pl.int_range(start + 1, start + 1 + table.height, eager=True)
            yield Batch(renamed(table, fields, lines), f"{name}, row ")
    except pl.exceptions.PolarsError as error:
        reason = str(error).partition("\n")[0]
        raise DimmiError(f"{name}: cannot be read as Parquet ({reason}). Export it again.") from None


def read_store(database: str | Path, job: Job) -> Iterator[Batch]:
    import sqlalchemy as sa

    from dimmi.store.database import existing
    from dimmi.store.log import as_text
    from dimmi.store.tables import turns

    columns = {c.name: c for c in turns.columns if c.name in SCHEMA or c.name in job.details}
    columns["reply"] = columns.pop("replies")
    query = as_text(columns.values())
    kinds = {
        name: pl.String if isinstance(column.type, sa.JSON) else column.type.python_type
        for name, column in columns.items()
    }
    with existing(database) as engine, engine.connect() as connection:
        for rows in connection.execution_options(yield_per=ROWS // 4).execute(query).partitions():
            table = pl.DataFrame(dict(zip(kinds, zip(*rows, strict=True), strict=True)), schema=kinds)
            yield Batch(table.with_columns(line=pl.lit(0, pl.Int64)), "The database, turn ")
