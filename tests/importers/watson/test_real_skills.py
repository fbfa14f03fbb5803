"""The floors of benchmarks/watson.py."""

import json
from importlib import import_module
from pathlib import Path

import pytest

import dimmi


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    return import_module("watson")


@pytest.mark.slow
def test_every_skill_keeps_its_counts_and_99_percent_of_nodes_are_kept(benchmark, data, tmp_path):
    figures = benchmark.skills(tmp_path, data / "bots")
    assert figures["exact_counts"] == figures["skills"] > 0
    assert figures["kept"] >= 0.99
    assert figures["compared"] >= 0.9 * figures["nodes"]


@pytest.mark.slow
def test_every_skill_trains_and_answers(benchmark, data, tmp_path):
    figures = benchmark.answers(tmp_path, data / "bots")
    assert figures["answering"] == figures["trained"] == figures["skills"] > 0


def test_the_car_log_replays_and_the_dialog_test_passes(benchmark, data, tmp_path):
    figures = benchmark.logs(tmp_path, data / "bots")
    assert figures["replay"]["turns"] == 99
    assert figures["replay"]["same"]["nodes"] >= 97
    assert all(change["causes"] for change in figures["replay"]["changes"])
    assert figures["test_passes"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("", ""),
        ("n > 3", "n > 4"),
        ("n + 1", "n + 2"),
        ("n + 1", "n / 0"),
        ("text | upper", "text | lower"),
        ("card: ", "cart: "),
        ("at: input", "at: condition"),
    ],
)
def test_a_node_that_runs_otherwise_than_its_source_is_not_kept(benchmark, skill, tmp_path, right, wrong):
    bot = skill(
        {
            "conditions": "$n > 3",
            "context": {"m": "<? $n + 1 ?>"},
            "output": {"text": "<? input.text.toUpperCase() ?>", "card": "$m"},
            "next_step": {"behavior": "jump_to", "selector": "user_input", "dialog_node": "last"},
        },
        {"dialog_node": "last", "conditions": "anything_else", "context": {"n": 4}, "say": "Pardon?"},
    )
    assert right in bot.yaml
    (bot.folder / "bot.yml").write_text(bot.yaml.replace(right, wrong), encoding="utf-8")
    source = json.loads((tmp_path / "skill.json").read_text(encoding="utf-8"))
    figures = benchmark.fidelity(source, dimmi.read_bot(bot.folder), (), "skill")
    assert figures["compared"] == 2
    assert bool(figures["not_kept"]) == (right != wrong)
