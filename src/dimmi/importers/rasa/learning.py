"""Merge what stories do at one point into the fewest conditions that tell them apart.

The result is a prediction suffix tree (Ron, Singer and Tishby 1996), flattened so that the longest
matching history comes first and the usual reply last. It splits on a slot or an entity where that
explains the stories better than their history does.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import Any

from dimmi.importers.rasa.cases import Case, Fact

OLD_FACT = 0.5
"""What a slot that was set earlier counts for, against the history and what the last move brought.
Chosen on held-out training stories."""


@dataclass(frozen=True, slots=True)
class Branch:
    actions: tuple[str, ...]
    history: tuple[tuple[str, ...], ...] = ()
    """The latest steps, oldest first, each with its alternatives."""
    facts: tuple[tuple[Fact, Any], ...] = ()
    loop: str | None = None
    loop_stated: bool = False
    rule: Case | None = None

    @property
    def is_plain(self) -> bool:
        return not (self.history or self.facts or self.loop_stated)


def learn(cases: Sequence[Case], known: tuple[str, ...] = ()) -> list[Branch]:
    """Branches in the order to try them. All cases' histories end with `known`; the last branch always holds."""
    return _grow(cases, tuple((step,) for step in known)) if cases else []


def _grow(cases: Sequence[Case], history: tuple[tuple[str, ...], ...]) -> list[Branch]:
    def earlier(case: Case) -> str | None:
        return case.history[-1 - len(history)] if len(case.history) > len(history) else None

    usual = [Branch(_usual(cases))]
    if len({case.actions for case in cases}) == 1:
        return usual
    fact = _best_fact(cases, len(history))
    if fact is None and not any(map(earlier, cases)):
        return usual  # The stories contradict each other.
    groups = _grouped(cases, (lambda case: case.facts.get(fact)) if fact else earlier)
    rest = groups.pop(None, None)
    otherwise = _grow(rest, history) if rest else usual
    branches: list[Branch] = []
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for value, group in groups.items():
        longer = history if fact else ((value,), *history)
        facts = ((fact, value),) if fact else ()
        *special, general = _grow(group, longer)
        branches += [
            replace(b, history=b.history or (() if fact else longer), facts=facts + b.facts) for b in special
        ]
        # What "yes" means after each question is worth reading, also where it is the usual reply.
        if [general] == otherwise and (rest or history):
            continue
        if fact:
            branches.append(replace(general, facts=facts))
        else:
            alike[general.actions].append(value)
    return [*branches, *(Branch(acts, (tuple(steps), *history)) for acts, steps in alike.items()), *otherwise]


def _best_fact(cases: Sequence[Case], depth: int) -> Fact | None:
    """The fact to split on, or None to look one step further back."""

    def worth(fact: Fact) -> float:
        is_fresh = any(fact in case.fresh for case in cases)
        return _gain(cases, lambda case: case.facts.get(fact)) * (1 if is_fresh else OLD_FACT)

    facts = sorted({fact for case in cases for fact in case.facts}, reverse=True)
    best = max((f for f in facts if len({c.facts.get(f) for c in cases}) > 1), key=worth, default=None)
    for length in range(depth + 1, max(len(case.history) for case in cases) + 1):
        by_history = _gain(cases, lambda case: case.history[-length:])  # noqa: B023 (called at once)
        if by_history > 1e-9:
            return best if best and worth(best) >= by_history - 1e-9 else None
    return best


def _usual(cases: Sequence[Case]) -> tuple[str, ...]:
    """A story has one vote, however many variants its `or`s give it."""
    votes = dict.fromkeys((case.story.where, case.actions) for case in cases)
    counts = Counter(actions for _, actions in votes)
    # In a tie, a stray "yes" gets words and not, say, a payment.
    return max(counts, key=lambda actions: (counts[actions], all(a.startswith("utter_") for a in actions)))


def _gain(cases: Sequence[Case], key: Callable[[Case], Hashable]) -> float:
    return _surprise(cases) - sum(map(_surprise, _grouped(cases, key).values()))


def _surprise(cases: Sequence[Case]) -> float:
    return -sum(count * log(count / len(cases)) for count in Counter(c.actions for c in cases).values())


def _grouped(cases: Iterable[Case], key: Callable[[Case], Any]) -> dict[Any, list[Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return groups
