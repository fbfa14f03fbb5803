"""Saved places, alerts and habits, through the real runtime and its scheduler. No model is trained."""

import gzip
import json
import math
import random
import re
from bisect import bisect_right
from datetime import datetime

import pytest

from dimmi_bikes.feeds import sources

from .conftest import shown

DAY = 86_400
NORTH, SOUTH, FAR_SOUTH = (45.08, 7.68), (45.06, 7.68), (45.057, 7.68)


@pytest.fixture
def live(open_town, gbfs, double):
    """Three stations, whose bikes and docks a test changes in `counts`, and a sky in `rain`."""
    places = {"North": NORTH, "South": SOUTH, "Far South": FAR_SOUTH}
    sites = [
        {"station_id": name, "name": name, "lat": lat, "lon": lon} for name, (lat, lon) in places.items()
    ]

    def status(_):
        keys = ("station_id", "num_bikes_available", "num_docks_available")
        rows = [dict(zip(keys, (name, *counts), strict=True)) for name, counts in town.counts.items()]
        return {"last_updated": town.now, "data": {"stations": rows}}

    def forecast(_):
        hour = {"time": [town.now + 3900], "precipitation": [town.rain], "weather_code": [61]}
        return {"hourly": hour, "utc_offset_seconds": 0}

    url = gbfs("town", station_information={"data": {"stations": sites}}, station_status={"last_updated": 1})
    double.serve("/town/station_status.json", status)
    town = open_town(feeds=url, weather=double.serve("/v1/forecast", forecast))
    town.counts, town.rain = {"North": (2, 5), "South": (4, 1), "Far South": (1, 9)}, 0
    return town


def test_places_are_saved_used_listed_and_forgotten(open_town):
    town = open_town()
    assert "Saved: home is Porta Susa" in town.say(
        "save", "save_place", place_name="home", location="Porta Susa"
    )
    assert "Where is gym?" in town.say("save", "save_place", place_name="gym")
    assert "Saved: gym is" in town.say((45.069, 7.693))
    town.say("bici", "search_bike", conversation="later", language="it", location="casa")
    assert town.answer.variables["search"]["place"]["name"] == "Porta Susa"
    town.say("I prefer e-bikes", "prefer_bike")
    assert re.search(r"home \(Porta Susa\); gym.* e-bikes first", town.say("me?", "about_me"))
    assert "Porta Susa" not in town.say("me?", "about_me", user="bob")
    assert "forgotten home" in town.say("forget my house", "forget_place")
    town.say("forget me", "forget_me")
    assert "erased nothing" in town.say("no")
    assert "gym" in town.say("me?", "about_me")
    town.say("forget me", "forget_me")
    assert "nothing about you" in town.say("yes")
    assert not town.runtime.store.turns_after("bot", "later", 0)
    assert not re.search("gym|Porta Susa|e-bikes first", town.say("me?", "about_me"))


def test_a_trips_two_stations_and_its_weather_are_each_told_of_once(live):
    live.say((45.085, 7.68))
    assert re.search("(?s)North.*South", live.say("trip", "plan_trip", to="South"))
    assert live.wait(120) == []
    live.counts["North"] = (0, 7)
    [empty] = map(shown, live.wait(600))
    assert empty == "North has no bikes any more. 2.2 km from there, South has 4 bikes."
    live.counts["South"], live.rain = (5, 0), 2
    full, rain = map(shown, live.wait(3600))
    assert full == "South has no free docks any more. 330 m from there, Far South has 9 free docks."
    assert "rain is expected in about 5 min" in rain
    assert len(live.runtime.store.turns_after("bot", "ada", 0)) == 5  # Silent looks are no turns.


@pytest.mark.parametrize("reason", ["arrived", "feed down", "searched again", "alerts off", "forgotten"])
def test_no_alert_comes_that_would_be_of_no_use(live, double, reason):
    live.search((45.085, 7.68), user="bob")
    live.search((45.085, 7.68))
    match reason:
        case "arrived":
            live.wait(1200)
        case "feed down":
            double.serve("/town/station_status.json", b"", status=503)
        case "searched again":
            live.search(SOUTH, "search_slot")
        case "alerts off":
            live.say("stop", "alerts_off", conversation="another")
        case "forgotten":
            live.say("forget me", "forget_me", conversation="another")
            live.say("yes", conversation="another")
    live.counts["North"] = (0, 7)
    told = [turn.conversation for turn in live.wait(600)]
    assert told == ([] if reason in ("arrived", "feed down") else ["bob"])


def commute(town, minutes, **more):
    """A search on each of the next days, so many minutes after 08:00. Gives what the bot said unasked."""
    said = []
    for late in minutes:
        town.now += 60 * late
        town.search(NORTH, **more)
        said += town.wait(60) + town.wait(DAY - 60 * late - 60, step=DAY)
    return list(map(shown, said))


def test_a_habit_is_offered_once_kept_on_a_yes_and_stopped(live):
    assert commute(live, [2, -4]) == []
    live.search(NORTH)
    [offer] = map(shown, live.wait(60))
    assert offer.endswith("at about 08:00. Shall I tell you how things stand at 07:50 on weekdays?")
    live.say("yes please")
    live.now += 9 * 60
    told = live.wait(5 * DAY, step=600)
    # Summer time starts on the Sunday.
    times = ["2027-03-25T07:50+01:00", "2027-03-26T07:50+01:00", "2027-03-29T07:50+02:00"]
    assert [turn.time for turn in told] == [datetime.fromisoformat(each).timestamp() for each in times]
    assert shown(told[0]) == "For your usual 08:00: North has 2 bikes."
    assert "I write at 07:50 on weekdays" in live.say("me?", "about_me", conversation="another")
    assert live.say("basta", language="it") == "Fatto, non lo mando più."
    assert live.wait(3 * DAY, step=600) == []


