import pytest

NOW = 1_800_000_000


@pytest.fixture
def system(gbfs):
    """Serves a small feed: `system("name", at, stations=[{...}], vehicles=[{...}], types={id: {...}})`.

    Entries stand in a line to the north of `at`, 111 m apart, and have the ids "0", "1" and so on.
    """

    def serve(name, at, stations=(), vehicles=(), types=None, ttl=0, time=NOW):
        def placed(rows, key):
            return [{key: str(i), "lat": at[0] + i / 1000, "lon": at[1]} | row for i, row in enumerate(rows)]

        files = {"system_information": {"name": name, "url": "https://operator.example"}}
        if stations:
            counted = [
                {"name": "A", "num_bikes_available": 3, "num_docks_available": 5} | s for s in stations
            ]
            files["station_information"] = files["station_status"] = {
                "stations": placed(counted, "station_id")
            }
        if vehicles:
            files["free_bike_status"] = {"bikes": placed(vehicles, "bike_id")}
        if types:
            files["vehicle_types"] = {"vehicle_types": [{"vehicle_type_id": k} | v for k, v in types.items()]}
        return gbfs(
            name, **{file: {"last_updated": time, "ttl": ttl, "data": d} for file, d in files.items()}
        )

    return serve
