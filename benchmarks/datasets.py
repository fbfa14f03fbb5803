"""The public data sets that the benchmarks read. They are not part of this repository."""

import json
import os
from collections import Counter
from pathlib import Path

DATA = Path(os.environ.get("DIMMI_DATA", Path(__file__).parents[2] / "shared" / "data"))

# Name: folder, training split, rows kept per intent.
SETS = {
    "banking77": ("banking77", "train_10", None),
    "clinc150": ("clinc150", "train_10", None),
    "hwu64": ("hwu64", "train_10", None),
    "snips70": ("snips", "train", 70),
}


def read(folder, split):
    with (DATA / "nlu" / folder / f"{split}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def training_rows(name):
    folder, split, most = SETS[name]
    seen, rows = Counter(), []
    for row in read(folder, split):
        seen[row["intent"]] += 1
        if most is None or seen[row["intent"]] <= most:
            rows.append(row)
    return rows


def held_out_rows(name):
    return read(SETS[name][0], "test")


def write(rows, path):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
