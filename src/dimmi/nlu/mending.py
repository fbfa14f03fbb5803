"""Mend a tagger's spans where the examples or the grammar of dates and amounts plainly say otherwise.

A few examples teach a tagger little: that any figure is a number of people, or that a name has one word.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dimmi.nlu.builtin import ENTITIES
from dimmi.nlu.data import Entities
from dimmi.nlu.edges import edges
from dimmi.nlu.entities import overlap
from dimmi.nlu.facts import Facts, word_before
from dimmi.nlu.phrases import is_filler
from dimmi.nlu.words import MAX_PIECES, Word, key_of
from dimmi.turn import Slot

DAY_BY_NUMBER = re.compile(
    r"(?<=\bil )(?:\d+\b(?!°)|primo\W*$)|(?<=\bl['’])\d+\b|(?<=\bon )\d+\W*$|(?<=\bthe )\d+(?:st|nd|rd|th)\W*$",
    re.IGNORECASE,
)
_CALENDAR = ("date", "time")
_ENDS = ("until", "till", "to", "back", "return", "returning", "fino", "al", "ritorno")
_STARTS = ("from", "starting", "dal", "da", "dalle")


@dataclass(frozen=True, slots=True)
class Mender:
    text: str
    words: Sequence[Word]
    found: Sequence[Slot]
    """The values that the message holds whatever was asked."""
    requested: Sequence[str]
    own: Sequence[str]
    """The slots that the intent's examples mark."""
    types: Entities
    facts: Facts

    def mend(self, tagged: Sequence[Slot]) -> list[Slot]:
        spans: list[Slot] = []
        for span in tagged:
            if spans and span.end <= spans[-1].end:
                continue  # The name before it has taken it in.
            goes_on = (
                spans and spans[-1].slot == span.slot and self.text[spans[-1].end : span.start] in ("", " ")
            )
            if goes_on and self._is_free(span.slot):
                span = self._cut(span, spans.pop().start, span.end)  # "John" and "Smith" are one payee.
            if not self._is_free(span.slot):
                spans.append(span)
            elif found := edges(self.text, self.words[:MAX_PIECES], span, self._beside(span, spans, tagged)):
                spans.append(self._cut(span, *found))
        return [self._as_cued(span) for span in filter(None, map(self._as_read, spans))]

    def _beside(self, span: Slot, before: Sequence[Slot], tagged: Sequence[Slot]) -> list[Slot]:
        """What is no part of a value of any words. "June" and "Domenica Rossi" may be names."""
        kinds = set(map(self.types.types.get, self.own)).difference(self.facts.within.get(span.slot, ()))
        kinds = kinds.intersection(ENTITIES) - {"number", "ordinal"}
        typed = [
            value
            for value in self.found
            if value.entity in kinds or ("date" in kinds and self._is_day(value))
        ]
        listed = [
            each for each in tagged if each.slot != span.slot and each.start >= span.end and self._holds(each)
        ]
        cue = [word for word in self.words[:MAX_PIECES] if word.end <= span.start][-1:]
        listed += [
            self._cut(span, w.start, w.end) for w in cue if span.slot in self.facts.cues.get(w.text, ())
        ]
        return [*before, *listed, *(value for value in typed if not self._may_be_name(value, span))]

    def _holds(self, span: Slot) -> bool:
        """Whether it stays out of the name before it."""
        return span.slot in self.facts.abutting or self.types.type_of(span.slot) not in (
            None,
            "number",
            "time",
        )

    def _is_day(self, value: Slot) -> bool:
        return value.entity == "ordinal" and self.text.endswith("on the ", 0, value.start)

    def _may_be_name(self, day: Slot, span: Slot) -> bool:
        opens = day.start == span.start and day.end < span.end and self.text[span.start : span.end].istitle()
        return opens or (day.details or {}).get("grain") == "month"

    def _as_read(self, span: Slot) -> Slot | None:
        """The 3 of "3 March" is no number of people, and the 7 of "7 nights" is the nights."""
        kind, under = self.types.types.get(span.slot), [value for value in self.found if overlap(value, span)]
        foreign = next((value for value in under if self._outweighs(value, span)), None)
        if foreign is None:  # The grammar finds no number in "one way".
            is_known = (
                under
                or span.slot in self.requested
                or key_of(span.value) in self.facts.synonyms.get(span.slot, ())
            )
            return span if is_known or kind != "number" else None
        if whole := next((value for value in under if value.entity == kind), None):
            return self._cut(span, whole.start, whole.end)
        takers = [slot for slot in self._kindred(span) if foreign.entity in self.facts.within.get(slot, ())]
        return replace(span, slot=takers[0]) if len(takers) == 1 else None

    def _outweighs(self, value: Slot, span: Slot) -> bool:
        kind = self.types.types.get(span.slot)
        if value.entity not in ENTITIES or value.entity in (kind, *self.facts.within.get(span.slot, ())):
            return False
        if kind not in ENTITIES:
            return (
                _is_inside(span, value)
                and value.entity in _CALENDAR
                and bool(self.types.lists.get(kind or ""))
            )
        if value.entity in _CALENDAR:  # "Tonight" is a time, and a date too.
            return (kind, (value.details or {}).get("grain")) != ("date", "part")
        if span.slot in self.requested or (value.entity, kind) == ("ordinal", "date"):
            return False
        if value.entity == "number":  # A bare figure may be an hour or a sum, if no count would take it.
            is_cued = span.slot in self.facts.cues.get(self._cue(span), ())
            if kind == "date":
                return not is_cued and not DAY_BY_NUMBER.match(self.text, value.start)
            return "number" in map(self.types.type_of, self.own) and not is_cued
        return True

    def _as_cued(self, span: Slot) -> Slot:
        """ "To Rome" is no origin, if the examples have only destinations after "to"."""
        kindred = self._kindred(span)
        if len(kindred) < 2 or span.slot in self.requested:
            return span
        cues = self._cues(span)
        if not (is_filler(cues[0]) or span.slot in self.facts.scarce):
            return span
        cued = {slot for cue in cues for slot in self.facts.cues.get(cue, ())}
        others = [slot for slot in kindred if slot in cued]
        return replace(span, slot=others[0]) if len(others) == 1 and span.slot not in cued else span

    def _cues(self, span: Slot) -> Sequence[str]:
        """For a day or an hour, "back on" says what "until" does."""
        cue = self._cue(span)
        if self.types.types.get(span.slot) not in _CALENDAR:
            return (cue,)
        earlier = [word.text for word in self.words[:MAX_PIECES] if word.end <= span.start][-3:]
        verb = earlier[earlier.index(cue) - 1] if cue in ("on", "at") and cue in earlier[1:] else cue
        return next((alike for alike in (_ENDS, _STARTS) if verb in alike), (cue,))

    def _kindred(self, span: Slot) -> list[str]:
        kind = self.types.types.get(span.slot)
        own = (slot for slot in self.own if self.types.types.get(slot) == kind)
        return [slot for slot in own if kind or all(map(self._is_free, (slot, span.slot)))]

    def _is_free(self, slot: str) -> bool:
        """Whether it has no entity to go by, and too few examples."""
        return slot in self.facts.scarce and self.types.type_of(slot) is None

    def _cue(self, span: Slot) -> str:
        """The word before the whole value, of which the tagger may have marked only the end. A range has two."""
        kind = self.types.types.get(span.slot)
        whole = (
            v for v in self.found if v.entity == kind and overlap(v, span) and "end" not in (v.details or {})
        )
        return word_before(self.words[:MAX_PIECES], next(whole, span).start)

    def _cut(self, span: Slot, start: int, end: int) -> Slot:
        return replace(span, start=start, end=end, value=self.text[start:end])


def _is_inside(span: Slot, value: Slot) -> bool:
    return value.start <= span.start and span.end <= value.end
