"""The figures, from predictions that are written out so that each can be worked out by hand."""

import json
from dataclasses import replace

import pytest

from dimmi.evaluation.report import write_page
from dimmi.evaluation.results import Setup, summarise
from dimmi.evaluation.rows import Prediction, Row
from dimmi.nlu.data import Example
from dimmi.turn import Slot


def said(text, intent, top, confidence, rejected=False, marked=(), found=(), **fields):
    slots = tuple(Slot(start, end, slot, text[start:end]) for start, end, slot in marked)
    return Prediction(
        Row(Example(text, intent, slots, **fields)), top, confidence, rejected, frozenset(found)
    )


def summary(*predictions, intents=("pay", "stop", "help")):
    return summarise(Setup("model", "test"), [each.row for each in predictions], predictions, intents)


def kinds(result):
    return [advice.kind for advice in result.advice]


@pytest.fixture(scope="module")
def result():
    return summary(
        said("a", "pay", "pay", 1.0),
        said("b", "pay", "pay", 0.9),
        said("c", "pay", "stop", 0.95),
        said("d", "pay", "pay", 0.1, rejected=True),
        said("e", "stop", "stop", 0.6),
        said("f", "stop", "help", 0.64),
        said("g", None, "pay", 0.2, rejected=True),
        said("h", None, "pay", 0.3, rejected=True),
        said("i", None, "stop", 0.7),
    )


def test_accuracy_scores_the_top_intent_of_in_scope_rows_even_when_rejected(result):
    assert (result.rows, result.in_scope, result.out_of_scope) == (9, 6, 3)
    assert result.accuracy == pytest.approx(4 / 6)
    # scipy.stats.binomtest(4, 6).proportion_ci(method="wilson")
    assert result.accuracy_interval == pytest.approx((0.3000, 0.9032), abs=1e-4)


def test_intents_come_weakest_first_and_one_without_rows_is_not_averaged(result):
    assert [(s.name, s.support, s.precision, s.recall, s.f1) for s in result.intents] == [
        ("stop", 2, 0.5, 0.5, 0.5),
        ("pay", 4, 1, 0.75, pytest.approx(6 / 7)),
        ("help", 0, 0, None, 0),
    ]
    assert result.macro_f1 == pytest.approx((0.5 + 6 / 7) / 2)
    assert result.untested_intents == ("help",)
    assert [(c.intent, c.predicted, c.count) for c in result.confusions] == [
        ("pay", "stop", 1),
        ("stop", "help", 1),
    ]


def test_calibration_error_weighs_each_bins_gap_by_its_rows(result):
    assert [(b.low, b.rows, b.confidence, b.accuracy) for b in result.reliability] == [
        (0.1, 1, 0.1, 1),
        (0.6, 2, pytest.approx(0.62), 0.5),
        (0.9, 3, pytest.approx(0.95), pytest.approx(2 / 3)),
    ]
    assert result.ece == pytest.approx((0.9 + 0.24 + 0.85) / 6)


def test_a_threshold_trades_coverage_for_rejection(result):
    at = {t.threshold: (t.coverage, t.precision, t.out_of_scope_rejected) for t in result.thresholds}
    assert at[0] == pytest.approx((1, 4 / 6, 0))
    assert at[0.6] == pytest.approx((5 / 6, 3 / 5, 2 / 3))
    assert at[0.95] == pytest.approx((2 / 6, 1 / 2, 1))
    assert (result.in_scope_kept, result.kept_precision, result.out_of_scope_rejected) == pytest.approx(
        (5 / 6, 3 / 5, 2 / 3)
    )


def test_errors_include_wrong_rejections_and_only_sure_ones_cast_doubt_on_the_label(result):
    assert [row.row.example.text for row in result.errors] == ["c", "i", "f", "d"]
    assert [row.row.example.text for row in result.mislabelled] == ["c"]


def test_less_confidence_casts_doubt_on_a_label_that_is_ranked_far_down():
    near, far = said("near", "pay", "stop", 0.6), replace(said("far", "pay", "stop", 0.6), far_off=True)
    assert summary(near, far, replace(far, confidence=0.4)).mislabelled == (far,)


