import polars as pl
import pytest

from dimmi.analytics.scoring import fit_detector, score
from dimmi.analytics.shards import KEY, Shards
from dimmi.logs.table import completed


@pytest.fixture(scope="session")
def talk():
    """The turns of a conversation, the user first: `talk("c1", "hi", "Hello!", egregious=False)`."""

    def make(conversation, *texts, bot="shop", **fields):
        key = {"bot": bot, "conversation": str(conversation)}
        pairs = enumerate(zip(texts[::2], texts[1::2], strict=True), 1)
        return [
            {**key, "number": number, "text": text, "reply": reply, **fields}
            for number, (text, reply) in pairs
        ]

    return make


@pytest.fixture(scope="session")
def table():
    def make(*conversations):
        rows = [turn for turns in conversations for turn in turns]
        return completed(pl.DataFrame(rows, infer_schema_length=None)).sort(*KEY, "number")

    return make


@pytest.fixture(scope="session")
def judge():
    """The detector of a table of turns, and each conversation's row of scores by its id."""

    def run(turns, labels=None, encoder=None):
        detector = fit_detector(Shards([turns]), labels, encoder)
        rows = score(turns, detector).to_dicts()
        for row in rows:
            row["reasons"] = [(reason["turn"], reason["trouble"]) for reason in row["reasons"]]
        return detector, {row["conversation"]: row for row in rows}

    return run
