"""Complete a day or an hour from a form's earlier answer: "10 March", and then "no, the 12th"."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from dimmi.bot.bot import Bot
from dimmi.dialogue import answers
from dimmi.dialogue.state import State
from dimmi.nlu import builtin
from dimmi.nlu.data import Understanding
from dimmi.turn import Slot

NEAR = timedelta(hours=3)
"""An hour that could be in either half of the day takes the one in which it is this close to the earlier time."""


def completed(bot: Bot, state: State, text: str, heard: Understanding) -> Understanding:
    corrects = answers.starts_correction(text)
    form = state.form or (state.completed if corrects else None)
    if not form or form.node not in bot.nodes:
        return heard
    answered = [slot for slot in form.answered if slot in bot.nodes[form.node].ask]
    earlier = {answers.type_of(bot, form.node, slot): state.variables.get(slot) for slot in answered}
    goes_on = form is state.form and form.stage == "asking" and form.asking not in answered and not corrects
    language = heard.language or bot.file.language[0]

    def complete(value: Slot) -> Slot:
        before = earlier.get(value.entity)
        with suppress(
            ValueError
        ):  # A case may have set the variable to anything, and a month may lack the day.
            if value.entity == "time" and isinstance(before, str):
                return _hour_near(value, time.fromisoformat(before))
            if value.entity == "date" and isinstance(before, str) and _is_figure(text, value, language):
                return _day_by(value, date.fromisoformat(before), goes_on)
        return value

    return replace(
        heard, slots=tuple(map(complete, heard.slots)), entities=tuple(map(complete, heard.entities))
    )


def _is_figure(text: str, value: Slot, language: str) -> bool:
    words = text[value.start : value.end]
    found = builtin.find(words, language, datetime.now(UTC), "ordinal")
    return any(each.entity in ("number", "ordinal") and each.end - each.start == len(words) for each in found)


def _day_by(value: Slot, earlier: date, follows: bool) -> Slot:
    """The day in the earlier answer's month, or the first such day from it on. It never moves into the past."""
    heard = date.fromisoformat(value.value)
    if follows and heard.day < earlier.day:
        earlier = earlier.replace(day=28) + timedelta(4)
    return replace(value, value=max(heard, earlier.replace(day=heard.day)).isoformat())


def _hour_near(value: Slot, earlier: time) -> Slot:
    details = value.details or {}
    if "alternative" not in details or "end" in details:
        return value
    at = datetime.fromisoformat(details["at"])
    other = datetime.combine(at, time.fromisoformat(details["alternative"]), at.tzinfo)
    if abs(other - datetime.combine(at, earlier, at.tzinfo)) > NEAR:
        return value
    moved = {"alternative": value.value, "at": other.isoformat()}
    return replace(value, value=details["alternative"], details={**details, **moved})
