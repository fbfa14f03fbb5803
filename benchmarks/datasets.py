"""The public data sets that the benchmarks read. They are not part of this repository."""

import json
import os
import random
from collections import Counter
from pathlib import Path

DATA = Path(os.environ.get("DIMMI_DATA", Path(__file__).parents[2] / "shared" / "data"))

# Name: folder, training split, rows kept per intent.
SETS = {
    "banking77": ("banking77", "train_10", None),
    "clinc150": ("clinc150", "train_10", None),
    "hwu64": ("hwu64", "train_10", None),
    "clinc150_1": ("clinc150", "train_10", 1),
    "clinc150_3": ("clinc150", "train_10", 3),
    "snips70": ("snips", "train", 70),
    "atis": ("atis", "train", None),
    "snips": ("snips", "train", None),
    "kvret": ("kvret", "train", None),
    "sgd": ("sgd", "train", None),
    "botcycle_en": ("botcycle_en", "all", None),
    "botcycle_it": ("botcycle_it", "all", None),
    "massive_it": ("massive_it", "train", None),
}


def read(folder, split):
    with (DATA / "nlu" / folder / f"{split}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def first_of_each(rows, most):
    seen, kept = Counter(), []
    for row in rows:
        seen[row["intent"]] += 1
        if most is None or seen[row["intent"]] <= most:
            kept.append(row)
    return kept


def training_rows(name):
    folder, split, most = SETS[name]
    return first_of_each(read(folder, split), most)


def held_out_rows(name, split="test"):
    folder = SETS[name][0]
    return read(folder, "dev_fewshot" if (folder, split) == ("banking77", "dev") else split)


def splits(name, split="test"):
    """Pairs of training and held-out rows: one pair, or five stratified folds of a set that has no split."""
    rows = training_rows(name)
    if SETS[name][1] != "all":
        return [(rows, held_out_rows(name, split))]
    random.Random(0).shuffle(rows)
    rows.sort(key=lambda row: row["intent"])
    return [([row for n, row in enumerate(rows) if n % 5 != fold], rows[fold::5]) for fold in range(5)]


def language(name):
    return "it" if name.endswith("_it") else "en"


def write(rows, path):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
