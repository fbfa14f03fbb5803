import random

import pytest

from dimmi.analytics import analyze
from dimmi.analytics.findings import examine
from dimmi.errors import DimmiError
from dimmi.turn import Reply, Turn


def troubles(*exchanges, **fields):
    turns = [
        Turn("b", "c", n, text, (Reply(reply),), **fields) for n, (text, reply) in enumerate(exchanges, 1)
    ]
    return [(reason.turn, reason.trouble.name) for reason in examine(turns).reasons]


@pytest.mark.parametrize(
    "exchanges",
    [
        [
            ("where is my parcel order", "Sorry, I didn’t understand."),
            ("my order, the parcel: where?", "We open at nine every day."),
            ("USELESS, let me talk to a human", "We open at nine every day."),
        ],
        [
            ("dov'è il pacco ordinato", "Scusa, non ho capito."),
            ("il pacco ordinato dov'e'?", "Apriamo alle nove ogni giorno."),
            ("sei inutile, voglio parlare con un operatore", "Apriamo alle nove ogni giorno."),
        ],
    ],
    ids=["en", "it"],
)
def test_reasons_point_at_turns(exchanges):
    expected = [(1, "FALLBACK"), (2, "REPHRASE"), (3, "ANGER"), (3, "PERSON"), (3, "REPEAT"), (3, "LEFT")]
    assert troubles(*exchanges) == expected


def test_a_smooth_conversation_has_no_reasons():
    assert not troubles(("a table for one person", "Tonight?"), ("yes", "Inside?"), ("yes", "Booked."))


def test_the_logs_own_outcome_outranks_the_wording():
    assert not troubles(("why?", "I can't help with that, but your bank can."), outcome="answered")
    assert troubles(("hm", "Pardon?"), outcome="error", feedback=-1) == [
        (1, "THUMBS_DOWN"),
        (1, "ERROR"),
        (1, "LEFT"),
    ]


def test_without_labels_scores_rank_and_say_they_are_uncalibrated(tmp_path, write_log, chat, read_table):
    lost = ("xyz", "I did not understand.")
    lines = [chat("fine", "hi", "Hello"), chat("left", *lost), chat("mended", *lost, "thanks", "Bye")]
    analysis = analyze(write_log(lines), tmp_path / "out")
    rows = read_table(tmp_path / "out" / "conversations.csv")
    # 1 - 0.9 x 0.78 x 0.75 for a fallback and leaving; half of 1 - 0.9 x 0.78 for one that ends in thanks.
    assert [(row["conversation"], float(row["egregious_score"]), row["scoring"]) for row in rows] == [
        ("left", 0.4735, "uncalibrated"),
        ("mended", 0.149, "uncalibrated"),
        ("fine", 0.1, "uncalibrated"),
    ]
    assert rows[1]["reasons"] == "turn 1: the bot did not understand"
    assert "Scores are uncalibrated" in analysis.report.read_text(encoding="utf-8")


@pytest.fixture
def refunds(write_log, chat):
    """Odd conversations are about refunds, which no cue knows to be bad."""
    return write_log(
        chat(f"c{n}", "hi", "Hello", ("invoice please", "refund please")[n % 2], "One moment")
        for n in range(22)
    )


@pytest.mark.parametrize(
    ("name", "header", "row", "words"),
    [
        ("labels.csv", "conversation,egregious", "c{},{}", ("0", "1")),
        ("labels.csv", "\ufeffMy labels\r\n\r\nBot;Conversation;Egregious", "log;c{};{}", ("FALSO", "VERO")),
        ("labels.jsonl", "", '{{"conversation": "c{}", "egregious": {}}}', ("false", "true")),
    ],
)
def test_labels_train_the_detector_for_unlabelled_conversations(
    tmp_path, write_log, refunds, name, header, row, words
):
    labels = write_log([header, *(row.format(n, words[n % 2]) for n in range(20))], name)
    analysis = analyze(refunds, tmp_path / "out", labels=labels)
    scores = {score.conversation.id: score for score in analysis.scores}
    assert (analysis.detector.labelled, analysis.detector.egregious) == (20, 10)
    assert (scores["c20"].flagged, scores["c21"].flagged) == (False, True)
    assert [reason.turn for reason in scores["c21"].reasons] == [2]


