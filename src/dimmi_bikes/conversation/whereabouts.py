"""From a user's words or shared location to a spot, which a form's variable then holds as `{name, point}`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dimmi import Call, Result, repeatable
from dimmi_bikes import user
from dimmi_bikes.conversation.facts import OSM_SOURCES, describe_bot, language_of
from dimmi_bikes.feeds import Area, Station
from dimmi_bikes.geometry import Point
from dimmi_bikes.places import Place
from dimmi_bikes.places.atlas import personal_key
from dimmi_bikes.services import services
from dimmi_bikes.user import Spot, point_of
from dimmi_bikes.web import Unavailable

SLOTS = ("location", "from", "to")
KEPT_CHOICES = 10
"""Namesakes that the user has told apart, and is not asked about again."""

Doubt = Mapping[str, Any]
"""Why a question is asked again: the `words` of its last answer, and the `choices` that they fit."""


@dataclass(frozen=True, slots=True)
class _Answer:
    slot: str
    words: str
    doubt: Doubt
    """What was wrong with the last answer to this question, if anything."""
    other_doubts: Mapping[str, Doubt]


@repeatable
def resolve_place(call: Call) -> Result:
    """Settle the answer that a form has just taken, or leave in `doubts` why it must be asked again.

    The argument `mine` says that the place is where the user is, and `choice` stands in for the answer.
    """
    answer = _answer(call)
    if not call.message.location and (picked := _picked(answer.words, answer.doubt.get("choices", ()))):
        chosen = [*(call.variables.get("chosen") or {}).items(), (answer.doubt["words"].casefold(), picked)]
        return _settled(call, answer, picked) | Result({"chosen": dict(chosen[-KEPT_CHOICES:])})
    try:
        found = _find(call, answer.words, answer.slot)
    except Unavailable:
        return _doubted(call, answer, [], down=True)
    return _settled(call, answer, found[0]) if len(found) == 1 else _doubted(call, answer, found)


def _answer(call: Call) -> _Answer:
    # A form hands over one answer at a time, and those before it are spots by then.
    typed = (name for name in SLOTS if isinstance(call.variables.get(name), str))
    slot = next(typed, call.asking or "location")
    words = str(call.arguments.get("choice") or call.variables.get(slot) or "")
    doubts = dict(call.variables.get("doubts") or {})
    return _Answer(slot, words, doubts.pop(slot, {}), doubts)


def _settled(call: Call, answer: _Answer, spot: Spot) -> Result:
    result = Result({answer.slot: spot, "doubts": answer.other_doubts})
    if name := _unsaved(call, answer):
        result |= user.saved(call, name, spot)
    return result | user.moved(call, spot) if _is_mine(call, answer) else result


def _doubted(call: Call, answer: _Answer, choices: Sequence[Spot], down: bool = False) -> Result:
    unsaved = answer.words if personal_key(answer.words) in ("home", "work") else _unsaved(call, answer)
    doubt = {"words": answer.words[:100], "choices": choices, "down": down}
    doubts = {
        **answer.other_doubts,
        answer.slot: doubt | {"mine": _is_mine(call, answer), "unsaved": unsaved},
    }
    return Result({answer.slot: None, "doubts": doubts, **describe_bot(call)}, next="ask_again")


def _is_mine(call: Call, answer: _Answer) -> bool:
    """Another try at a place that was not found is still that place, unless it is the user's own location."""
    said = call.arguments.get("mine")
    return answer.slot != "to" and bool(said if call.message.location else answer.doubt.get("mine", said))


def _unsaved(call: Call, answer: _Answer) -> str | None:
    """The name that the bot asked the address of. Only a bare answer gives it: "a bike near the Mole" has moved on."""
    is_bare = answer.doubt.get("choices") or 2 * len(answer.words) >= len(call.text)
    return answer.doubt.get("unsaved") if is_bare else None


def _find(call: Call, words: str, slot: str) -> list[Spot]:
    if shared := call.message.location:
        point = Point(shared.latitude, shared.longitude)
        return [{"name": services(call).atlas.describe(point) or "", "point": point}]
    if known := (call.variables.get("chosen") or {}).get(words.casefold()):
        return [known]
    # Asked where, a user may answer with a station's name, of which the tagger marks only a half.
    whole = call.text if call.asking == slot and " - " in call.text else _with_number(words, call.text)
    return (whole != words and candidates(call, whole, slot)) or candidates(call, words, slot)


def _with_number(words: str, text: str) -> str:
    """The tagger may leave the house number out of "20 rue Amelot"."""
    if not words or words not in text:
        return words
    before, _, after = text.partition(words)
    if number := re.search(r"(?<!\S)\d{1,4},? $", before):
        return number[0] + words
    return words + number[1] if (number := re.fullmatch(r"(,? \d{1,4})[.?!]*", after)) else words


@repeatable
def confirm_position(call: Call) -> Result | None:
    return user.moved(call, last) if (last := user.position(call)) else None


def candidates(call: Call, words: str, slot: str = "location") -> list[Spot]:
    """Namesakes are looked for near the trip's start, or else the user, or else the operator's first city."""
    if saved := user.find_saved(call, words):
        return [saved]
    start = call.variables.get("from") if slot == "to" else None
    origin = start if isinstance(start, dict) else user.position(call)
    near = point_of(origin) if origin else None
    stations = _stations_near(call, near)
    near = near or (stations[0].point if stations else None)
    return [
        _found(call, place) for place in services(call).atlas.find(words, near, stations, language_of(call))
    ]


def _found(call: Call, place: Place) -> Spot:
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


def _picked(words: str, choices: Sequence[Spot]) -> Spot | None:
    """A choice's number, or words that only its label has."""
    if numbered := {str(number): each for number, each in enumerate(choices, 1)}.get(words):
        return numbered
    said = set(re.findall(r"\w+", words.casefold()))
    named = [each for each in choices if said <= set(re.findall(r"\w+", each["label"].casefold()))]
    return named[0] if len(named) == 1 else None
