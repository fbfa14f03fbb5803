"""Every recorded feed against a plain search of its raw files, which shares no code with the client."""

import csv
import gzip
import json
import math
import random
from datetime import UTC, datetime

import jsonschema
import pytest

from dimmi_bikes import web
from dimmi_bikes.feeds import Feeds, FeedSettings
from dimmi_bikes.geometry import Point


def metres(a, b):
    def vector(lat, lon):
        lat, lon = math.radians(lat), math.radians(lon)
        return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)

    return 2 * 6_371_008.8 * math.asin(math.dist(vector(*a), vector(*b)) / 2)


def load(data, path):
    return json.loads((data / "geo" / path).read_bytes())


def table(sites, status, bikes=None, ebikes=lambda row: 0):
    """Rows of (id, position, usable counts by want)."""
    where = {row["station_id"]: (row["lat"], row["lon"]) for row in sites["data"]["stations"]}
    at, rows = status.get("last_updated") or status["lastUpdatedOther"], []
    for row in status["data"]["stations"]:
        if row["station_id"] in where and row["is_installed"] and at - row["last_reported"] <= 3600:
            counts = {
                "bike": row["is_renting"] * (bikes(row) if bikes else row["num_bikes_available"]),
                "ebike": row["is_renting"] * ebikes(row),
                "dock": row["is_returning"] * row["num_docks_available"],
            }
            rows.append((str(row["station_id"]), where[row["station_id"]], counts))
    return rows


def ranking(rows, point, want):
    found = sorted((metres(point, at), key, counts[want], at) for key, at, counts in rows if counts[want])
    return [row for row in found if row[0] <= 5000]


def assert_agrees(url, rows, points=12, near=(), wants=("bike", "ebike", "dock")):
    feeds, chance, offers = Feeds(FeedSettings(feeds=url)), random.Random(0), 0
    spots = [*near, *(chance.choice(rows)[1] for _ in range(points))]
    for lat, lon in spots:
        point = Point(lat + chance.gauss(0, 0.0005), lon + chance.gauss(0, 0.0005))
        area = feeds.around(point)
        for want in wants:
            skip = []
            for far, key, number, _ in [*ranking(rows, point, want), (None,) * 4][:3]:
                offer = area.nearest(point, want, skip)
                if key is None:
                    assert offer is None
                    break
                station = offer.station
                counts = {"bike": station.bikes, "ebike": station.ebikes, "dock": station.docks}
                assert station.id.endswith(f":{key}")
                assert (offer.metres, counts[want], offer.old) == (
                    pytest.approx(far, abs=0.01),
                    number,
                    False,
                )
                skip.append(station.id)
                offers += 1
    assert offers >= points
    return feeds


def recording(data, name):
    return [load(data, f"gbfs/feeds/{name}/station_{part}.json") for part in ("information", "status")]


@pytest.mark.parametrize("name", ["oslo", "helsinki", "lillestrom"])
def test_a_docked_feed_gives_the_nearest_three(data, recorded, name):
    assert_agrees(recorded(name), table(*recording(data, name)))


def test_paris_passes_over_its_closed_and_silent_stations(data, recorded):
    sites, status = recording(data, "paris-velib")
    rows = table(sites, status, ebikes=lambda row: row["num_bikes_available_types"][1]["ebike"])
    usable = {key for key, _, counts in rows if counts["bike"] or counts["dock"]}
    others = [(s["lat"], s["lon"]) for s in sites["data"]["stations"] if str(s["station_id"]) not in usable]
    assert len(others) > 20
    feeds = assert_agrees(recorded("paris-velib"), rows, near=others)
    assert len(feeds.areas()[0].stations) > 1430
    assert feeds.coverage("Parigi").systems == ("Paris",)


def test_the_pair_for_a_trip_is_the_quickest_of_all(data, recorded):
    rows, chance = table(*recording(data, "oslo")), random.Random(1)
    (area,), not_the_nearest = Feeds(FeedSettings(feeds=recorded("oslo"))).areas(), 0
    for _ in range(8):
        start, end = (Point(chance.uniform(59.905, 59.94), chance.uniform(10.70, 10.79)) for _ in range(2))
        takes, leaves = ranking(rows, start, "bike"), ranking(rows, end, "dock")
        _, take, leave = min(
            (a[0] + metres(a[3], b[3]) / 3 + b[0], a[1], b[1]) for a in takes for b in leaves
        )
        pair = area.pair(start, end)
        assert [offer.station.id.split(":")[1] for offer in (pair.take, pair.leave)] == [take, leave]
        not_the_nearest += (take, leave) != (takes[0][1], leaves[0][1])
    assert not_the_nearest


def test_oslo_with_vehicle_types_that_no_file_describes(data, recorded):
    status = load(data, "gbfs/feeds/oslo/station_status_2025_v2.3.json")
    rows = table(
        recording(data, "oslo")[0], status, ebikes=lambda row: row["vehicle_types_available"][1]["count"]
    )
    assert_agrees(recorded("oslo", station_status=status), rows)


@pytest.mark.parametrize("step", [110, pytest.param(1, marks=pytest.mark.slow)])
def test_oslo_through_a_week(data, recorded, step):
    sites = recording(data, "oslo")[0]
    with gzip.open(data / "geo/gbfs/feeds/oslo/station_status_week.jsonl.gz") as lines:
        for status in map(json.loads, list(lines)[::step]):
            assert_agrees(recorded("oslo", station_status=status), table(sites, status), points=4)


