"""Searches over the systems that serve a place."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from dimmi_bikes import clock
from dimmi_bikes.feeds.stations import Snapshot, Station, System, Want
from dimmi_bikes.geometry import Point, distance

FRESH_SECONDS = 300  # What GBFS asks of a status.
RIDE_COST = 1 / 3  # The time of a metre ridden, in metres walked.


@dataclass(frozen=True, slots=True)
class Offer:
    """`metres` is in a straight line. `age` is the data's, in seconds; when it is `old`, the user must be told."""

    station: Station
    metres: float
    age: float
    old: bool


@dataclass(frozen=True, slots=True)
class Pair:
    """Where to take a bike and where to leave it. `leave` is None if it can be left at the destination."""

    take: Offer
    leave: Offer | None


@dataclass(frozen=True, slots=True)
class Area:
    """Some systems at one moment. `down` are those of them whose feed has stopped answering."""

    snapshots: tuple[Snapshot, ...]
    down: tuple[Snapshot, ...] = ()

    @property
    def systems(self) -> tuple[System, ...]:
        return tuple(snapshot.system for snapshot in self.snapshots)

    @property
    def stations(self) -> tuple[Station, ...]:
        return sum((snapshot.docked for snapshot in self.snapshots), ())

    def station(self, key: str) -> Station | None:
        return next((s.by_id[key] for s in self.snapshots if key in s.by_id), None)

    def nearest(self, point: Point, want: Want = "bike", skip: Collection[str] = ()) -> Offer | None:
        """The nearest within reach whose id is not in `skip`."""
        firsts = (next(self._ranked(snapshot, point, want, skip), None) for snapshot in self.snapshots)
        return min(filter(None, firsts), key=lambda offer: offer.metres, default=None)

    def pair(
        self, start: Point, end: Point, electric: bool = False, skip: Collection[str] = ()
    ) -> Pair | None:
        """The quickest walk, ride and walk within one system. None if there is none, or it rides nowhere."""

        def cost(pair: Pair) -> float:
            stop, walk = (pair.leave.station.point, pair.leave.metres) if pair.leave else (end, 0)
            return pair.take.metres + RIDE_COST * distance(pair.take.station.point, stop) + walk

        want: Want = "ebike" if electric else "bike"
        pairs = (pair for s in self.snapshots for pair in self._pairs(s, start, end, want, skip))
        best = min(pairs, key=cost, default=None)
        return None if best and best.leave and best.leave.station is best.take.station else best

    def _pairs(
        self, snapshot: Snapshot, start: Point, end: Point, want: Want, skip: Collection[str]
    ) -> Iterator[Pair]:
        returns = snapshot.system.returns
        if returns == "roundtrip_station":
            return
        leaves = _contenders(self._ranked(snapshot, end, "dock", skip))
        for floating in {False, len(snapshot.docked) < len(snapshot.entries)}:
            takes = _contenders(self._ranked(snapshot, start, want, skip, floating))
            if returns == "any_station" or not (floating or returns):
                yield from (Pair(take, leave) for take in takes for leave in leaves)
            elif snapshot.reaches(end):
                yield from (Pair(take, None) for take in takes)

    def _ranked(
        self,
        snapshot: Snapshot,
        point: Point,
        want: Want,
        skip: Collection[str],
        floating: bool | None = None,
    ) -> Iterator[Offer]:
        age = 0 if snapshot.system.sample else max(clock.now() - snapshot.updated, 0)
        old = age > FRESH_SECONDS or snapshot in self.down
        stations = (station for station in snapshot.ranked(point, want, floating) if station.id not in skip)
        return (Offer(station, distance(point, station.point), age, old) for station in stations)


def _contenders(ranked: Iterator[Offer]) -> list[Offer]:
    """By the triangle inequality, no station past these can save in riding what it costs in walking."""
    found: list[Offer] = []
    for offer in ranked:
        if found and offer.metres * (1 - RIDE_COST) > found[0].metres * (1 + RIDE_COST):
            break
        found.append(offer)
    return found
