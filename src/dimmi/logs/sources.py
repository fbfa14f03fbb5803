"""Read each source with its own reader."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs.batch import Job, NotALogError
from dimmi.logs.delimited import read_delimited, read_workbook
from dimmi.logs.finding import Source
from dimmi.logs.graphs import Graphs, read_bots
from dimmi.logs.json_fields import read_json
from dimmi.logs.json_text import read_values
from dimmi.logs.platforms import rasa_rows, watson_rows
from dimmi.logs.rows import typed_rows
from dimmi.logs.stored import read_parquet, read_store
from dimmi.pages import some

logger = logging.getLogger(__name__)

MOST_SKIPPED = 0.2
"""A file with a greater share of unreadable lines is not merely cut."""

_READERS = {"json": read_json, "parquet": read_parquet, "workbook": read_workbook, "table": read_delimited}


def graphs_in(sources: Sequence[Source]) -> Graphs:
    """Those of a store, and of skills and flow charts that lie beside a log."""
    graphs: Graphs = {}
    for source in sources:
        if source.kind == "store":
            from dimmi.store.log import read_graphs

            graphs.update(read_graphs(source.database).items())
        elif source.kind == "graphs":
            graphs |= read_bots(source.path)
    return graphs


def read_sources(sources: Sequence[Source], job: Job) -> Iterator[pl.DataFrame]:
    """The rows of every source, for `merging.merged`."""
    others = []
    for number, source in enumerate(sources):
        earlier, count = len(job.skipped), 0
        try:
            for rows in _read(source, job):
                count += rows.height
                yield rows.with_columns(source=pl.lit(number, pl.Int32))
        except NotALogError as error:
            if source.named or count:
                raise
            others.append((source.name, error))
            del job.skipped[earlier:]
        if len(skipped := job.skipped[earlier:]) > max(1 + bool(count), MOST_SKIPPED * count):
            raise DimmiError(
                f"{skipped[0]}: this line and {len(skipped) - 1:,} more cannot be read. In JSON Lines each "
                "line is a whole object. In CSV each row has the header's cells, and a separator in text is quoted."
            )
    if others and len(others) == len(sources):
        raise others[0][1]
    if others:
        logger.warning("Passed over, as not logs: %s.", some([name for name, _ in others]))


def _read(source: Source, job: Job) -> Iterator[pl.DataFrame]:
    bot = job.layout.bot or source.bot
    if source.kind == "store":
        yield from typed_rows(partial(read_store, source.database), bot, job)
    elif source.kind in _READERS:
        yield from typed_rows(partial(_READERS[source.kind], source.path, source.name), bot, job)
    elif source.kind != "graphs":
        read = watson_rows if source.kind == "watson" else rasa_rows
        for values in read_values(source.path, job.skipped):
            yield from read(values, f"{source.name}:", bot, job)
