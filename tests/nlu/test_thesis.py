import json
import math
import os
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import dimmi
from dimmi import Context, DimmiError
from dimmi.nlu.recurrent import lstm
from dimmi.nlu.words import split_words

CITIES = ["Rome", "Milan", "Turin", "New York"]
TRIPS = [
    {"text": text.format(f"[{a}](from)", f"[{b}](to)"), "intent": "trip"}
    for text, a, b in product(["go from {0} to {1}", "a train to {1} from {0} please"], CITIES, CITIES)
    if a != b
]
WEATHER = [
    {"text": text.format(f"[{city}](place)"), "intent": "weather"}
    for text, city in product(["will it rain in {}", "weather in {} today", "is {} sunny"], CITIES)
]
# "yes" means what came before it, and "that one" what the agent has just offered.
DIALOGUES = [
    {"dialogue": f"{opening}{number}", **row}
    for number in range(4)
    for opening, intent in (("play a song", "music"), ("set an alarm", "alarm"))
    for row in ({"text": opening, "intent": intent}, {"text": "yes", "intent": intent, "agent": "Sure?"})
] + [
    {"dialogue": f"{offer}{number}", "text": "that one", "intent": intent, "agent": f"I have a {offer}."}
    for number in range(4)
    for offer, intent in (("record", "music"), ("bell", "alarm"))
]
PETS = """
network: {kind: thesis, inputs: words.txt, size: 16, reject: no, vocabulary: 6, epochs: 30}
intents:
  animal: [cat, dog]
  vehicle: [car, van]
dialog: [{say: Hello}]
"""
VECTORS = "8 2\ncat 9 1\ndog 9 -1\nCar -9 1\nhorse 8 0\ntruck -8 0\nthe 0 1\nzebra 9 0\nvan -9 -1\n"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Every model of this file, trained in one process that skips most of the compiler's work."""
    folder = tmp_path_factory.mktemp("thesis")
    write_rows(folder / "travel.jsonl", TRIPS + WEATHER)
    write_rows(folder / "dialogues.jsonl", DIALOGUES)
    # A quarter of each intent's texts would suit the other as well.
    coins = [
        {"text": f"{'coin' if number % 4 == 0 else intent} {side * 100 + number}", "intent": intent}
        for side, intent in enumerate(["heads", "tails"])
        for number in range(100)
    ]
    write_rows(folder / "coins.jsonl", coins)
    (folder / "pets").mkdir()
    (folder / "pets" / "bot.yml").write_text(PETS)
    (folder / "pets" / "words.txt").write_text(VECTORS)
    script = """
import dimmi
dimmi.train("travel.jsonl", "lstm", network="thesis,size=16,epochs=25")
plain = "thesis,size=16,epochs=25,cell=gru,attention=no,inputs=contextual"
dimmi.train("travel.jsonl", "gru", encoder="none", network=plain)
dimmi.train("dialogues.jsonl", "turns", network="thesis,size=16,epochs=20")
dimmi.train("coins.jsonl", "coins", network="thesis,size=4,epochs=8")
dimmi.train("pets", "static")
dimmi.train("pets", "again")
"""
    quick = {"XLA_FLAGS": "--xla_backend_optimization_level=0", "DIMMI_CACHE": str(folder / "cache")}
    subprocess.run([sys.executable, "-c", script], cwd=folder, env=os.environ | quick, check=True)
    (folder / "pets" / "words.txt").unlink()
    return folder


@pytest.mark.parametrize("name", ["lstm", "gru"])
@pytest.mark.slow
def test_it_finds_the_intent_and_each_slots_role(folder, name):
    heard = dimmi.load(folder / name).parse("a train from Turin to New York")
    assert heard.intent == "trip"
    assert [(slot.slot, slot.value) for slot in heard.slots] == [("from", "Turin"), ("to", "New York")]


@pytest.mark.parametrize("name", ["lstm", "gru"])
@pytest.mark.parametrize("text", ["xqzv plk", "???", "", " \u0301"])
@pytest.mark.slow
def test_nonsense_is_out_of_scope_and_still_ranked(folder, name, text):
    heard = dimmi.load(folder / name).parse(text)
    assert (heard.intent, len(heard.ranking)) == (None, 2)
    assert heard.confidence < 0.5


@pytest.mark.parametrize("name", ["lstm", "gru", "turns"])
@pytest.mark.slow
def test_the_longest_message_is_answered(folder, name):
    text = "go from Rome to Milan " * 450
    heard = dimmi.load(folder / name).parse(text, Context(agent=text))
    assert heard.ranking
    assert all(text[slot.start : slot.end] == slot.value for slot in heard.slots)


