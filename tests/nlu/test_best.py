"""`--effort best` from end to end. What is tuned is the default encoder's first two layers, which is quick."""

import json
import random
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

import dimmi
from dimmi import Context, DimmiError
from dimmi.nlu.best.hardest import hardest
from dimmi.nlu.encoder import ENGLISH, load_encoder

CITIES = "Rome Milan Turin Naples Paris Berlin Madrid Oslo Vienna Dublin Prague Lisbon".split()
OPENINGS = ["", "please ", "hello, ", "now ", "ok "]
REQUESTS = {
    "weather": (["weather in", "will it rain in"], "For today?"),
    "hotel": (["a hotel in", "book a room in"], "For one night?"),
}


@pytest.fixture(scope="module")
def small_encoder(pytestconfig):
    """The same folder and file times in every run, or each would leave its graphs in the cache."""
    folder = pytestconfig.cache.mkdir("encoder")
    for file in ("model.safetensors", "tokenizer.json"):
        shutil.copy2(hf_hub_download(ENGLISH, file), folder / file)
    config = json.loads(Path(hf_hub_download(ENGLISH, "config.json")).read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 2}))
    return str(folder)


def write(folder, rows):
    (folder / "examples.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "examples.jsonl"


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, small_encoder):
    """A model of dialogues with slots, and the folder that it was saved in."""
    rows, folder = [{"text": "who wrote Hamlet", "intent": "oos"}], tmp_path_factory.mktemp("tuned")
    for intent, (requests, question) in REQUESTS.items():
        for opening, request, city in product(OPENINGS, requests, CITIES):
            turn = {"intent": intent, "dialogue": str(len(rows))}
            rows += [turn | {"text": f"{opening}{request} [{city}](city)"}]
            rows += [turn | {"text": "yes", "agent": question}] * (not opening)
    model = dimmi.train(write(folder, rows), folder / "model", effort="best", encoder=small_encoder)
    return model, folder / "model"


def test_a_tuned_model_finds_intents_and_slots_and_follows_a_dialogue(tuned):
    model, _ = tuned
    heard = model.parse("I need a room in Athens")
    assert (heard.intent, [(slot.slot, slot.value) for slot in heard.slots]) == (
        "hotel",
        [("city", "Athens")],
    )
    for intent, (_, question) in REQUESTS.items():
        assert model.parse("yes", Context(question, intent)).intent == intent
    assert model.parse("my uncle collects old stamps").intent is None


def test_tuning_draws_the_sentences_of_an_intent_together(tuned, small_encoder):
    def gap(encoder):
        one, same, other = encoder.sentences(["weather in Rome", "will it rain in Oslo", "a hotel in Rome"])
        return one @ same - one @ other

    assert gap(load_encoder(small_encoder)) < 0 < gap(tuned[0].network.encoder)


def test_a_tuned_model_is_served_from_its_folder_without_jax(tuned):
    model, folder = tuned
    program = f"""
import json, sys, dimmi
print(json.dumps(dimmi.load({str(folder)!r}).parse("is a room free in Rome").to_json()))
assert "jax" not in sys.modules
"""
    served = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert served == model.parse("is a room free in Rome").to_json()
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "weights.safetensors"]


def test_adapters_that_do_not_fit_the_encoder_are_an_error(tuned, tmp_path):
    folder = shutil.copytree(tuned[1], tmp_path / "model")
    arrays = load_file(folder / "weights.safetensors") | {"encoder.0.mix.up": np.zeros((16, 7), np.float16)}
    save_file(arrays, folder / "weights.safetensors")
    with pytest.raises(DimmiError, match="damaged"):
        dimmi.load(folder)


@pytest.mark.slow
def test_examples_learnt_by_heart_do_not_make_a_model_confident(small_encoder, tmp_path):
    """The labels are coin tosses: the encoder can learn the examples, but no new message."""
    chance = random.Random(0)
    texts = [" ".join(chance.sample([*CITIES, *"abcdefghijklmnopqrstuvwxyz"], 5)) for _ in range(400)]
    rows = [{"text": text, "intent": chance.choice(["heads", "tails"])} for text in texts[:300]]
    model = dimmi.train(write(tmp_path, rows), effort="best", encoder=small_encoder)
    assert mean(model.parse(text).confidence for text in texts[300:]) < 0.7


@pytest.mark.parametrize("others", [[], [{"text": "when do you open", "intent": "opening_hours"}]])
def test_one_example_of_an_intent_gets_the_larger_encoder_untuned(tmp_path, others):
    rows = [{"text": "where is my parcel", "intent": "track_delivery"}, *others]
    model = dimmi.train(write(tmp_path, rows), effort="best")
    assert (model.network.encoder.width, model.network.encoder.adapters) == (768, {})
    assert model.parse("my package has not arrived").intent == "track_delivery"
    assert model.parse("xqzv plk").intent is None


def test_best_effort_needs_a_pretrained_encoder(tmp_path):
    with pytest.raises(DimmiError, match="`encoder: none`"):
        dimmi.train(write(tmp_path, [{"text": "hello", "intent": "greet"}]), effort="best", encoder="none")


def test_the_examples_to_repeat_are_those_that_their_words_do_not_decide():
    plain = [
        dimmi.Example(f"{opening}{request} {city}", intent)
        for intent, (requests, _) in REQUESTS.items()
        for opening, request, city in product(OPENINGS, requests, CITIES)
    ]
    odd = [dimmi.Example("a hotel in the rain", "weather"), dimmi.Example("weather in the room", "hotel")]
    assert set(hardest([*plain, *odd])[:2]) == {len(plain), len(plain) + 1}


@pytest.mark.slow
def test_a_tuned_model_finds_a_small_intent_among_thousands_of_examples(small_encoder, tmp_path):
    days = ["today", "on monday", "on friday", "tomorrow", "next week"]
    trips = [f"from {start} to {end} {day}" for start, end, day in product(CITIES, CITIES, days)]
    rows = [
        {"text": f"{opening}{request} {trip}", "intent": intent}
        for intent, request in {"flight": "show flights", "fare": "show fares"}.items()
        for opening, trip in product(OPENINGS[:3], trips)
    ]
    rows += [{"text": f"show meals on flights {trip}", "intent": "meal"} for trip in trips[::200]]
    dimmi.train(write(tmp_path, rows), tmp_path / "model", effort="best", encoder=small_encoder)
    model = dimmi.load(tmp_path / "model")
    asked = {"flight": "flights", "fare": "fares", "meal": "any meal on flights"}
    assert [model.parse(f"{words} from Bern to Riga").ranking[0].intent for words in asked.values()] == [
        *asked
    ]
    assert model.parse("my uncle collects old stamps").intent is None
