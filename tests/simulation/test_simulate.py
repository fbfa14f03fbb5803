import os
from datetime import date

import polars as pl
import pytest

import dimmi
from dimmi.logs.reading import open_logs

SHOP = """
    encoder: none
    disclose: false
    intents:
      order: |
        I want to order a [small](size) pizza
        bring me a pizza tonight
      hours: |
        when are you open
        what are your opening hours
      agree: |
        yes
        sure
    entities: {size: {small: [tiny], large: [big]}, drink: [cola, water]}
    dialog:
      - intent: order
        ask: {size: "Which size?"}
        do: bake
        say: A drink too?
        then:
          - {name: cola, when: 'entities.drink == "cola"', say: One cola.}
          - {name: any_drink, intent: agree, say: Water then.}
      - {intent: hours, say: From noon.}
      - {name: lost, fallback: true, say: Pardon?}
"""
BAKE = """
    from pathlib import Path

    def bake(call):
        Path(__file__).with_name("baked").touch()
"""


@pytest.fixture(scope="module")
def shop(write_bot):
    return write_bot(SHOP, {"actions.py": BAKE}, name="shop")


@pytest.fixture(scope="module")
def traffic(shop):
    return dimmi.simulate(shop, conversations=400, testers=0.4, nlu="meant", days=7, until=date(2027, 1, 8))


def test_users_reach_every_node_and_are_marked_as_simulated(traffic, shop):
    assert set(traffic["nodes"].explode().drop_nulls()) == set(dimmi.read_bot(shop).nodes)
    assert traffic["conversation"].n_unique() == 400
    assert set(traffic["channel"]) == {"simulated"}
    assert set(pl.from_epoch(traffic["time"].cast(int)).dt.day()) == set(range(1, 8))
    assert not (shop / "baked").exists()


def test_testers_are_few_and_repeat_themselves(traffic):
    testers, users = (traffic.filter(production=real, number=1) for real in (False, True))
    assert 120 < testers.height < 200
    assert testers["user"].n_unique() <= 5 < 100 < users["user"].n_unique()
    assert testers["text"].is_unique().mean() < users["text"].is_unique().mean()


def test_conversations_are_egregious_for_what_went_wrong_in_them(traffic, shop):
    failures = (
        traffic.filter(production=True)
        .group_by("conversation", "egregious")
        .agg(n=(pl.col("outcome") != "answered").sum())
    )
    assert (
        failures.filter(egregious=True)["n"].mean() > 1.5 > 0.5 > failures.filter(egregious=False)["n"].mean()
    )
    calm, rough = (
        dimmi.simulate(shop, conversations=100, trouble=t, nlu="meant").filter(number=1) for t in (0, 1)
    )
    assert calm["egregious"].mean() < 0.1 < 0.3 < rough["egregious"].mean()


def test_a_replay_gives_the_same_turns_as_the_simulation(shop, tmp_path):
    turns = dimmi.simulate(shop, tmp_path / "log.parquet", conversations=30, trouble=0)
    result = dimmi.replay(shop, tmp_path / "log.parquet")
    assert (result.turns, result.changes) == (turns.height, ())


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl.gz", "log.parquet"])
def test_the_file_reads_back_as_the_table(shop, tmp_path, name):
    dimmi.simulate(shop, tmp_path / name, conversations=3, nlu="meant")
    turns = dimmi.simulate(shop, tmp_path / name, conversations=40, nlu="meant")
    with open_logs(tmp_path / name, shop) as log:
        read = pl.read_parquet(log.shards)
    assert read.drop("time").equals(turns.drop("time"))
    assert (read["time"] - turns["time"]).abs().max() < 0.001


def test_the_command_is_repeatable_and_overwrites_no_real_log(shop, tmp_path, dimmi_cli):
    def run(name, hashes="1", code=0):
        options = ("-n", 25, "--nlu", "meant", "--until", "2027-01-08", "-o", tmp_path / name)
        return dimmi_cli("simulate", shop, *options, env=os.environ | {"PYTHONHASHSEED": hashes}, code=code)

    assert "shop: 25 simulated conversations" in run("a.jsonl").stdout
    run("b.jsonl", hashes="2")
    assert (tmp_path / "a.jsonl").read_text() == (tmp_path / "b.jsonl").read_text()
    (tmp_path / "real.csv").write_text("conversation,text\n1,hi\n")
    assert "not simulated traffic" in run("real.csv", code=2).stderr


def test_actions_are_called_only_when_asked_for(write_bot):
    bot = write_bot(SHOP, {"actions.py": BAKE})
    dimmi.simulate(bot, conversations=20, nlu="meant", live=True)
    assert (bot / "baked").exists()


@pytest.mark.parametrize(
    "options", [{"conversations": 0}, {"testers": 10}, {"nlu": "mine"}, {"output": "log.txt"}]
)
def test_impossible_options_are_refused(shop, options):
    with pytest.raises(dimmi.DimmiError):
        dimmi.simulate(shop, **options)


def test_a_bot_without_intents_gets_traffic(write_bot):
    assert dimmi.simulate(write_bot("dialog: [{say: Hello}]"), conversations=20, nlu="meant").height >= 20


def test_an_export_needs_no_import(data):
    turns = dimmi.simulate(data / "bots/watson/flood-help.json", conversations=80, nlu="meant")
    assert (set(turns["bot"]), turns["nodes"].explode().n_unique()) == ({"flood-help"}, 10)


def test_users_finish_a_form_that_came_from_rasa(data):
    turns = dimmi.simulate(data / "bots/rasa/example-formbot", conversations=150, nlu="meant", trouble=0)
    begun = turns.filter(intent="request_restaurant")["conversation"].n_unique()
    assert turns["reply"].str.contains("All done").sum() > begun / 2 > 2
