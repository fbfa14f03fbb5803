"""Training time, time for a message, start-up and memory, against the Rasa figures saved for this machine.

python benchmarks/speed.py        (on an idle machine, after rasa_baseline.py)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import datasets
import measure
from answers import answers_of
from scores import score

import dimmi

RUNS = 3
FURTHER_BOTS = """
import resource, sys, dimmi
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() / 2**20
models = []
for number in range(41):
    models.append(dimmi.load(sys.argv[1]))
    models[-1].parse("play something by the Beatles for four people tomorrow")
    if number == 0:
        first = resident()
print(round((resident() - first) / 40, 2))
"""


def usual(command, stdin=""):
    """The median of a few runs of a dimmi command."""
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryFile("w+") as text:
            text.write(stdin)
            text.seek(0)
            runs.append(measure.run([measure.DIMMI, *command], stdin=text, stdout=subprocess.DEVNULL))
    return {name: median(run[name] for run in runs) for name in runs[0]}


def further_mb(model):
    return float(subprocess.check_output([sys.executable, "-c", FURTHER_BOTS, model]))


def of_set(name, folder):
    source, model = datasets.write(datasets.training_rows(name), folder / f"{name}.jsonl"), folder / name
    training = usual(["train", source, "-o", model])
    rows = datasets.held_out_rows(name)
    return {
        "training": training,
        **score(rows, answers_of(dimmi.load(model), rows)),
        "further_mb": further_mb(model),
    }


def of_bot(bot, text):
    measure.run([measure.DIMMI, "train", bot], stdout=subprocess.DEVNULL)
    return {"first_answer": usual(["chat", bot, "--json"], text + "\n"), "further_mb": further_mb(bot)}


def italian_bot(folder):
    intents = {}
    for row in datasets.first_of_each(datasets.training_rows("massive_it"), 10):
        intents.setdefault(row["intent"], []).append(row["text"])
    folder.mkdir()
    (folder / "bot.yml").write_text(
        json.dumps({"language": "it", "intents": intents, "dialog": [{"say": "ok"}]})
    )
    return folder


def main():
    rasa = json.loads((measure.RESULTS / "rasa.json").read_text())
    if rasa["machine"] != measure.machine():
        raise SystemExit("The saved Rasa figures are from another machine. Run rasa_baseline.py first.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        dimmi.init(folder / "support")
        # The bots come first: a child's peak memory is never reported below what its parent had reached.
        figures = {
            "support bot": of_bot(folder / "support", "my headset has no sound"),
            "Italian bot": of_bot(italian_bot(folder / "italian"), "svegliami domani alle sette"),
            **{name: of_set(name, folder) for name in ("hwu64", "snips70", "clinc150")},
        }
    for name, peer in rasa["sets"].items():
        figures[name]["times_rasa"] = {
            "training": round(peer["training"]["cpu_s"] / figures[name]["training"]["cpu_s"], 1),
            "message": round(peer["p50_ms"] / figures[name]["p50_ms"], 1),
        }
    measure.save("speed", figures)
    print(*(f"{name} {json.dumps(values)}" for name, values in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
