import polars as pl
import pytest

from dimmi.analytics.fleet.botstat import bot_statistics
from dimmi.analytics.fleet.comparison import compare_bots, production_verdicts
from dimmi.analytics.fleet.production import judge_bots
from dimmi.analytics.shards import Shards
from dimmi.logs.table import completed


@pytest.fixture(scope="module")
def shards(traffic):
    """Six bots with a new user each time, six that one person tests with one script, and one with little traffic."""
    live = [traffic(f"live{n}", "food").with_columns(user="conversation") for n in range(6)]
    script = {"user": pl.lit("tester"), "text": pl.format("test {}", "number")}
    tested = [traffic(f"test{n}", "food").with_columns(**script) for n in range(6)]
    return Shards([*live, *tested, traffic("tiny", "food", conversations=2)])


def compared(shards, labels=None):
    return compare_bots(shards, [], production_verdicts(shards, labels)).production


def test_without_labels_repeated_users_and_scripts_mark_a_bot_under_test(shards):
    found = compared(shards)
    assert (found.method, found.f1) == ("heuristic", {})
    assert [found.bots[bot].score for bot in ("live0", "test0", "tiny")] == [1, pytest.approx(0.24**2), None]
    assert found.bots["test0"].evidence == (
        "95% of conversations came from a user who had another",
        "95% of conversations repeat all the messages of another",
    )


def test_judged_bots_train_an_svm_that_scores_the_others(shards, tmp_path):
    rows = [
        f"{kind}{n},000{conversation},{judge},{kind == 'live'}"
        for kind in ("live", "test")
        for n in range(5)
        for conversation in range(3)
        for judge in "AB"
    ]
    (labels := tmp_path / "labels.csv").write_text("\n".join(["bot,conversation,judge,production", *rows]))
    found = compared(shards, labels)
    assert (found.method, found.kappa, found.f1["BOT-STAT"]) == ("svm", 1, 1)
    assert found.bots["live5"].score > 0.5 > found.bots["test5"].score
    assert [found.bots[bot].judged for bot in ("live0", "test0", "live5")] == [True, False, None]


def test_a_bot_is_in_production_only_if_every_judge_finds_over_half():
    votes = {("agreed", "A"): "110", ("agreed", "B"): "111", ("split", "A"): "1111", ("split", "B"): "1100"}
    rows = [(*key, vote == "1") for key, each in votes.items() for vote in each]
    assert judge_bots(pl.DataFrame(rows, ["bot", "judge", "verdict"], orient="row")) == {
        "agreed": True,
        "split": False,
    }


def test_statistics_count_across_shards_and_leave_the_unknown_empty():
    parts = [
        {"conversation": "1", "text": ["hi", "a b c"], "time": [10.0, 14.0]},
        {"conversation": "2", "text": ["hi"], "time": [99.0]},
    ]
    (row,) = bot_statistics(Shards([completed(pl.DataFrame({"bot": "b", **p})) for p in parts])).to_dicts()
    assert len(row) == 1 + 17
    assert (row["conversations"], row["turns"], row["distinct_requests"]) == (2, 3, 2)
    assert (row["length_mean"], row["request_tokens_median"], row["turn_seconds_mean"]) == (1.5, 1, 4)
    assert row["distinct_users"] is row["reply_tokens_mean"] is None


def test_a_sample_is_the_same_however_the_log_is_split(traffic):
    turns = pl.concat([traffic("a", "food"), traffic("b", "money", conversations=3)])
    sample = Shards([turns]).sample(5)
    assert sample["bot"].to_list() == ["a"] * 15 + ["b"] * 9
    assert sample.equals(Shards(turns.partition_by("conversation")).sample(5))
