"""Write the bots, train them, talk to one, simulate traffic and analyse the log."""

import os
import shlex
import shutil
import sys
import textwrap
import time
from pathlib import Path

from dimmi.analytics import analyze
from dimmi.analytics.report import render_digest
from dimmi.demo.traffic import CHANNEL, simulate
from dimmi.dialogue.state import Message
from dimmi.runtime.runtime import Runtime
from dimmi.templates import init

CONVERSATIONS = 120
TROUBLE = {"support": 0.12, "bank": 0.25, "pizzeria": 0.06, "library": 0.18}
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
    bots = [folder / "bots" / name for name in TROUBLE]
    for bot in bots:
        if not (bot / "bot.yml").exists():
            init(bot, bot.name)
    database = folder / "simulated.db"
    for old in folder.glob(f"{database.name}*"):
        old.unlink()

    print(f"1. Train the bots in {folder / 'bots'}", flush=True)
    began = time.perf_counter()
    with Runtime(bots, database) as runtime:
        print(f"   {len(bots)} bots ready in {time.perf_counter() - began:.1f} s\n\n2. Talk to one")
        for text in SCRIPT:
            turn = runtime.send(
                "support", Message(conversation="simulated-tour", text=text), channel=CHANNEL
            ).turn
            print(f"       you> {text}", *(f"   support> {reply}" for reply in turn.replies), sep="\n")

        print(
            f"\n3. Send {CONVERSATIONS} simulated conversations to each through the real runtime", flush=True
        )
        for name, loaded in runtime.bots.items():
            simulate(runtime, loaded, CONVERSATIONS, TROUBLE.get(name, 0.1))

    print("\n4. Analyse the log", flush=True)
    analysis = analyze([str(database)], folder / "report")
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
