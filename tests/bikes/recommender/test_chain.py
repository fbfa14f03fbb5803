"""All users here are simulated."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from dimmi_bikes.geometry import Point
from dimmi_bikes.places import Place
from dimmi_bikes.recommender import chain
from dimmi_bikes.recommender.crowd import Crowd
from dimmi_bikes.recommender.profile import Profile

HERE, FAR = Point(45.07, 7.68), Point(45.2, 7.9)
MONDAY, SUNDAY = datetime(2026, 5, 4, 8, tzinfo=UTC), datetime(2026, 5, 10, 8, tzinfo=UTC)
KINDS = ("museum", "bar", "park")
PLACES = [Place(f"{kind} {n}", HERE, kind, id=f"{kind}/{n}") for kind in KINDS for n in range(3)]
STOPS = chain.Stops(PLACES, HERE, HERE)


@pytest.fixture
def greedy(monkeypatch):
    monkeypatch.setattr(chain, "EPSILON", 0)


def taught(users):
    """A crowd whose users each have a profile, haunts, and the one kind that they liked."""
    events = []
    for n, (profile, haunts, favourite) in enumerate(users):
        events.append((f"{n}", {"haunts": haunts, "features": profile.features()}))
        events += [(f"{n}", profile.rate(f"other {k}", k, float(k == favourite))) for k in KINDS]
    return Crowd(events)


def rider(purpose):
    return Profile(answers={"purpose": purpose})


def chosen(profile, crowd):
    suggestion = chain.suggest("new", profile, crowd, STOPS)
    return suggestion.strategy, suggestion.place.category


@pytest.mark.parametrize("tastes", [{"study": "bar", "work": "park"}, {"study": "museum", "work": "bar"}])
def test_the_model_learns_whatever_its_users_teach(greedy, tastes):
    crowd = taught((rider(purpose), [], kind) for _ in range(30) for purpose, kind in tastes.items())
    for purpose, kind in tastes.items():
        assert chosen(rider(purpose), crowd) == ("model", kind)
    assert chosen(Profile(), crowd)[0] == "popular"


def test_the_model_is_not_used_when_features_tell_nothing():
    dice = random.Random(0)
    crowd = taught((rider(dice.choice(["study", "work"])), [], dice.choice(KINDS)) for _ in range(200))
    assert chosen(rider("work"), crowd)[0] == "popular"


def test_what_a_user_said_overrules_the_model(greedy):
    crowd = taught((rider(p), [], k) for _ in range(30) for p, k in [("study", "bar"), ("work", "park")])
    student = rider("study")
    student.rate("a", "bar", 0), student.rate("b", "bar", 0), student.rate("c", "museum", 1)
    student.rate("d", "museum", 1)
    assert chosen(student, crowd) == ("model", "museum")


def test_a_like_or_an_interest_brings_more_of_its_kind(greedy):
    profile = Profile()
    profile.rate("elsewhere", "park", 1)
    assert chosen(profile, Crowd()) == ("feedback", "park")
    assert chosen(Profile(interests={"bar": 1}), Crowd()) == ("feedback", "bar")


def test_neighbours_are_those_who_ride_at_the_same_place_and_time(greedy):
    groups = [(HERE, MONDAY, "park", 10), (FAR, MONDAY, "bar", 14), (HERE, SUNDAY, "museum", 10)]
    crowd = taught((Profile(), Profile().ride(p, p, when), k) for p, when, k, n in groups for _ in range(n))
    for point, when, kind, _ in groups:
        profile = Profile()
        profile.ride(point, point, when)
        assert chosen(profile, crowd) == ("neighbours", kind)
    assert chosen(Profile(), crowd) == ("popular", "bar")


def test_with_no_ratings_a_famous_place_comes_first_and_none_comes_twice(greedy):
    stops = chain.Stops([*PLACES, Place("Mole", HERE, "landmark", id="mole", fame=1)], HERE, HERE)
    profile = Profile()
    while suggestion := chain.suggest("new", profile, Crowd(), stops):
        profile.show(suggestion.place.id)
    assert profile.shown[0] == "mole"
    assert sorted(profile.shown) == sorted(stops.rows)


def test_about_a_fifth_of_new_users_explore_and_the_seed_decides_which():
    profile, crowd = Profile(interests={"park": 1}), Crowd()
    draws = [[chain.suggest(f"{n}", profile, crowd, STOPS, seed) for n in range(400)] for seed in (0, 0, 1)]
    assert draws[0] == draws[1] != draws[2]
    kinds = Counter((each.explored, each.place.category == "park") for each in draws[0])
    assert 55 < kinds[True, True] + kinds[True, False] < 105
    assert kinds[True, False] > 20 > kinds[False, False]


def test_a_statement_against_a_trait_counts_against_it():
    assert Profile(quiz=[5, 1, 3, 5, 2, 1, 5, 3, 5, 4]).traits() == {
        "openness": 1,
        "conscientiousness": -1,
        "extraversion": 0,
        "agreeableness": 0,
        "neuroticism": -0.5,
    }
    assert Profile(quiz=[5] * 9).features() == {}
