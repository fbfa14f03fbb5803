"""Suggestions and getting to know a user, through the real bot on the sample of Turin."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from dimmi.store import attachments
from dimmi.store.writing import transact
from dimmi_bikes.recommender import chain, learner

ENDS = {"from": "Porta Susa", "to": "Gran Madre"}
CASTELLO = (45.0707, 7.6855)


@pytest.fixture
def town(open_town, monkeypatch):
    monkeypatch.setattr(chain, "EPSILON", 0)
    monkeypatch.setattr(chain, "COLD", 1e-9)
    monkeypatch.setattr(learner, "REST_SECONDS", 0)
    monkeypatch.setattr(learner, "REST_FACTOR", 0)
    return open_town(public_url="https://bot.example")


def trip(town, **more):
    """What follows the trip's own answer: a suggestion, a question or nothing."""
    said = town.say("a trip", "plan_trip", **ENDS, **more)
    assert said.startswith(("From Porta Susa", "Porta Susa"))
    return "suggestion" if "Worth a stop" in said else "question" if "A question" in said else None


def asked(town, text="suggest", **more):
    town.say(CASTELLO, **more)
    town.say(text, "suggest_place", **more)
    return town.answer.state.variables["suggestion"]


def taste(town):
    return town.answer.state.memory.get("taste", {})


def test_every_third_trip_brings_a_suggestion_and_each_question_is_asked_once(town):
    extras = [trip(town) for _ in range(7)]
    assert extras == ["suggestion", "question", "question", "suggestion", "question", None, "suggestion"]
    assert len(set(taste(town)["shown"])) == 3


def test_the_destination_is_not_suggested(town):
    town.say("I love shopping", "share_interests")
    said = town.say("a trip", "plan_trip", **ENDS | {"to": "Lingotto"})
    assert "Worth a stop: Eataly Lingotto" in said  # The mall "Lingotto" is nearer.


def test_the_mode_decides_how_often(town):
    town.say("chat", "be_chatty")
    assert [trip(town), trip(town)] == ["suggestion"] * 2
    town.say("brief", "be_brief")
    assert [trip(town) for _ in range(4)] == [None] * 4


def test_a_disliked_suggestion_makes_the_bot_keep_to_the_bikes(town):
    trip(town)
    assert "keep to the bikes" in town.say("Not for me")
    assert [liked for _, liked in taste(town)["ratings"].values()] == [0]
    assert trip(town) is None


def test_switched_off_nothing_is_offered_or_noted_until_asked_for(town):
    town.say("off", "suggestions_off")
    assert (trip(town, conversation="new"), taste(town)) == (None, {"off": True})
    assert asked(town, "a museum")["category"] == "museum"
    town.say("on", "suggestions_on")
    assert trip(town) == "suggestion"


def test_an_operator_can_switch_suggestions_off(open_town):
    assert trip(open_town(suggestions=False)) is None


def test_a_failing_recommender_leaves_the_answer_whole(town, monkeypatch):
    monkeypatch.setattr(chain, "estimate", None)
    assert trip(town) is None


def test_a_question_takes_an_answer_and_lets_a_request_pass(town):
    trip(town), trip(town)
    assert "Thanks" in town.say("mostly to get to work")
    trip(town)
    assert "bikes" in town.say("a bike for my friends", "search_bike", location="Porta Nuova")
    assert (trip(town), trip(town)) == ("suggestion", "question")
    assert "Porta Nuova" in town.say("I live at Porta Nuova", "set_position", location="Porta Nuova")
    assert taste(town)["answers"] == {"purpose": "work", "company": "", "home": ""}


def test_a_request_without_a_position_asks_where_and_keeps_its_category(town):
    assert "Around where?" in town.say("an ice cream", "suggest_place")
    assert re.search(r"\(ice cream\), \d+ m from Porta Nuova", town.say("Porta Nuova"))
    first = town.answer.state.variables["suggestion"]
    town.say("another", "another")
    second = town.answer.state.variables["suggestion"]
    assert (second["category"], second["id"] != first["id"]) == ("ice_cream", True)


def test_something_to_see_is_not_a_meal(town):
    town.say("I love restaurants", "share_interests")
    assert asked(town, "something to see")["category"] in ("museum", "landmark")
    assert asked(town)["category"] == "restaurant"


def test_what_users_taught_reaches_others_and_goes_when_they_are_forgotten(town, monkeypatch):
    usual = asked(town, user="before")["id"]
    for user in "abcdef":
        asked(town, "an ice cream", user=user)
        town.say("I like it", user=user)
    monkeypatch.setattr(learner, "REST_SECONDS", 3600)  # So that only an erasure makes it learn again.
    assert asked(town, user="during")["category"] == "ice_cream"
    for user in "abcdef":
        town.say("forget me", "forget_me", user=user)
        town.say("Yes, erase everything", user=user)
    assert asked(town, user="after")["id"] == usual


def test_opening_the_link_counts_as_a_mild_like(town):
    suggestion = asked(town)
    link = urlsplit(suggestion["link"])
    assert (link.netloc, urlsplit(parse_qs(link.query)["to"][0]).netloc) == (
        "bot.example",
        "www.openstreetmap.org",
    )
    key = link.path.removeprefix("/go/")[:32]
    transact(town.runtime.store.engine, lambda connection: attachments.fire(connection, key, "link"))
    assert town.runtime.send_due() == []
    town.say("me", "about_me")
    assert taste(town)["ratings"] == {suggestion["id"]: [suggestion["category"], 0.75]}


def test_the_questionnaire_needs_a_yes_and_goes_on_where_it_was_left(town):
    assert "Shall we start?" in town.say("quiz", "take_quiz")
    for answer in ("Start", "Yes", "2", "In part"):
        said = town.say(answer)
    assert said.startswith("4/10")
    assert "bikes" in town.say("a bike", "search_bike", location="Porta Nuova")
    assert "4/10" in town.say("quiz", "take_quiz", conversation="new", language="it")
    for answer in "5514335":
        said = town.say(answer, conversation="new")
    assert "openness 5.0, conscientiousness 2.0, extraversion 3.0, agreeableness 4.0, neuroticism 3.0" in said
    town.say("Delete my answers", conversation="new")
    assert "quiz" not in taste(town)


def test_interests_come_pasted_line_by_line_or_as_a_file_and_steer_the_suggestion(town):
    town.say("my interests", "share_interests")
    key = town.answer.turn.replies[-1].buttons[0].url.rpartition("/")[2]
    for line in ("Dislikes:", "- museums", "knitting", "churches"):
        said = town.say(line)
    assert said == "Your interests: no museums, no places of worship."
    file = "interest;like\r\ngelato;yes\r\n"
    transact(
        town.runtime.store.engine, lambda connection: attachments.fire(connection, key, "upload", file=file)
    )
    [turn] = town.runtime.send_due()
    assert turn.replies[0].text == "Your interests: no museums, no places of worship, ice cream."
    assert "bikes" in town.say("a bike by the park", "search_bike", location="Porta Nuova")
    assert asked(town)["category"] == "ice_cream"
    assert "no museums" in town.say("me", "about_me")
