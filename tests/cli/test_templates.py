"""The bots that come with dimmi, with the real NLU. The demo trains them for all these tests."""

import csv
import subprocess
import sys
from datetime import datetime

import polars as pl
import pytest

import dimmi
from dimmi.templates import TEMPLATES

pytestmark = pytest.mark.slow

MONDAY = datetime.fromisoformat("2027-03-01T10:00Z").timestamp()

# What a user says, and words of the bot's answer.
CONVERSATIONS = [
    (
        "support",
        ("my earbuds make no sound", "Which model"),
        ("A cordless pair.", "charged?"),
        ("Yes it is, and my phone plays music through it all day", "echo test"),
        ("nope", "book a repair?"),
        ("Yes", "Which day"),
        ("on Friday", "What name"),
        ("no, make it Sunday", "All right, Sunday. What name"),
        ("when are your shops open?", "shop.example/stores. What name"),
        ("Maria Rossi", "closed on Sundays. Which day"),
        ("tomorrow", "Booked for Tuesday 2 March, Maria Rossi. Your ticket is R-"),
    ),
    (
        "support",
        ("where's my order?", "order number"),
        ("it's A10234", "A10234 is on its way"),
        ("I need to book a repair", "Which day"),
        ("cancel", "I have stopped"),
        ("are you a bot?", "automated assistant"),
        ("xqzv plk", "did not understand"),
        ("Something is broken", "Which device"),
        ("Battery", "charge it overnight"),
    ),
    (
        "pizzeria",
        ("I'd like a big diavola", "How many?"),
        ("50", "from 1 to 20 whole pizzas. How many?"),
        ("two", "2 large pepperoni for 24 euros"),
        ("no, three", "3 large pepperoni for 36 euros"),
        ("yes", "Where shall we bring it?"),
        ("when do you close?", "23:00. Where shall we bring it?"),
        ("12 High Street", "at 12 High Street"),
    ),
    (
        "bank",
        ("transfer 30 euros to savings", "From which account?"),
        ("checking", "Move 30 euros from checking to savings?"),
        ("no, make it 70", "Move 70 euros from checking to savings?"),
        ("yes", "holds 5370 euros"),
        ("how much is in checking", "holds 1170 euros"),
        ("my wallet was stolen", "block your card"),
        ("yeah, block it now", "is blocked"),
        ("I published a book", "cannot help with that"),
    ),
    ("library", ("how do I extend a loan", "renew a loan"), ("???", "do not know that one")),
]


@pytest.fixture(scope="module")
def demo(dimmi_cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder / "dimmi-demo", dimmi_cli("demo", cwd=folder).stdout


def test_the_demo_runs_the_whole_loop_and_calls_its_traffic_simulated(demo):
    folder, printed = demo
    assert all(words in printed for words in ("Booked for", "Sample data", "(480 simulated)", "Try next"))
    assert "simulated" in (folder / "report" / "report.html").read_text(encoding="utf-8")
    with (folder / "report" / "bots.csv").open(encoding="utf-8-sig") as table:
        assert sorted(row["bot"] for row in csv.DictReader(table)) == list(TEMPLATES)
    outcomes = pl.read_ndjson(folder / "simulated" / "*.jsonl", schema={"outcome": pl.String})[
        "outcome"
    ].to_list()
    assert outcomes.count("answered") > 3 * outcomes.count("fallback") > 3 * outcomes.count("error")


@pytest.mark.parametrize("conversation", CONVERSATIONS, ids=lambda conversation: conversation[0])
def test_a_template_holds_its_conversation(demo, conversation):
    name, *turns = conversation
    with dimmi.Runtime([demo[0] / "bots" / name]) as runtime:
        for text, words in turns:
            turn = runtime.send(name, dimmi.Message(conversation="c", text=text), at=MONDAY).turn
            assert words in " ".join(reply.text for reply in turn.replies), text


def test_serving_imports_no_training_library(demo):
    code = """if True:
        import sys, dimmi, dimmi.server.serving
        message = dimmi.Message(conversation="c", text="my headset is mute")
        assert dimmi.Runtime([sys.argv[1]], "log.db").send("support", message).turn.slots
        assert not {"jax", "optax", "scipy", "sklearn", "polars", "onnx"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code, demo[0] / "bots" / "support"], cwd=demo[0], check=True)
