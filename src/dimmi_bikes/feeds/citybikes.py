"""Reads a network from CityBikes' own API, which takes one request where its GBFS form takes several."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dimmi_bikes import clock
from dimmi_bikes.feeds import fields
from dimmi_bikes.feeds.fields import Row, count, each, flag, moment
from dimmi_bikes.feeds.stations import Snapshot, Station, System

_CLOSED = {"offline", "maintenance", "closed", "inactive", "out_of_service", "planned", "false", "0"}


def read_network(url: str, get: Callable[..., Any], silence: float, system: System) -> Snapshot:
    network, now, prefix = get(url)["network"], clock.now(), fields.id_prefix(url)
    system = replace(system, name=system.name or fields.text(network.get("name")) or "CityBikes")
    rows = [*(network.get("stations") or []), *(network.get("vehicles") or [])]
    updated = min(max(each(rows, lambda row: moment(row["timestamp"], 0) or None), default=now), now)

    def entry(row: Row) -> Station | None:
        extra, floating = row.get("extra") or {}, "kind" in row
        heard = moment(row.get("timestamp"), updated) >= updated - silence
        works = heard and str(extra.get("status")).lower() not in _CLOSED and flag(extra.get("online"), True)
        if not floating:
            renting = works and flag(extra.get("renting"), True)
            bikes = count(row.get("free_bikes")) if renting else 0
            ebikes = min(count(extra["ebikes"]), bikes) if "ebikes" in extra else None
            docks = None if row.get("empty_slots") is None else count(row["empty_slots"])
            docks = docks if works and flag(extra.get("returning"), True) else 0
        elif works and row["kind"] in ("bike", "ebike"):
            bikes, ebikes, docks = 1, int(row["kind"] == "ebike"), 0
        else:
            return None
        name, point = fields.text(row.get("name")), fields.point(row["latitude"], row["longitude"])
        link = fields.rental_link(extra)
        return Station(f"{prefix}{row['id']}", name, point, bikes, ebikes, docks, system, floating, link)

    return Snapshot(system, each(rows, entry), updated)
