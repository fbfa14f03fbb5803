"""Deal examples into folds, so that none is tested by a model that learnt its twin or its dialogue."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from dimmi.evaluation.rows import wording
from dimmi.nlu.data import Example

GROUPS_PER_FOLD = 4
"""Dialogues that share a sentence stay together only while a fold has room for this many such groups."""


def assign_folds(examples: Sequence[Example], folds: int, seed: int = 0) -> list[int]:
    """Each example's fold. Every intent is spread as evenly as the groups allow."""
    groups = _groups(examples, largest=len(examples) // (folds * GROUPS_PER_FOLD))
    random.Random(seed).shuffle(groups)
    totals = Counter(example.intent for example in examples)
    held: list[Counter[str | None]] = [Counter() for _ in range(min(folds, len(groups)))]
    sizes, assigned = [0] * len(held), [0] * len(examples)
    # The largest go first, so that the small ones can even out what is left.
    for group in sorted(groups, key=len, reverse=True):
        own = Counter(examples[row].intent for row in group)
        crowding = [sum(n * fold[intent] / totals[intent] for intent, n in own.items()) for fold in held]
        _, _, best = min(zip(crowding, sizes, range(len(held)), strict=True))
        held[best].update(own)
        sizes[best] += len(group)
        for row in group:
            assigned[row] = best
    return assigned


def _groups(examples: Sequence[Example], largest: int) -> list[list[int]]:
    """The rows that must share a fold."""
    keys = [wording(example.text) for example in examples]
    dialogues: dict[str | int, list[int]] = defaultdict(list)
    sharing: dict[str, list[int]] = defaultdict(list)
    for row, example in enumerate(examples):
        dialogues[row if example.dialogue is None else example.dialogue].append(row)
        sharing[keys[row]].append(row)
    # A lone row is a dialogue of one turn, and copies of a dialogue always stay together.
    joined, originals = DisjointSet(range(len(examples))), dict[tuple[str, ...], int]()
    for rows in dialogues.values():
        original = originals.setdefault(tuple(keys[row] for row in rows), rows[0])
        for row in rows:
            joined.merge(original, row)
    # Without a limit, "yes" and "thanks" would chain every dialogue into one group.
    for rows in sorted((rows for rows in sharing.values() if len(rows) > 1), key=len):
        if sum(map(joined.subset_size, {joined[row] for row in rows})) <= largest:
            for row in rows:
                joined.merge(rows[0], row)
    return sorted(map(sorted, joined.subsets()))
