"""Stations, distances and weather as the plain values that the wording reads."""

from collections.abc import Sequence
from typing import Any

from dimmi import Call
from dimmi_bikes.feeds import Offer, Want
from dimmi_bikes.geometry import Point
from dimmi_bikes.routes import Leg
from dimmi_bikes.services import services
from dimmi_bikes.weather import rain_ahead

OSM_SOURCES = ("extract", "geocoder", "overpass")

Facts = dict[str, Any]


def describe_bot(call: Call) -> Facts:
    """What the wording must know of the settings."""
    shared = services(call)
    return {"setup": {"sample": shared.feeds.sample, "forecasts": bool(shared.settings.weather)}}


def language_of(call: Call) -> str:
    return call.heard.language or "en"


def want_of(need: str, electric: bool) -> Want:
    """What a search needs at its first station."""
    return "dock" if need == "dock" else "ebike" if electric else "bike"


def length(call: Call, metres: float) -> str:
    """350 m, 1.2 km or 126 km, with the language's decimal sign."""
    if metres < 995:
        return f"{max(round(metres / 10), 1) * 10} m"
    kilometres = f"{metres / 1000:.{int(metres < 9950)}f} km"
    return kilometres if language_of(call).startswith("en") else kilometres.replace(".", ",")


def of_distance(call: Call, metres: float) -> Facts:
    return {"metres": round(metres), "length": length(call, metres)}


def of_leg(call: Call, leg: Leg) -> Facts:
    return of_distance(call, leg.metres) | {"minutes": leg.minutes}


def of_source(legs: Sequence[Leg]) -> Facts:
    """An estimate must say so, and a router's path is OpenStreetMap's data. A few steps are neither."""
    return {"estimated": any(leg.estimated for leg in legs), "routed": any(len(leg.path) > 2 for leg in legs)}


def of_offer(offer: Offer) -> Facts:
    station, system = offer.station, offer.station.system
    return {
        **{
            key: getattr(station, key)
            for key in ("id", "name", "point", "bikes", "ebikes", "docks", "floating")
        },
        "rent": station.link or system.link,
        "system": system.name,
        "sample": system.sample,
        "credit": system.credit,
        "credit_link": system.credit_link,
        "old_minutes": max(round(offer.age / 60), 1) if offer.old else None,
    }


def of_rain(call: Call, point: Point, minutes: float = 60) -> Facts | None:
    rain = rain_ahead(services(call).settings, point, minutes)
    return {"minutes": rain.minutes, "snow": rain.snow} if rain else None
