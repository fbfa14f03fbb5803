import threading

import pytest

import dimmi
from dimmi_bikes import clock, web
from dimmi_bikes.feeds import Feeds, FeedSettings, feeds, kept
from dimmi_bikes.geometry import Point

TURIN, MILAN, BERGAMO, IVREA = (
    Point(45.07, 7.68),
    Point(45.464, 9.19),
    Point(45.696, 9.667),
    Point(45.467, 7.876),
)
STATUS = "/a/station_status.json"


def calls(double, path):
    return sum(request.path == path for request in double.requests)


def nearest_towns(coverage):
    return [(city.name, round(metres / 1000)) for city, metres in coverage.nearest]


def test_the_sample_never_ages_and_knows_how_far_it_is(frozen):
    frozen(4_000_000_000)
    sample = Feeds(FeedSettings())
    offer = sample.around(TURIN).nearest(Point(45.0622, 7.6785))
    assert (offer.station.name, offer.station.system.sample, offer.old) == ("Porta Nuova", True, False)
    assert sample.around(MILAN) is None
    assert sample.coverage("Torino").systems == sample.coverage(TURIN).systems == ("Torino Sample Bikes",)
    assert nearest_towns(sample.coverage("Milano")) == [("Turin", 125)]
    assert sample.coverage("Qwertyville") is None
    assert [town.name for town in sample.towns()] == ["Turin"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("feeds: [Milan, Torrinno]", '"Torrinno" is not a known town'),
        ("feeds: Milan, Turin", "read as one town"),
        ("feeds: gbfs.example/gbfs.json", "starts with https://"),
        ('feeds: "http://[bad"', "Invalid"),
        ("catalogue: true", "starts with https://"),
    ],
)
def test_a_mistaken_setting_is_named_with_its_line(tmp_path, line, reason):
    (path := tmp_path / "settings.yml").write_text(f"# Live\n{line}\n")
    with pytest.raises(dimmi.DimmiError, match=f"settings.yml:2: .*{reason}"):
        FeedSettings.read(path)


@pytest.mark.parametrize(("ttl", "due"), [(0, 30), (3600, 60)])
def test_a_status_is_asked_for_neither_too_often_nor_too_seldom(system, double, frozen, ttl, due):
    bikes, start = Feeds(FeedSettings(feeds=system("a", TURIN, [{}], ttl=ttl))), clock.now()
    assert not double.requests
    for seconds, expected in [(0, 1), (due - 1, 1), (due, 2)]:
        frozen(start + seconds)
        bikes.refresh()
        assert calls(double, STATUS) == expected
    assert calls(double, "/a/gbfs.json") == calls(double, "/a/station_information.json") == 1
    assert double.requests[0].headers["Client-Identifier"] == "dimmi-bikes"


def test_warm_answers_do_not_wait_and_share_one_renewal(system, double):
    bikes = Feeds(FeedSettings(feeds=system("a", TURIN, [{}])))
    bikes.refresh()
    system("a", TURIN, [{"num_bikes_available": 9}], time=clock.now() + 60)
    released, status = threading.Event(), double.routes[STATUS][0]
    double.serve(STATUS, lambda request: released.wait(30) and status)
    assert [bikes.around(TURIN).nearest(TURIN).station.bikes for _ in range(5)] == [3] * 5
    released.set()
    bikes.refresh()
    assert (bikes.around(TURIN).nearest(TURIN).station.bikes, calls(double, STATUS)) == (9, 2)


def test_a_cold_answer_waits_for_new_counts(system):
    bikes = Feeds(FeedSettings(feeds=system("a", TURIN, [{}])))
    bikes.refresh()
    system("a", TURIN, [{"num_bikes_available": 9}], time=clock.now() + 3600)
    assert bikes.around(TURIN).nearest(TURIN).station.bikes == 9


@pytest.mark.parametrize(
    ("answer", "status"),
    [(b"", 503), (b"", 404), (b"<html>", 200), ([1], 200), ({"data": {"stations": []}}, 200)],
)
def test_a_feed_that_fails_gives_its_last_data_with_the_age(system, double, frozen, answer, status):
    bikes, start = Feeds(FeedSettings(feeds=system("a", TURIN, [{}]))), clock.now()
    bikes.refresh()
    double.serve(STATUS, answer, status)
    frozen(start + 1200)
    offer = bikes.around(TURIN).nearest(TURIN)
    assert (offer.station.bikes, offer.age, offer.old) == (3, 1200, True)
    frozen(start + 7 * 3600)
    with pytest.raises(web.Unavailable):
        bikes.around(TURIN)
    assert bikes.around(MILAN) is None
    system("a", TURIN, [{}], time=start + 8 * 3600)
    assert not bikes.around(TURIN).nearest(TURIN).old


