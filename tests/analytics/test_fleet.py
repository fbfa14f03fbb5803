import json
import random

import pytest

from dimmi.analytics import analyze
from dimmi.bot.loading import read_bot
from dimmi.store.conversations import Store
from dimmi.store.log import export
from dimmi.turn import Reply, Turn

FOOD, MONEY = "pizza pasta salad cheese olives oven", "card loan balance transfer savings branch"
EARLY, LATE = ["n0", "n1", "n2"], ["n3", "n4", "lost"]
# Words pair the bots one way and paths the other, so each space shows what it was built from.
FLEET = {"ada": (FOOD, EARLY), "bea": (FOOD, LATE), "cleo": (MONEY, EARLY), "dora": (MONEY, LATE)}
BOT = "\n".join(
    [
        "dialog:",
        *(f"  - {{name: n{n}, when: 'text == \"{n}\"', say: Fine.}}" for n in range(5)),
        "  - {name: lost, fallback: true, say: Pardon.}",
    ]
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Four bots with their store, and a foreign log of a fifth that has text alone."""
    folder, draw = tmp_path_factory.mktemp("fleet"), random.Random(0)
    store = Store(folder / "dimmi.db")
    for name, (words, nodes) in FLEET.items():
        (folder / "bots" / name).mkdir(parents=True)
        (folder / "bots" / name / "bot.yml").write_text(f"name: {name}\n{BOT}\n")
        bot = read_bot(folder / "bots" / name)
        store.keep_graph(name, bot.version, bot.graph)
        for conversation in map(str, range(15)):
            for number in (1, 2):
                text, reply = (" ".join(draw.sample(words.split(), 2)) for _ in range(2))
                node = draw.choice(nodes)
                outcome = "fallback" if node == "lost" else "answered"
                turn = Turn(
                    name, conversation, number, text, (Reply(reply),), (node,), outcome, version=bot.version
                )
                store.commit(store.read(name, conversation), {}, turn, None)
    store.close()
    (folder / "eve.jsonl").write_text(json.dumps({"conversation": "x", "text": "a pizza with olives"}))
    return folder


@pytest.fixture(scope="module")
def fleet(folder):
    return analyze(
        [f"sqlite:///{folder / 'dimmi.db'}", folder / "eve.jsonl"], folder / "from_store", encoder="none"
    )


@pytest.mark.parametrize(
    ("basis", "nearest"),
    [("content", ["bea", "ada", "dora", "cleo"]), ("structure", ["cleo", "dora", "ada", "bea"])],
)
def test_bots_that_behave_alike_are_nearest(fleet, basis, nearest):
    (space,) = (space for space in fleet.fleet.spaces if space.basis == basis)
    assert [space.neighbours(bot)[0].bot for bot in FLEET] == nearest


def test_a_mixed_fleet_uses_structure_where_there_are_graphs(fleet, read_table):
    bots = read_table(fleet.report.with_name("bots.csv"))
    assert [row["basis"] for row in bots] == ["structure"] * 4 + ["content"]
    assert len(read_table(fleet.report.with_name("vectors.csv"))) == 4 + 5


def test_an_export_with_its_bots_gives_the_same_files_as_the_store(folder, fleet, dimmi_cli):
    lines = [json.dumps(conversation) for conversation in export(folder / "dimmi.db")]
    (folder / "export.jsonl").write_text("\n".join(reversed(lines)))
    logs = folder / "eve.jsonl", folder / "export.jsonl"
    dimmi_cli("analyze", *logs, "--bots", folder / "bots", "-o", folder / "from_export", "--encoder", "none")
    ours, theirs = (
        {file.name: file.read_bytes() for file in output.iterdir()}
        for output in (fleet.report.parent, folder / "from_export")
    )
    assert ours == theirs