@pytest.mark.parametrize(("answer", "intent"), [("no", None), ("what do you know?", "about_me")])
def test_a_habit_without_a_yes_is_neither_kept_nor_offered_again(live, answer, intent):
    assert len(commute(live, [0, 5, 10])) == 1
    assert "Shall I" not in live.say(answer, intent)
    assert commute(live, [0, 20, 35, 35, 35]) == []


def test_searches_at_odd_times_or_on_one_day_are_no_habit(live):
    assert commute(live, [0, 90, 200, 300]) == []
    for _ in range(4):
        live.search(SOUTH)
        assert live.wait(120) == []


def metres(a, b):
    (lat1, lon1), (lat2, lon2) = map(math.radians, a), map(math.radians, b)
    half = (
        math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    )
    return 2 * 6_371_000 * math.asin(math.sqrt(half))


@pytest.mark.parametrize("riders", [16, pytest.param(500, marks=pytest.mark.slow)])
def test_the_oslo_week_triggers_the_right_alerts_once_each(
    data, recorded, double, open_town, monkeypatch, riders
):
    folder = data / "geo/gbfs/feeds/oslo"
    lines = gzip.decompress((folder / "station_status_week.jsonl.gz").read_bytes()).splitlines()
    times = [int(re.search(rb"\d{10}", line)[0]) for line in lines]
    sites = json.loads((folder / "station_information.json").read_bytes())["data"]["stations"]
    sites = {site["station_id"]: site for site in sites}
    parsed = {}

    def usable(moment, need):
        """The ids of the stations that the snapshot of that moment has with a bike, or a dock."""
        if (number := bisect_right(times, moment) - 1) not in parsed:
            parsed[number] = json.loads(lines[number])["data"]["stations"]
        count, works = (
            ("num_docks_available", "is_returning") if need else ("num_bikes_available", "is_renting")
        )
        good = (s for s in parsed[number] if s[count] and s[works] and s["is_installed"])
        return {s["station_id"] for s in good if s["last_reported"] >= times[number] - 3600} & sites.keys()

    def nearest(point, ids):
        return min((metres(point, (sites[i]["lat"], sites[i]["lon"])), i) for i in ids)

    # Half of the riders ask anywhere at any time, and half shortly before a station near them runs out.
    chance, requests = random.Random(2022), []
    while len(requests) < riders:
        dock, number = chance.random() < 0.4, chance.randrange(1, len(times))
        moment, among = chance.randrange(times[number - 1], times[number]), sites.keys()
        if len(requests) % 2:
            moment = times[number] - chance.randrange(1, 480)
            among = usable(times[number - 1], dock) - usable(times[number], dock)
        moment -= moment % 60  # A feed is kept for 30 s, which whole minutes never notice.
        if among and moment >= times[0]:
            site = sites[chance.choice(sorted(among))]
            point = (site["lat"] + chance.uniform(-0.001, 0.001), site["lon"] + chance.uniform(-0.002, 0.002))
            requests.append((moment, f"rider {len(requests)}", dock, point))

    expected, events = [], [(moment, True, rest) for moment, *rest in requests]
    for moment, rider, dock, point in requests:
        far, chosen = nearest(point, usable(moment, dock))
        minutes = max(round(far * 1.3 / ((14 if dock else 4.8) * 1000 / 60)), 1) + 3
        looks = [moment + 60 * minute for minute in range(1, minutes + 1)]
        events += [(look, False, ()) for look in (*looks, looks[-1] + 60)]
        if gone := next((look for look in looks if chosen not in usable(look, dock)), None):
            other = nearest((sites[chosen]["lat"], sites[chosen]["lon"]), usable(gone, dock))[1]
            expected.append((rider, gone, dock, sites[chosen]["name"].strip(), sites[other]["name"].strip()))

    monkeypatch.setattr(sources, "FRESH_SECONDS", 0)  # An answer then waits for the feed, as a watch does.
    town, told = open_town(feeds=recorded("oslo")), []
    double.serve("/oslo/station_status.json", lambda _: lines[bisect_right(times, town.now) - 1])
    for town.now, asks, request in sorted(events):
        town.frozen(town.now)
        if asks:
            rider, dock, point = request
            town.search(point, "search_slot" if dock else "search_bike", user=rider)
        told += town.runtime.send_due(town.now)
    told += town.wait(DAY, step=DAY)

    def read(turn):
        lost, what, other = re.match(
            r"(.+) has no (.+) any more\. .* from there, (.+) has", shown(turn)
        ).groups()
        return turn.conversation, turn.time, what == "free docks", lost, other

    full = sum(dock for _, _, dock, *_ in expected)
    print(f"{riders} riders. Due: {len(expected) - full} empty and {full} full. Sent: {len(told)}.")
    assert sorted(map(read, told)) == sorted(expected)
    assert riders / 10 < len(expected) < riders / 2