def test_a_feed_that_hangs_gives_its_last_data(system, double, frozen, monkeypatch):
    monkeypatch.setattr(kept, "SHORT_PATIENCE", 0.05)
    bikes, released = Feeds(FeedSettings(feeds=system("a", TURIN, [{}]))), threading.Event()
    bikes.refresh()
    double.serve(STATUS, lambda request: released.wait(30))
    frozen(clock.now() + 600)
    assert bikes.around(TURIN).nearest(TURIN).old
    released.set()
    bikes.refresh()


@pytest.fixture
def listed(system, double):
    """Settings for the two public lists. Turin has only scooters; Ivrea is only on CityBikes."""
    scooters = system("scooters", TURIN, vehicles=[{}], types={"s": {"form_factor": "scooter"}})
    table = f"""Country Code,Name,Location,System ID,URL,Auto-Discovery URL,Supported Versions,Authentication Info URL
IT,Scooters,Turin,x,,{scooters},2.3,
IT,Docked,Milan,x,,{system("docked", MILAN, [{}])},2.3,
IT,Floating,"Milano, IT",x,,{system("floating", MILAN, vehicles=[{}])},2.3,
IT,Locked,Milan,x,,{system("locked", MILAN, [{}])},2.3,https://keys.example
IT,Pedala Bergamo,Italy,x,,{system("bergamo", BERGAMO, [{}])},2.3,
"""
    networks = []
    for city, point in [("Ivrea", IVREA), ("Milano", MILAN)]:
        at = {"latitude": point.lat, "longitude": point.lon}
        networks.append(
            {"id": city, "name": f"Bici {city}", "location": at | {"city": city, "country": "IT"}}
        )
        double.serve(f"/v2/networks/{city}", {"network": {"stations": [at | {"id": 1, "free_bikes": 1}]}})
    return {
        "catalogue": double.serve("/systems.csv", table.encode()),
        "citybikes": double.serve("/v2/networks", {"networks": networks}),
    }


def test_a_named_town_gets_its_systems_and_no_others(listed, double):
    bikes = Feeds(FeedSettings(feeds="Milano", **listed))
    assert bikes.coverage("Milan").systems == ("Docked", "Floating")
    assert bikes.areas()[0].systems == bikes.around(MILAN).systems
    assert {request.path.split("/")[1] for request in double.requests} == {
        "systems.csv",
        "v2",
        "docked",
        "floating",
    }
    assert calls(double, "/v2/networks/Milano") == 0
    assert nearest_towns(bikes.coverage("Bergamo")) == [("Milan", 45)]


def test_anywhere_names_the_nearest_towns_that_really_have_bikes(listed):
    bikes = Feeds(FeedSettings(feeds="anywhere", **listed))
    assert [name for name, _ in nearest_towns(bikes.coverage("Torino"))] == ["Ivrea", "Milan", "Bergamo"]
    assert [(system.name, system.credit) for system in bikes.around(IVREA).systems] == [
        ("Bici Ivrea", "CityBikes")
    ]


def test_a_town_is_not_called_uncovered_while_the_catalogue_is_down(listed, double):
    double.serve("/systems.csv", b"<html>Sorry</html>")
    bikes = Feeds(FeedSettings(feeds="anywhere", **listed))
    with pytest.raises(web.Unavailable, match="catalogue"):
        bikes.coverage("Bergamo")
    assert bikes.coverage("Milan").systems == ("Bici Milano",)


def test_the_systems_used_longest_ago_leave_memory(listed, double, monkeypatch):
    monkeypatch.setattr(feeds, "MOST_SYSTEMS", 3)
    bikes = Feeds(FeedSettings(feeds="anywhere", **listed))
    for point in [BERGAMO, MILAN, MILAN, IVREA, BERGAMO]:
        assert bikes.around(point)
    assert (calls(double, "/bergamo/station_status.json"), calls(double, "/docked/station_status.json")) == (
        2,
        1,
    )


def test_citybikes_spent_limit_leaves_the_last_data(listed, double, frozen):
    answer, start = double.routes["/v2/networks/Ivrea"][0], clock.now()
    url = double.serve(
        "/v2/networks/Ivrea", answer, headers={"ratelimit-remaining": 0, "ratelimit-reset": 900}
    )
    bikes = Feeds(FeedSettings(feeds=url))
    for seconds, sent, old in [(0, 1, False), (600, 1, True), (900, 2, False)]:
        frozen(start + seconds)
        bikes.refresh(IVREA)
        assert (len(double.requests), bikes.around(IVREA).nearest(IVREA).old) == (sent, old)


def test_the_real_catalogue_is_placed_on_the_map(data, double):
    url = double.serve("/systems.csv", (data / "geo/gbfs/systems.csv").read_bytes())
    listings = feeds.list_gbfs(url)
    assert len(listings) > 1350
    assert {x.name for x in listings if x.may_serve(TURIN)} == {"Cooltra Turin", "Dott Turin"}
    assert {x.city.name for x in listings if x.name in ("Dott Cagliari", "nextbike Praha")} == {
        "Cagliari",
        "Prague",
    }
