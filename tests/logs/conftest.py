import json
from types import SimpleNamespace

import polars as pl
import pytest

from dimmi.logs.layout import Layout
from dimmi.logs.reading import open_logs


@pytest.fixture
def write(tmp_path):
    """Writes a file of lines. A line that is not a string goes in as JSON."""

    def write(lines, name="log.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def read():
    """A log with its whole turn table, and in `said` each conversation's pairs of text and reply."""

    def read(sources, bots=None, **layout):
        with open_logs(sources, bots, Layout(**layout)) as log:
            turns = pl.concat(map(pl.read_parquet, log.shards)).sort("bot", "conversation", "number")
        said = {key: rows.select("text", "reply").rows() for (key,), rows in turns.group_by("conversation")}
        return SimpleNamespace(log=log, turns=turns, said=said)

    return read
