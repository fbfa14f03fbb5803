"""Import every Watson skill, drive each through its dialog, replay the car log and time a large skill.

python benchmarks/watson.py [skills] [logs] [large]
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from datasets import DATA
from measure import DIMMI, run, save

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Message, Pending, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

BOTS = DATA / "bots"
NOW = datetime(2027, 1, 4, 10, 0, tzinfo=UTC)
TURNS = 6
SYSTEM = {
    "number": [0, 1, 4, 700],
    "date": ["2027-01-09", "2026-12-25"],
    "time": ["09:00", "15:30"],
    "money": [50],
}


def skills(scratch):
    totals, failures = Counter(), Counter()
    for path in sorted((BOTS / "watson").glob("*.json")):
        source = json.loads(path.read_text(encoding="utf-8"))
        report = dimmi.import_bot(path, scratch / path.stem)
        counts = (len(source["intents"]), sum(len(intent["examples"]) for intent in source["intents"]))
        lost = {loss.where for loss in report.losses if loss.where.startswith("node ")}
        for loss in report.losses:
            print(f"{path.stem}: {loss.where}: {loss.what}", file=sys.stderr)
        totals.update(
            skills=1,
            exact_counts=int(counts == (report.intents, report.examples)),
            intents=counts[0],
            examples=counts[1],
            nodes=len(source["dialog_nodes"]),
            nodes_with_a_loss=len(lost),
            other_losses=sum(not loss.where.startswith("node ") for loss in report.losses),
        )
        bot, fired = dimmi.read_bot(scratch / path.stem), set()
        for turn in _driven(bot, source):
            totals.update(turns=1, failed_turns=int(bool(turn.error)))
            fired.update(turn.nodes)
            if turn.error:
                failures[f"{path.stem}: {turn.error}"] += 1
        totals.update(graph_nodes=sum(not node.folder for node in bot.nodes.values()), fired_nodes=len(fired))
    for failure, count in failures.items():
        print(f"{count} x {failure}", file=sys.stderr)
    return {**totals, "kept": round(1 - totals["nodes_with_a_loss"] / totals["nodes"], 4)}


def _driven(bot, source):
    """Simulated conversations that start with each intent and mostly give what the waiting nodes test for."""
    chance = random.Random(0)
    examples = {each["intent"]: [e["text"] for e in each["examples"]] or ["x"] for each in source["intents"]}
    values = {name: list(listed) or ["x"] for name, listed in bot.file.entities.items()}
    values |= {name: ["12345"] for name in bot.file.patterns} | SYSTEM
    for start in [*examples] * max(3, 100 // len(examples)):
        state = State()
        for number in range(TURNS):
            at = bot.nodes.get(state.form.node if state.form else state.at or "")
            near = [*(at.then if at else ()), *(n for n in bot.file.dialog if not at and start in n.intent)]
            wanted = chance.choice(near) if near else None
            intents = wanted.intent if wanted and wanted.intent else [None, chance.choice(list(examples))]
            intent = chance.choice(intents) if number else start
            named = re.findall(
                r"[\w-]+", str([at and at.ask, wanted and [wanted.when, wanted.cases, wanted.then]])
            )
            entities = [name for name in values if name in named and chance.random() < 0.4]
            found = [Slot(0, 1, name, chance.choice(values[name]), name) for name in entities]
            confidence = chance.choice([1.0, 1.0, 0.4]) if intent else 0.0
            ranking = (Ranked(intent, confidence),) if intent else ()
            heard = Understanding(intent, confidence, ranking, entities=tuple(found))
            message = Message(conversation="c", text=chance.choice(examples[intent]) if intent else "1234")
            results = []
            while isinstance(turn := advance(bot, state, message, heard, NOW, start, results), Pending):
                results.append(None)
            yield turn
            state = turn.state


def logs(scratch):
    car, care = BOTS / "watson_logs" / "car-dashboard", scratch / "care"
    _dimmi("import", car / "skill.json", "-o", scratch / "car")
    replayed = _dimmi("replay", scratch / "car", car / "logs.json.gz", "--nlu", "logged", "--json")
    care.mkdir()
    for folder, ending in (("watson", "json"), ("watson_tests", "tsv")):
        shutil.copy(BOTS / folder / f"customer-care-sample.{ending}", care)
    _dimmi("import", care, "-o", scratch / "care-bot")
    print(replayed.stdout, file=sys.stderr)
    return {
        "replay": json.loads(replayed.stdout),
        "test_passes": _dimmi("test", scratch / "care-bot").returncode == 0,
    }


def _dimmi(*arguments):
    return subprocess.run([DIMMI, *arguments], stdout=subprocess.PIPE, text=True, check=False)


def large(scratch):
    """Copies of the largest real skill under new ids, up to 5,000 nodes."""
    source = json.loads((BOTS / "watson" / "banking-sample.json").read_text(encoding="utf-8"))
    written = json.dumps(source["dialog_nodes"])
    copies = -(-5000 // len(source["dialog_nodes"]))
    nodes = []
    for copy in range(copies):
        text = re.sub(r'("(?:dialog_node|parent|previous_sibling)": ")', rf"\g<1>{copy}-", written)
        # Other variables in each copy, so that no expression is met twice.
        nodes += json.loads(re.sub(r"\$(?=[a-z])", f"$c{copy}", text))
    (skill := scratch / "large.json").write_text(json.dumps({**source, "dialog_nodes": nodes}))
    imported = run([DIMMI, "import", skill, "-o", scratch / "large"], stdout=subprocess.DEVNULL)
    dimmi.read_bot(scratch / "large")
    start = time.perf_counter()
    dimmi.read_bot(scratch / "large")
    return {"nodes": len(nodes), "import": imported, "cached_load_s": round(time.perf_counter() - start, 2)}


if __name__ == "__main__":
    for name in sys.argv[1:] or ["skills", "logs", "large"]:
        with tempfile.TemporaryDirectory() as folder:
            figures = {"skills": skills, "logs": logs, "large": large}[name](Path(folder))
        print(name, json.dumps(figures))
        save("watson", {name: figures})
