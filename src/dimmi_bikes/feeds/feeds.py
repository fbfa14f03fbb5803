"""The systems that a bot serves, and which of them answer for a place."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from dimmi_bikes import clock
from dimmi_bikes.cities import City, city_at, find_city
from dimmi_bikes.feeds.area import Area
from dimmi_bikes.feeds.catalogue import Listing, list_citybikes, list_gbfs
from dimmi_bikes.feeds.kept import PATIENCE, Kept, renew
from dimmi_bikes.feeds.sample import read_sample
from dimmi_bikes.feeds.settings import KEYWORDS, FeedSettings
from dimmi_bikes.feeds.sources import Source, getter, open_source
from dimmi_bikes.feeds.stations import REACH
from dimmi_bikes.geometry import Point, distance
from dimmi_bikes.town_index import open_index
from dimmi_bikes.web import Unavailable

OLDEST_SECONDS = 6 * 3600
MOST_SYSTEMS, MOST_ENTRIES = 100, 100_000
DAY = 86_400
REGION = 50_000
"""Metres from a town within which its system may have stations."""


@dataclass(frozen=True, slots=True)
class Coverage:
    """The names of a town's systems; if it has none, the nearest towns that have, with their distances."""

    city: City
    systems: tuple[str, ...]
    nearest: tuple[tuple[City, float], ...] = ()
    unsure: bool = False
    """Whether a feed that has never answered may be this town's."""


