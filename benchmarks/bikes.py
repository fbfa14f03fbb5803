"""The bike bot as `dimmi init --template bikes` writes it. Only totals are printed.

    python benchmarks/bikes.py [development] [real] [speed]

`development` is bikes_sentences.csv: model-written, and used to choose the training sentences. `real` is what
BotCycle's users wrote (Mensio 2018), which is never trained on. Do not tune the bot on it.
"""

import asyncio
import csv
import json
import random
import re
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

import measure
from bikes_feeds import RECORDED, write_feed
from datasets import DATA, read
from scores import score
from serving_load import Client, cpu_seconds, dimmi_serve, free_port

import dimmi
from dimmi.nlu.markup import read_markup

SYNONYMS = {"from.location": "from", "to.location": "to", "find_bike": "search_bike"}
"""The data's names for two slots, and a stray label of the multi-turn set."""
REQUESTS = (
    "a bike near {}",
    "where can I leave the bike near {}",
    "I want to go from {} to {}",
    "una bici elettrica vicino a {}",
    "portami da {} a {}",
)
MESSAGES = 500


def development(language):
    with Path(__file__).with_name("bikes_sentences.csv").open(encoding="utf-8") as file:
        rows = [
            (row, *read_markup(row["text"])) for row in csv.DictReader(file) if row["language"] == language
        ]
    return [
        {"text": text, "intent": row["intent"], "slots": [slot.to_json() for slot in slots]}
        for row, text, slots in rows
    ]


def real(name):
    rows = read(name, "all")
    for row in rows:
        row["intent"] = SYNONYMS.get(row["intent"], row["intent"])
        row["slots"] = [slot | {"slot": SYNONYMS.get(slot["slot"], slot["slot"])} for slot in row["slots"]]
    return rows


def understanding(model, rows):
    """`intent` is the top-ranked of all the bot's intents. `accepted` also counts a rejection as wrong."""
    rows = [row for row in rows if row["intent"] != "oos"]
    heard = [model.parse(row["text"]) for row in rows]
    answers = [
        {"top": each.ranking[0].intent, "slots": [(s.start, s.end, s.slot) for s in each.slots], "ms": 0}
        for each in heard
    ]
    scores = score(rows, answers)
    accepted = percent(each.intent == row["intent"] for each, row in zip(heard, rows, strict=True))
    return {"rows": len(rows), "intent": scores["intent"], "accepted": accepted, "slot_f1": scores["slot_f1"]}


def conversations(runtime, rows):
    """Each dialogue's messages in order, whatever the bot replies.

    `acted` also counts as wrong a fallback with the right intent, and a "Which did you mean?".
    """
    turns = [
        runtime.send("bikes", dimmi.Message(conversation=row["dialogue"], text=row["text"])).turn
        for row in rows
    ]
    right = [
        turn.intent is not None and turn.intent == row["intent"]
        for turn, row in zip(turns, rows, strict=True)
    ]
    acted = (
        ok and turn.outcome == "answered" and bool(turn.nodes) for ok, turn in zip(right, turns, strict=True)
    )
    return {"rows": len(rows), "intent": percent(right), "acted": percent(acted)}


def percent(truths):
    return round(100 * mean(truths), 2)


def paris(folder):
    """Serves the recorded feed with its times moved to now. Gives its address and its stations' names."""
    recorded, shift = (DATA / "geo/gbfs/feeds/paris-velib").glob("s*.json"), int(time.time()) - RECORDED
    times = {"last_updated", "lastUpdatedOther", "last_reported"}
    moved = partial(
        json.loads, object_hook=lambda row: row | {key: row[key] + shift for key in times & row.keys()}
    )
    write_feed(folder / "paris", files := {path.stem: moved(path.read_bytes()) for path in recorded})
    SimpleHTTPRequestHandler.log_message = lambda *_: None
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    names = [station["name"] for station in files["station_information"]["data"]["stations"]]
    return f"http://127.0.0.1:{server.server_port}/paris/gbfs.json", names


def timed(send, names, cpu):
    """Searches and trips between random stations, in both languages. The first ten warm the feed."""
    chance, times, found, began = random.Random(0), [], [], 0
    for number in range(-10, MESSAGES):
        began = cpu() if number == 0 else began
        text, start = REQUESTS[number % len(REQUESTS)].format(*chance.sample(names, 2)), time.perf_counter()
        found.append("search" in send({"conversation": f"rider {number // 5}", "text": text})["nodes"])
        times.append(1000 * (time.perf_counter() - start))
    # A name that is asked about or not found is answered sooner, and would flatter the figures.
    times = [each for each, searched in zip(times[10:], found[10:], strict=True) if searched]
    return {
        "searches": len(times),
        "p50_ms": round(median(times), 1),
        "p95_ms": round(quantiles(times, n=20)[-1], 1),
        "cpu_ms": round(1000 * (cpu() - began) / MESSAGES, 1),
    }


def speed(bot):
    address, names = paris(bot.parent)
    (bot / "settings.yml").write_text(f"feeds: {address}\n")
    with dimmi.Runtime(bot, f"sqlite:///{bot.parent}/runtime.db") as runtime:
        inside = timed(
            lambda body: runtime.send("bikes", dimmi.Message(**body)).to_json(), names, time.process_time
        )
    client, path = Client(port := free_port()), "/api/bots/bikes/messages"
    with dimmi_serve([bot], f"sqlite:///{bot.parent}/http.db", port) as server, asyncio.Runner() as loop:
        loop.run(client.first_answer(path, {"conversation": "first", "text": "ciao"}))
        served = timed(
            lambda body: json.loads(loop.run(client.answer(path, body))),
            names,
            partial(cpu_seconds, server.pid),
        )
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        client.close()
    return {"runtime": inside, "http": served, "server_peak_mb": round(int(peak[1]) / 1024)}


if __name__ == "__main__":
    wanted, figures = sys.argv[1:] or ["development", "real", "speed"], {}
    with TemporaryDirectory() as scratch:
        bot = dimmi.init(Path(scratch, "bikes"), "bikes")
        with dimmi.Runtime(bot) as runtime:
            model = runtime.model("bikes")
            for language in ("en", "it") if "development" in wanted else ():
                figures[f"development_{language}"] = understanding(model, development(language))
            if "real" in wanted:
                figures |= {name: understanding(model, real(name)) for name in ("botcycle_en", "botcycle_it")}
                figures["botcycle_multiturn_en"] = conversations(runtime, real("botcycle_multiturn_en"))
        figures |= speed(bot) if "speed" in wanted else {}
    print(*(f"{name} {json.dumps(value)}" for name, value in figures.items()), sep="\n")
    measure.save("bikes", figures)
