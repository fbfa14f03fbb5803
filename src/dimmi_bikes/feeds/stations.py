"""What every kind of feed is read into."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dimmi_bikes.geometry import Point


@dataclass(frozen=True, slots=True)
class System:
    """One operator's bikes in one place. `returns` is GBFS's `return_constraint`, if all its bikes share one."""

    name: str
    link: str | None = None
    credit: str | None = None
    credit_link: str | None = None
    sample: bool = False
    time_zone: str | None = None
    returns: str | None = None


@dataclass(frozen=True, slots=True)
class Station:
    """A station, or one free-floating bike. The counts are what can be used: 0 where it is closed or silent.

    `bikes` includes `ebikes`, which is None if the feed does not tell. `docks` is None if there is no limit.
    """

    id: str
    name: str
    point: Point
    bikes: int
    ebikes: int | None
    docks: int | None
    system: System
    floating: bool = False
    link: str | None = None


class Snapshot:
    """A system as it was at the time `updated`, laid out for searching."""

    def __init__(self, system: System, entries: Iterable[Station], updated: float, ttl: float = 0) -> None:
        self.system, self.updated, self.ttl = system, updated, ttl
        self.by_id = {entry.id: entry for entry in entries}
        self.entries = tuple(self.by_id.values())
        self.docked = tuple(entry for entry in self.entries if not entry.floating)
        self.lats = np.array([entry.point.lat for entry in self.entries])
        self.lons = np.array([entry.point.lon for entry in self.entries])
        self.rows_with = {
            "bike": np.flatnonzero([entry.bikes > 0 for entry in self.entries]),
            "ebike": np.flatnonzero([bool(entry.ebikes) for entry in self.entries]),
            "dock": np.flatnonzero([entry.docks != 0 for entry in self.entries]),
        }
