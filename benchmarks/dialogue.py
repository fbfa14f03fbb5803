"""The CPU time of a turn over 10 and 5,000 sibling nodes, and of loading a bot that large.

python benchmarks/dialogue.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from measure import save

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import State
from dimmi.turn import Slot

SIZES = (10, 5000)
NOW = datetime(2027, 1, 4, 10, 0, tzinfo=UTC)
CONDITIONS = {
    "intent": "intent: i{n}",
    "entity": "when: entities.code == 'c{n}'",
    "variable": "when: step == {n} and entities.code",
    "words": 'when: mentions("word {n}")',
    "pattern": "when: text | matches('word {n}')",
    "arithmetic": "when: step * 2 == {n} * 2",
}
"""The last is of the kind that no index can look up."""
LOAD = """
import sys, time
began = time.process_time()
from dimmi import read_bot
imported = time.process_time()
read_bot(sys.argv[1])
print(time.process_time() - imported, time.process_time() - began)
"""


def write(folder, condition, size):
    lines = ["intents:", *(f"  i{n}: [request {n}, question {n}]" for n in range(size)), "dialog:"]
    for n in range(size):
        lines += [
            f"  - name: n{n}",
            f"    {condition.format(n=n)}",
            f"    say: Answer {n} to {{{{ text }}}}.",
        ]
    folder.mkdir()
    (folder / "bot.yml").write_text("\n".join([*lines, "  - {name: sink, fallback: true}"]))
    return folder


def turn_microseconds(folder, size):
    """For a message that the last sibling takes. The NLU is left out."""
    last = size - 1
    heard = dimmi.Understanding(f"i{last}", 0.9, entities=(Slot(0, 4, "code", f"c{last}", "code"),))
    message = dimmi.Message(conversation="c", text=f"word {last}")
    state = State(started=True, variables={"step": last})
    turn = partial(advance, dimmi.read_bot(folder), state, message, heard, NOW, "seed")
    assert turn().nodes == (f"n{last}",)
    timer = timeit.Timer(turn, timer=time.process_time)
    rounds, _ = timer.autorange()
    return round(min(timer.repeat(3, rounds)) / rounds * 1e6)


def load_seconds(folder):
    """In a new process: `read_bot` alone, and with its imports."""
    printed = subprocess.check_output([sys.executable, "-c", LOAD, folder], text=True)
    return [round(float(seconds), 2) for seconds in printed.split()]


def main():
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DIMMI_CACHE"] = scratch
        for kind, condition in CONDITIONS.items():
            folders = {size: write(Path(scratch, f"{kind}{size}"), condition, size) for size in SIZES}
            first, cached = (load_seconds(folders[SIZES[-1]]) for _ in range(2))
            figures[kind] = {
                **{f"turn_us_{size}": turn_microseconds(folder, size) for size, folder in folders.items()},
                "first_load_s": first[0],
                "cached_load_s": cached[0],
                "cached_load_with_imports_s": cached[1],
            }
            print(kind, json.dumps(figures[kind]))
    save("dialogue", figures)


if __name__ == "__main__":
    main()
