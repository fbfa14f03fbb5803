"""The two public lists of systems: MobilityData's catalogue of GBFS feeds, and CityBikes' networks."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from dimmi_bikes import web
from dimmi_bikes.cities import City, city_at, find_city
from dimmi_bikes.feeds import fields
from dimmi_bikes.feeds.fields import Row, each
from dimmi_bikes.geometry import Point, distance


@dataclass(frozen=True, slots=True)
class Listing:
    """A system, its town, and the operator's address that led to it."""

    name: str
    url: str
    via: str
    city: City

    def may_serve(self, point: Point) -> bool:
        return distance(point, self.city.point) <= 2.5 * self.city.radius


def list_gbfs(url: str) -> list[Listing]:
    """Those that need no credentials and can be placed: the catalogue has no coordinates."""

    def listing(row: Row) -> Listing | None:
        if row.get("Authentication Info URL") or row.get("Authentication Type"):
            return None
        # Where the location is a region or a whole country, the system's name often ends in its town.
        location, words = row["Location"], row["Name"].split()
        names = [
            location,
            *re.split(r"[,/(&]| - ", location),
            *(" ".join(words[i:]) for i in range(1, len(words))),
        ]
        city = next(filter(None, (find_city(name, country=row["Country Code"]) for name in names)), None)
        return (
            Listing(fields.text(row["Name"]), row["Auto-Discovery URL"].strip(), url, city) if city else None
        )

    table = web.fetch(url, timeout=15, read=lambda content: content.decode("utf-8-sig"))
    return _some(list(each(csv.DictReader(io.StringIO(table, newline="")), listing)))


def list_citybikes(url: str, get: Callable[..., Any]) -> list[Listing]:
    def listing(row: Row) -> Listing:
        place = row["location"]
        point, name = fields.point(place["latitude"], place["longitude"]), fields.text(place["city"])
        city = find_city(name, point, place["country"])
        if not city or distance(city.point, point) > 30_000:
            city = replace(city_at(point) or City("", place["country"], point, 0), name=name, point=point)
        return Listing(fields.text(row["name"]), f"{url.rstrip('/')}/{quote(row['id'], safe='')}", url, city)

    return _some(list(each(get(url)["networks"], listing)))


def _some(listings: list[Listing]) -> list[Listing]:
    if not listings:
        raise web.Unavailable("it lists no systems")
    return listings
