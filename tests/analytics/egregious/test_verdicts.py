import pytest
from sklearn.metrics import cohen_kappa_score

from dimmi.analytics.judges import kappa, read_verdicts
from dimmi.errors import DimmiError


@pytest.fixture
def labelled(judge, table, talk, write_log):
    """Judges a log of c0 to c9, or the one given, with a file of labels."""

    def run(lines, *conversations, name="labels.csv"):
        turns = table(*conversations or (talk(f"c{n}", "hi", "Hello") for n in range(10)))
        return judge(turns, write_log(lines, name), "none")

    return run


@pytest.mark.parametrize(
    ("name", "header", "row", "words"),
    [
        ("labels.csv", "conversation,egregious", "c{},{}", ("0", "1")),
        ("labels.csv", "\ufeffMy labels\r\n\r\nBot;Conversation;Egregious", "shop;c{};{}", ("FALSO", "VERO")),
        ("labels.jsonl", "", '{{"conversation": "c{}", "egregious": {}}}', ("false", "true")),
    ],
)
def test_labels_are_read_as_people_save_them(labelled, name, header, row, words):
    detector, scores = labelled([header, *(row.format(n, words[n % 2]) for n in range(10))], name=name)
    assert (detector.trained, detector.kappa) == (True, None)
    assert [row["egregious"] for row in scores.values()] == [False, True] * 5


def test_the_majority_of_judges_decides_and_a_tie_leaves_no_label(labelled, talk):
    lines = ["conversation,rater,egregious", "a,x,1", "a,y,1", "a,z,0", "b,x,1", "b,y,0", "c,x,0", "c,x,0"]
    detector, scores = labelled(lines, *(talk(name, "hi", "Hello", egregious=True) for name in "abcd"))
    assert [row["egregious"] for row in scores.values()] == [True, None, False, True]
    assert (detector.judges, detector.labelled) == (3, 3)


def test_kappa_is_cohens_and_with_more_judges_the_mean_of_the_pairs(write_log):
    said = {"x": "1111100000", "y": "1110100110", "z": "0111100001"}

    def of(judges, said=said):
        lines = [f"c{n},{judge},{word}" for judge in judges for n, word in enumerate(said[judge])]
        return kappa(
            read_verdicts(write_log(["conversation,judge,production", *lines], "l.csv"), "production")
        )

    # They agree on 7 of 10, and would on 5 by chance.
    assert of("xy") == pytest.approx(0.4)
    pairs = [cohen_kappa_score(list(said[a]), list(said[b])) for a, b in ("xy", "xz", "yz")]
    assert of("xyz") == pytest.approx(sum(pairs) / 3)
    assert of("xy", {"x": "11", "y": "11"}) is None


def test_a_file_of_production_labels_alone_leaves_the_scores_uncalibrated(labelled):
    assert labelled(["conversation,production", "c0,yes"])[0].labelled == 0


def test_too_few_labels_leave_the_scores_uncalibrated(labelled, caplog):
    detector, _ = labelled(["conversation,egregious", "c0,no", "c1,yes", "c2,", "gone,yes"])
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
def test_bad_labels_are_refused_with_their_place(labelled, lines, message):
    with pytest.raises(DimmiError, match=message):
        labelled(lines)


def test_labels_match_however_an_accent_a_number_or_a_formula_is_written(labelled, talk):
    lines = ["bot,conversation,egregious", "caffe\u0300,7.0,1", "shop,'=1,1"]
    assert labelled(lines, talk(7, "hi", "", bot="caffè"), talk("=1", "hi", ""))[0].egregious == 2


def test_a_label_must_say_which_bot_when_ids_clash(labelled, talk):
    with pytest.raises(DimmiError, match='Add a "bot" column'):
        labelled(
            ["conversation,egregious", "c,1"], talk("c", "hi", "", bot="a"), talk("c", "hi", "", bot="b")
        )
