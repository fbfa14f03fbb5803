"""Places, addresses and shapes in SQLite, searchable by name and by area."""

import math
import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dimmi_bikes.geometry import Circle, Point
from dimmi_bikes.places import words as w
from dimmi_bikes.places.place import Place

FAMOUS = 0.5
_TABLES = """
    CREATE TABLE places (name, lat, lon, category, detail, source, id, fame);
    CREATE INDEX places_by_category ON places (category, lat, lon, fame);
    CREATE TABLE names (words, context, place, cost);
    CREATE VIRTUAL TABLE search USING fts5 (words, content='', detail=none, columnsize=0, tokenize=ascii);
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab (search, row);
    CREATE TABLE addresses (place, number, lat, lon, PRIMARY KEY (place, number)) WITHOUT ROWID;
    CREATE INDEX addresses_by_point ON addresses (lat, lon);
    CREATE VIRTUAL TABLE shapes USING rtree (id, south, north, west, east, +kind, +name, +points);
"""
_IN_BOX = "lat BETWEEN :south AND :north AND lon BETWEEN :west AND :east"
_FARNESS = "(lat - :lat) * (lat - :lat) + (lon - :lon) * (lon - :lon) * :narrowing"


class Match(NamedTuple):
    cost: float
    """0 for a place's very name."""
    place: Place
    row: int = 0


class Shape(NamedTuple):
    kind: str
    name: str
    points: NDArray[np.float32]
    """Latitude and longitude, a row for each point."""


