"""Mend a tagger's spans where the examples or the grammar of dates and amounts plainly say otherwise.

A few examples teach a tagger little: that any figure is a number of people, or that a name has one word.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dimmi.nlu.builtin import ENTITIES
from dimmi.nlu.data import Entities
from dimmi.nlu.entities import overlap
from dimmi.nlu.facts import Facts, adjoin, word_before
from dimmi.nlu.phrases import is_filler
from dimmi.nlu.words import MAX_PIECES, Word
from dimmi.turn import Slot

_CALENDAR = ("date", "time")
_TAKES_NO_CUE = re.compile(r"to(?:day|morrow|night)|next|this|last", re.IGNORECASE)
"""What comes before these belongs to other words: "check in tomorrow"."""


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
        read = filter(None, map(self._as_read, self._joined(tagged)))
        return list(filter(None, map(self._without_dates, map(self._as_cued, read))))

    def _joined(self, tagged: Sequence[Slot]) -> list[Slot]:
        """ "John" and "Smith" are one payee."""
        spans: list[Slot] = []
        for span in tagged:
            is_free = self.types.type_of(span.slot) is None and span.slot in self.facts.scarce
            if is_free and spans and adjoin(spans[-1], span) and self.text[span.start - 1] == " ":
                span = self._cut(span, spans.pop().start, span.end)
            spans.append(span)
        return spans

    def _as_read(self, span: Slot) -> Slot | None:
        """The 3 of "3 March" is no number of people, and the 7 of "7 nights" is the nights."""
        kind, under = self.types.types.get(span.slot), [value for value in self.found if overlap(value, span)]
        foreign = next((value for value in under if self._outweighs(value, span)), None)
        if foreign is None:
            return span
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
        if value.entity in _CALENDAR:
            return True
        if span.slot in self.requested or (value.entity, kind) == ("ordinal", "date"):
            return False
        if value.entity == "number":  # A bare figure may be an hour or a sum, if no count would take it.
            is_cued = span.slot in self.facts.cues.get(self._cue(span), ())
            return "number" in map(self.types.type_of, self.own) and not is_cued
        return True

    def _as_cued(self, span: Slot) -> Slot:
        """ "To Rome" is no origin, if the examples have only destinations after "to"."""
        kindred = self._kindred(span)
        if len(kindred) < 2 or span.slot in self.requested or not is_filler(cue := self._cue(span)):
            return span
        cued = self.facts.cues.get(cue, ())
        others = [slot for slot in kindred if slot in cued]
        return replace(span, slot=others[0]) if len(others) == 1 and span.slot not in cued else span

    def _without_dates(self, span: Slot) -> Slot | None:
        """No name is the June of "June 12", and none ends in the "on" of "Carla on Friday"."""
        kinds = {self.types.types.get(slot) for slot in self.own}
        if self.types.type_of(span.slot) or kinds.isdisjoint(_CALENDAR):
            return span
        for value in (value for value in self.found if value.entity in (*_CALENDAR, "ordinal")):
            is_piece = _is_inside(span, value) and span.end - span.start < value.end - value.start
            if is_piece and value.entity in kinds.difference(self.facts.within.get(span.slot, ())):
                return None
            is_next = 0 <= value.start - span.end <= 1 and not _TAKES_NO_CUE.match(self.text, value.start)
            if is_next and span.slot in self.facts.scarce:
                words = [word for word in self.words[:MAX_PIECES] if overlap(word, span)]
                ends = [word.end for word in words if not is_filler(word.text)]
                return self._cut(span, span.start, ends[-1]) if ends else None
        return span

    def _kindred(self, span: Slot) -> list[str]:
        kind = self.types.types.get(span.slot)
        return [slot for slot in self.own if kind and self.types.types.get(slot) == kind]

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
