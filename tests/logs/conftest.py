from types import SimpleNamespace

import polars as pl
import pytest

from dimmi.logs.layout import Layout
from dimmi.logs.reading import open_logs


@pytest.fixture(scope="session")
def read():
    """A log with its whole turn table, and in `said` each conversation's pairs of text and reply."""

    def read(sources, bots=None, **layout):
        with open_logs(sources, bots, Layout(**layout)) as log:
            turns = pl.concat(map(pl.read_parquet, log.shards)).sort("bot", "conversation", "number")
        said = {key: rows.select("text", "reply").rows() for (key,), rows in turns.group_by("conversation")}
        return SimpleNamespace(log=log, turns=turns, said=said)

    return read
