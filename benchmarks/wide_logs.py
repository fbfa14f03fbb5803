"""Simulating, reading, exporting and analysing logs."""

import gzip
import random
import shutil
import subprocess
import sys
import warnings
from collections import deque
from functools import partial
from importlib import import_module
from pathlib import Path

import fixes
import fleet_data
import numpy as np
import polars as pl
from cases import call, case, command, once
from datasets import DATA
from log_files import log
from measure import DIMMI
from rasa_baseline import WORK
from wide_bots import support

import dimmi
from dimmi.analytics.advice import grouping
from dimmi.analytics.advice.advising import PER_BOT
from dimmi.analytics.fleet.spaces import space_of
from dimmi.analytics.meanings import _sentence_vector
from dimmi.logs.reading import open_logs
from dimmi.nlu.arrays import unit
from dimmi.nlu.encoder import ENGLISH

LOGGED = (200, 2000, 20_000), "conversations"
FLEET = (1000, 4000, 40_000), "conversations"
GRAPHS = fleet_data.FOLDER / "bots"
READ = {
    "Parquet": "turns.parquet",
    "CSV of exchanges": "turns.csv",
    "CSV of messages": "messages.csv",
    "Excel": "turns.xlsx",
    "JSON Lines of exchanges": "turns.jsonl",
    "JSON Lines of transcripts": "transcripts.jsonl",
    "dimmi's store": "store.db",
    "Watson's pages of 100 turns": "watson",
    "Rasa's trackers": "rasa.jsonl",
}


def plain(*words):
    def install(home):
        packages = ["pandas", "pyarrow", "scikit-learn"]
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "-q", *packages], check=True)

    python = once(WORK / "pandas", install) / "bin" / "python"
    return command(python, Path(__file__).with_name("plain_analytics.py"), *words)


@case("Simulate, with the bot's model", "`dimmi simulate`", (10, 100, 1000), "conversations")
def simulate(size, folder):
    return command(DIMMI, "simulate", support(folder), "-n", size, "-o", folder / "simulated.parquet")


@case("Simulate, with `meant`", "`simulate()`", (10, 100, 1000), "conversations")
def simulate_api(size, folder):
    run = partial(dimmi.simulate, support(folder), nlu="meant")
    run(conversations=1)
    return call(partial(run, conversations=size))


def read(name, size, folder):
    path = log(name, size, folder)

    def run():
        with open_logs(path) as opened:
            assert opened.conversations == size

    if size == LOGGED[0][0]:
        run()
    return call(run)


for kind, name in READ.items():
    globals()[f"read_{name.replace('.', '_')}"] = case(f"Read {kind}", "`open_logs()`", *LOGGED)(
        partial(read, name)
    )


@case("Export", "`dimmi export`", *LOGGED)
def export(size, folder):
    return command(DIMMI, "export", log("store.db", size, folder))


@case("", "`export()`", *LOGGED)
def export_api(size, folder):
    next(dimmi.export(store := log("store.db", size, folder)))
    return call(lambda: deque(dimmi.export(store), 0))


def to_forget(size, folder):
    store = shutil.copy(log("store.db", size, folder), folder / f"forget{size}.db")
    return next(dimmi.export(store))["user"], store


@case("Forget a user", "`dimmi forget`", *LOGGED)
def forget(size, folder):
    user, store = to_forget(size, folder)
    return command(DIMMI, "forget", user, "--db", store)


@case("", "`forget()`", *LOGGED)
def forget_api(size, folder):
    dimmi.forget(*to_forget(LOGGED[0][0], folder))
    return call(partial(dimmi.forget, *to_forget(size, folder)))


@case("Analyse one bot", "`dimmi analyze`", *LOGGED)
def analyze(size, folder):
    return command(DIMMI, "analyze", log("turns.csv", size, folder), "--bots", support(folder), "-o", folder)


@case("", "`analyze()`, no encoder", *LOGGED)
def analyze_api(size, folder):
    run = partial(dimmi.analyze, output=folder, bots=support(folder), encoder="none")
    return call(partial(run, log("turns.csv", size, folder)))


@analyze.peer("pandas tables, k-means")
def analyze_plain(size, folder):
    return plain("analyze", log("turns.csv", size, folder), folder)


def grouped(size, groups_of):
    """With the harmonic mean of B-cubed precision and recall, for sentences of 25 intents."""
    rows, found = fixes.sentences("clinc150", "train", size // fixes.INTENTS), []
    figures = call(lambda: found.append(groups_of(rows)))
    precision, recall = fixes.b_cubed(found[0])
    return figures | {"note": f"F {2 * precision * recall / (precision + recall):.2f}"}


@case("Group what was not understood", "Part of `analyze`", (100, 250, 2500), "sentences")
def group(size, folder):
    grouping.group(pl.DataFrame({"text": ["hello", "bye"]}), grouping.Reader(ENGLISH), 2)
    _sentence_vector.cache_clear()
    return grouped(size, lambda rows: grouping.group(rows, grouping.Reader(ENGLISH), PER_BOT[1]))


@group.peer("TF-IDF, k-means told k")
def group_plain(size, folder):
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), KMeans(fixes.INTENTS, random_state=0))
    return grouped(size, lambda rows: rows.with_columns(group=model.fit_predict(rows["text"])))


