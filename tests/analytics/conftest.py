import csv
import json

import pytest


@pytest.fixture
def chat():
    """A line of a log from what was said, the user first: `chat("c1", "hi", "Hello!", bot="shop")`."""

    def make(conversation, *texts, **fields):
        turns = [{"role": ("user", "bot")[index % 2], "text": text} for index, text in enumerate(texts)]
        return {"conversation": conversation, "turns": turns, **fields}

    return make


@pytest.fixture
def write_log(tmp_path):
    """Writes JSON Lines. A line that is already a string goes in as it is."""

    def write(lines, name="log.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def read_table():
    def read(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read
