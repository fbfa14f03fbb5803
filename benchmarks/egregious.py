"""Our Table 2, the detection of egregious conversations: python benchmarks/egregious.py [--curve] [SET...]

Pooled is 10 folds over all the bots' conversations, as in the paper. Unseen hides the labels of one bot at a time.
"""

import argparse
import zlib

import numpy as np
import polars as pl
from datasets import DATA
from egregious_baselines import baselines
from fleet_data import judged
from scipy.stats import rankdata
from sklearn.metrics import f1_score

from dimmi.analytics.egregious.features import features_of
from dimmi.analytics.egregious.model import auc, best_threshold, deal, fit_model, out_of_fold
from dimmi.analytics.egregious.signals import examine, profile_bots
from dimmi.analytics.scoring import CLOSE_TRAINING_TURNS, FEWEST_LABELS, FLAG, fit_detector, score
from dimmi.analytics.shards import KEY, Shards, opens
from dimmi.logs.reading import open_logs
from dimmi.nlu.encoder import ENGLISH

SETS = ["crsarena", "convai2", "uss", "dstc9", "betold", "simulated"]
HEADLINE = SETS[:4]
DRAWS = 1000
CURVE, SAMPLES = (25, 50, 100, 200), 100
OURS, UNLABELLED, EGR = "Dimmi", "Dimmi, no labels", "EGR-style"


def public(name):
    with open_logs([DATA / "conversations" / f"{name}.jsonl.gz"]) as log:
        return pl.read_parquet(list(log.shards)).sort(*KEY, "number"), log.graphs


def product(turns, hidden=False):
    """The scores and flags that `dimmi analyze` gives to the labelled conversations, less the `hidden` labels."""
    shown = turns.with_columns(egregious=pl.when(hidden).then(None).otherwise("egregious"))
    scores = score(shown, fit_detector(Shards([shown])))
    labelled = scores.filter(turns.filter(opens())["egregious"].is_not_null())
    return labelled.select("score", "flagged").to_numpy()


def predictions(turns, graphs):
    """For each model, a score and a flag for each labelled conversation: pooled, and on unseen bots."""
    labelled = turns.filter(opens()).drop_nulls("egregious")
    labels, bots = labelled["egregious"].to_numpy(), labelled["bot"].to_numpy()
    splits = [deal(labels), bots][: 1 + (len(set(bots)) > 1)]
    results = {}
    for name, predict in baselines(turns, graphs).items():
        results[name] = [np.zeros((len(labels), 2)) for _ in splits]
        for result, folds in zip(results[name], splits, strict=True):
            for fold in np.unique(folds):
                result[folds == fold] = predict(folds != fold, folds == fold)
    results[UNLABELLED] = [product(turns, hidden=True)] * len(splits)
    results[OURS] = [product(turns)]
    for folds in splits[1:]:
        results[OURS].append(unseen := np.zeros((len(labels), 2)))
        for bot in np.unique(folds):
            unseen[folds == bot] = product(turns, pl.col("bot") == bot)[folds == bot]
    return labelled, results


def measures(labels, predicted):
    """AUC and F1, each of the whole set and then of DRAWS bootstrap samples, the same for every model."""
    rows = np.random.default_rng(0).integers(len(labels), size=(DRAWS + 1, len(labels)))
    rows[0] = np.arange(len(labels))
    truth, flags = labels[rows], predicted[rows, 1]
    bad = truth.sum(axis=1)
    ranks = (rankdata(predicted[rows, 0], axis=1) * truth).sum(axis=1)
    areas = (ranks - bad * (bad + 1) / 2) / (bad * (len(labels) - bad))
    return areas, 2 * (flags * truth).sum(axis=1) / (flags.sum(axis=1) + bad)


def interval(values, form=".2f"):
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{form}} ({low:{form}} to {high:{form}})"


def table(name, turns, graphs):
    """Markdown, and the gain in pooled F1 over the EGR-style model."""
    labelled, results = predictions(turns, graphs)
    labels = labelled["egregious"].to_numpy()
    measured = {model: [measures(labels, each) for each in both] for model, both in results.items()}
    lines = [
        f"### {name}: {len(labels):,} conversations, {labels.mean():.0%} egregious\n",
        "| Model | Pooled AUC | Pooled F1 | Unseen AUC | Unseen F1 |\n|---|--:|--:|--:|--:|",
    ]
    for model, both in measured.items():
        cells = [interval(values) for pair in both for values in pair]
        lines.append(f"| {model} | {' | '.join([*cells, '', ''][:4])} |")
    if name in SETS[:3]:
        kept = ~np.array([in_development(*key) for key in labelled.select("bot", "conversation").rows()])
        for model in (UNLABELLED, OURS):
            cells = [interval(v) for each in results[model] for v in measures(labels[kept], each[kept])]
            lines.append(f"| {model} (held-out two thirds) | {' | '.join(cells)} |")
    gain = measured[OURS][0][1] / measured[EGR][0][1] - 1
    return "\n".join([*lines, f"\nPooled F1 over the EGR-style model: {interval(gain, '+.0%')}.\n"]), gain


def in_development(bot, conversation):
    """The third of crsarena, convai2 and uss on which the detector's settings were chosen."""
    return zlib.crc32(f"{bot}/{conversation}".encode()) % 3 == 0


def curve(name, turns):
    """Markdown: the means over samples of so many labels, of AUC and F1 on the rest and of AUC out of fold."""
    labelled = turns.drop_nulls("egregious")
    examined = examine(labelled, ENGLISH, close=len(labelled) <= CLOSE_TRAINING_TURNS)
    features = features_of(examined, profile_bots(turns, ENGLISH))
    labels, chance = examined.conversations["egregious"].to_numpy(), np.random.default_rng(0)
    cells = [f"{auc(labels, features.prior):.2f} / {f1_score(labels, features.prior >= FLAG):.2f}"]
    for count in CURVE:
        figures = []
        while len(figures) < SAMPLES:
            seen, rest = np.split(chance.permutation(len(labels)), [count])
            if FEWEST_LABELS <= labels[seen].sum() <= count - FEWEST_LABELS:
                own = out_of_fold(features[seen], labels[seen], deal(labels[seen]))
                chances = fit_model(features[seen], labels[seen]).chances(features[rest])
                f1 = f1_score(labels[rest], chances >= best_threshold(own))
                figures.append((auc(labels[rest], chances), f1, auc(labels[seen], own)))
        cells.append("{:.2f} / {:.2f} ({:.2f})".format(*np.mean(figures, axis=0)))
    return f"| {name} | {' | '.join(cells)} |"


def read(name):
    return judged() if name == "simulated" else public(name)


def main(sets=SETS):
    gains = {}
    for name in sets:
        text, gains[name] = table(name, *read(name))
        print(text, flush=True)
        if name == "simulated":
            print("Simulated traffic over real Watson graphs: it supports no claim about real fleets.\n")
    if gains.keys() >= set(HEADLINE):
        mean = np.mean([gains[name] for name in HEADLINE], axis=0)
        print(f"Mean gain in pooled F1 on {', '.join(HEADLINE)}: {interval(mean, '+.0%')}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET", help=", ".join(SETS))
    parser.add_argument("--curve", action="store_true", help="how the detector learns from a few labels")
    if (asked := parser.parse_args()).curve:
        print(f"| Labels | 0 | {' | '.join(map(str, CURVE))} |\n|---|{'--:|' * (len(CURVE) + 1)}")
        for name in asked.sets:
            print(curve(name, read(name)[0]), flush=True)
    else:
        main(asked.sets)
