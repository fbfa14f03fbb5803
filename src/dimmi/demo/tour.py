"""Write the bots, train them, talk to one, simulate traffic and analyse the log."""

import os
import shlex
import shutil
import sys
import textwrap
import time
from pathlib import Path

from dimmi.analytics import analyze
from dimmi.analytics.writing import render_digest
from dimmi.dialogue.state import Message
from dimmi.runtime.runtime import Runtime
from dimmi.simulation.simulating import simulate
from dimmi.templates import init

CONVERSATIONS = 120
TRAFFIC = {"support": (0.05, 0.2), "bank": (0.1, 0.35), "pizzeria": (0.05, 0.1), "library": (0.8, 0.2)}
"""Each bot's share of testers, and of real users in trouble."""
SCRIPT = (
    "there is no sound from my earphones",
    "they are bluetooth ones",
    "yes, fully charged",
    "no",
    "yes please",
    "wait, what time do your shops open?",
    "next Tuesday then",
    "my name is Ada",
)


def run_demo(folder: Path) -> None:
    """A second run keeps the bots, with any edits, and makes the simulated log and the report afresh."""
    bots = [folder / "bots" / name for name in TRAFFIC]
    for bot in bots:
        if not (bot / "bot.yml").exists():
            init(bot, bot.name)

    print(f"1. Train the bots in {folder / 'bots'}", flush=True)
    began = time.perf_counter()
    with Runtime(bots) as runtime:
        print(f"   {len(bots)} bots ready in {time.perf_counter() - began:.1f} s\n\n2. Talk to one")
        for text in SCRIPT:
            turn = runtime.send("support", Message(conversation="tour", text=text)).turn
            print(f"       you> {text}", *(f"   support> {reply}" for reply in turn.replies), sep="\n")

    print(f"\n3. Simulate {CONVERSATIONS} conversations with each, through the real engine", flush=True)
    logs = [folder / "simulated" / f"{bot.name}.jsonl" for bot in bots]
    for bot, log in zip(bots, logs, strict=True):
        testers, trouble = TRAFFIC[bot.name]
        simulate(bot, log, conversations=CONVERSATIONS, testers=testers, trouble=trouble, days=14, live=True)

    print("\n4. Analyse the log", flush=True)
    analysis = analyze(logs, folder / "report", bots=folder / "bots")
    print(textwrap.indent(render_digest(analysis), "   "))

    program = (
        "dimmi"
        if shutil.which("dimmi")
        else shlex.quote(os.path.relpath(Path(sys.executable).with_name("dimmi")))
    )
    print(
        "\nTry next:",
        f"   open {analysis.report.resolve().as_uri()}",
        f"   {program} chat {shlex.quote(str(bots[0]))}",
        f"   {program} serve {shlex.quote(str(folder / 'bots'))}/*",
        f"   {program} init my-bot",
        sep="\n",
    )
