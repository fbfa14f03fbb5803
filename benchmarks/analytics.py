"""Measure `dimmi analyze` on public logs: python benchmarks/analytics.py FOLDER [SET...]"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from dimmi.analytics.findings import examine
from dimmi.analytics.logs.sources import read_logs
from dimmi.analytics.spaces import Space

SETS = ["crsarena", "convai2", "uss", "dstc9", "betold", "sgd_services", "star"]
COLUMNS = ["Log", "Conversations", "AUC, no labels", "AUC, out of fold", "Same domain", "Seconds", "Peak MB"]


def measure(folder: Path, name: str, output: Path) -> list[object]:
    logs = [folder / f"{name}.jsonl.gz", *folder.glob(f"{name}_graphs.json")]
    start = time.perf_counter()
    command = [sys.executable, "-m", "dimmi", "analyze", *logs, "-o", output]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"dimmi analyze failed on {name}.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

    rows = read_table(output / "conversations.csv")
    trained = [
        (row["egregious"] == "true", float(row["egregious_score"])) for row in rows if row["egregious"]
    ]
    labelled = [c for c in read_logs(logs).conversations if c.egregious is not None]
    untrained = [(c.egregious, examine(c.turns).score) for c in labelled]
    domains = same_domain(read_table(output / "bots.csv"), read_table(output / "vectors.csv"))
    return [
        name,
        f"{len(rows):,}",
        auc(untrained),
        auc(trained),
        domains,
        f"{seconds:.0f}",
        f"{megabytes:.0f}",
    ]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def auc(pairs: list[tuple[bool, float]]) -> str:
    return f"{roc_auc_score(*zip(*pairs, strict=True)):.3f}" if pairs else ""


def same_domain(bots: list[dict[str, str]], vectors: list[dict[str, str]]) -> str:
    """Of the bots that share their domain with another, how many have such a bot as their nearest."""
    domains = {bot["bot"]: bot["domain"] for bot in bots}
    sizes = Counter(filter(None, domains.values()))
    results = []
    for basis in dict.fromkeys(row["basis"] for row in vectors):
        rows = [list(row.values()) for row in vectors if row["basis"] == basis]
        matrix = np.array([[float(cell) for cell in row[2:] if cell] for row in rows], np.float32)
        space = Space(basis, tuple(row[0] for row in rows), matrix)
        siblings = [bot for bot in space.bots if sizes[domains[bot]] > 1]
        if hits := [domains[space.neighbours(bot)[0].bot] == domains[bot] for bot in siblings]:
            results.append(f"{sum(hits)} of {len(hits)} by {basis}")
    return "; ".join(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds SET.jsonl.gz for each set")
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--keep", type=Path, help="a folder to leave the reports in")
    options = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n|---" + "|--:" * (len(COLUMNS) - 1) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets:
            row = measure(options.folder, name, (options.keep or Path(scratch)) / name)
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
