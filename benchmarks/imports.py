"""Import every public bot, and compare its counts with independent ones.

    python benchmarks/imports.py [--train] [PLATFORM ...]

With --train, each bot is also trained and sent one of its examples.
It fails if a count differs or a bot gives no answer.
"""

import argparse
import logging
import tempfile
import time
from pathlib import Path

from datasets import DATA
from import_counts import COUNTERS, exports

import dimmi
from dimmi.bot.examples import dataset_of

MAX_TRIED = 20


def answer(folder):
    """The first reply to one of the bot's examples. Some intents have none, or only a webhook's."""
    with dimmi.Runtime(folder) as runtime:
        bot = runtime.bot(folder.name)
        texts = {example.intent: example.text for example in dataset_of(bot).examples if example.intent}
        for number, text in enumerate(list(texts.values())[:MAX_TRIED] or ["hello"]):
            greeting = runtime.welcome(bot.name, str(number))
            turn = runtime.send(bot.name, dimmi.Message(conversation=str(number), text=text)).turn
            said = [reply.text for reply in turn.replies[len(greeting) :] if reply.text]
            if said and (turn.outcome == "answered" or (not texts and turn.outcome != "error")):
                return f"{text[:25]!r} -> {said[0][:45]!r}"
    return None


def row(platform, source, folder, train):
    """A line of the table, and whether the bot did as it should."""
    intents, examples = COUNTERS[platform](source)
    start = time.perf_counter()
    try:
        made = dimmi.import_bot(source, folder)
    except dimmi.DimmiError as error:
        return f"refused: {str(error).replace(f'{source}: ', '')}", not (intents and examples)
    exact = (made.platform, made.intents, made.examples) == (platform, intents, examples)
    line = (
        f"{made.intents:4}/{intents:<4} {made.examples:5}/{examples:<5} {made.nodes:6} {len(made.losses):6} "
        f"{time.perf_counter() - start:8.2f}"
    )
    if not train:
        return line, exact
    start = time.perf_counter()
    reply = answer(folder)
    return f"{line} {time.perf_counter() - start:7.1f}  {reply or 'no answer'}", exact and bool(reply)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*")
    parser.add_argument("--train", action="store_true")
    options = parser.parse_args()
    logging.getLogger("dimmi").setLevel(logging.CRITICAL)  # Every imported webhook is off, and says so.
    print(f"{'bot':42} {'intents':^9} {'examples':^11}  nodes losses import s" + " train s" * options.train)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for platform, source in exports(DATA):
            if platform in (options.platforms or COUNTERS):
                line, good = row(platform, source, Path(scratch, platform, source.stem), options.train)
                print(f"{f'{platform}/{source.stem}':42} {line}{'' if good else '  FAILED'}", flush=True)
                results.append(good)
    print(f"{sum(results)} of {len(results)} exports did as they should.")
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
