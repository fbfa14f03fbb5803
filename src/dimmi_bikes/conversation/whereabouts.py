"""From a user's words or shared location to a spot, which a form's variable then holds as `{name, point}`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dimmi import Call, Result, repeatable
from dimmi_bikes import user
from dimmi_bikes.conversation.facts import OSM_SOURCES, describe_bot, language_of
from dimmi_bikes.feeds import Area, Station
from dimmi_bikes.geometry import Point
from dimmi_bikes.places import Place
from dimmi_bikes.places.atlas import personal_key
from dimmi_bikes.services import services
from dimmi_bikes.web import Unavailable

SLOTS = ("location", "from", "to")
KEPT_CHOICES = 10
"""Namesakes that the user has told apart, and is not asked about again."""

Found = Mapping[str, Any]


@repeatable
def resolve_place(call: Call) -> Result:
    """Settle the answer that a form has just taken, or leave in `doubts` why it must be asked again.

    The argument `mine` says that the place is where the user is, and `choice` picks one of the last candidates.
    """
    # A form hands over one answer at a time, and those before it are spots by then.
    typed = [name for name in SLOTS if isinstance(call.variables.get(name), str)]
    slot = typed[0] if typed else call.asking or "location"
    words = str(call.arguments.get("choice") or call.variables.get(slot) or "")
    doubts = dict(call.variables.get("doubts") or {})
    doubt, down = doubts.pop(slot, {}), False
    # Another try at a place that was not found is still that place, unless it is the user's own location.
    mine = (
        call.arguments.get("mine") if call.message.location else doubt.get("mine", call.arguments.get("mine"))
    )
    mine = bool(mine) and slot != "to"
    # Only a bare answer says where home is. "A bike near the Mole" has moved on.
    unsaved = doubt.get("unsaved") if doubt.get("choices") or 2 * len(words) >= len(call.text) else None
    try:
        found, settled = _find(call, words, slot, doubt)
    except Unavailable:
        found, settled, down = [], Result(), True
    if len(found) != 1:
        unsaved = words if personal_key(words) in ("home", "work") else unsaved
        doubts[slot] = {
            "words": words[:100],
            "choices": found,
            "mine": mine,
            "down": down,
            "unsaved": unsaved,
        }
        return Result({slot: None, "doubts": doubts, **describe_bot(call)}, next="ask_again")
    if unsaved:
        settled |= user.save_place(replace(call, variables={"place_name": unsaved, "location": found[0]}))
    if mine:
        settled |= user.moved(call, spot_of(found[0]))
    return settled | Result({slot: found[0], "doubts": doubts})


def _find(call: Call, words: str, slot: str, doubt: Found) -> tuple[Sequence[Found], Result]:
    """The candidates, and what notes a choice among the last ones."""
    chosen = call.variables.get("chosen") or {}
    if shared := call.message.location:
        point = Point(shared.latitude, shared.longitude)
        return [{"name": services(call).atlas.describe(point) or "", "point": point}], Result()
    if picked := _picked(words, doubt.get("choices", ())):
        kept = [*chosen.items(), (doubt["words"].casefold(), picked)][-KEPT_CHOICES:]
        return [picked], Result({"chosen": dict(kept)})
    if known := chosen.get(words.casefold()):
        return [known], Result()
    # Asked where, a user may answer with a station's name, of which the tagger marks only a half.
    whole = call.text if call.asking == slot and " - " in call.text else _with_number(words, call.text)
    return (whole and candidates(call, whole, slot)) or candidates(call, words, slot), Result()


def _with_number(words: str, text: str) -> str | None:
    """The tagger may leave the house number out of "20 rue Amelot"."""
    name = re.escape(words)
    found = re.search(rf"(?<!\S)\d{{1,4}},? {name}|{name},? \d{{1,4}}(?=[.?!]*$)", text)
    return found[0] if found and words else None


@repeatable
def confirm_position(call: Call) -> Result | None:
    last = user.position(call)
    return user.moved(call, last[0]) if last else None


def spot_of(found: Found) -> user.Spot:
    return user.Spot(found["name"], Point(*found["point"]))


def candidates(call: Call, words: str, slot: str = "location") -> list[Found]:
    """Namesakes are looked for near the trip's start, or else the user, or else the operator's first city."""
    if saved := user.find_saved(call, words):
        return [{"name": saved.name, "point": saved.point}]
    shared, last = services(call), user.position(call)
    start = call.variables.get("from") if slot == "to" else None
    near = Point(*start["point"]) if isinstance(start, dict) else last[0].point if last else None
    stations = _stations_near(call, near)
    near = near or (stations[0].point if stations else None)
    return [
        _found(call, place)
        for place in shared.atlas.find(words, near, stations=stations, language=language_of(call))
    ]


def _found(call: Call, place: Place) -> Found:
    """Distances from a whole town would mislead, so its name says that they are from the centre."""
    centre = call.variables["town_centre"].get(language_of(call), "{town}")
    name = centre.replace("{town}", place.name) if place.source == "city" else place.name
    notes = {"osm": place.source in OSM_SOURCES, "rough": place.rough}
    return {"name": name, "label": place.label, "point": place.point, **notes}


def _stations_near(call: Call, point: Point | None) -> Sequence[Station]:
    feeds = services(call).feeds
    with suppress(Unavailable):
        if point and (area := feeds.around(point)):
            return area.stations
    return Area(tuple(each for area in feeds.areas() for each in area.snapshots)).stations


def _picked(words: str, choices: Sequence[Found]) -> Found | None:
    """A choice's number, or words that only its label has."""
    if numbered := {str(number): each for number, each in enumerate(choices, 1)}.get(words):
        return numbered
    said = set(re.findall(r"\w+", words.casefold()))
    named = [each for each in choices if said <= set(re.findall(r"\w+", each["label"].casefold()))]
    return named[0] if len(named) == 1 else None
