"""Intents that the same sentences express, and that only their contexts tell apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dimmi.nlu.words import key_of


@dataclass(frozen=True, slots=True)
class Twins:
    """A bot may have thirty intents for "yes". A model would be unsure among them, so it learns them as one."""

    owners: Mapping[str, tuple[str, ...]]
    """The intents of each example, by the key of its text."""
    shared: Mapping[str, Mapping[str, int]]
    """How many examples an intent has in common with each other one."""
    learnt_as: Mapping[str, str]
    """The first intent of each intent's group."""

    @classmethod
    def of(cls, examples: Iterable[tuple[str, str]], requires: Mapping[str, tuple[str, ...]]) -> "Twins":
        """From pairs of intent and text."""
        owners: dict[str, dict[str, None]] = defaultdict(dict)
        shared: dict[str, Counter[str]] = {}
        for intent, text in examples:
            owners[key_of(text)][intent] = None
            shared.setdefault(intent, Counter())
        for intents, count in Counter(map(tuple, owners.values())).items():
            for intent in intents:
                shared[intent].update(dict.fromkeys(intents, count))

        def alike(one: str, other: str) -> bool:
            apart = set(requires.get(one, ())) != set(requires.get(other, ()))
            return apart and 2 * shared[one][other] > max(shared[one][one], shared[other][other])

        learnt_as: dict[str, str] = {}
        for intent, others in shared.items():
            heads = (other for other in others if learnt_as.get(other) == other and alike(intent, other))
            learnt_as[intent] = next(heads, intent)
        return cls({key: tuple(intents) for key, intents in owners.items()}, shared, learnt_as)

    def head(self, intent: str) -> str:
        return self.learnt_as.get(intent, intent)

    def group(self, head: str) -> list[str]:
        return [other for other in self.shared.get(head, ()) if self.learnt_as[other] == head] or [head]
