"""Measure `dimmi analyze` on public logs, beside two simple baselines: python benchmarks/analytics.py [SET...]"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from datasets import DATA
from measure import run
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import roc_auc_score

from dimmi.analytics.findings import examine
from dimmi.analytics.terms import count_terms
from dimmi.logs.reading import open_logs
from dimmi.nlu.arrays import unit

SETS = ["crsarena", "convai2", "uss", "dstc9", "betold", "sgd_services", "star"]
COLUMNS = (
    "Log|Conversations|AUC, no labels|AUC, trained|AUC, bot alone|Same domain|CPU seconds|Peak MB".split("|")
)


def measure(name, output):
    folder = DATA / "conversations"
    logs = [folder / f"{name}.jsonl.gz", *folder.glob(f"{name}_graphs.json")]
    cost = run([sys.executable, "-m", "dimmi", "analyze", *logs, "-o", output], stdout=subprocess.DEVNULL)
    with open_logs(logs) as log:
        conversations = sorted(log.each(), key=lambda each: (each.bot, each.id))
    quality = *aucs(conversations, output), same_domain(conversations, output)
    return [name, f"{len(conversations):,}", *quality, round(cost["cpu_s"]), cost["peak_mb"]]


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def aucs(conversations, output):
    """Without labels; out of fold; and of each bot's own share of egregious conversations, in sample."""
    labelled = [c for c in conversations if c.egregious is not None]
    if not labelled:
        return [""] * 3
    rows = read_table(output / "conversations.csv")
    trained = {(row["bot"], row["conversation"]): float(row["egregious_score"]) for row in rows}
    sizes, bad = Counter(c.bot for c in labelled), Counter(c.bot for c in labelled if c.egregious)
    scores = [(examine(c.turns).score, trained[c.bot, c.id], bad[c.bot] / sizes[c.bot]) for c in labelled]
    return [
        f"{roc_auc_score([c.egregious for c in labelled], column):.2f}"
        for column in zip(*scores, strict=True)
    ]


def same_domain(conversations, output):
    """Of the bots that share their domain with another, how many have such a bot as their nearest."""
    domain_of = {c.bot: c.domain for c in conversations}
    domains = np.array(list(domain_of.values()))
    sizes = Counter(filter(None, domains))
    if not (siblings := np.array([sizes[domain] > 1 for domain in domains])).any():
        return ""
    spaces = {}
    for row in read_table(output / "vectors.csv"):
        bot, basis, *cells = row.values()
        spaces.setdefault(basis, {})[bot] = [float(cell) for cell in cells if cell]
    terms = TfidfTransformer(sublinear_tf=True).fit_transform(count_terms(conversations)[1]).toarray()
    spaces["mean TF-IDF"] = {
        bot: terms[[c.bot == bot for c in conversations]].mean(axis=0) for bot in domain_of
    }
    results = []
    for basis, by_bot in spaces.items():
        vectors = np.array([by_bot[bot] for bot in domain_of])
        vectors = vectors if basis in ("structure", "content") else unit(vectors - vectors.mean(axis=0))
        nearest = (vectors @ vectors.T - 3 * np.eye(len(vectors))).argmax(axis=1)
        results.append(f"{basis} {(domains[nearest] == domains)[siblings].sum()}/{siblings.sum()}")
    return "; ".join(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--keep", type=Path, help="a folder to leave the reports in")
    options = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n|---" + "|--:" * (len(COLUMNS) - 1) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets:
            row = measure(name, (options.keep or Path(scratch)) / name)
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