class Feeds:
    """Contacts nothing until it is asked. Safe to share between threads."""

    def __init__(self, settings: FeedSettings) -> None:
        open_index()  # Its first building takes longer than an answer may.
        self._settings = settings
        self.sample, self._anywhere = "sample" in settings.feeds, "anywhere" in settings.feeds
        urls = [entry for entry in settings.feeds if "/" in entry]
        self._towns = [
            t for entry in settings.feeds if entry not in (*KEYWORDS, *urls) and (t := find_city(entry))
        ]
        self._given = [open_source(settings, url, via=url) for url in dict.fromkeys(urls)]
        if self.sample:
            self._given.append(Kept("the sample", lambda: (read_sample(), math.inf), math.inf))
        self._lists: list[Kept[list[Listing]]] = []
        if self._anywhere or self._towns:
            if url := settings.catalogue:
                self._add_list("the GBFS catalogue", partial(list_gbfs, url))
            if url := settings.citybikes:
                self._add_list("CityBikes", partial(list_citybikes, url, getter(settings, url, True)))
        self._found: OrderedDict[str, Source] = OrderedDict()
        self._lock = threading.Lock()

    def around(self, point: Point, metres: float = REACH) -> Area | None:
        """None if no system is within reach. Raises `Unavailable` if there may be one, but there is no data."""
        return self._around(point, metres, time.monotonic() + PATIENCE)

    def areas(self) -> list[Area]:
        """What the operator named, as far as there is data for it."""
        deadline = time.monotonic() + PATIENCE
        renew([*self._given, *self._lists], deadline)
        named = [[source] for source in self._given]
        named += [self._listed(town.point, town.radius, deadline) for town in self._towns]
        return [area for area in map(_area, named) if area.snapshots]

    def towns(self) -> list[City]:
        """Where the systems that the operator named are. "anywhere" names none."""
        deadline = time.monotonic() + PATIENCE
        renew([*self._given, *self._lists], deadline)
        towns = (t for t in self._towns if _area(self._listed(t.point, t.radius, deadline)).snapshots)
        return list(dict.fromkeys([*towns, *self._homes()]))

    def coverage(self, place: str | Point) -> Coverage | None:
        """None for a name that is no known town. A point far from every town gets a town with no name."""
        deadline = time.monotonic() + PATIENCE
        renew(self._given, deadline)
        served = self._homes()
        if isinstance(place, str):
            city = find_city(place, near=next((town.point for town in served + self._towns), None))
            if city is None:
                return None
            point, metres = city.point, city.radius
        else:
            city, point, metres = city_at(place) or City("", "", place, 0), place, REACH
        try:
            area, unsure = self._around(point, metres, deadline), False
        except Unavailable:
            named = (distance(point, town.point) < REGION for town in served + self._towns)
            if self._anywhere or not served or any(named):
                raise
            area, unsure = None, True
        if area:
            return Coverage(city, tuple(dict.fromkeys(system.name for system in area.systems)))
        towns = {(town.name, town.country): town for town in [*self._near_towns(city, deadline), *served]}
        nearest = sorted(((t, distance(point, t.point)) for t in towns.values()), key=lambda pair: pair[1])
        return Coverage(city, (), tuple(nearest[:3]), unsure)

    def refresh(self, point: Point | None = None) -> None:
        """Renews the systems that are due, at a point or else all in use, and waits. An answer need not."""
        with self._lock:
            sources = [*self._given, *self._found.values()]
        sources = [s for s in sources if not (point and s.value) or s.value.reaches(point)]
        renew(sources, time.monotonic() + PATIENCE, even_if_warm=True)

    def _homes(self) -> list[City]:
        snapshots = (source.value for source in self._given if source.value and source.value.entries)
        centres = (Point(*np.median(s.points, axis=0).round(2).tolist()) for s in snapshots)
        return [*filter(None, map(city_at, centres))]

    def _add_list(self, name: str, read: Callable[[], list[Listing]]) -> None:
        def load() -> tuple[list[Listing], float]:
            wanted = [x for x in read() if self._anywhere or any(x.may_serve(t.point) for t in self._towns)]
            return wanted, DAY

        self._lists.append(Kept(name, load, warm=30 * DAY))

    def _around(self, point: Point, metres: float, deadline: float) -> Area | None:
        # A system with no entries yet may be anywhere.
        sources = [
            s for s in self._given if not (s.value and s.value.entries) or s.value.reaches(point, metres)
        ]
        known = {source.value for source in sources if source.value and source.value.entries}
        renew([*sources, *self._lists], deadline)
        sources += self._listed(point, metres, deadline)
        sources = [s for s in sources if not s.value or s.value in known or s.value.reaches(point, metres)]
        if (area := _area(sources)).snapshots:
            return area
        if missing := [s.name for s in sources] + [kept.name for kept in self._lists if kept.value is None]:
            raise Unavailable(f"no recent data from {missing[0]}")
        return None

    def _listed(self, point: Point, metres: float, deadline: float) -> list[Source]:
        sources: list[Source] = []
        for kept in self._lists:
            sources += self._open((x for x in kept.value or () if x.may_serve(point)), deadline)
            # CityBikes repeats the catalogue's docked systems, and its requests are few.
            if any(s.docked and s.reaches(point, metres) for s in _area(sources).snapshots):
                break
        return sources

    def _near_towns(self, city: City, deadline: float) -> list[City]:
        """The lists also hold cars, scooters and dead feeds, so the nearest systems are looked at."""
        towns = []
        for kept in self._lists:
            others = (x for x in kept.value or () if x.city != city)
            nearest = sorted(others, key=lambda x: distance(city.point, x.city.point))
            nearest = nearest[: 3 if kept.name == "CityBikes" else 12]
            for listing, source in zip(nearest, self._open(nearest, deadline), strict=True):
                if any(s.reaches(listing.city.point, listing.city.radius) for s in _area([source]).snapshots):
                    towns.append(listing.city)
        return towns

    def _open(self, listings: Iterable[Listing], deadline: float) -> list[Source]:
        sources = []
        with self._lock:
            for listing in listings:
                known = self._found.pop(listing.url, None)
                sources.append(known or open_source(self._settings, listing.url, listing.via, listing.name))
                self._found[listing.url] = sources[-1]
            while len(self._found) > len(sources) and (
                len(self._found) > MOST_SYSTEMS
                or sum(len(s.value.entries) for s in self._found.values() if s.value) > MOST_ENTRIES
            ):
                self._found.popitem(last=False)
        renew(sources, deadline)
        return sources


def _area(sources: list[Source]) -> Area:
    oldest = clock.now() - OLDEST_SECONDS
    usable = {
        snapshot: source.down
        for source in sources
        if (snapshot := source.value)
        and snapshot.entries
        and (snapshot.system.sample or snapshot.updated > oldest)
    }
    return Area(tuple(usable), tuple(snapshot for snapshot, down in usable.items() if down))
