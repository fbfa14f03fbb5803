"""How many planted wrong labels `dimmi eval` finds: python benchmarks/mislabelled.py"""

import random
import tempfile
from pathlib import Path

from datasets import training_rows, write

import dimmi

print("| Set | Rows | Planted | Listed | Planted and listed |\n|---|--:|--:|--:|--:|")
for name in ("banking77", "hwu64", "clinc150"):
    rows, chance = training_rows(name), random.Random(0)
    intents = sorted({row["intent"] for row in rows})
    planted = chance.sample(rows, len(rows) // 20)
    for row in planted:
        row["intent"] = chance.choice([intent for intent in intents if intent != row["intent"]])
    with tempfile.TemporaryDirectory() as folder:
        listed = dimmi.evaluate(write(rows, Path(folder) / "rows.jsonl"), folds=5).mislabelled
    found = {(row["text"], row["intent"]) for row in planted} & {
        (p.row.example.text, p.intent) for p in listed
    }
    print(f"| {name} | {len(rows):,} | {len(planted)} | {len(listed)} | {len(found)} |", flush=True)
