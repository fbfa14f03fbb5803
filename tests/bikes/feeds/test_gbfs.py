import pytest

from dimmi_bikes import clock
from dimmi_bikes.feeds import Feeds, FeedSettings
from dimmi_bikes.geometry import Point

HERE, THERE = Point(45.07, 7.68), Point(45.08, 7.68)
BIKE = {"form_factor": "bicycle", "propulsion_type": "human"}
TYPES = {"b": BIKE, "e": BIKE | {"propulsion_type": "electric_assist"}, "s": {"form_factor": "scooter"}}


def area(*urls, **settings):
    return Feeds(FeedSettings(feeds=urls, **settings)).around(HERE)


def offered(area, want):
    ids = []
    while offer := area.nearest(HERE, want, ids):
        ids.append(offer.station.id)
    return "".join(key[-1] for key in ids)


def test_flags_and_silence_decide_what_a_station_offers(system):
    stations = [
        {"is_installed": 0},
        {"is_renting": False},
        {"is_returning": "false"},
        {"last_reported": "2027-01-15T06:00:00"},  # Two hours before the file.
        {"last_reported": 1_799_999_990_000, "num_docks_available": None},
        {"num_bikes_available": -1, "num_docks_available": "2"},
    ]
    url = system("a", HERE, stations)
    assert (offered(area(url), "bike"), offered(area(url), "dock")) == ("24", "145")
    assert offered(area(url, silent_minutes=180), "bike") == "234"


def test_a_malformed_entry_costs_only_itself(system):
    stations = [
        {"lat": None},
        {"lat": 0, "lon": 0},
        {"lat": "nan"},
        {"num_bikes_available": "many"},
        {"lon": "7.68"},
    ]
    assert offered(area(system("a", HERE, stations)), "bike") == "4"


def test_only_free_bicycles_are_offered(system):
    vehicles = [
        {"vehicle_type_id": "s"},
        {"vehicle_type_id": "e", "is_reserved": 1},
        {"vehicle_type_id": "e", "is_disabled": True},
        {"vehicle_type_id": "b"},
        {"vehicle_type_id": "e"},
        {"vehicle_type_id": "e", "last_reported": 1_700_000_000},
        {"vehicle_type_id": "motorbike"},
        {},
    ]
    found = area(system("a", HERE, vehicles=vehicles, types=TYPES))
    assert [offered(found, want) for want in ("bike", "ebike", "dock")] == ["34", "4", ""]


def test_version_1_names_a_scooter_in_a_field_of_its_own(system):
    vehicles = [{"vehicle_type": "scooter"}, {"vehicle_type": "bike"}, {}]
    assert offered(area(system("a", HERE, vehicles=vehicles)), "bike") == "12"


def test_a_docked_vehicle_counts_at_its_station_and_only_while_that_rents(system):
    vehicles = [{"vehicle_type_id": kind, "station_id": at, "lat": None} for kind, at in ["e0", "s0", "b1"]]
    found = area(system("a", HERE, [{}, {"is_renting": 0}], vehicles, TYPES))
    assert [(station.bikes, station.ebikes) for station in found.stations] == [(1, 1), (0, 0)]
    assert offered(found, "bike") == "0"


def test_ebikes_are_unknown_unless_the_feed_tells(system):
    stations = [{}, {"num_ebikes_available": 2}, {"num_bikes_available_types": {"electric": 1, "classic": 2}}]
    assert [(s.bikes, s.ebikes) for s in area(system("a", HERE, stations)).stations] == [
        (3, None),
        (3, 2),
        (3, 1),
    ]


def test_a_rental_link_is_a_web_address(system):
    links = [
        {"web": "https://rent.example/0"},
        {"web": "javascript:alert(1)"},
        {"ios": "a://1", "android": "a://1"},
    ]
    found = area(system("a", HERE, [{"rental_uris": link} for link in links]))
    assert [station.link for station in found.stations] == ["https://rent.example/0", None, None]
    assert found.systems[0].link == "https://operator.example"


def test_a_trip_stays_within_one_system(system):
    near_start = system("a", HERE, [{"num_docks_available": 0}])
    whole_way = system("b", Point(45.072, 7.68), [{}] * 9)
    found = area(near_start, whole_way)
    pair = found.pair(HERE, THERE)
    assert found.nearest(HERE).station.system.name == "a"
    assert [(offer.station.system.name, offer.station.id[-1]) for offer in (pair.take, pair.leave)] == [
        ("b", "0"),
        ("b", "8"),
    ]
    assert found.pair(HERE, Point(45.0705, 7.68)) is None


@pytest.mark.parametrize(
    ("returns", "ends"),
    [(None, "anywhere"), ("hybrid", "anywhere"), ("any_station", "docked"), ("roundtrip_station", None)],
)
def test_a_floating_bike_is_left_where_its_operator_allows(system, returns, ends):
    stations, types = (
        [{"lat": 45.081, "num_bikes_available": 0}],
        {"b": BIKE | {"return_constraint": returns}},
    )
    pair = area(system("a", HERE, stations, [{}], types)).pair(HERE, THERE)
    assert (pair and ("docked" if pair.leave else "anywhere")) == ends


def test_citybikes_vehicles_and_its_odd_timestamps(double, frozen, monkeypatch):
    monkeypatch.setenv("CITYBIKES_KEY", "k")
    row = {"latitude": 45.07, "longitude": 7.68, "timestamp": "2027-01-15T07:59:00.000000+00:00Z"}
    station = row | {"name": "A", "free_bikes": 4, "empty_slots": None}
    stations = [
        station | {"id": 0, "extra": {"renting": 0, "returning": 1}},
        station | {"id": 1, "extra": {"ebikes": 1, "returning": False}},
        station | {"id": 2, "timestamp": "2027-01-14T07:59:00Z"},
    ]
    vehicles = [row | {"id": 3, "kind": "scooter"}, row | {"id": 4, "kind": "ebike", "latitude": 45.071}]
    frozen(1_800_000_000)
    url = double.serve("/v2/networks/a", {"network": {"stations": stations, "vehicles": vehicles}})
    found = area(url, citybikes=f"{double.url}/v2/networks")
    assert [offered(found, want) for want in ("bike", "ebike", "dock")] == ["14", "14", "0"]
    assert found.nearest(HERE).age == clock.now() - 1_799_999_940
    assert double.requests[0].headers["x-api-key"] == "k"
