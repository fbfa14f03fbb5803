"""How many labels the inbox's order saves, and how fast its page and its loop are.

python benchmarks/inbox.py labels [--set banking77] [--split test] [--seeds 3]
python benchmarks/inbox.py speed FOLDER    (one that benchmarks/studio.py has built)
"""

import argparse
import logging
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import httpx
import numpy as np
from datasets import held_out_rows, read
from measure import DIMMI, save

import dimmi
from dimmi.nlu.data import Dataset, Example
from dimmi.nlu.encoder import ENGLISH, load_encoder
from dimmi.nlu.learning import learn
from dimmi.nlu.words import key_of
from dimmi.teaching.ordering import CANDIDATES, teaching_order

RANDOM, ROUND = 500, 25
"""The labels in random order to match, and those between two trainings: one page of the inbox."""
SHARE = 0.9
"""Of the pool, that each seed draws. The inbox's order has no chance in it."""


def remembering_encoder():
    """The models are the real ones, but no sentence is encoded twice."""
    encoder = load_encoder(ENGLISH)
    encoder.encode, finish, finished = cache(encoder.encode), encoder.finish, {}

    def once(encoding):
        if id(encoding) not in finished:
            finished[id(encoding)] = finish(encoding)
        return finished[id(encoding)]

    encoder.finish = once
    return lambda rows: np.array([once(encoder.encode(row.text)) for row in rows])


def labels(name, split, seeds):
    vectors = remembering_encoder()
    start, everything, dev, scored = (
        [Example(row["text"], row["intent"]) for row in rows if row["intent"]]
        for rows in (
            read(name, "train_5"),
            read(name, "train"),
            held_out_rows(name, "dev"),
            held_out_rows(name, split),
        )
    )
    # banking77's development rows are a part of its training split.
    taken = {key_of(row.text) for row in (*start, *(dev if split == "dev" else ()))}
    everything = [row for row in everything if key_of(row.text) not in taken]

    def accuracy(model):
        return statistics.mean(model.parse(row.text).ranking[0].intent == row.intent for row in scored)

    def taught_by_the_inbox(pool):
        examples = list(start)
        while True:
            yield (model := learn(Dataset(tuple(examples))))
            doubts = np.array([1 - model.parse(row.text).confidence for row in pool], np.float32)
            rows = np.argsort(-doubts, kind="stable")[:CANDIDATES]
            order = teaching_order(
                doubts[rows], np.ones_like(doubts[rows]), vectors(pool[n] for n in rows), vectors(examples)
            )
            examples += [pool.pop(n) for n in sorted(rows[list(islice(order, ROUND))], reverse=True)]

    pools = [random.Random(seed).sample(everything, int(SHARE * len(everything))) for seed in range(seeds)]
    chance = [accuracy(learn(Dataset((*start, *pool[:RANDOM])))) for pool in pools]
    goal, curve = statistics.mean(chance), {}
    print(f"{RANDOM} labels in random order: {goal:.2%} ({min(chance):.2%} to {max(chance):.2%})", flush=True)
    for number, models in enumerate(zip(*map(taught_by_the_inbox, pools), strict=True)):
        scores = list(map(accuracy, models))
        mean = curve[count := number * ROUND] = statistics.mean(scores)
        print(f"{count:3} from the inbox: {mean:.2%} ({min(scores):.2%} to {max(scores):.2%})", flush=True)
        if mean >= goal or count >= RANDOM:
            break
    return {f"{name} {split}": {"seeds": seeds, "random_500": goal, "inbox": curve}}


@contextmanager
def studio(bot, database):
    command = [DIMMI, "studio", bot, "--port", "0", "--db", database]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"http://[^/]+", line)))
            headers = {"X-Dimmi-Studio": "1"}
            with httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=600) as client:
                yield client
        finally:
            process.terminate()


def seconds(request, *arguments, **options):
    began = time.perf_counter()
    request(*arguments, **options).raise_for_status()
    return round(time.perf_counter() - began, 3)


def speed(folder):
    """On a copy. The lesson has a number that was never trained on, so that no model is in the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        database = shutil.copy(folder / "dimmi.db", scratch)
        dimmi.init(bot := Path(scratch, "support"))
        with studio(bot, database) as client:

            def say(conversation, text):
                body = {"conversation": conversation, "text": text}
                return client.post("/api/bots/support/messages", json=body).json()["intent"]

            figures, reading = {"first visit": seconds(client.get, "/inbox")}, []
            began = time.perf_counter()
            while "data-reading" in client.get("/inbox").text:
                time.sleep(0.5)
                reading.append(seconds(client.get, "/inbox"))
            figures["reading the log"] = round(time.perf_counter() - began, 1)
            figures["slowest visit meanwhile"] = max(reading, default=None)
            figures["later visit"] = statistics.median(seconds(client.get, "/inbox") for _ in range(9))
            figures["search"] = seconds(client.get, "/inbox", params={"q": "do you sell gift cards"})
            figures["cluster"] = seconds(client.get, "/inbox/cluster", params={"text": "gift cards"})
            text = f"do you sell gift cards of {random.randrange(10**6)} points"
            assert say("before", text) != "store_information"
            lesson = {"conversation": "before", "number": 1, "text": text}
            began = time.perf_counter()
            body = {"sentences": [lesson], "intent": "store_information"}
            figures["teach"] = seconds(client.post, "/inbox/teach", json=body)
            review = client.post("/inbox/retrain").raise_for_status()
            figures["retrain and review"] = round(review.elapsed.total_seconds(), 2)
            digest = re.search(r'data-digest="(\w+)"', review.text)[1]
            figures["publish"] = seconds(client.post, "/inbox/publish", json={"digest": digest})
            assert say("after", text) == "store_information"
            figures["from the click to the right answer"] = round(time.perf_counter() - began, 2)
    for name, value in figures.items():
        print(f"{name}: {value} s")
    return {"seconds": figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["labels", "speed"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--set", default="banking77", choices=["banking77", "hwu64", "clinc150"])
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    logging.getLogger("dimmi").setLevel(logging.ERROR)
    if options.what == "speed" and not options.folder:
        parser.error("speed needs the folder that benchmarks/studio.py has built")
    wanted = options.what == "labels"
    save("inbox", labels(options.set, options.split, options.seeds) if wanted else speed(options.folder))


if __name__ == "__main__":
    main()