def test_a_slot_is_right_only_with_its_exact_span_and_name():
    text, marked = "from Rome to New York", [(5, 9, "from"), (13, 21, "to")]
    result = summary(
        said(text, "pay", "pay", 1, marked=marked, found=marked),
        said(text, "pay", "pay", 1, marked=marked, found=[(5, 9, "to"), (17, 21, "to"), (0, 4, "day")]),
        said(text, None, "pay", 0, rejected=True, found=marked),
    )
    assert (result.slot_precision, result.slot_recall, result.slot_f1) == pytest.approx((2 / 5, 2 / 4, 4 / 9))
    assert [(s.name, s.f1) for s in result.slots] == [("to", 0.4), ("from", pytest.approx(2 / 3)), ("day", 0)]
    assert len(result.errors) == 1
    assert {"weak_slots", "unmarked_slots"} <= set(kinds(result))


def test_rows_that_mark_no_slots_say_nothing_about_them():
    result = summary(said("to Rome", "pay", "pay", 1, found=[(3, 7, "to")]), intents=["pay"])
    assert (result.slot_f1, result.slots, result.errors, result.advice) == (None, (), (), ())


def test_out_of_scope_rows_alone_give_rejection_and_nothing_else(tmp_path):
    result = summary(said("x", None, "pay", 0.1, rejected=True))
    assert (result.out_of_scope_rejected, result.accuracy, result.ece, result.macro_f1) == (
        1,
        None,
        None,
        None,
    )
    write_page(result, tmp_path / "page.html")
    assert "Intent accuracy" not in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_duplicates_ignore_case_and_punctuation_but_not_context():
    rows = [
        *(("Caffè, please!", "pay", {}), ("caffe please", "pay", {})),
        *(("it's over", "stop", {}), ("its over", None, {})),
        *(("👍", "pay", {}), ("👎", "stop", {}), ("?", "help", {}), ("!", "stop", {})),
        *(("yes", "pay", {"agent": "Pay?"}), ("yes", "stop", {"agent": "Stop?"})),
        *(("ok", "pay", {"dialogue": "1"}), ("ok", "stop", {"dialogue": "1"})),
    ]
    result = summary(*(said(text, intent, intent, 0.5, **fields) for text, intent, fields in rows))
    assert [(each.text, each.labels) for each in result.duplicates] == [
        ("it's over", ("stop", "oos")),
        ("Caffè, please!", ("pay",)),
    ]
    assert kinds(result)[0] == "conflicts"


def test_a_row_with_an_intent_and_no_text_is_pointed_out():
    assert kinds(summary(said(" ", "pay", "pay", 0, rejected=True)))[0] == "empty_rows"
    assert "empty_rows" not in kinds(summary(said("", None, "pay", 0, rejected=True)))


def test_confusions_in_both_directions_make_one_piece_of_advice():
    pairs = (
        [("pay", "stop")] * 2 + [("stop", "pay")] + [("pay", "pay"), ("stop", "stop"), ("help", "help")] * 3
    )
    [advice] = summary(*(said(str(n), *pair, 0.5) for n, pair in enumerate(pairs))).advice
    assert advice.finding == "pay and stop are mixed up in 3 of their 9 rows."


def test_a_model_that_is_always_sure_and_often_wrong_is_called_too_confident():
    result = summary(*(said(str(n), "pay", "pay" if n % 4 else "stop", 1) for n in range(100)))
    assert "Confidence is too high on these rows (ECE 0.25)." in [advice.finding for advice in result.advice]


def test_a_thousand_intents_make_a_small_page_and_a_whole_json(tmp_path):
    names = [f"intent{n}" for n in range(1000)]
    rows = (said(f"row {n}", names[n % 1000], names[(n + n // 1000) % 1000], 0.9) for n in range(5000))
    result = summary(*rows, intents=names)
    write_page(result, tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_size < 600_000
    whole = json.loads(json.dumps(result.to_json()))
    assert (whole["accuracy"], len(whole["errors"]), len(whole["confusions"])) == (0.2, 4000, 4000)
