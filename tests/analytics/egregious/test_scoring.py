import pickle
import random

import polars as pl
import pytest

from dimmi.analytics import scoring
from dimmi.analytics.shards import Shards

LOST = ("xyz", "I did not understand.")


def test_without_labels_scores_rank_and_say_they_are_uncalibrated(judge, table, talk):
    angry = talk("angry", *LOST, "you are useless", LOST[1])
    mended = talk("mended", *LOST, "thanks", "Bye")
    detector, scores = judge(
        table(talk("fine", "hi", "Hello"), talk("left", "hi", "Hello", *LOST), mended, angry)
    )
    assert sorted(scores, key=lambda name: scores[name]["score"]) == ["fine", "mended", "left", "angry"]
    assert (scores["angry"]["flagged"], scores["mended"]["flagged"]) == (True, False)
    assert {row["scoring"] for row in scores.values()} == {"uncalibrated"}
    assert not detector.trained


def test_one_misunderstanding_is_not_egregious_but_three_running_are(judge, table, talk):
    others = [talk(n, "hi", "Hello") for n in range(20)]
    _, scores = judge(table(*others, talk("once", *LOST), talk("thrice", *LOST * 3)))
    assert (scores["once"]["flagged"], scores["thrice"]["flagged"]) == (False, True)


def test_a_bots_troubles_raise_its_quiet_conversations_but_never_flag_them(judge, table, talk):
    others = [talk(n, "useless", LOST[1], bot="bad", feedback=-1) for n in range(30)]
    _, scores = judge(table(*others, talk("a", "hi", "Hello", bot="bad"), talk("b", "hi", "Hello")))
    assert scores["a"]["score"] > scores["b"]["score"]
    assert not scores["a"]["flagged"]


def test_without_a_sign_a_cold_user_and_inapt_replies_rank_higher_but_are_not_flagged(judge, table, talk):
    asked, apt = "where is my parcel", "Your parcel is on its way. Anything else?"
    _, scores = judge(
        table(
            talk("warm", asked, apt, "lovely, I like that", ""),
            talk("cold", asked, apt, "this makes me unhappy", ""),
            talk("inapt", asked, "Would you like our newsletter?", "this makes me unhappy", ""),
        )
    )
    assert scores["warm"]["score"] < scores["cold"]["score"] < scores["inapt"]["score"]
    assert not any(row["flagged"] or row["reasons"] for row in scores.values())


@pytest.fixture
def refunds(table, talk):
    """Odd conversations are about refunds, which no cue knows to be bad. The last two have no label."""
    return table(
        *(
            talk(
                n,
                "hi",
                "Hello",
                ("invoice please", "refund please")[n % 2],
                "One moment",
                egregious=[n % 2 == 1, None][n >= 20],
            )
            for n in range(22)
        )
    )


@pytest.mark.parametrize("encoder", [None, "none"])
def test_labels_train_the_detector_for_unlabelled_conversations(judge, refunds, encoder):
    detector, scores = judge(refunds, None, encoder)
    assert (detector.labelled, detector.egregious, detector.auc) == (20, 10, 1)
    assert [scores[name]["flagged"] for name in ("20", "21")] == [False, True]
    assert [scores[name]["scoring"] for name in ("19", "20")] == ["out of fold", "trained"]
    assert scores["21"]["reasons"] == [(2, "WORDING")]


def test_a_conversations_own_label_never_informs_its_score(judge, table, talk):
    draw = random.Random(0)
    # Words of its own, which a model that had seen the conversation would remember.
    texts = [" ".join("".join(draw.choices("abcdefgh", k=8)) for _ in range(5)) for _ in range(200)]
    turns = table(*(talk(n, text, "Fine", egregious=draw.random() < 0.5) for n, text in enumerate(texts)))
    assert judge(turns, None, "none")[0].auc < 0.62


def test_folds_with_more_bad_conversations_do_not_score_lower(judge, table, talk):
    # Of the ten folds, five hold two of the bad ones and five hold one.
    _, scores = judge(table(*(talk(n, "hi", "Hello", egregious=n < 15) for n in range(100))), None, "none")
    assert [row["score"] for row in scores.values()] == pytest.approx([0.15] * 100, abs=0.005)


def test_a_few_labels_that_say_nothing_of_a_sign_leave_it_its_weight(judge, table, talk):
    labelled = [talk(n, "hi", "Hello", egregious=n % 2 == 1) for n in range(10)]
    _, scores = judge(table(*labelled, talk("angry", *LOST, "you are useless", LOST[1])), None, "none")
    assert scores["angry"]["score"] > 0.9


def test_a_log_without_text_is_trained_on_its_nodes(judge, table, talk):
    turns = table(*(talk(n, "", "", nodes=[f"n{n % 2}"], egregious=n % 2 == 1) for n in range(12)))
    assert judge(turns)[0].auc == 1


def test_a_flagged_conversation_always_has_a_reason(judge, table, talk):
    short = table(*(talk(n, *["", ""] * (1 if n % 2 else 6), egregious=n % 2 == 1) for n in range(20)))
    assert judge(short)[1]["1"]["reasons"] == [(1, "SHAPE")]
    by_bot = table(*(talk(n, "", "", bot=f"b{n % 2}", egregious=n % 2 == 1) for n in range(40)))
    assert judge(by_bot)[1]["1"]["reasons"] == [(1, "BOT")]


def test_shards_and_other_processes_give_the_same_scores(refunds):
    whole = scoring.score(refunds, scoring.fit_detector(Shards([refunds])))
    shards = Shards([refunds[:14], refunds[14:]])
    detector = pickle.loads(pickle.dumps(scoring.fit_detector(shards)))
    assert pl.concat(shards.map(scoring.score, detector))["score"].to_list() == pytest.approx(
        whole["score"].to_list(), abs=1e-4
    )


def test_labels_past_the_most_are_scored_by_the_model_of_the_others(judge, refunds, monkeypatch):
    monkeypatch.setattr(scoring, "MOST_LABELS", 16)
    detector, scores = judge(refunds)
    assert (detector.labelled, len(detector.settled), len(scores)) == (20, 16, 22)


def test_the_encoder_reads_only_the_conversations_nearest_the_threshold(judge, table, talk, monkeypatch):
    read = []
    examine = scoring.examine

    def watched(turns, encoder, close=False):
        read.extend(turns["conversation"].unique() if close else [])
        return examine(turns, encoder, close=close)

    monkeypatch.setattr(scoring, "examine", watched)
    monkeypatch.setattr(scoring, "CLOSE_TURNS", 1)
    judge(
        table(
            talk("fine", "hi", "Hello"),
            talk("doubtful", *LOST),
            talk("awful", "useless", LOST[1], feedback=-1),
        )
    )
    assert read == ["doubtful"]