def detected(size, folder, run):
    from sklearn.metrics import roc_auc_score

    lines = gzip.decompress((DATA / "conversations" / "uss.jsonl.gz").read_bytes()).splitlines()
    (rated := folder / "rated.jsonl").write_bytes(b"\n".join(random.Random(0).sample(lines, size)))
    figures, scores = run(rated), pl.read_csv(folder / "conversations.csv")
    return figures | {"note": f"AUC {roc_auc_score(scores['egregious'], scores['egregious_score']):.2f}"}


@case("Analyse, learning from labels", "`dimmi analyze`", (100, 350, 3500), "conversations")
def detect(size, folder):
    return detected(size, folder, lambda rated: command(DIMMI, "analyze", rated, "-o", folder))


@detect.peer("TF-IDF, logistic regression")
def detect_plain(size, folder):
    return detected(size, folder, lambda rated: plain("detect", rated, folder))


def kin(bots, vectors):
    """How many bots are nearest to one that was made from the same skill."""
    skills = {bot: bot.rpartition("-")[0] for bot in bots}
    found = space_of("content", bots, unit(vectors - vectors.mean(axis=0)), skills).domains
    return {"note": f"{found.same} of {found.of}"}


@case("Vectors of 92 bots, by structure", "`embed_bots()`", *FLEET)
def structure(size, folder):
    for module in ("dimmi.analytics.fleet.training", "sklearn.metrics"):  # The peer's too are not timed.
        import_module(module)
    spaces, vectors = [], dimmi.Bot2Vec(["structure"])
    embed = partial(dimmi.embed_bots, fleet_data.enlarged(size), bots=GRAPHS, vectors=vectors)
    return call(lambda: spaces.extend(embed())) | kin(spaces[0].bots, spaces[0].vectors)


@structure.peer("scikit-learn's MLP on dimmi's bins")
def structure_plain(size, folder):
    from sklearn.neural_network import MLPClassifier

    from dimmi.analytics.fleet.inputs import fit_reading, read_inputs
    from dimmi.analytics.fleet.network import DEFAULT

    warnings.simplefilter("ignore")  # That it stops where it was told to: at 10 epochs, or 500 batches.
    model = MLPClassifier((100, 20), max_iter=max(10, 100_000 // size), random_state=0)
    logs = fleet_data.enlarged(size)

    def run():
        with open_logs(logs, GRAPHS) as opened:
            turns, graphs = pl.read_parquet(list(opened.shards)), opened.graphs
        inputs = read_inputs(*fit_reading(DEFAULT["structure"], turns, graphs), turns, graphs)
        model.fit(*inputs.batch(np.arange(len(inputs.owners))), np.array(inputs.bots)[inputs.owners])

    return call(run) | kin(model.classes_.tolist(), model.coefs_[-1].T)


def bot2vec(size, folder, *options):
    """Figures, and what was printed."""
    words = DIMMI, "bot2vec", fleet_data.enlarged(size), *options
    figures = command("sh", "-c", '"$@" > vectors.jsonl', "-", *words, cwd=folder)
    return figures, pl.read_ndjson(folder / "vectors.jsonl")


def embedded(size, folder, *options):
    figures, printed = bot2vec(size, folder, *options)
    return figures | kin(printed["bot"].to_list(), np.array(printed["vector"].to_list()))


@case("The same by content", "`dimmi bot2vec`", *FLEET)
def content(size, folder):
    return embedded(size, folder, "--basis", "content")


@content.peer("pandas, mean TF-IDF")
def content_plain(size, folder):
    figures, means = plain("vectors", fleet_data.enlarged(size), folder), pl.read_csv(folder / "vectors.csv")
    return figures | kin(means.columns, means.to_numpy().T)


@case("The same by sequence", "`dimmi bot2vec`", *FLEET)
def sequence(size, folder):
    return embedded(size, folder, "--basis", "sequence", "--bots", GRAPHS)


def saved_fleet(folder):
    """A model of both default bases, from other draws of the same bots' conversations."""
    return once(
        folder / "fleet", lambda path: bot2vec(10_000, folder, "--bots", GRAPHS, "--save-model", path)
    )


@case("Place them on a saved model, by both default bases", "`dimmi bot2vec`", *FLEET)
def place(size, folder):
    return bot2vec(size, folder, "--bots", GRAPHS, "--model", saved_fleet(folder))[0]


@case("", "`embed_bots()`", *FLEET)
def place_api(size, folder):
    logs, model = fleet_data.enlarged(size), saved_fleet(folder)
    return call(lambda: dimmi.embed_bots(logs, bots=GRAPHS, vectors=dimmi.Bot2Vec(model=model)))
