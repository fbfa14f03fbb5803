"""The names that conditions and templates can read."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from weakref import proxy

from dimmi.bot.sandbox import ExpressionError, shown
from dimmi.dialogue import history, phrases
from dimmi.nlu.data import Understanding
from dimmi.nlu.words import key_of
from dimmi.turn import Slot

if TYPE_CHECKING:
    from dimmi.dialogue.walk import Walk

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_known_key = lru_cache(4096)(key_of)


class Scope(Mapping[str, Any]):
    """Each name is worked out when it is read, as most turns read few."""

    def __init__(self, walk: "Walk") -> None:
        self._walk: Walk = proxy(walk)  # Or each turn would be left to the collector of cycles.
        self._known: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        if name in _OF_MESSAGE:
            return self._known.setdefault(name, _OF_MESSAGE[name](self._walk))
        return _LIVE[name](self._walk) if name in _LIVE else self._walk.variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter({*_OF_MESSAGE, *_LIVE, *self._walk.variables})

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @contextmanager
    def showing(self, values: Mapping[str, Any]) -> Iterator[None]:
        """Within the block, these names have these values."""
        known, self._known = self._known, {**self._known, **values}
        try:
            yield
        finally:
            self._known = known


def slot_values(heard: Understanding) -> Mapping[str, Any]:
    """Each slot's first value in the message, or else the one that a follow-up carries over."""
    return {**heard.carried, **{found.slot: found.value for found in reversed(heard.slots)}}


def values_of(heard: Understanding, name: str) -> list[Any]:
    """Every value of a slot in the message, or else of the entity of that name."""
    return [found.value for found in heard.slots if found.slot == name] or [
        found.value for found in heard.entities if found.slot == name
    ]


def _mentioned(walk: "Walk") -> list[dict[str, Any]]:
    """The message's entities, and the slots that are not one of them."""
    heard = walk.heard
    roles = {(slot.start, slot.end, slot.entity): slot.slot for slot in heard.slots}
    typed = {(found.start, found.end, found.slot) for found in heard.entities}

    def described(found: Slot, entity: str) -> dict[str, Any]:
        return {
            "entity": entity,
            "slot": roles.get((found.start, found.end, found.entity)),
            "value": found.value,
            "text": walk.text[found.start : found.end],
            "start": found.start,
            "end": found.end,
            "details": found.details,
        }

    every = [described(found, found.slot) for found in heard.entities]
    every += [
        described(slot, slot.entity or slot.slot) | {"slot": slot.slot}
        for slot in heard.slots
        if (slot.start, slot.end, slot.entity or slot.slot) not in typed
    ]
    return sorted(every, key=lambda found: found["start"])


def _mentions(walk: "Walk", *phrases: Any) -> bool:
    """Whether the message has one of these phrases as whole words. Each may also be a list of them."""
    return any(
        _mentions(walk, *phrase)
        if isinstance(phrase, list | tuple)
        else (key := _key_of_phrase(shown(phrase))) and f" {key} " in walk.scope["(words)"]
        for phrase in phrases
    )


def _key_of_phrase(phrase: str) -> str:
    return _known_key(phrase) if len(phrase) < phrases.MAX_PHRASE else key_of(phrase)


def _says(text: str, answer: Any) -> bool:
    if answer not in ("yes", "no"):
        raise ExpressionError('says() takes "yes" or "no"')
    return phrases.says(answer, text) or (answer == "yes" and phrases.agrees(text))


def _now(walk: "Walk") -> dict[str, Any]:
    now = walk.setting.now
    return {
        "date": now.date().isoformat(),
        "time": f"{now:%H:%M}",
        "hour": now.hour,
        "weekday": _WEEKDAYS[now.weekday()],
        "offset": now.isoformat(timespec="seconds")[19:],
        "iso": now.isoformat(timespec="seconds"),
        "unix": now.timestamp(),
    }


def _form(walk: "Walk") -> dict[str, Any]:
    form = walk.form or walk.completed
    value = walk.variables.get(form.answered[-1]) if form and form.answered else None
    return {
        "asking": (walk.form and walk.form.asking) or None,
        "complete": all(
            walk.variables.get(slot) is not None
            for slot, question in walk.bot.nodes[form.node].ask.items()
            if question.required and not question.when
        )
        if form
        else False,
        "skipped": list(form.skipped) if form else [],
        "value": value,
        "previous": walk.previous,
        "words": shown(form and form.words_for(value)),
        "previous_words": shown(form and form.words_for(walk.previous)),
        "corrections": walk.mended,
    }


_OF_MESSAGE: dict[str, Callable[["Walk"], Any]] = {
    "text": lambda walk: walk.text,
    "intent": lambda walk: walk.heard.intent,
    "confidence": lambda walk: walk.heard.confidence,
    "slots": lambda walk: slot_values(walk.heard),
    "entities": lambda walk: {found["entity"]: found["value"] for found in reversed(walk.scope["(found)"])},
    "now": _now,
    "env": lambda walk: walk.setting.env,
    # No expression can spell these names.
    "(words)": lambda walk: f" {key_of(walk.text)} ",
    "(found)": _mentioned,
    "(message)": lambda walk: {
        "button": walk.pressed and walk.pressed.value,
        "location": walk.message.location and walk.message.location.model_dump(),
        "language": walk.language,
        "entities": walk.scope["(found)"],
        "ranking": [{"intent": each.intent, "confidence": each.confidence} for each in walk.heard.ranking],
        "feedback": walk.before.feedback,
        "first": not walk.before.started,
        "turn": walk.before.turns + 1,
    },
    "mentions()": lambda walk: lambda *phrases: _mentions(walk, *phrases),
    "says()": lambda walk: lambda answer: _says(walk.text, answer),
    "values_of()": lambda walk: lambda name: values_of(walk.heard, name),
    "after()": lambda walk: lambda *names: history.came_after(walk.events, names),
    "filled()": lambda walk: lambda *names: history.was_filled(walk.events, names),
    "first_unset()": lambda walk: (
        lambda *names: next((n for n in names if walk.variables.get(n) is None), None)
    ),
}
_LIVE: dict[str, Callable[["Walk"], Any]] = {
    "variables": lambda walk: walk.variables,
    "memory": lambda walk: walk.memory,
    "contexts": lambda walk: walk.contexts,
    "message": lambda walk: walk.scope["(message)"] | {"returning": walk.returning},
    "last_action": lambda walk: history.last_action(walk.events),
    "form": _form,
}
