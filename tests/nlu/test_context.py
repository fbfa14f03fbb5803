import json

import pytest

import dimmi
from dimmi import Context, Example


def values(heard):
    return {slot.slot: slot.value for slot in heard.slots}


def talk(model, *texts):
    return list(model.parse_all(Example(text, dialogue="d") for text in texts))[-1]


@pytest.mark.parametrize(
    ("question", "slot", "text", "value"),
    [
        ("How many?", "people", "4", 4),
        ("At what time?", "hour", "8:00", "08:00"),
        ("Where are you?", "from", "Porta Susa", "Porta Susa"),
        ("Where are you?", "from", "I am in Torino", "Turin"),
        ("Where to?", "to", "Torino", "Turin"),
        ("Your name?", "name", "my name is Ada Stone", "Ada Stone"),
        ("Your name?", "name", "under the name Ada Stone", "Ada Stone"),
    ],
)
def test_the_pending_question_decides_the_slot(travel, question, slot, text, value):
    heard = travel.parse(text, Context(question, "plan_trip", (slot,)))
    assert (heard.intent, values(heard)) == ("plan_trip", {slot: value})


@pytest.mark.parametrize("text", ["3", "at 3"])
def test_a_bare_number_is_the_time_that_was_asked_for(travel, text):
    [slot] = travel.parse(text, Context("At what time?", "plan_trip", ("hour",))).slots
    assert (slot.slot, slot.entity) == ("hour", "time")


def test_an_answer_that_names_another_role_keeps_it(travel):
    assert values(travel.parse("to Rome", Context("Where from?", "plan_trip", ("from",)))) == {"to": "Rome"}


def test_puzzlement_is_not_taken_for_the_yes_that_a_question_invites(model_of):
    model = model_of("""
        intents:
          block_card: [block my card, I lost my card, my card was stolen]
          affirm: [yes, yes please, sure, ok, go ahead, do it]
          deny: [no, no thanks, leave it, not now]
    """)
    asked = Context("Shall I block it?", "block_card", expected=("affirm", "deny"))
    assert [model.parse(text, asked).intent for text in ("yeah alright", "hmm what", "uh")] == [
        "affirm",
        None,
        None,
    ]


@pytest.mark.parametrize("text", ["i dont know", "Sorry, I'm not sure.", "non lo so", "huh"])
def test_not_knowing_is_no_answer(travel, text):
    assert "name" not in values(travel.parse(text, Context("Your name?", "plan_trip", ("name",))))


def test_a_change_of_subject_is_no_answer(travel):
    heard = travel.parse("at what time do you open?", Context("Your name?", "plan_trip", ("name",)))
    assert (heard.intent, values(heard)) == ("opening_hours", {})


@pytest.mark.parametrize(
    ("first", "intent", "slot"),
    [("will it rain in Rome", "weather", "city"), ("find me a train to Rome", "plan_trip", "to")],
)
def test_a_follow_up_goes_on_with_the_last_request(travel, first, intent, slot):
    heard = talk(travel, first, "what about tomorrow?")
    assert (heard.intent, list(values(heard)), heard.carried) == (intent, ["day"], {slot: "Rome"})


def test_from_there_is_where_the_last_trip_ended(travel):
    heard = talk(travel, "a train from Milan to Rome", "and from there to Naples?")
    assert (heard.intent, values(heard)) == ("plan_trip", {"from": "Rome", "to": "Naples"})


def test_a_new_request_carries_nothing_over(travel):
    heard = talk(travel, "a train from Milan to Rome", "I need to travel to Venice")
    assert (values(heard), heard.carried) == ({"to": "Venice"}, {})


def test_dialogues_do_not_see_each_other(travel):
    rows = [Example("will it rain in Rome", dialogue="a"), Example("what about tomorrow?", dialogue="b")]
    assert list(travel.parse_all(rows))[1].carried == {}


def test_batches_give_the_same_answers_also_to_the_rows_before_a_broken_one(travel):
    texts = ["will it rain in Rome", "lights on \ud800", "", "lights on \ud800", "and in Turin?"]
    rows, answers = [Example(text, dialogue="a") for text in texts], []

    def then_broken():
        yield from rows
        raise EOFError

    with pytest.raises(EOFError):
        answers.extend(travel.parse_all(then_broken(), batch=3))
    assert answers == list(travel.parse_all(rows))


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A model that learnt from dialogues in which the same answers serve two intents."""
    openings = {
        "taxi": ["call me a cab", "I need a taxi", "book a ride", "get me a taxi to the station"],
        "table": ["book a table", "I want to eat out", "reserve dinner", "find a restaurant table"],
    }
    rows = [
        {"dialogue": f"{opening} {answer}", "intent": intent, "text": text, "agent": agent}
        for intent, texts in openings.items()
        for opening in texts
        for answer in ("yes please", "sure", "for two")
        for text, agent in ((opening, ""), (answer, "Shall I go ahead?"))
    ]
    path = tmp_path_factory.mktemp("dialogues") / "train.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return dimmi.train(path)


@pytest.mark.parametrize("intent", ["taxi", "table"])
def test_dialogues_teach_that_an_answer_keeps_the_intent(taught, intent):
    assert taught.parse("ok, do it", Context("Shall I go ahead?", intent)).intent == intent


@pytest.mark.parametrize("agent", ["", "Shall I go ahead?"])
def test_a_change_of_subject_is_caught_though_no_dialogue_had_one(taught, agent):
    assert taught.parse("I need a cab now", Context(agent, "table")).intent == "taxi"