class Gazetteer:
    def __init__(self, path: Path | None = None) -> None:
        """The file at `path`, which is made if it is missing, or else an empty one in memory."""
        new = not (path and path.exists())
        self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        self._lock = threading.Lock()
        if new:
            self._db.executescript(_TABLES)

    def add(self, place: Place, other_names: Iterable[str] = (), context: str = "") -> int:
        """Gives the place's row. `context` holds words that may be typed with a name, such as its kind."""
        values = (place.name, *place.point, place.category, place.detail, place.source, place.id, place.fame)
        row = self._db.execute("INSERT INTO places VALUES (?,?,?,?,?,?,?,?)", values).lastrowid or 0
        context = " ".join(dict.fromkeys(w.words(f"{context} {place.category} {place.detail}")))
        # A stop is named after a street or a landmark, which is more likely what is meant.
        cost = 0.35 * (place.category == "stop")
        for rank, name in enumerate(dict.fromkeys(" ".join(w.words(n)) for n in (place.name, *other_names))):
            entry = (name, context, row, cost + 0.05 * bool(rank))
            key = self._db.execute("INSERT INTO names VALUES (?,?,?,?)", entry).lastrowid
            self._db.execute("INSERT INTO search (rowid, words) VALUES (?,?)", (key, f"{name} {context}"))
        return row

    def add_addresses(self, street: int, houses: Iterable[tuple[str, float, float]]) -> None:
        rows = ((street, *house) for house in houses)
        self._db.executemany("INSERT OR IGNORE INTO addresses VALUES (?,?,?,?)", rows)

    def add_shape(self, kind: str, name: str, points: Sequence[tuple[float, float]]) -> None:
        lats, lons = zip(*points, strict=True)
        row = (min(lats), max(lats), min(lons), max(lons), kind, name, np.array(points, "<f4").tobytes())
        self._db.execute("INSERT INTO shapes VALUES (NULL,?,?,?,?,?,?,?)", row)

    def close(self) -> None:
        self._db.commit()
        self._db.close()

    def find(self, text: str, near: Point | None, typos: bool) -> list[Match]:
        """Every place and address that the text may name."""
        found = self._named(w.words(text), near, typos)
        for street, number, letter in w.house_numbers(text):
            streets = self._named(w.words(street), near, typos, only="street")
            streets = [match for match in streets if match.cost < min(m.cost for m in streets) + 0.3]
            found += filter(None, (self._house(match, number, letter) for match in streets))
        return found

    def within(self, circle: Circle, categories: Sequence[str], most: int) -> list[Place]:
        """Of each category, the `most` that are best known and then nearest to the centre."""
        query = f"""SELECT * FROM places WHERE rowid IN (SELECT rowid FROM places
            WHERE category = :category AND {_IN_BOX} AND {_FARNESS} <= (:north - :lat) * (:north - :lat)
            ORDER BY fame DESC, {_FARNESS} LIMIT :most)"""
        values = _area(circle) | {"most": most}
        return [_place(row) for each in categories for row in self._rows(query, values | {"category": each})]

    def addresses(self, circle: Circle) -> list[Place]:
        query = f"""SELECT (SELECT name FROM places WHERE rowid = place) || ' ' || number, lat, lon
            FROM addresses WHERE {_IN_BOX}"""
        return [
            Place(name, Point(lat, lon), "address") for name, lat, lon in self._rows(query, _area(circle))
        ]

    def shapes(self, box: tuple[float, float, float, float], kinds: Sequence[str]) -> list[Shape]:
        query = f"""SELECT kind, name, points FROM shapes WHERE north >= ? AND east >= ? AND south <= ? AND west <= ?
            AND kind IN ({",".join("?" * len(kinds))})"""
        rows = self._rows(query, (*box, *kinds))
        return [Shape(kind, name, np.frombuffer(points, "<f4").reshape(-1, 2)) for kind, name, points in rows]

    def _rows(self, query: str, values: Sequence[object] | dict[str, Any] = ()) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        known = defaultdict(list)
        for word in {term for (term,) in self._rows("SELECT term FROM vocabulary")} | w.KINDS:
            known[len(word)].append(word)
        return dict(known)

    def _spellings(self, word: str, slips: int) -> dict[str, float]:
        options: dict[str, float] = {}
        for length in range(len(word) - slips, len(word) + slips + 1) if slips else ():
            known = self._by_length.get(length, ())
            for other, edits, _ in process.extract(
                word, known, scorer=OSA.distance, score_cutoff=slips, limit=20
            ):
                options |= w.spellings(other, edits * w.TYPO) if length > 4 else {other: edits * w.TYPO}
        return options | w.spellings(word)

    def _named(self, typed: list[str], near: Point | None, typos: bool, only: str = "") -> list[Match]:
        if not typed:
            return []
        slips = [w.slips_allowed(word, typed) * typos for word in typed]
        found = self._search(list(map(self._spellings, typed, slips)), near, only)
        if typos and not found and not only and w.VENUES.issuperset(typed):
            # "The station" is one of the well-known ones.
            rows = self._candidates([w.spellings(word) for word in typed], near, "", FAMOUS)
            return [Match(0.4, _place(row[:8])) for row in rows if row[5] != "station" and row[3] != "street"]
        for other in w.regrouped(typed) if typos and not found else ():
            exact = self._search([{word: 0} for word in other], near, only)
            found += [match._replace(cost=match.cost + w.TYPO) for match in exact if match.cost < 0.5]
        return found

    def _search(self, typed: list[dict[str, float]], near: Point | None, only: str) -> list[Match]:
        return [
            Match(cost + extra, _place(values), row)
            for *values, row, name, context, extra in self._candidates(typed, near, only)
            if (cost := w.mismatch(typed, name.split(), context.split(), values[-1] >= FAMOUS)) is not None
        ]

    def _candidates(
        self, typed: list[dict[str, float]], near: Point | None, only: str, fame: float = 0
    ) -> list[Any]:
        wanted = " AND ".join("(" + " OR ".join(f'"{word}"' for word in options) + ")" for options in typed)
        # Short names fit best. The limit bounds the work on a word that half of the city's names have.
        query = f"""SELECT places.*, place, names.words, context, cost FROM search
            JOIN names ON names.rowid = search.rowid JOIN places ON places.rowid = place
            WHERE search MATCH :wanted AND :only IN ('', category) AND fame >= :fame
            ORDER BY length(names.words), {_FARNESS} LIMIT 400"""
        return self._rows(
            query, _area(Circle(near or Point(0, 0), 0)) | {"wanted": wanted, "only": only, "fame": fame}
        )

    def _house(self, street: Match, number: int, letter: str) -> Match | None:
        """The house with this number, or else the street at the nearest number that it has."""

        def gap(house: Any) -> tuple[int, bool, int]:
            given = house[0].casefold().replace(" ", "").replace("/", "")
            ends = [int(end) for end in re.findall(r"\d+", given.split(",")[0])[:2]] or [10**6]
            low, high = ends if len(ends) == 2 and re.match(r"\d+[-–]\d", given) else ends[:1] * 2
            same = given in (f"{number}{letter}", f"{number}{letter[:1]}")
            return max(low - number, number - high, 0) + 9 * ((number - low) % 2), not same, len(given)

        houses = self._rows("SELECT number, lat, lon FROM addresses WHERE place = ?", [street.row])
        if not houses:
            return Match(street.cost + 0.25, replace(street.place, rough=True))
        house = min(houses, key=gap)
        place = replace(street.place, point=Point(*house[1:]))
        if gap(house)[0] > 40 and len(houses) >= 10:
            return None  # The street goes on beyond the extract.
        if gap(house)[0]:
            return Match(street.cost + 0.25, replace(place, rough=True))
        return street._replace(
            place=replace(place, name=f"{place.name} {house[0]}", category="address", id="")
        )


def _area(circle: Circle) -> dict[str, Any]:
    edges = dict(zip(("south", "west", "north", "east"), circle.box(), strict=True))
    return edges | circle.centre._asdict() | {"narrowing": math.cos(math.radians(circle.centre.lat)) ** 2}


def _place(row: Sequence[Any]) -> Place:
    return Place(row[0], Point(row[1], row[2]), *row[3:])
