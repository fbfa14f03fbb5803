"""How training grows with the examples, on simulated sets: a public sentence joined to a word for its intent.

python benchmarks/growth.py [EXAMPLES...]
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import datasets
import measure
from answers import answers_of
from scores import score

import dimmi

TOPICS = ("home", "work", "travel", "school", "family", "weekend", "holiday")


def simulated(count, split, chance):
    """One intent for each 100 examples: a clinc150 intent, and one of seven topics."""
    rows = [row for row in datasets.read("clinc150", split) if row["intent"] != "oos"]
    pairs = [(intent, topic) for topic in TOPICS for intent in sorted({row["intent"] for row in rows})]
    wanted = set(pairs[: count // 100])
    made = [
        {"text": f"{row['text']} for {topic}", "intent": f"{row['intent']} {topic}", "slots": []}
        for row in rows
        for topic in TOPICS
        if (row["intent"], topic) in wanted
    ]
    chance.shuffle(made)
    return made


def main():
    sizes, chance = [int(size) for size in sys.argv[1:]] or [10_000, 30_000, 100_000], random.Random(0)
    for count in sizes:
        with tempfile.TemporaryDirectory() as folder:
            source = datasets.write(simulated(count, "train", chance), Path(folder, "train.jsonl"))
            command = [measure.DIMMI, "train", source, "-o", Path(folder, "model")]
            usage, rows = (
                measure.run(command, stdout=subprocess.DEVNULL),
                simulated(count, "dev", chance)[:1000],
            )
            figures = {"training": usage, **score(rows, answers_of(dimmi.load(Path(folder, "model")), rows))}
        measure.save("growth", {f"{count} examples, {count // 100} intents": figures})
        print(count, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