@pytest.mark.slow
def test_the_previous_intent_decides_a_bare_answer(folder):
    model = dimmi.load(folder / "turns")
    for intent in ("music", "alarm"):
        assert model.parse("yes", Context("Sure?", intent)).intent == intent


@pytest.mark.slow
def test_the_agents_words_decide_a_bare_answer(folder):
    model = dimmi.load(folder / "turns")
    assert model.parse("that one", Context("I have a record.")).intent == "music"
    assert model.parse("that one", Context("I have a bell.")).intent == "alarm"


@pytest.mark.slow
def test_a_change_of_subject_is_caught(folder):
    assert dimmi.load(folder / "turns").parse("set an alarm", Context("Sure?", "music")).intent == "alarm"


@pytest.mark.slow
def test_confidence_is_lower_where_the_examples_cannot_tell(folder):
    model = dimmi.load(folder / "coins")
    assert model.parse("heads 999").confidence > 0.85
    assert model.parse("coin 999").confidence < 0.75


@pytest.mark.slow
def test_pretrained_vectors_place_words_that_no_example_has(folder):
    model = dimmi.load(folder / "static")
    assert [model.parse(text).intent for text in ("Horse", "truck")] == ["animal", "vehicle"]


@pytest.mark.slow
def test_a_model_keeps_a_files_first_words_and_those_of_its_examples(folder):
    assert dimmi.load(folder / "static").network.inputs.words == "cat dog car horse truck the van".split()
    assert str(folder) not in (folder / "static" / "model.json").read_text()


@pytest.mark.slow
def test_training_twice_gives_the_same_model(folder):
    for name in ("model.json", "weights.safetensors"):
        assert (folder / "static" / name).read_bytes() == (folder / "again" / name).read_bytes()


@pytest.mark.slow
def test_sentences_that_share_a_row_do_not_see_each_other(folder):
    network = dimmi.load(folder / "lstm").network
    texts = ["a train to Rome from New York please and then to Milan", "is Turin sunny", "Rome", "to Milan"]
    sentences = [network.sentence(text, split_words(text), Context()) for text in texts]
    for number, scores, tags in network.read_all(sentences):
        [(_, scores_alone, tags_alone)] = network.read_all([sentences[number]])
        assert scores == pytest.approx(scores_alone, abs=1e-4)
        assert tags.tolist() == tags_alone.tolist()


def test_an_lstm_step_follows_the_textbook():
    def gate(x):
        return 1 / (1 + math.exp(-2 * x))

    output, memory = lstm(np, np.array([0.5, 2.0]), np.array([0.1, 0.2, 0.3, 0.4]), np.array([[1, 2, 3, 4]]))
    assert memory == pytest.approx(gate(1.8) * 2 + gate(1.2) * math.tanh(0.6))
    assert output == pytest.approx(gate(2.4) * math.tanh(memory))


@pytest.mark.slow
def test_it_is_served_without_jax(folder):
    script = "import sys, dimmi; print(dimmi.load('lstm').parse('rain in Rome').intent, 'jax' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder).split() == [
        b"weather",
        b"False",
    ]


@pytest.mark.slow
def test_weights_that_do_not_fit_the_settings_are_a_damaged_model(folder, tmp_path):
    settings = shutil.copytree(folder / "lstm", tmp_path / "model") / "model.json"
    settings.write_text(settings.read_text().replace('"cell":"lstm"', '"cell":"gru"'))
    with pytest.raises(DimmiError, match="damaged"):
        dimmi.load(settings.parent)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"network": "tesis"}, 'no kind "tesis". Write "thesis" first'),
        ({"network": "cell=gru"}, 'Write "thesis" first'),
        ({"network": "thesis,atention=no"}, 'no setting "atention". Did you mean "attention"?'),
        ({"network": "thesis,cell=transformer"}, "Choose from: lstm, gru"),
        ({"network": "thesis,attention"}, "Choose from: yes, no"),
        ({"network": "thesis,epochs=0"}, "a whole number from 1 to 1000"),
        ({"network": "thesis,size=big"}, "a whole number from 4 to 1024"),
        ({"network": "thesis,inputs=glove"}, "no such file. Write trainable, contextual, or the path"),
        ({"network": "thesis,inputs=travel.jsonl"}, "travel.jsonl:1: this line is not a word and numbers"),
        ({"network": "thesis,inputs=other.txt"}, "other.txt: it has no word of the examples"),
        ({"network": "thesis,turn_cell=gru"}, "learnt from conversations"),
        ({"network": "thesis", "effort": "best"}, "for the default network"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.txt").write_text("gatto 0.1 0.2\n")
    with pytest.raises(DimmiError) as raised:
        dimmi.train(write_rows(tmp_path / "travel.jsonl", WEATHER), tmp_path / "model", **options)
    assert message in str(raised.value)
    assert not (tmp_path / "model").exists()
