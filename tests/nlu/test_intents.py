import itertools
import json
from collections import defaultdict

import pytest

import dimmi

BANK = """
intents:
  balance: |
    what is my balance
    how much money do I have
    show my account balance
    how much is left in my account
"""
BANK_AND_MORE = (
    BANK
    + """
  transfer: |
    send money to my sister
    make a bank transfer
    I want to pay someone
    wire 50 euros to Mark
"""
)


@pytest.fixture(scope="module", params=[BANK, BANK_AND_MORE], ids=["one intent", "two intents"])
def bank(request, model_of):
    return model_of(request.param)


@pytest.mark.parametrize(
    "text", ["xqzv plk", "???", "", "   ", "I published a book", "recommend a good film"]
)
def test_what_the_bot_is_not_about_is_out_of_scope(bank, text):
    heard = bank.parse(text)
    assert heard.intent is None
    assert heard.confidence < 0.5
    assert {each.intent for each in heard.ranking} == set(bank.intents)


@pytest.mark.parametrize("text", ["could you tell me my balance?", "how much have I got in the bank"])
def test_a_paraphrase_is_in_scope(bank, text):
    assert bank.parse(text).intent == "balance"


def test_a_counterexample_rejects_its_like_and_nothing_else(model_of):
    text = "how do I get a better work life balance"
    model = model_of(BANK + "out_of_scope: |\n  I have no work life balance\n  how do I balance a bicycle\n")
    assert model.parse(text).intent is None
    assert model.parse("tell me my balance").intent == "balance"


def test_a_counterexample_overrules_the_name_of_an_intent(model_of):
    model = model_of("""
        intents:
          book: [I want to book a table, a table for two please, do you have room for us tomorrow]
          hours: [when are you open, what time do you close]
        out_of_scope: [I am writing a book]
    """)
    assert model.parse("I published a book").intent is None
    assert model.parse("I'd like to book").intent == "book"


def test_one_example_of_each_intent_makes_an_faq(model_of):
    model = model_of("""
        intents:
          q1: How do I reset my password?
          q2: Do you ship abroad?
          q3: Can I return an item?
        """)
    texts = [
        "I forgot my password",
        "can you ship to other countries",
        "how do returns work",
        "who won the match",
    ]
    assert [model.parse(text).intent for text in texts] == ["q1", "q2", "q3", None]


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("turn the light on", "light_on"),
        ("turn the light off", "light_off"),
        ("could you switch that light off", "light_off"),
        ("put the lamp on", "light_on"),
    ],
)
def test_opposites_are_told_apart(travel, text, intent):
    assert travel.parse(text).intent == intent


@pytest.mark.parametrize("text", ["I do not want to cancel", "don't cancel my ticket"])
def test_refusing_a_thing_is_not_asking_for_it(travel, text):
    assert travel.parse(text).intent != "cancel_ticket"
    assert travel.parse("I want to cancel").intent == "cancel_ticket"


def test_an_example_typed_exactly_has_its_own_intent_however_odd(model_of):
    model = model_of(BANK + "  odd: |\n    tell me a joke\n    what is the balance\n    👍\n")
    for text in ("what is the balance", "WHAT IS THE BALANCE", " What is  the balance", "👍"):
        heard = model.parse(text)
        assert (heard.intent, heard.confidence) == ("odd", 1.0)


def test_the_ranking_is_ordered_and_its_chances_fit_in_one(travel):
    heard = travel.parse("is the desk open when it rains")
    chances = [each.confidence for each in heard.ranking]
    assert chances == sorted(chances, reverse=True)
    assert heard.confidence == chances[0]
    assert sum(chances) <= 1.001


def test_an_intent_of_2_examples_stands_beside_one_of_2000(tmp_path):
    parts = (
        ["I want to", "I would like to", "please", "can you", "help me", "I need to", "let me", "how do I"],
        ["order", "buy", "get", "book", "have"],
        ["a", "one more", "another", "a big", "a small"],
        ["pizza", "salad", "burger", "soup", "cake", "coffee", "sandwich", "pie", "lasagna", "lemonade"],
    )
    rows = [f"{' '.join(words)},order" for words in itertools.product(*parts)]
    rows += ["I want my money back,refund", "can I get a refund for my order,refund"]
    (tmp_path / "examples.csv").write_text("\n".join(["text,intent", *rows]))
    model = dimmi.train(tmp_path / "examples.csv")
    assert model.parse("I would like a refund please").intent == "refund"
    assert model.parse("give me my money back for the pizza").intent == "refund"
    assert model.parse("I would like a taco please").intent == "order"


def test_small_intents_are_not_drowned_by_large_ones(data, tmp_path):
    """Of ten intents about a card, five have 60 examples and five have 4."""
    sentences = defaultdict(list)
    for line in (data / "nlu" / "banking77" / "train.jsonl").read_text(encoding="utf-8").splitlines():
        sentences[json.loads(line)["intent"]].append(json.loads(line))
    cards = [rows for intent, rows in sorted(sentences.items()) if "card" in intent and len(rows) > 80][:10]
    taught = [row for rows, size in zip(cards, [60, 4] * 5, strict=True) for row in rows[:size]]
    (tmp_path / "examples.jsonl").write_text("\n".join(map(json.dumps, taught)))
    model = dimmi.train(tmp_path / "examples.jsonl")
    right = [
        [model.parse(row["text"]).ranking[0].intent == row["intent"] for row in rows[-20:]] for rows in cards
    ]
    assert sum(map(sum, right[1::2])) >= 75
    assert sum(map(sum, right[::2])) >= 93


@pytest.mark.slow
def test_many_examples_teach_word_order_and_the_saved_model_knows_it(tmp_path):
    """The two intents have the same words, and the same pairs of words around the two that differ."""
    fillers = [
        " ".join(words) for words in itertools.product("red big old new hot wet sad".split(), repeat=2)
    ]
    rows = [
        {
            "text": f"well then as for the {a} {first} and the {b} {second} and so on",
            "intent": f"{first} first",
        }
        for a, b in itertools.product(fillers[:40], repeat=2)
        for first, second in itertools.permutations(["cats", "dogs"])
    ]
    (tmp_path / "examples.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dimmi.train(tmp_path / "examples.jsonl", tmp_path / "model")
    model = dimmi.load(tmp_path / "model")
    for first, second in itertools.permutations(["cats", "dogs"]):
        heard = model.parse(f"well then as for the sad sad {first} and the sad wet {second} and so on")
        assert (heard.intent, heard.confidence > 0.8) == (f"{first} first", True)
    assert [model.parse(text).intent for text in ("", "???", "my uncle collects old stamps")] == [None] * 3


def test_no_encoder_learns_from_spelling_alone(model_of):
    model = model_of(BANK_AND_MORE + "encoder: none\n")
    texts = ["show me the balanse", "I want to make a transfer", "xqzv plk"]
    assert [model.parse(text).intent for text in texts] == ["balance", "transfer", None]


def test_a_message_past_the_limit_is_refused_and_one_at_it_is_answered(travel):
    assert travel.parse("when do you open? " + "x" * 9982).ranking
    with pytest.raises(dimmi.DimmiError, match="at most 10,000 characters"):
        travel.parse("x" * 10_001)