@pytest.mark.parametrize("step", [37, pytest.param(1, marks=pytest.mark.slow)])
def test_milan_served_as_docked_version_3(data, gbfs, step):
    def read(name):
        return list(
            csv.DictReader((data / "geo/stations/milan-bikemi" / name).read_text("utf-8").splitlines())
        )

    where, history = {row["station_id"]: row for row in read("stations.csv")}, {}
    for row in read("availability.csv"):
        history.setdefault(row["timestamp"], []).append(row)
    for time, snapshot in list(history.items())[::step]:
        at = datetime.fromisoformat(time).replace(tzinfo=UTC).isoformat()
        sites, states, rows = [], [], []
        for row in snapshot:
            key, bikes, docks = (
                row["station_id"],
                int(row["num_bikes_available"]),
                int(row["num_docks_available"]),
            )
            states.append(
                {
                    "station_id": key,
                    "num_vehicles_available": bikes,
                    "num_docks_available": docks,
                    "last_reported": at,
                }
                | dict.fromkeys(["is_installed", "is_renting", "is_returning"], True)
            )
            if site := where.get(key):
                lat, lon, name = (
                    float(site["lat"]),
                    float(site["lon"]),
                    [{"text": site["name"], "language": "it"}],
                )
                sites.append({"station_id": key, "name": name, "lat": lat, "lon": lon})
                rows.append((key, (lat, lon), {"bike": bikes, "ebike": 0, "dock": docks}))
        files = {
            name: {"last_updated": at, "ttl": 10, "version": "3.0", "data": {"stations": stations}}
            for name, stations in [("station_information", sites), ("station_status", states)]
        }
        web.forget()
        feeds = assert_agrees(gbfs("milan", **files), rows, points=4)
    for name, file in files.items():
        jsonschema.validate(file, load(data, f"gbfs/schemas/v3.0/{name}.json"))
    assert "19 - Italia - Santa Sofia" in [station.name for station in feeds.areas()[0].stations]


def test_the_specifications_docks_and_counts_are_those_for_bicycles(data, recorded):
    rows = [("TST:Station:1", (12.34, 45.67), {"bike": 0, "ebike": 0, "dock": 1})]
    rows += [("TST:Station:2", (11.34, 44.67), {"bike": 4, "ebike": 0, "dock": 2})]
    feeds = assert_agrees(recorded("v2.3"), rows)
    assert feeds.around(Point(59.9147, 10.7605)) is None  # Where its one vehicle, a broken scooter, stands.


def test_the_specifications_free_floating_bikes(data, recorded):
    vehicles = load(data, "gbfs/spec-examples/v3.0/vehicle_status.json")["data"]["vehicles"]
    rows = [
        (row["vehicle_id"], (row["lat"], row["lon"]), {"bike": 1, "ebike": 1})
        for row in vehicles
        if row["vehicle_type_id"] == "ebicycle_paris" and not row["is_reserved"] and not row["is_disabled"]
    ]
    (area,) = assert_agrees(recorded("v3.0"), rows, wants=["bike", "ebike"]).areas()
    pair = area.pair(Point(48.8463, 2.3324), Point(48.8556, 2.3563))
    assert (pair.take.station.link, pair.leave) == ("https://berlin.example.page.link/Vbaff", None)


@pytest.mark.parametrize("described", [True, False])
def test_stavangers_cars_are_never_offered(recorded, double, described):
    feeds = Feeds(FeedSettings(feeds=recorded("stavanger-getaround")))
    if not described:
        del double.routes["/stavanger-getaround/vehicle_types.json"]
    assert feeds.around(Point(58.97, 5.73)) is None
    assert feeds.coverage("Stavanger").systems == ()


def test_turin_on_citybikes_leaves_out_offline_stations_and_gives_credit(data, double, frozen):
    network = load(data, "responses/citybikes/to-bike.json")
    frozen(datetime(2021, 5, 24, 7, 46, tzinfo=UTC).timestamp())
    rows = [
        (
            s["id"],
            (s["latitude"], s["longitude"]),
            {"bike": s["free_bikes"] * on, "ebike": 0, "dock": s["empty_slots"] * on},
        )
        for s in network["network"]["stations"]
        for on in [s["extra"]["status"] == "online"]
    ]
    feeds = assert_agrees(double.serve("/v2/networks/to-bike", network), rows, near=[row[1] for row in rows])
    (system,) = feeds.areas()[0].systems
    assert (system.name, system.credit, system.credit_link) == ("[TO]BIKE", "CityBikes", "https://citybik.es")
    assert len(double.requests) == 1


@pytest.mark.parametrize("name", ["helsinki", "lillestrom", "stavanger-getaround"])
def test_the_recorded_discovery_files_are_refused_for_their_file_addresses(data, double, caplog, name):
    url = double.serve("/gbfs.json", load(data, f"gbfs/feeds/{name}/gbfs.json"))
    with pytest.raises(web.Unavailable):
        Feeds(FeedSettings(feeds=url)).around(Point(60, 11))
    assert "not HTTP" in caplog.text


@pytest.mark.parametrize(("name", "version"), [("lillestrom", "2.2"), ("v2.3", "2.3"), ("v3.0", "3.0")])
def test_what_the_double_serves_passes_the_official_schemas(data, recorded, double, name, version):
    recorded(name, live=True)
    for path, (file, *_) in double.routes.items():
        jsonschema.validate(file, load(data, f"gbfs/schemas/v{version}/{path.split('/')[-1]}"))
