"""Print Tables 5.1 to 5.6 of Mensio 2018 as Markdown, with dimmi's figures beside the thesis's.

    python benchmarks/thesis_tables.py

Runs are saved in results/thesis.jsonl. Delete a line to repeat a run, or the file to repeat them all.
"""

import argparse
from statistics import mean

import thesis_runs as runs
from thesis_data import FOLDS, LEAKY

from dimmi.nlu.thesis.settings import CONTEXTUAL, Settings

SETS = ("ATIS", "nlu-benchmark", "wit_en", "wit_it")
MISSING = "not reproduced"
NEW = (None,) * len(SETS)

TRAINED, PRETRAINED, GLOVE = Settings(), Settings(CONTEXTUAL), Settings("glove")
GRU, PLAIN = Settings(CONTEXTUAL, cell="gru"), Settings(CONTEXTUAL, attention=False)
LARGE_INTENTS, LARGE_SLOTS = (98.60, 99.28, 97.14, 89.47), (96.49, 91.70, 96.89, 61.53)

# Each row: its name, our settings (None if its vectors cannot be had), the measure, the thesis's figures.
SINGLE_TURN = {
    "5.2: intents, by inputs": [
        ("Trainable", TRAINED, "intent", (97.40, 99.28, 94.28, 89.47)),
        ("spaCy tensors", None, "intent", (71.40, 25.42, 40.00, 47.36)),
        ("Medium vectors", None, "intent", (96.60, 99.28, 97.14, 84.21)),
        ("Large vectors", None, "intent", LARGE_INTENTS),
        ("Contextual", PRETRAINED, "intent", NEW),
        ("GloVe on the novels", GLOVE, "intent", NEW),
    ],
    "5.3: slots, by inputs": [
        ("Trainable", TRAINED, "slots", (94.25, 91.77, 90.00, 50.00)),
        ("spaCy tensors", None, "slots", (16.58, 0.32, 33.91, 18.18)),
        ("Medium vectors", None, "slots", (95.88, 89.70, 93.75, 56.66)),
        ("Large vectors", None, "slots", LARGE_SLOTS),
        ("Contextual", PRETRAINED, "slots", NEW),
        ("GloVe on the novels", GLOVE, "slots", NEW),
    ],
    "5.4: LSTM and GRU": [
        ("LSTM, intents", PRETRAINED, "intent", LARGE_INTENTS),
        ("GRU, intents", GRU, "intent", (98.20, 99.42, 98.09, 84.21)),
        ("LSTM, slots", PRETRAINED, "slots", LARGE_SLOTS),
        ("GRU, slots", GRU, "slots", (96.78, 91.14, 95.65, 64.00)),
    ],
    "5.5: slots, by attention": [
        ("With attention", PRETRAINED, "slots", LARGE_SLOTS),
        ("Without", PLAIN, "slots", (96.38, 91.32, 96.25, 69.56)),
    ],
}
# Each row: its name, the turn-level cell, whether the agent's words are read, the thesis's figure and its epoch.
MULTI_TURN = [
    ("LSTM turn cell and agent's words", "lstm", True, 99.87, 7),
    ("LSTM turn cell", "lstm", False, 99.87, 8),
    ("GRU turn cell and agent's words", "gru", True, 99.75, 14),
    ("Agent's words", None, True, 99.51, 5),
    ("GRU turn cell", "gru", False, 95.85, 9),
    ("Single turn", None, False, 85.24, 8),
]


def chosen(result, measure, by):
    """The test score at the last of the epochs that did best on dev."""
    totals = [sum(scores) for scores in zip(*(result["dev"][name] for name in by), strict=True)]
    return result["test"][measure][max(range(len(totals)), key=lambda epoch: (totals[epoch], epoch))]


def cell(name, settings, measure, thesis, epochs):
    if settings is None:
        return f"{thesis:.2f}"
    if settings is GLOVE and name != "wit_it":
        return ""
    epochs = 20 if name in LEAKY else epochs
    result = runs.network(name, settings, epochs)
    best = max(result["dev" if name == "ATIS" else "test"][measure])
    folds = (
        [runs.network(name, settings, epochs, fold) for fold in range(FOLDS)] if name in LEAKY else [result]
    )
    sound = mean(chosen(fold, measure, ("intent", "slots")) for fold in folds)
    return f"{'-' if thesis is None else f'{thesis:.2f}'} / {best:.2f} / **{sound:.2f}**"


def analogy_rows():
    total = runs.glove()["analogies"]
    yield "Berardi et al., on Wikipedia", "44.81", MISSING, "", ""
    yield "The thesis's GloVe, on Wikipedia", "58.14", MISSING, "", ""
    shares = total["accuracy"], total["coverage"], total["right"] / total["questions"]
    yield "`dimmi vectors`, on 44 novels", "-", *(f"{100 * share:.2f}" for share in shares)


def single_turn_rows(rows, epochs):
    for label, settings, measure, figures in rows:
        cells = (
            cell(name, settings, measure, thesis, epochs) for name, thesis in zip(SETS, figures, strict=True)
        )
        yield label if settings else f"{label}: {MISSING}", *cells


def multi_turn_rows(epochs):
    for label, turn_cell, agent_words, thesis, epoch in MULTI_TURN:
        result = runs.network(
            "kvret", Settings(CONTEXTUAL, turn_cell=turn_cell, agent_words=agent_words), epochs
        )
        best = max(curve := result["test"]["intent"])
        sound = chosen(result, "own", ("own",))
        yield label, f"{thesis:.2f} ({epoch})", f"{best:.2f} ({curve.index(best) + 1})", f"**{sound:.2f}**"
    yield "CRF on the thesis's word vectors", "70.49", MISSING, ""
    for label, features, thesis in (
        ("the encoder's word vectors", "vectors", "-"),
        ("words", "words", "49.76"),
    ):
        yield f"CRF on {label}", thesis, f"{runs.crf(features):.2f}", f"**{runs.crf(features):.2f}**"


def show(title, header, rows):
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print(f"### Table {title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--epochs", type=int, default=10, help="on the three large sets; the thesis ran 20")
    epochs = parser.parse_args().epochs
    header = "Vectors", "Thesis", "Right, of covered", "Covered", "Right, of all"
    show("5.1: Italian analogies", header, analogy_rows())
    for title, rows in SINGLE_TURN.items():
        show(title, ("Thesis / its protocol / **sound**", *SETS), single_turn_rows(rows, epochs))
    header = "Approach", "Thesis (epoch)", "Its protocol (epoch)", "**Sound**"
    show("5.6: intents in kvret's dialogues", header, multi_turn_rows(epochs))


if __name__ == "__main__":
    main()
