from collections import Counter

from dimmi.evaluation.folds import assign_folds
from dimmi.nlu.data import Example


def examples(**sizes):
    return [Example(f"{intent} {n}", intent) for intent, size in sizes.items() for n in range(size)]


def folds_of(rows, assigned, key):
    found = {}
    for row, fold in zip(rows, assigned, strict=True):
        found.setdefault(key(row), Counter())[fold] += 1
    return {name: sorted(counts.values()) for name, counts in found.items()}


def test_every_intent_is_spread_evenly_even_with_fewer_examples_than_folds():
    rows = examples(large=100, odd=7, small=3) + [Example(f"other {n}", None) for n in range(5)]
    assigned = assign_folds(rows, 5)
    assert folds_of(rows, assigned, lambda row: row.intent) == {
        "large": [20] * 5,
        "odd": [1, 1, 1, 2, 2],
        "small": [1, 1, 1],
        None: [1] * 5,
    }
    assert set(Counter(assigned).values()) <= {22, 23, 24}


def test_the_seed_alone_decides_the_folds():
    rows = examples(a=20, b=20)
    assert assign_folds(rows, 4, seed=1) == assign_folds(rows, 4, seed=1) != assign_folds(rows, 4, seed=2)


def test_copies_of_a_text_share_a_fold_however_many_and_whatever_their_labels():
    copies = [Example(text, intent) for text in ("Hi there!", "hi, there") for intent in "ab" * 10]
    assert len(set(assign_folds(copies + examples(a=10, b=10), 5)[:40])) == 1


def test_dialogues_stay_whole_and_a_common_turn_does_not_chain_them():
    rows = [
        Example(text, "a", dialogue=str(n))
        for n in range(40)
        for text in ("hello", f"request {n}", f"detail {n // 2}", "thanks")
    ]
    assigned = assign_folds(rows, 4)
    # Two dialogues at a time share a rare sentence, and so a fold.
    assert all(
        sizes == [8] for sizes in folds_of(rows, assigned, lambda row: int(row.dialogue) // 2).values()
    )
    assert list(Counter(assigned).values()) == [40] * 4
