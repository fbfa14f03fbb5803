"""Import every Watson skill, hold conversations with each, replay the car log and time a large skill.

python benchmarks/watson.py [skills] [answers] [logs] [large]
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
from pathlib import Path

from datasets import DATA
from measure import DIMMI, run, save
from watson_comparison import compare
from watson_values import NOW

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Message, Pending, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

BOTS = DATA / "bots"
TURNS = 6
SYSTEM = {
    "number": [0, 1, 4, 700],
    "date": ["2027-01-09", "2026-12-25"],
    "time": ["09:00", "15:30"],
    "money": [50],
}


def skills(scratch, bots=BOTS):
    totals = Counter()
    for path in sorted((bots / "watson").glob("*.json")):
        source = json.loads(path.read_text(encoding="utf-8"))
        report = dimmi.import_bot(path, scratch / path.stem)
        counts = (len(source["intents"]), sum(len(intent["examples"]) for intent in source["intents"]))
        totals.update(skills=1, exact_counts=int(counts == (report.intents, report.examples)))
        totals.update(fidelity(source, dimmi.read_bot(scratch / path.stem), report.losses, path.stem))
    return {**totals, "kept": round(1 - totals["not_kept"] / totals["nodes"], 4)}


def fidelity(source, bot, losses, name):
    """A node is not kept if it has a loss, or ran in a turn that failed or that came out unlike the skill's."""
    ids = [node["dialog_node"] for node in source["dialog_nodes"]]
    lost = {own: x.what for own in ids for x in losses if f"{x.where} ".startswith(f"node {own} ")}
    found, failed, turns = compare(source, bot, lost.keys()), {}, 0
    for turn in _driven(bot, source):
        turns += 1
        if turn.error:
            failed[bot.nodes[turn.nodes[-1]].id or turn.nodes[-1]] = turn.error
    for own, why in (not_kept := found.differing | failed | lost).items():
        print(f"{name}: node {own}: {why[:300]}", file=sys.stderr)
    return {
        "nodes": len(ids),
        "with_a_loss": len(lost),
        "compared": len(found.ran),
        "compared_turns": found.turns,
        "differing": len(found.differing),
        "simulated_turns": turns,
        "failing": len(failed),
        "not_kept": len(not_kept),
    }


def answers(scratch, bots=BOTS):
    """Each skill is trained, and answers if it replies to one of the first examples of its intents, typed."""
    totals = Counter()
    for path in sorted((bots / "watson").glob("*.json")):
        dimmi.import_bot(path, scratch / path.stem)
        intents = json.loads(path.read_text(encoding="utf-8"))["intents"]
        typed = "".join(f"{e['text'].strip()}\n" for intent in intents[:10] for e in intent["examples"][:1])
        chat = _dimmi("chat", scratch / path.stem, "--json", typed=typed)
        turns = [json.loads(line) for line in chat.stdout.splitlines()]
        replied = any(turn["replies"] and turn["outcome"] == "answered" for turn in turns)
        errors = sum(turn["outcome"] == "error" for turn in turns)
        totals.update(skills=1, trained=int(not chat.returncode), answering=int(replied), errors=errors)
        if not replied or errors:
            print(f"{path.stem}: {chat.stdout[:1000]}", file=sys.stderr)
    return dict(totals)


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


def logs(scratch, bots=BOTS):
    car, care = bots / "watson_logs" / "car-dashboard", scratch / "care"
    _dimmi("import", car / "skill.json", "-o", scratch / "car")
    replayed = _dimmi("replay", scratch / "car", car / "logs.json.gz", "--nlu", "logged", "--json")
    care.mkdir()
    for folder, ending in (("watson", "json"), ("watson_tests", "tsv")):
        shutil.copy(bots / folder / f"customer-care-sample.{ending}", care)
    _dimmi("import", care, "-o", scratch / "care-bot")
    return {
        "replay": json.loads(replayed.stdout),
        "test_passes": _dimmi("test", scratch / "care-bot").returncode == 0,
    }


def _dimmi(*arguments, typed=""):
    return subprocess.run(
        [DIMMI, *arguments], input=typed, stdout=subprocess.PIPE, encoding="utf-8", check=False
    )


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
    parts = {part.__name__: part for part in (skills, answers, logs, large)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            figures = parts[name](Path(folder))
        print(name, json.dumps(figures))
        save("watson", {name: figures})
