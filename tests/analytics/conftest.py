import csv

import pytest


@pytest.fixture
def chat():
    """A line of a log from what was said, the user first: `chat("c1", "hi", "Hello!", bot="shop")`."""

    def make(conversation, *texts, **fields):
        turns = [{"role": ("user", "bot")[index % 2], "text": text} for index, text in enumerate(texts)]
        return {"conversation": conversation, "turns": turns, **fields}

    return make


@pytest.fixture(scope="session")
def read_table():
    def read(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read
