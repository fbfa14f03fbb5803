import json
import shutil
from dataclasses import replace

import polars as pl
import pytest

from dimmi import DimmiError
from dimmi.analytics import Bot2Vec
from dimmi.analytics.fleet.inputs import fit_reading, read_inputs
from dimmi.analytics.fleet.network import PAPER, layer_sizes
from dimmi.analytics.shards import Shards

# Words pair the bots one way and paths the other.
FLEET = {"ada": ("food", "012"), "bea": ("food", "345"), "cleo": ("money", "012"), "dora": ("money", "345")}


@pytest.fixture(scope="module")
def graphs(graph):
    return {(bot, None): graph for bot in [*FLEET, "eve"]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory, traffic, graphs):
    folder = tmp_path_factory.mktemp("saved") / "model"
    Bot2Vec(save=folder).spaces(Shards([traffic(bot, *kind) for bot, kind in FLEET.items()]), graphs)
    return folder


def test_a_new_bot_is_placed_beside_the_bots_that_it_is_like(saved, traffic, graphs):
    structure, content = Bot2Vec(model=saved).spaces(Shards([traffic("eve", "money", "012")]), graphs)
    assert {near.bot for near in structure.neighbours("eve", 2)} == {"ada", "cleo"}
    assert {near.bot for near in content.neighbours("eve", 2)} == {"cleo", "dora"}
    assert content.placed == {"eve"}


def test_a_new_week_shows_whether_a_bot_has_changed(saved, traffic, graphs):
    week = Shards([traffic("ada", "food", "012", seed=1), traffic("bea", "money", "345", seed=1)])
    _, content = Bot2Vec(model=saved).spaces(week, graphs)
    ada, bea = ({near.bot: near.similarity for near in content.neighbours(bot, 5)} for bot in ("ada", "bea"))
    assert ada["ada (saved)"] > 0.95
    assert bea["bea (saved)"] < 0.5


def test_a_log_that_the_model_cannot_read_is_refused(saved, traffic):
    foreign = traffic("eve", "food").with_columns(text=pl.lit("buongiorno"), reply=pl.lit(""))
    with pytest.raises(DimmiError, match="can read nothing"):
        Bot2Vec(model=saved).spaces(Shards([foreign]), {})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda settings: settings.update(format=2), "needs a newer dimmi"),
        (lambda settings: settings.pop("networks"), "damaged"),
        (lambda settings: settings["networks"]["content"]["terms"]["vocabulary"].pop(), "different models"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(saved, tmp_path, change, message):
    file = shutil.copytree(saved, tmp_path / "copy") / "fleet.json"
    change(settings := json.loads(file.read_text()))
    file.write_text(json.dumps(settings))
    with pytest.raises(DimmiError, match=message):
        Bot2Vec(model=file.parent)


def test_a_model_is_not_saved_over_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(DimmiError, match="something other than"):
        Bot2Vec(save=tmp_path)


def test_only_the_recurrent_network_tells_the_order_of_turns(traffic, graphs):
    orders = {"ada": "012", "bea": "210", "cleo": "012", "dora": "210"}
    shards = Shards([traffic(bot, "food", nodes, in_order=True) for bot, nodes in orders.items()])
    (space,) = Bot2Vec(["sequence"]).spaces(shards, graphs)
    assert [space.neighbours(bot)[0].bot for bot in orders] == ["cleo", "dora", "ada", "bea"]


def test_the_papers_layers_are_those_of_its_section_5_2(traffic, graphs):
    turns = traffic("ada", "food")
    width = read_inputs(*fit_reading(PAPER["structure"], turns, graphs), turns, graphs).width
    assert list(layer_sizes(PAPER["structure"], width).values()) == [(616, 100), (100, 20)]
    content = layer_sizes(PAPER["content"], 2 * PAPER["content"].terms)
    assert list(content.values()) == [(10_000, 5000), (15_000, 1000), (1000, 100)]


def test_the_papers_content_network_learns_at_a_small_size(traffic, monkeypatch):
    monkeypatch.setitem(PAPER, "content", replace(PAPER["content"], joint=32, hidden=(32, 32)))
    shards = Shards([traffic(bot, *kind) for bot, kind in FLEET.items()])
    (space,) = Bot2Vec(["content"], paper=True).spaces(shards, {})
    assert (space.domains.same, space.vectors.shape) == (4, (4, 32))