def test_neither_its_own_label_nor_its_rating_informs_a_score(tmp_path, write_log, chat):
    draw = random.Random(0)
    lines = []
    for n in range(200):
        # Words of its own, which a model that had seen the conversation would remember.
        text = " ".join("".join(draw.choices("abcdefgh", k=8)) for _ in range(5))
        bad = draw.random() < 0.5
        lines.append(
            chat(n, text, egregious=bad, rating=5 - 4 * bad, votes=[5 - 4 * bad], user_frustrated=bad)
        )
    assert analyze(write_log(lines), tmp_path / "out").detector.auc < 0.62


def test_a_log_without_text_can_be_trained_on(tmp_path, write_log):
    outcomes = ["answered", "fallback"] * 6
    lines = [
        {"conversation": n, "nodes": ["x"], "outcome": outcome, "egregious": outcome == "fallback"}
        for n, outcome in enumerate(outcomes)
    ]
    assert analyze(write_log(lines), tmp_path / "out").detector.auc == 1


def test_a_flagged_conversation_always_has_a_reason_and_a_place_among_the_worst(tmp_path, write_log):
    # Only their shortness gives the bad ones away.
    lines = [
        {"conversation": n, "turns": [{"nodes": ["x"]}] * (1 if n % 2 else 6), "egregious": bool(n % 2)}
        for n in range(20)
    ]
    worst = analyze(write_log(lines), tmp_path / "out").summary.worst
    assert [(score.flagged, *map(str, score.reasons)) for score in worst] == [
        (True, "turn 1: like egregious conversations in length and pattern")
    ] * 5


def test_too_few_labels_leave_the_scores_uncalibrated(tmp_path, write_log, refunds, caplog):
    labels = write_log(["conversation,egregious", "c0,no", "c1,yes", "c2,", "gone,yes"], "labels.csv")
    detector = analyze(refunds, tmp_path / "out", labels=labels).detector
    assert (detector.labelled, detector.trained) == (2, False)
    assert "5 labels of each kind" in caplog.text
    assert "labels.csv:5" in caplog.text


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["conversation,egregious", "c1,maybe"], r'labels.csv:2: "egregious"'),
        (["conversation,egregious", "c1,1", "c1,0"], r"labels.csv:3: .*labels.csv:2 gives .* the opposite"),
        (["id,bad", "c1,1"], "labels.csv:1: no row names the columns"),
        (["conversation,egregious", "1E+02,1"], r"labels.csv:2 \('1E\+02'\): no label .* as text"),
        (["conversation,egregious", "c1,"], "there are no labels in it"),
    ],
)
def test_bad_labels_are_refused_with_their_place(tmp_path, write_log, refunds, lines, message):
    with pytest.raises(DimmiError, match=message):
        analyze(refunds, tmp_path / "out", labels=write_log(lines, "labels.csv"))


def test_labels_match_however_an_accent_or_a_number_is_written(tmp_path, write_log, chat):
    labels = write_log(["bot,conversation,egregious", "caffe\u0300,7.0,1"], "labels.csv")
    assert analyze(
        write_log([chat(7, "hi", bot="caffè")]), tmp_path / "out", labels=labels
    ).detector.egregious


def test_a_label_must_say_which_bot_when_ids_clash(tmp_path, write_log, chat):
    log = write_log([chat("c", "hi", bot="a"), chat("c", "hi", bot="b")])
    with pytest.raises(DimmiError, match='Add a "bot" column'):
        analyze(log, tmp_path / "out", labels=write_log(["conversation,egregious", "c,1"], "labels.csv"))
