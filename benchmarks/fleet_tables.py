"""Our Tables 1 and 2 of Herzig et al. 2019: python benchmarks/fleet_tables.py [1] [2]

Table 1 is on simulated traffic over real Watson graphs, and supports no claim about real fleets.
"""

import argparse
from pathlib import Path

import egregious
import numpy as np
import polars as pl
from fleet_data import FOLDER, JUDGED, simulated

from dimmi.analytics.fleet.botstat import bot_statistics
from dimmi.analytics.fleet.comparison import production_verdicts
from dimmi.analytics.fleet.evidence import repetition
from dimmi.analytics.fleet.model import fit_model
from dimmi.analytics.fleet.network import DEFAULT
from dimmi.analytics.fleet.production import judge_bots, representations, svm_margins
from dimmi.analytics.shards import Shards

BASELINE = "BOT-STAT"


def predictions(shards, graphs, judged, paper):
    """For each model, a score and a flag for every judged bot."""
    repeats = repetition(shards)
    spaces = fit_model(shards, graphs, list(DEFAULT), paper).spaces()
    heuristic = dict(repeats.select("bot", pl.col("score").fill_null(0.5) - 0.5).iter_rows())
    margins = {"All in production": dict.fromkeys(judged, 1), "Heuristic, no labels": heuristic}
    for name, vectors in representations(bot_statistics(shards), repeats, spaces).items():
        margins[name] = svm_margins(vectors, judged)
    return {name: np.array([(each[bot], each[bot] > 0) for bot in judged]) for name, each in margins.items()}


def table_1(folder, paper):
    turns, graphs = simulated(folder)
    shards = Shards([turns])
    judged = judge_bots(production_verdicts(shards, None).group_by("bot").head(JUDGED))
    labels = np.array(list(judged.values()))
    measured = {
        name: egregious.measures(labels, predicted)
        for name, predicted in predictions(shards, graphs, judged, paper).items()
    }
    print(
        f"## Table 1: {labels.sum()} of {len(labels)} bots in production; simulated traffic on real graphs\n"
    )
    print(f"| Model | AUC | F1 | F1 over {BASELINE} |\n|---|--:|--:|--:|")
    for name, (auc, f1) in measured.items():
        gain = f"{f1[0] / measured[BASELINE][1][0] - 1:+.0%}"
        print(f"| {name} | {egregious.interval(auc)} | {egregious.interval(f1)} | {gain} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=int, default=[1, 2])
    parser.add_argument("--paper", action="store_true", help="Table 1 with the paper's exact layers")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the simulated fleet is kept")
    options = parser.parse_args()
    if 1 in options.tables:
        table_1(options.folder, options.paper)
    if 2 in options.tables:
        print("\n## Table 2: egregious conversations\n")
        egregious.main()


if __name__ == "__main__":
    main()
