"""Points on the Earth and the distances between them. Angles are degrees and lengths are metres."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS = 6_371_008.8
METRES_PER_DEGREE = math.radians(EARTH_RADIUS)
WINDS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


class Point(NamedTuple):
    lat: float
    lon: float


@dataclass(frozen=True, slots=True)
class Circle:
    centre: Point
    radius: float

    def __contains__(self, point: Point) -> bool:
        return distance(self.centre, point) <= self.radius

    def box(self) -> tuple[float, float, float, float]:
        """South, west, north and east."""
        lat, lon = self.centre
        up = self.radius / METRES_PER_DEGREE
        across = up / math.cos(math.radians(lat))
        return lat - up, lon - across, lat + up, lon + across


def distances(origin: Point, lats: ArrayLike, lons: ArrayLike) -> NDArray[np.float64]:
    """From one point to many, by the haversine formula."""
    lat, lon = np.radians(origin)
    lats, lons = np.radians(lats, dtype=float), np.radians(lons, dtype=float)
    chord = np.sin((lats - lat) / 2) ** 2 + np.cos(lat) * np.cos(lats) * np.sin((lons - lon) / 2) ** 2
    metres: NDArray[np.float64] = 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(chord, 1)))
    return metres


def distance(a: Point, b: Point) -> float:
    # For one pair, `math` is ten times quicker than NumPy.
    lat_a, lat_b, across = math.radians(a.lat), math.radians(b.lat), math.radians(b.lon - a.lon)
    chord = math.sin((lat_b - lat_a) / 2) ** 2 + math.cos(lat_a) * math.cos(lat_b) * math.sin(across / 2) ** 2
    return 2 * EARTH_RADIUS * math.asin(math.sqrt(min(chord, 1)))


def distance_to_line(point: Point, line: ArrayLike) -> float:
    """To the nearest spot on a line of points, close enough for the Earth to be flat."""
    plane = (np.asarray(line, float) - point) @ (1, 1j * math.cos(math.radians(point.lat)))
    starts, steps = plane[:-1], np.diff(plane)
    shares = np.clip(-(starts * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-30), 0, 1)
    return float(abs(starts + shares * steps).min()) * METRES_PER_DEGREE


def compass(origin: Point, target: Point) -> str:
    """Where the target lies, as one of `WINDS`."""
    east = (target.lon - origin.lon) * math.cos(math.radians(origin.lat))
    eighths = round(math.atan2(east, target.lat - origin.lat) / (math.pi / 4))
    return WINDS[eighths % 8]


def circle_around(start: Point, end: Point, margin: float = 250) -> Circle:
    """The circle that covers a trip and a margin around its ends (Mensio 2018, Figure 3.5)."""
    centre = Point((start.lat + end.lat) / 2, (start.lon + end.lon) / 2)
    return Circle(centre, distance(start, end) / 2 + margin)
