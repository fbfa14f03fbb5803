"""Values that a message has, but that answer none of a form's questions. Asking is better than a wrong answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dimmi.dialogue import answers
from dimmi.dialogue.state import Form
from dimmi.dialogue.walk import Walk
from dimmi.nlu.entities import overlap
from dimmi.nlu.phrases import is_filler, is_question
from dimmi.nlu.words import name_as_words, split_words
from dimmi.turn import Slot

NEAR = 40
"""How many characters beside a value can bear on it."""

_CHANGES = re.compile(
    r"\b(?:instead|actually|rather|better|prefer|suits|wrong|change|move|switch|make (?:it|that)"
    r"|invece|anzi|meglio|cambia\w*|sposta\w*|facciamo)\b",
    re.IGNORECASE,
)
_COUNTS = re.compile(r"\b(?:for|per|be|we(?: are|['’]re)|siamo(?: in)?|party of) $", re.IGNORECASE)
_STARTS = re.compile(r"\b(?:from|da|dal|dalle)(?: the)? $", re.IGNORECASE)
_PEOPLE = re.compile(r" (?:people|persons?|guests?|of us|person[ae]|ospiti)\b", re.IGNORECASE)
_PARTY = re.compile(
    r"(?:\b\w+ adult[soi]?|\b(?:me|myself|io|and i))\W+(?:(?:and|plus|with|e|con|più) )?(?:our |my )?"
    r"\w+ (?:kid|child|bab[yi]|infant|friend|other|bambin|amic)"
    r"|\bme plus \w+|\b\w+ (?:couples|coppie)|\b\d+ ?\+ ?\d",
    re.IGNORECASE,
)
_MORE = re.compile(r" (?:more|in più)\b", re.IGNORECASE)
_NOUN = re.compile(r" (?!thanks|grazie|adesso|is\b|would)([^\W\d]+)")
_AFTER_A_NOUN = re.compile(
    r"\b(?:bell|flat|apartment|floor|room|table|the|citofono|interno|piano|scala) $", re.IGNORECASE
)
_PROPOSES = re.compile(
    r"\W*(?:(?:can|could) (?:i|we|you)|(?:what|how) about|poss(?:o|iamo))\b", re.IGNORECASE
)
_LEADS_TO_A_VALUE = re.compile(r"(?<!born )\b(?:on|at|for|per|alle)(?: the| il)? $", re.IGNORECASE)
_COUNTS_OTHER_THINGS = re.compile(r" \w+ (?:and|for|e|per) ", re.IGNORECASE)
_ASKS_FOR_A_DAY = re.compile(r"\b(?:day|date|giorno|data)\b", re.IGNORECASE)
_ASKS_FOR_A_PART = re.compile(r"\b(?:morning|afternoon|evening|mattina|pomeriggio|sera)\b", re.IGNORECASE)
_PERIODS = ("week", "month", "quarter", "year")


def meant(walk: Walk, form: Form, found: Mapping[str, Any]) -> dict[str, Any]:
    """What is left of the answers that were `found`."""
    if not walk.repairs("correct") or walk.pressed:
        return dict(found)
    return _Reading(walk, form).meant(dict(found))


@dataclass(frozen=True, slots=True)
class _Reading:
    walk: Walk
    form: Form

    def meant(self, found: dict[str, Any]) -> dict[str, Any]:
        heard, asking = self.walk.heard, self.form.asking
        values = {
            slot: next((value for value in (*heard.slots, *heard.entities) if value.value == answer), None)
            for slot, answer in found.items()
        }
        if self._is_asking() and self._type(asking) is None:
            split = [slot for slot in found if asking in found and not self._has(slot)]  # "4 bagels".
            others = (value for slot, value in values.items() if value and slot not in (asking, *split))
            if any(map(self._is_part_of_words, others)):
                return {}  # "Terminal 5" is one answer.
        if self._is_asking() and asking not in found:
            found |= self._taken_for_another(found)
        for slot, value in values.items():
            if self._is_in_passing(slot, value, asking in found) or (value and self._is_vague(slot, value)):
                found[slot] = None
            elif value and self._type(slot) == "number":
                found[slot] = self._count(slot, value)
        return {slot: answer for slot, answer in found.items() if answer is not None}

    def _is_asking(self) -> bool:
        return self.form.asking in self.walk.bot.nodes[self.form.node].ask and not self._wishes_change()

    def _is_in_passing(self, slot: str, value: Slot | None, is_answered: bool) -> bool:
        """An answer is not replaced by the 2 of "8 pm, with 2 highchairs" or of "is there parking for 2 cars?"."""
        text, question = self.walk.text, self.walk.bot.nodes[self.form.node].ask[slot]
        if slot == self.form.asking or not self._has(slot) or question.many or self._wishes_change():
            return False
        if value and value.entity == "number":
            return self._counts_another_thing(value)
        if not self._is_asking() or _PROPOSES.match(text):
            return False
        if self._type(self.form.asking) is None and not self._says_only(slot):
            return not (value and value.entity and _LEADS_TO_A_VALUE.search(self._before(value)))
        return is_question(text) or (is_answered and self._type(slot) is None)

    def _counts_another_thing(self, value: Slot) -> bool:
        """ "2 cars", "one of us" and "ring bell 4", but not "2 large" or "we are 2 now"."""
        text, slots = self.walk.text, self.walk.bot.nodes[self.form.node].ask
        if _MORE.match(text, value.end):
            return True
        if any(self._is_named(slot, value) for slot in slots) and value.value != 1:
            return False
        if (noun := _NOUN.match(text, value.end)) and not any(
            e.start == value.end + 1 for e in self.walk.heard.entities
        ):
            return noun[1] == "of" or not is_filler(noun[1].lower())
        return _AFTER_A_NOUN.search(self._before(value)) is not None

    def _type(self, slot: str) -> str | None:
        return answers.type_of(self.walk.bot, self.form.node, slot)

    def _has(self, slot: str) -> bool:
        return self.walk.variables.get(slot) is not None

    def _before(self, value: Slot) -> str:
        return self.walk.text[max(0, value.start - NEAR) : value.start]

    def _wishes_change(self) -> bool:
        return answers.starts_correction(self.walk.text) or _CHANGES.search(self.walk.text) is not None

    def _is_named(self, slot: str, value: Slot) -> bool:
        after = self.walk.text[value.end :][:NEAR].lower()
        return (
            after.startswith(f" {name_as_words(slot).removesuffix('s')}") or _PEOPLE.match(after) is not None
        )

    def _is_counted(self, value: Slot) -> bool:
        slots = self.walk.bot.nodes[self.form.node].ask
        return bool(_COUNTS.search(self._before(value))) or any(self._is_named(slot, value) for slot in slots)

    def _taken_for_another(self, found: Mapping[str, Any]) -> dict[str, Any]:
        """ "6 works for us" answers "What time?", although the tagger takes it for the people, who are settled."""
        kind = self._type(self.form.asking)
        values = [value for value in self.walk.heard.entities if value.entity == kind]
        if kind not in ("date", "time") or len(values) != 1 or not found or not all(map(self._has, found)):
            return {}
        is_count = (
            self._is_counted(values[0])
            or _PARTY.search(self.walk.text)
            or _MORE.match(self.walk.text, values[0].end)
        )
        is_for_other = is_count or _STARTS.search(self._before(values[0]))
        is_taken = any(slot.slot in found and overlap(slot, values[0]) for slot in self.walk.heard.slots)
        return {self.form.asking: values[0].value} if is_taken and not is_for_other else {}

    def _is_part_of_words(self, value: Slot) -> bool:
        """The number of a house, or the month of "April Jones"."""
        is_month = (value.details or {}).get("grain") == "month"
        return is_month or (value.entity == "number" and not self._is_counted(value))

    def _says_only(self, slot: str) -> bool:
        heard, name = self.walk.heard, name_as_words(slot)
        values = [*heard.entities, *(each for each in heard.slots if each.slot == slot)]
        words = (word for word in split_words(self.walk.text[: 4 * NEAR]) if not is_filler(word.text))
        rest = [word.text for word in words if not any(overlap(word, value) for value in values)]
        return all(word in name for word in rest) or any(
            v.entity == "number" and self._is_counted(v) for v in values
        )

    def _is_vague(self, slot: str, value: Slot) -> bool:
        """ "The evening" is no time, and "next week" no day. Whoever says so twice has nothing more exact."""
        grain = (value.details or {}).get("grain")
        if grain not in ("part", *_PERIODS) or (slot == self.form.asking and self.form.misses):
            return False
        asked = answers.wording_of(self.walk.bot, self.form.node, slot)
        if self._type(slot) == "time":
            return not _ASKS_FOR_A_PART.search(asked)
        return self._type(slot) == "date" and _ASKS_FOR_A_DAY.search(asked) is not None

    def _count(self, slot: str, value: Slot) -> Any:
        """For a form's only count: 6 of "2 tables for 6 people", and nothing of "2 adults and 2 kids"."""
        text, questions = self.walk.text, self.walk.bot.nodes[self.form.node].ask
        if [self._type(each) for each in questions].count("number") > 1:
            return value.value
        gap = _COUNTS_OTHER_THINGS.match(text, value.end)
        later = (v for v in self.walk.heard.entities if gap and v.entity == "number" and v.start == gap.end())
        if not self._is_named(slot, value) and (
            named := next((v for v in later if self._is_named(slot, v)), None)
        ):
            return named.value
        is_part = any(match.start() <= value.start < match.end() for match in _PARTY.finditer(text))
        return None if is_part and not self._is_named(slot, value) else value.value
