"""How often a bot's nearest bot is of its own domain, on public logs: python benchmarks/analytics.py [SET...]"""

import argparse
import time

import numpy as np
import polars as pl
from datasets import DATA
from sklearn.feature_extraction.text import TfidfTransformer

from dimmi.analytics.fleet.model import SAVED, fit_model
from dimmi.analytics.fleet.network import DEFAULT
from dimmi.analytics.fleet.spaces import space_of
from dimmi.analytics.fleet.terms import fit_terms
from dimmi.analytics.shards import KEY, LOT, Shards, by_conversation, opens
from dimmi.logs.reading import open_logs
from dimmi.nlu.arrays import unit

SETS = ["sgd_services", "star"]


def read(name):
    folder = DATA / "conversations"
    with open_logs([folder / f"{name}.jsonl.gz", *folder.glob(f"{name}_graphs.json")]) as log:
        return pl.read_parquet(list(log.shards)).sort(*KEY, "number"), log.graphs


def mean_tfidf(turns, domains):
    """A baseline with no network."""
    counts = fit_terms(turns, DEFAULT["content"].terms).counts(turns).summed(by_conversation(turns))[:]
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    bots = turns.filter(opens())["bot"].to_numpy()
    means = np.vstack([np.asarray(weighted[bots == bot].mean(axis=0)) for bot in domains])
    return space_of("content", list(domains), unit(means - means.mean(axis=0)), domains)


def cells(space):
    apart = space.domains
    return f"{apart.same}/{apart.of} | {apart.within:.2f} | {apart.between:.2f}"


def compare(name, turns, graphs, domains, bases, paper):
    print(f"| {name} | mean TF-IDF | {cells(mean_tfidf(turns, domains))} | |")
    for basis in bases:
        start = time.process_time()
        for space in fit_model(Shards([turns]), graphs, [basis], paper).spaces():
            print(f"| {name} | {basis} | {cells(space)} | {time.process_time() - start:.0f} |", flush=True)


def place(name, turns, graphs, domains, bases):
    """A model of three quarters of the bots and half of their conversations, and the rest placed on it."""
    new = list(domains)[::4]
    early = (LOT % 2 == 0) & ~pl.col("bot").is_in(new)
    saved = {SAVED.format(bot): domain for bot, domain in domains.items() if bot not in new}
    akin = [bot for bot in new if domains[bot] in saved.values()]
    for space in fit_model(Shards([turns.filter(early)]), graphs, bases, placing=True).place(
        Shards([turns.filter(~early)]), graphs
    ):
        nearest = {
            bot: next(near.bot for near in space.neighbours(bot, len(space.bots)) if near.bot in saved)
            for bot in space.placed
        }
        itself = sum(found == SAVED.format(bot) for bot, found in nearest.items())
        kin = sum(saved[nearest[bot]] == domains[bot] for bot in akin)
        print(f"| {name} | {space.basis} | {itself}/{len(saved)} | {kin}/{len(akin)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--basis", action="append", choices=DEFAULT)
    parser.add_argument("--paper", action="store_true", help="the paper's exact layers")
    parser.add_argument("--placed", action="store_true", help="measure placing on a saved model instead")
    options = parser.parse_args()
    if options.placed:
        print("| Log | Basis | New week finds its bot | New bot finds its domain |\n|---|---|--:|--:|")
    else:
        print(
            "| Log | Basis | Nearest of same domain | Within | Between | CPU seconds |\n|---|---|--:|--:|--:|--:|"
        )
    for name in options.sets:
        turns, graphs = read(name)
        fleet = (
            name,
            turns,
            graphs,
            dict(turns.select("bot", "domain").iter_rows()),
            options.basis or list(DEFAULT),
        )
        place(*fleet) if options.placed else compare(*fleet, options.paper)


if __name__ == "__main__":
    main()
