"""Complete a day or an hour from what a form has heard before: "10 March", and then "no, the 12th"."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from dimmi.bot.bot import Bot
from dimmi.dialogue import answers
from dimmi.dialogue.state import Form, State
from dimmi.nlu import builtin
from dimmi.nlu.data import Understanding
from dimmi.turn import Slot

NEAR_HOUR, NEAR_DAY = timedelta(hours=3), timedelta(days=7)
"""A correction goes to the other half of the day, or to another month, only if it is then this near."""
INTO_PART = timedelta(hours=2)
"""From the start of a part of the day to a usual hour of it."""

_PAST = re.compile(r"\b(?:last|yesterday|since|not|ieri|scors[ao]|non)\b", re.IGNORECASE)
_ENDS = re.compile(
    r"\b(?:until|till|end|finish|back|return|out\b|checkout|departure|drop|fin[eo]|ritorno|partenza|riconsegna)",
    re.IGNORECASE,
)


def noting_part_of_day(bot: Bot, form: Form, heard: Understanding, text: str) -> Form:
    """After "tomorrow evening", an "8" is 20:00."""
    part = next((value for value in heard.entities if (value.details or {}).get("grain") == "part"), None)
    open_times = [slot for slot in _questions(bot, form, "time") if slot not in form.answered]
    says_when = form.asking in open_times or any(
        each.entity == "date" for each in (*heard.entities, *heard.slots)
    )
    if not (part and open_times and says_when) or _PAST.search(text):
        return form
    usual = datetime.combine(date.min, time.fromisoformat(part.value)) + INTO_PART
    return replace(form, near={**form.near, open_times[0]: f"{usual:%H:%M}"})


def completed(bot: Bot, state: State, text: str, heard: Understanding) -> Understanding:
    form = state.form or (state.completed if answers.starts_correction(text) else None)
    if not form or not form.near or form.node not in bot.nodes or "correct" not in bot.file.repair:
        return heard
    if len(heard.entities) > answers.MAX_VALUES:
        return heard
    language = heard.language or bot.file.language[0]

    def complete(value: Slot) -> Slot:
        earlier, follows = _earlier(bot, form, value, text)
        with suppress(ValueError, OverflowError):  # A month may lack the day, and the calendar ends.
            if earlier and value.entity == "time":
                return _hour(value, time.fromisoformat(earlier), follows)
            if earlier and value.entity == "date":
                day = _day(
                    text[value.start : value.end], language, value, date.fromisoformat(earlier), follows
                )
                return replace(value, value=day.isoformat())
        return value

    return replace(
        heard, slots=tuple(map(complete, heard.slots)), entities=tuple(map(complete, heard.entities))
    )


def _questions(bot: Bot, form: Form, kind: str | None) -> list[str]:
    return [slot for slot in bot.nodes[form.node].ask if answers.type_of(bot, form.node, slot) == kind]


def _earlier(bot: Bot, form: Form, value: Slot, text: str) -> tuple[str | None, bool]:
    """What to read a value by, and whether it comes after that rather than in its place."""
    slots = _questions(bot, form, value.entity)
    if form.stage != "asking" or answers.leads_correction(text[: value.start]):
        return next((form.near.get(slot) for slot in reversed(form.answered) if slot in slots), None), False
    if form.asking not in slots or answers.starts_correction(text):
        return None, False
    if form.asking in form.near:
        return form.near[form.asking], False
    is_same_day = value.entity == "date" or len(_questions(bot, form, "date")) < 2
    if not (is_same_day and _ENDS.search(answers.wording_of(bot, form.node, form.asking))):
        return None, False
    before = reversed(slots[: slots.index(form.asking)])
    return next((form.near[slot] for slot in before if slot in form.near), None), True


def _day(words: str, language: str, value: Slot, earlier: date, follows: bool) -> date:
    """Only a bare "12th" or "Friday" moves, and never into the past: as it was heard, it is the next one."""

    def read(today: date, asked: str) -> builtin.Mention | None:
        found = builtin.find(words, language, datetime.combine(today, time()).astimezone(), asked)
        return next((each for each in found if each.end - each.start == len(words)), None)

    heard, figure = date.fromisoformat(value.value), read(earlier, "ordinal")
    if figure and figure.entity in ("number", "ordinal"):
        steps = range(62) if follows else range(-NEAR_DAY.days, NEAR_DAY.days + 1)
        near = (day for step in steps if (day := earlier + timedelta(step)).day == heard.day)
        return max(heard, next(near, None) or earlier.replace(day=heard.day))
    days = [earlier + timedelta(shift) for shift in (0, 1)]
    readings = [date.fromisoformat(str(each.value)) for day in days if (each := read(day, "date"))]
    is_weekday = readings and all(day.weekday() == heard.weekday() for day in readings)
    return readings[0] if follows and is_weekday and heard <= earlier and words.isalpha() else heard


def _hour(value: Slot, earlier: time, follows: bool) -> Slot:
    details = value.details or {}
    if "alternative" not in details or "end" in details:
        return value
    at = datetime.fromisoformat(details["at"])
    other, before = (
        datetime.combine(at, each, at.tzinfo)
        for each in (time.fromisoformat(details["alternative"]), earlier)
    )
    after = (other - before) % timedelta(1)
    is_meant = (
        timedelta() < after <= timedelta(hours=12)
        if follows
        else min(after, timedelta(1) - after) <= NEAR_HOUR
    )
    if not is_meant:
        return value
    moved = {"alternative": value.value, "at": other.isoformat()}
    return replace(value, value=details["alternative"], details={**details, **moved})
