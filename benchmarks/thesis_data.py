"""The thesis's data sets, split as it split them and split soundly."""

import random
from dataclasses import replace

from datasets import DATA

from dimmi.nlu.data import Context
from dimmi.nlu.example_files import read_examples
from dimmi.nlu.words import key_of

FOLDERS = {
    "ATIS": "atis",
    "nlu-benchmark": "thesis_snips",
    "wit_en": "botcycle_en",
    "wit_it": "botcycle_it",
    "kvret": "kvret",
}
LEAKY = ("wit_en", "wit_it")
FOLDS = 5


def splits(name, fold=None):
    """Rows of example and context to train on, to choose an epoch on (dev) and to report on (test)."""

    def read(split):
        return read_examples(DATA / "nlu" / FOLDERS[name] / f"{split}.jsonl")

    if fold is not None:
        rest, test = _divide(read("all"), fold, FOLDS)
        train, dev = _divide(rest, 0, 8)
    elif name == "nlu-benchmark":
        (train, dev), test = _divide(read("train"), 0, 20), read("test")
    else:
        train, dev, test = map(read, ("train", "dev", "test"))
    return {split: _rows(examples) for split, examples in (("train", train), ("dev", dev), ("test", test))}


def _divide(examples, part, parts):
    """The other parts, and that one. A repeated text stays on one side."""
    keys = sorted({key_of(example.text) for example in examples})
    random.Random(0).shuffle(keys)
    chosen = set(keys[part::parts])
    return [
        [example for example in examples if (key_of(example.text) in chosen) == side]
        for side in (False, True)
    ]


def _rows(examples):
    """Dialogues are joined into one stream, in which nothing marks where one ends.

    The data lacks the agent's closing words, so a dialogue's first turn hears the latest that it has.
    """
    rows, context = [], Context()
    for example in examples:
        context = replace(context, agent=example.agent or context.agent)
        rows.append((example, context))
        if example.dialogue is not None:
            context = replace(context, intent=example.intent)
    return rows
