"""Settle a message's slots from what the tagger marked, the entities in it and the question that is pending."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from dimmi.nlu.data import Context
from dimmi.nlu.entities import Recogniser, overlap
from dimmi.nlu.facts import Facts, word_before
from dimmi.nlu.mending import DAY_BY_NUMBER, Mender
from dimmi.nlu.phrases import PLACE_CUES, bare_answer, is_filler, places_referred_to
from dimmi.nlu.words import MAX_PIECES, Word, key_of
from dimmi.turn import Slot

MAX_ANSWER_WORDS = 8
MAX_BEYOND = 200
"""The characters after the last tagged word that can still bear on it."""


@dataclass(frozen=True, slots=True)
class SlotFiller:
    """One message, and all that bears on its slots."""

    text: str
    words: Sequence[Word]
    entities: Sequence[Slot]
    context: Context
    language: str
    now: datetime
    recogniser: Recogniser
    facts: Facts

    def fill(self, tagged: Sequence[Slot], intent: str | None) -> list[Slot]:
        """No two of the slots overlap."""
        tagged = self._mended(tagged, intent)
        resolved = (self._resolve(span, tagged) for span in tagged)
        slots = [*self._places_referred_to(intent), *islice(self._days_by_number(intent), 1)]
        for slot in filter(None, resolved):
            if not any(overlap(slot, other) for other in slots):
                slots.append(slot)
        passed_over = [found for found in self.entities if not any(overlap(found, slot) for slot in slots)]
        slots += [replace(found, slot=role) for found in passed_over if (role := self._role(found, intent))]
        return sorted(slots, key=lambda slot: slot.start)

    def answer(self, slots: Sequence[Slot]) -> Slot | None:
        """The whole message as the value of the slot that was asked for, unless its own words say otherwise."""
        is_short = self.context.requested and len(self.words) <= MAX_ANSWER_WORDS
        span = bare_answer(self.text, self.context.requested[0]) if is_short else None
        if span is None or len(slots) > 1:
            return None
        asked, types = self.context.requested[0], self.recogniser.entities
        kind, whole = types.type_of(asked), Slot(*span, asked, self.text[span[0] : span[1]])
        if slots and self._is_cued(slots[0], asked):
            return None
        if slots and slots[0].entity not in (None, kind):
            # Alone, "8" is the time that was asked for, though examples mark it as a number of people.
            fitting = (e for e in self.entities if e.entity == kind and self.says_only([e]))
            return next((replace(found, slot=asked) for found in fitting), None)
        if kind is None or self._is_open(kind):
            is_cued = slots and slots[0].slot == asked and self._cue(slots[0])
            return slots[0] if is_cued else replace(whole, entity=kind)
        if kind == "date" and all(found.entity != kind for found in self.entities):
            return None  # Without its first words, "at 8" would be the eighth.
        found = (
            slots[0]
            if slots and slots[0].entity
            else self.recogniser.resolve(self.text, whole, kind, self.language, self.now)
        )
        # As in a whole sentence, a value that its list lacks is still the answer, though it has no entity.
        return replace(found, slot=asked) if found else whole if kind in types.lists else None

    def says_only(self, slots: Sequence[Slot]) -> bool:
        """Whether the message is nothing but these values and small words, as in "and to Rome?"."""
        return all(is_filler(w.text) or any(s.start <= w.start < s.end for s in slots) for w in self.words)

    def _cue(self, slot: Slot) -> Sequence[str]:
        return self.facts.cues.get(word_before(self.words[:MAX_PIECES], slot.start), ())

    def _is_cued(self, slot: Slot, asked: str) -> bool:
        """Whether the word before a value gives it another role than the one asked for: "to Rome"."""
        return slot.slot != asked and slot.slot in (cued := self._cue(slot)) and asked not in cued

    def _is_open(self, entity: str) -> bool:
        """An entity that is declared without values is whatever its slots' examples teach."""
        return entity in self.recogniser.entities.lists and entity not in self.recogniser.lists

    def _mended(self, tagged: Sequence[Slot], intent: str | None) -> Sequence[Slot]:
        if not tagged:
            return tagged
        end, requested = tagged[-1].end + MAX_BEYOND, self.context.requested
        plain = [found for found in self.entities if found.start < end]
        if requested and self.recogniser.entities.type_of(requested[0]):
            # What only the question makes a date does not outweigh the tagger.
            words = [word for word in self.words if word.end <= end]
            plain = self.recogniser.find(self.text[:end], words, self.language, self.now)
        own = self.facts.own_slots.get(intent or "", ())
        return Mender(
            self.text, self.words, plain, requested, own, self.recogniser.entities, self.facts
        ).mend(tagged)

    def _days_by_number(self, intent: str | None) -> Iterator[Slot]:
        """ "Il 20" is a day in a request that takes one, unless its examples have other figures in that place."""
        types, dates = self.recogniser.entities, [found for found in self.entities if found.entity == "date"]
        for found in dates or self.entities:
            if not DAY_BY_NUMBER.match(self.text, found.start):
                continue
            expected = {types.type_of(slot) for slot in (*self._cue(found), *self.context.requested)}
            is_asked = (
                dates == [found] and "date" in expected and self.text[found.start : found.end].isdigit()
            )
            is_spare = found.entity in ("number", "ordinal") and found.entity not in expected
            if (
                (
                    is_asked
                    or (is_spare and "date" in map(types.type_of, self.facts.own_slots.get(intent or "", ())))
                )
                and (day := self.recogniser.resolve(self.text, found, "date", self.language, self.now))
                and (role := self._role(day, intent))
            ):
                yield replace(day, slot=role)

    def _resolve(self, span: Slot, tagged: Sequence[Slot]) -> Slot | None:
        """A tagged span with its entity's value. None if it gives way to a value of a declared type."""
        types = self.recogniser.entities
        kind, under = types.type_of(span.slot), [found for found in self.entities if overlap(found, span)]
        declared = kind is not None and types.declares(span.slot)
        if kind and self._is_open(kind):
            return self._as_written(replace(span, entity=kind))
        # A range such as "from 3 to 5" is one entity and two slots: each is then resolved alone.
        own = (
            e
            for e in under
            if e.entity == kind and not any(overlap(e, t) for t in tagged if t.slot != span.slot)
        )
        found = next(own, None) or (
            kind and self.recogniser.resolve(self.text, span, kind, self.language, self.now)
        )
        if found:
            return (
                replace(found, slot=span.slot)
                if declared
                else replace(found, slot=span.slot, start=span.start, end=span.end)
            )
        if declared and (kind not in types.lists or any(e.entity in types.lists for e in under)):
            return None
        return None if any(e.entity in types.patterns for e in under) else self._as_written(span)

    def _as_written(self, span: Slot) -> Slot:
        synonyms = self.facts.synonyms.get(span.slot)
        return replace(span, value=synonyms.get(key_of(span.value), span.value)) if synonyms else span

    def _role(self, found: Slot, intent: str | None) -> str | None:
        """The slot for a value that the tagger passed over."""
        types = self.recogniser.entities
        roles = [slot for slot, kind in types.types.items() if kind == found.entity]
        fallback = [found.slot] if types.declares(found.slot) else []
        if not roles:
            return next(iter(fallback), None)
        own = [slot for slot in self.facts.own_slots.get(intent or "", ()) if slot in (*roles, *fallback)]
        choices = (
            [slot for slot in self._cue(found) if slot in own][:1],
            [slot for slot in self.context.requested if slot in (*roles, *fallback)][:1],
            own,
            roles,
            fallback,
        )
        return next((slots[0] for slots in choices if len(slots) == 1), None)

    def _places_referred_to(self, intent: str | None) -> Iterator[Slot]:
        """ "From there" is the last place named, by preference in another role: where the last trip ended."""
        if not self.context.slots:
            return
        own, types = self.facts.own_slots.get(intent or "", ()), self.recogniser.entities
        places = {slot for cue in PLACE_CUES for slot in self.facts.cues.get(cue, ())}
        for cue, start, end in places_referred_to(self.text[:1000]):
            if role := next((slot for slot in self.facts.cues.get(cue, ()) if slot in own), None):
                kind = types.type_of(role)
                earlier = [
                    s for s in self.context.slots if s.slot in places and types.type_of(s.slot) == kind
                ]
                if earlier := [slot for slot in earlier if slot.slot != role] or earlier:
                    yield replace(earlier[-1], start=start, end=end, slot=role)
