"""Slots and their types, which other platforms declare for each intent and a bot declares once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from dimmi.bot.nodes import FREE_TEXT
from dimmi.importers import names
from dimmi.importers.draft import Draft, Mark
from dimmi.names import base_language
from dimmi.nlu.builtin import ENTITIES

MAX_SAMPLED = 200

_SAMPLES = {
    "number": ["2", "15", "4"],
    "ordinal": ["3rd", "1st"],
    "date": ["2027-03-05", "12/04/2027"],
    "time": ["15:30", "9:00"],
    "duration": ["2h", "30 min"],
    "money": ["20 €", "$5"],
    "percentage": ["10%"],
    "email": ["ada@example.com"],
    "phone": ["+44 20 7946 0958"],
    "url": ["www.example.org"],
}
_ENGLISH_SAMPLES = _SAMPLES | {
    "date": ["tomorrow", "next Friday", "5 March"],
    "time": ["3 pm", "9:30"],
    "duration": ["2 hours", "ten minutes"],
}
_OPEN_SAMPLES = {
    "city location place address": ["Boston", "Paris", "San Diego", "Turin"],
    "country": ["Italy", "Canada", "Japan"],
    "state region": ["Ohio", "New Mexico"],
    "name person": ["Ada", "Omar", "Mei"],
    "color": ["red", "blue"],
}
_WORDY = ("date", "time", "duration", "ordinal")
"""Entities that people say in words, which the grammar knows only in English and Italian."""


class Slots:
    """Make it once the draft has its language and entities."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        codes = draft.tree.get("language", "en")
        self.languages = [base_language(code) for code in ([codes] if isinstance(codes, str) else codes)]
        self.types: dict[str, str | None] = {}
        self._kinds: dict[str, str] = {}
        self._marked: dict[str, list[str]] = defaultdict(list)
        self._used: Counter[str] = Counter()

    def _is_own(self, entity: str) -> bool:
        return any(self.draft.tree.get(key, {}).get(entity) for key in ("entities", "patterns"))

    def built_in(self, kind: str) -> str | None:
        """The entity for one of the platform's own types. None if its slots have to take any words."""
        entity, where = names.builtin(kind), f"entity {kind}"
        if entity is None or (entity in _WORDY and not {*self.languages} <= {"en", "it"}):
            self.draft.lose(
                where,
                "the platform's own recogniser. Slots of this type are learnt from their marked examples "
                "and keep the user's words. List values under `entities` to help them.",
            )
            return None
        if "datetime" in kind.lower().replace("-", ""):
            self.draft.notice(where, "Its slots hold the day. The time of day is in `entities.time`.")
        return entity

    def declare(self, name: str, kind: str | None = None, *, built_in: bool = False) -> str:
        """The slot's name in the bot. `kind` is one of the bot's entities, or else of the platform's."""
        entity = kind and (self.built_in(kind) if built_in else kind if self._is_own(kind) else None)
        slot = names.slot(name)
        # A name that is left untyped would take the type of the entity of that name.
        if self.types.get(slot, entity) != entity or (entity is None and self._is_own(slot)):
            slot = f"{slot}_{names.slot(entity or 'words')}"
            self.draft.notice(
                f"slot {name}", f'As {kind or "any words"} it is "{slot}": a name has one type.'
            )
        self.types[slot] = entity or None
        self._kinds[slot] = f"{kind} {name}".lower()
        if entity and (entity != slot or not self._is_own(entity)):
            self.draft.tree.setdefault("slots", {})[slot] = entity
        return slot

    def question(self, slot: str) -> dict[str, str]:
        """What a form must add to take any answer. Left alone, an untyped `date` would take only built-in dates."""
        anything = self._kinds[slot].startswith(("sys.any ", "amazon.searchquery ", "amazon.literal "))
        return {"type": FREE_TEXT} if not self.types[slot] and (anything or slot in ENTITIES) else {}

    def example(
        self, intent: str | None, text: str, marks: Sequence[Mark], language: str | None = None
    ) -> None:
        """Of marks inside each other the innermost stay, as they hold the values."""
        kept: list[Mark] = []
        for mark in marks if intent else ():
            if any(_holds(mark, other) for other in marks) or any(_same(mark, other) for other in kept):
                self.draft.lose(
                    f"entity {mark.slot}", "its marks around other marks. The inner ones are slots."
                )
            else:
                kept.append(mark)
        self.draft.example(intent, text, kept, language)

    def remember(self, slot: str, words: str) -> None:
        """Words that an example gives a slot, for the templates that give it none."""
        self._marked[slot].append(words)

    def template(
        self, intent: str | None, parts: Iterable[tuple[str, str | None]], language: str | None = None
    ) -> None:
        """An example from pieces, each its words and its slot. A slot without words gets one of its values."""
        text, marks = "", []
        for words, slot in parts:
            if slot:
                words = words or self._sample(slot)
                marks.append(Mark(len(text), len(text) + len(words), slot))
            text += words
        self.example(intent, text, marks, language)

    def _sample(self, slot: str) -> str:
        entity, kind = self.types.get(slot) or "", self._kinds.get(slot, "")
        values = (
            list(islice(self.draft.tree.get("entities", {}).get(entity, ()), MAX_SAMPLED))
            or self._marked[slot]
            or (_ENGLISH_SAMPLES if self.languages[0] == "en" else _SAMPLES).get(entity)
            or next((v for signs, v in _OPEN_SAMPLES.items() if any(s in kind for s in signs.split())), None)
        )
        if not values:
            self.draft.notice(
                f"slot {slot}", "Its examples hold its name for want of values. Put real ones in."
            )
        self._used[slot] += 1
        return values[(self._used[slot] - 1) % len(values)] if values else slot.replace("_", " ")


def _same(one: Mark, other: Mark) -> bool:
    return (one.start, one.end) == (other.start, other.end)


def _holds(outer: Mark, inner: Mark) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and not _same(outer, inner)
