"""Train on public sets with `dimmi train`, score the models, and keep test figures in results/accuracy.json.

python benchmarks/accuracy.py [--effort best] [--split dev] [SET...]
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import datasets
import measure
from answers import answers_of
from scores import score, score_confidence

import dimmi


def run(name, effort, split):
    rows, answers = [], []
    for training, held_out in datasets.splits(name, split):
        with tempfile.TemporaryDirectory() as folder:
            source, model = datasets.write(training, Path(folder, "train.jsonl")), Path(folder, "model")
            options = ["--language", datasets.language(name), "--effort", effort]
            usage = measure.run(
                [measure.DIMMI, "train", source, "-o", model, *options], stdout=subprocess.DEVNULL
            )
            rows += held_out
            answers += answers_of(dimmi.load(model), held_out, one_stream=name == "kvret")
    return {**score(rows, answers), **score_confidence(rows, answers), "training": usage}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(datasets.SETS), help=", ".join(datasets.SETS))
    parser.add_argument("--effort", default="fast", choices=["fast", "best"])
    parser.add_argument(
        "--split", default="test", choices=["dev", "test"], help="choose settings on dev only"
    )
    options = parser.parse_args()
    for name in options.sets:
        figures = run(name, options.effort, options.split)
        print(name, json.dumps(figures), flush=True)
        if options.split == "test":
            measure.save("accuracy", {f"{name} {options.effort}": figures})


if __name__ == "__main__":
    main()
