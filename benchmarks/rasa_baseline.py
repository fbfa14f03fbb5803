"""Measure Rasa 3.6.21 (default pipeline, telemetry off) and save the figures in results/rasa.json.

python benchmarks/rasa_baseline.py [--python python3.10] [--parse-only]
"""

import argparse
import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

import datasets
import measure
from scores import score

VERSION = "3.6.21"
WORK = Path.home() / ".cache" / "dimmi-benchmarks"
ENVIRONMENT = {**os.environ, "RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3"}
SAVED = measure.RESULTS / "rasa.json"


def install(python):
    home = WORK / "rasa"
    if not (home / "bin" / "rasa").exists():
        subprocess.run([python, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "-q", "uv"], check=True)
        pip = [home / "bin" / "uv", "pip", "install", "-q", "--python", home / "bin" / "python"]
        # As pip would: without bytecode, each start of Rasa may compile it anew.
        subprocess.run([*pip, "--compile-bytecode", f"rasa=={VERSION}"], check=True)
    return home / "bin"


def training_file(rows):
    examples = defaultdict(list)
    for row in rows:
        text = row["text"]
        for slot in sorted(row["slots"], key=lambda slot: -slot["start"]):
            start, end = slot["start"], slot["end"]
            text = f"{text[:start]}[{text[start:end]}]({slot['slot']}){text[end:]}"
        examples[row["intent"]].append(f"- {' '.join(text.split())}\n")
    nlu = [{"intent": intent, "examples": "".join(lines)} for intent, lines in examples.items()]
    return f'version: "3.1"\nnlu: {json.dumps(nlu, ensure_ascii=False)}\n'  # JSON is YAML


def train(programs, name, folder):
    (folder / "nlu.yml").write_text(training_file(datasets.training_rows(name)), encoding="utf-8")
    (folder / "config.yml").write_text("recipe: default.v1\nassistant_id: bench\nlanguage: en\npipeline:\n")
    command = [programs / "rasa", "train", "nlu", "--nlu", "nlu.yml", "--fixed-model-name", "model"]
    # Without its cache, or a second run would train nothing.
    return measure.run(command, cwd=folder, env={**ENVIRONMENT, "RASA_MAX_CACHE_SIZE": "0"})


def parse(programs, name, folder):
    rows = datasets.held_out_rows(name)
    script = Path(__file__).with_name("rasa_parse.py")
    command = [
        programs / "python",
        script,
        "models/model.tar.gz",
        datasets.write(rows, folder / "test.jsonl"),
    ]
    with (folder / "answers.jsonl").open("w+") as out:
        usage = measure.run(command, cwd=folder, env=ENVIRONMENT, stdout=out)
        out.seek(0)
        answers = [json.loads(line) for line in out if line.startswith("{")]
    return {**score(rows, answers), "serving_mb": usage["peak_mb"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="python3.10")
    parser.add_argument("--parse-only", action="store_true", help="time the models of an earlier run again")
    options = parser.parse_args()
    programs = install(options.python)
    sets = json.loads(SAVED.read_text())["sets"] if options.parse_only else {}
    for name in ("hwu64", "snips70"):
        folder = WORK / f"rasa-{name}"
        folder.mkdir(exist_ok=True)
        training = sets[name]["training"] if options.parse_only else train(programs, name, folder)
        sets[name] = {"training": training, **parse(programs, name, folder)}
    SAVED.write_text(
        json.dumps({"rasa": VERSION, "machine": measure.machine(), "sets": sets}, indent=2) + "\n"
    )


if __name__ == "__main__":
    main()
