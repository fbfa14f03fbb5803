"""Write the bots, train them, talk to one, simulate traffic, analyse the log, and ride with the bike bot."""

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
RIDE = (
    "I need an e-bike",
    "piazza Statuto",
    "take me to the Mole",
    "dove posso lasciare la bici vicino a Porta Nuova?",
)


def run_demo(folder: Path) -> None:
    """A second run keeps the bots, with any edits, and makes the simulated log and the report afresh."""
    bots = [folder / "bots" / name for name in TRAFFIC]
    bikes = folder / "bots" / "bikes"
    for bot in (*bots, bikes):
        if not (bot / "bot.yml").exists():
            init(bot, bot.name)

    print(f"1. Train the bots in {folder / 'bots'}", flush=True)
    began = time.perf_counter()
    with Runtime(bots) as runtime:
        print(f"   {len(bots)} bots ready in {time.perf_counter() - began:.1f} s\n\n2. Talk to one")
        _talk(runtime, "support", SCRIPT)

    print(f"\n3. Simulate {CONVERSATIONS} conversations with each, through the real engine", flush=True)
    logs = [folder / "simulated" / f"{bot.name}.jsonl" for bot in bots]
    for bot, log in zip(bots, logs, strict=True):
        testers, trouble = TRAFFIC[bot.name]
        simulate(bot, log, conversations=CONVERSATIONS, testers=testers, trouble=trouble, days=14, live=True)

    print("\n4. Analyse the log", flush=True)
    analysis = analyze(logs, folder / "report", bots=folder / "bots")
    print(textwrap.indent(render_digest(analysis), "   "))

    # Last, since its two languages need the larger encoder.
    print("\n5. Train the bike bot, and talk to it in English and Italian", flush=True)
    with Runtime(bikes) as runtime:
        _talk(runtime, "bikes", RIDE)

    program = (
        "dimmi"
        if shutil.which("dimmi")
        else shlex.quote(os.path.relpath(Path(sys.executable).with_name("dimmi")))
    )
    print(
        "\nTry next:",
        f"   open {analysis.report.resolve().as_uri()}",
        f"   {program} chat {shlex.quote(str(bots[0]))}",
        f"   {program} chat {shlex.quote(str(bikes))}",
        f"   {program} serve {shlex.quote(str(folder / 'bots'))}/*",
        f"   {program} init my-bot",
        sep="\n",
    )


def _talk(runtime: Runtime, bot: str, script: tuple[str, ...]) -> None:
    for text in script:
        print(f"{'you':>10}> {text}")
        for reply in runtime.send(bot, Message(conversation="tour", text=text)).turn.replies:
            print(f"{bot:>10}> {reply}".replace("\n", "\n" + " " * 12))
