"""Turns a second and latency over HTTP, against `rasa run` on the bot that `rasa init` writes.

    python benchmarks/serving.py [--saved-rasa] [--postgresql] [--seconds 15]

The load generator shares the machine with each server. dimmi syncs every turn to disk; Rasa keeps its own in memory.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

import measure
import yaml
from rasa_baseline import ENVIRONMENT, WORK, install
from serving_load import (
    Client,
    at_rate,
    cpu_seconds,
    dimmi_serve,
    flat_out,
    free_port,
    megabytes,
    postgresql,
    running,
)

import dimmi

PROJECT = WORK / "rasa-starter"
PATH = "/api/bots/starter/messages"
CLIENTS = 32
STORIES = [
    ["greet", "mood_great", "bot_challenge", "goodbye"],
    ["greet", "mood_unhappy", "affirm", "goodbye"],
    ["greet", "mood_unhappy", "deny", "bot_challenge", "goodbye"],
]
# Model-written. Round the bot's examples, they make about 9,000 different texts.
BEFORE = "|well,|oh|um,|okay so|right,|honestly,|look,|hmm|to be fair,|you know what,|listen,".split("|")
AFTER = "|today|my friend|I guess|right now|, really|this morning|after all that|, thanks|for once|you know".split(
    "|"
)


def starter(programs):
    """Rasa's own starter project, trained once."""
    if not (PROJECT / "models" / "model.tar.gz").exists():
        [source] = programs.parent.glob("lib/*/site-packages/rasa/cli/initial_project")
        shutil.copytree(source, PROJECT, dirs_exist_ok=True)
        train = [programs / "rasa", "train", "--fixed-model-name", "model"]
        subprocess.run(train, cwd=PROJECT, env=ENVIRONMENT, check=True, capture_output=True)
    nlu = yaml.safe_load((PROJECT / "data" / "nlu.yml").read_text())["nlu"]
    return {each["intent"]: [line[2:] for line in each["examples"].splitlines()] for each in nlu}


def visitors(examples, request, run, number=CLIENTS):
    def visitor(draw):
        while True:
            conversation = f"{draw.getrandbits(64):x}"
            for place, intent in enumerate(draw.choice(STORIES)):
                text = " ".join(map(draw.choice, (BEFORE, examples[intent], AFTER))).strip()
                yield request(conversation, text, place)

    return [visitor(random.Random(f"{run} {each}")) for each in range(number)]


def to_dimmi(conversation, text, place):
    return PATH, {"conversation": conversation, "text": text, "id": place, "user": conversation}


def to_rasa(conversation, text, _):
    return "/webhooks/rest/webhook", {"sender": conversation, "message": text}


async def contend(server, port, examples, request, seconds):
    """The figures of a server that has just been started, and the number of turns that it answered."""
    began = time.perf_counter()
    await (client := Client(port)).first_answer(*request("first", "hello there", 0))
    figures = {"first_answer_s": round(time.perf_counter() - began, 2), "first_mb": megabytes(server.pid)}
    client.close()
    turns = 1 + await flat_out(port, visitors(examples, request, "warm"), 3)
    began, spent = time.perf_counter(), cpu_seconds(server.pid)
    answered = await flat_out(port, visitors(examples, request, "full"), seconds)
    rate, spent = answered / (time.perf_counter() - began), cpu_seconds(server.pid) - spent
    half = await at_rate(port, visitors(examples, request, "half", 4 * CLIENTS), rate / 2, seconds)
    figures |= {
        "turns_per_s": round(rate, 1),
        "cpu_ms_per_turn": round(1000 * spent / answered, 2),
        **{f"half_load_p{p}_ms": round(1000 * half[len(half) * p // 100], 1) for p in (50, 99)},
        "mb": megabytes(server.pid),
        "load_average": round(os.getloadavg()[0], 1),
    }
    return figures, turns + answered + len(half)


def measure_rasa(programs, examples, seconds):
    command = [programs / "rasa", "run", "-i", "127.0.0.1", "-p", port := free_port(), "--quiet"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running(command, cwd=PROJECT, env=ENVIRONMENT, **quiet) as server:
        return asyncio.run(contend(server, port, examples, to_rasa, seconds))[0]


def measure_dimmi(bot, database, workers, examples, seconds):
    with dimmi_serve([bot], database, port := free_port(), "--workers", workers) as server:
        figures, turns = asyncio.run(contend(server, port, examples, to_dimmi, seconds))
    stored = sum(len(conversation["turns"]) // 2 for conversation in dimmi.export(database))
    assert stored == turns, f"{turns} turns were answered and {stored} stored"
    return figures


async def long_conversation(port, examples):
    """Turns round the 5,000th against fifth turns, alternately and with the same texts, so that drift cancels."""
    [visitor], client = visitors(examples, lambda _, text, __: text, "long", 1), Client(port)
    ids, times = count(), {"long": [], "short": []}

    async def say(conversation, text):
        began = time.perf_counter()
        await client.answer(*to_dimmi(conversation, text, next(ids)))
        return time.perf_counter() - began

    await client.first_answer(*to_dimmi("first", "hello", 0))
    for _ in range(4600):
        await say("long", next(visitor))
    for number in range(160):
        for text in [next(visitor) for _ in range(5)]:
            long, short = await say("long", text), await say(f"short {number}", text)
        times["long"].append(long)
        times["short"].append(short)
    client.close()
    long, short = (round(1000 * median(each), 2) for each in times.values())
    return {"turn_5_ms": short, "turn_5000_ms": long, "ratio": round(long / short, 2)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="python3.10", help="for Rasa's own environment")
    parser.add_argument("--saved-rasa", action="store_true", help="take Rasa's figures from the last run")
    parser.add_argument("--postgresql", action="store_true", help="also measure on PostgreSQL")
    parser.add_argument("--seconds", type=float, default=15)
    options, figures = parser.parse_args(), {}
    examples = starter(programs := install(options.python))

    def note(name, row):
        rasa = figures.get("rasa")
        more = (
            {"times_rasa": round(row["turns_per_s"] / rasa["turns_per_s"], 1)} if rasa and "mb" in row else {}
        )
        figures[name] = row | more
        print(name, json.dumps(figures[name]), flush=True)

    if options.saved_rasa:
        note("rasa", json.loads((measure.RESULTS / "serving.json").read_text())["rasa"])
    else:
        note("rasa", measure_rasa(programs, examples, options.seconds))
    with tempfile.TemporaryDirectory() as scratch:
        bot, cores = Path(scratch, "starter"), os.cpu_count()
        for command in (["import", PROJECT, "-o", bot], ["train", bot]):
            subprocess.run([measure.DIMMI, *command], check=True, capture_output=True)
        note("dimmi", measure_dimmi(bot, f"{scratch}/all.db", cores, examples, options.seconds))
        note("one_worker", measure_dimmi(bot, f"{scratch}/one.db", 1, examples, options.seconds / 3))
        if options.postgresql:
            with postgresql(scratch) as (url, _):
                note("postgresql", measure_dimmi(bot, url, cores, examples, options.seconds / 3))
        with dimmi_serve([bot], f"{scratch}/long.db", port := free_port()):
            note("long_conversation", asyncio.run(long_conversation(port, examples)))
    measure.save("serving", figures)


if __name__ == "__main__":
    main()
