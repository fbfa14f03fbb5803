"""Break a server under load while its clients retry, then check the log against what they were told.

    python benchmarks/crashes.py [--rounds 50] [--small-disk FOLDER]
    python benchmarks/crashes.py --rounds 2 --db URL

It kills the server or one of its workers, on SQLite and PostgreSQL, and restarts PostgreSQL. With a folder on a
file system of its own and of under 500 MB, it also fills that up. With --db it only kills, and saves nothing.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import signal
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path

from measure import save
from serving_load import LOST, Client, dimmi_serve, family, free_port, postgresql

from dimmi.store.log import read_conversations

CLIENTS = 16
BOT = """
disclose: false
action_timeout: 1
dialog:
  - when: mentions("pay")
    do: pay
    set: {count: "{{ count + 1 }}"}
    say: "{{ count }}: {{ text }}"
  - set: {count: "{{ count + 1 }}"}
    say: "{{ count }}: {{ text }}"
"""
ACTIONS = """
import pathlib, dimmi

def pay(call):
    with pathlib.Path(__file__).with_name("calls").open("a") as file:
        file.write(f"{call.message.conversation}/{call.message.id} {call.key}\\n")
    return dimmi.Result(later=[dimmi.Later(replies=[f"paid {call.message.id}"])])
"""


class Trial:
    """Clients that each hold one conversation, and send every message until it is answered."""

    def __init__(self, folder, database):
        self.bot, self.database, self.port = Path(folder, "till"), database, free_port()
        self.bot.mkdir()
        (self.bot / "bot.yml").write_text(BOT)
        (self.bot / "actions.py").write_text(ACTIONS)
        self.log = Path(folder, "log").open("a")  # noqa: SIM115
        self.told, self.refusals = defaultdict(list), Counter()
        self.over, self.stack, self.draw = False, ExitStack(), random.Random(0)

    def start(self):
        self.stack.close()
        self.server = self.stack.enter_context(
            dimmi_serve([self.bot], self.database, self.port, "--workers", 2, log=self.log)
        )

    async def visit(self, number):
        client, conversation = Client(self.port), f"c{number}"
        for place in count(1):
            text = f"pay {place}" if number % 4 == 0 and place % 3 == 1 else f"word {place}"
            message = {"conversation": conversation, "id": place, "text": text}
            while True:
                try:
                    status, answer = await client.post("/api/bots/till/messages", message)
                    if status == 200:
                        break
                    if status not in (409, 503):
                        await asyncio.sleep(1)  # For the traceback, which follows the answer.
                        raise AssertionError(Path(self.log.name).read_text()[-5000:])
                    self.refusals[f"{status} {json.loads(answer)['detail']}"] += 1
                except LOST:
                    self.refusals["no answer"] += 1
                await asyncio.sleep(0.05)
            answer = json.loads(answer)
            self.told[conversation].append((answer["turn"], text, answer["replies"][0]["text"]))
            if self.over:
                return client.close()
        return None

    async def busy(self):
        """Wait until turns flow, and then for a random moment."""
        goal = sum(map(len, self.told.values())) + 5 * CLIENTS
        async with asyncio.timeout(120):
            while sum(map(len, self.told.values())) < goal:
                await asyncio.sleep(0.02)
        await asyncio.sleep(self.draw.uniform(0, 0.3))

    async def run(self, harm, rounds):
        with self.log, self.stack:
            self.start()
            async with asyncio.TaskGroup() as group:
                for number in range(CLIENTS):
                    group.create_task(self.visit(number))
                for number in range(rounds):
                    await self.busy()
                    await harm(self, number)
                await self.busy()
                self.over = True
            for _ in range(60):  # A reminder that a killed worker had claimed waits for its claim to end.
                if not (faults := self.faults())["reminders_wrong"]:
                    break
                await asyncio.sleep(0.5)
        turns = sum(map(len, self.told.values()))
        if "Traceback" in (log := Path(self.log.name).read_text()):
            print(log[log.index("Traceback") - 200 :][:5000])
        return {"rounds": rounds, "turns": turns, "retries": dict(self.refusals), "faults": faults}

    def faults(self):
        log = {turns[0].conversation: turns for turns in read_conversations(self.database)}
        faults, keys = Counter(), defaultdict(set)
        for conversation, told in self.told.items():
            turns = log.get(conversation, [])
            stored = [(turn.number, turn.text, turn.replies[0].text) for turn in turns if not turn.scheduled]
            faults["lost"] += len(set(told) - set(stored))
            faults["doubled"] += len(stored) - len({text for _, text, _ in stored})
            faults["reordered"] += [text for _, text, _ in stored] != [text for _, text, _ in told]
            faults["miscounted"] += sum(reply != f"{text.split()[1]}: {text}" for _, text, reply in told)
            paid = [text.replace("pay", "paid") for _, text, _ in told if "pay" in text]
            faults["reminders_wrong"] += [turn.replies[0].text for turn in turns if turn.scheduled] != paid
        for message, key in map(str.split, (self.bot / "calls").read_text().splitlines()):
            keys[message].add(key)
        return dict(faults) | {"actions_with_two_keys": sum(len(each) > 1 for each in keys.values())}


async def kill(trial, number):
    if number % 3 == 1:
        os.kill(trial.draw.choice(family(trial.server.pid)[1:]), signal.SIGKILL)
    else:
        trial.start()


async def restart(control, _, number):
    await asyncio.to_thread(control, "stop", f"--mode={'fast' if number % 2 else 'immediate'}")
    await asyncio.sleep(1)
    await asyncio.to_thread(control, "start")


async def fill(folder, trial, _):
    filler, before = Path(folder, "filler"), trial.refusals.total()
    with filler.open("wb", buffering=0) as file:
        async with asyncio.timeout(120):
            while trial.refusals.total() < before + 100:
                with suppress(OSError):
                    file.write(bytes(shutil.disk_usage(folder).free))
                await asyncio.sleep(0.1)
    filler.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--db")
    parser.add_argument("--small-disk", type=Path)
    options, figures = parser.parse_args(), {}
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 500e6:
        parser.error("--small-disk is not small, and would be filled.")

    def attempt(name, database, harm, rounds):
        with tempfile.TemporaryDirectory() as folder:
            figures[name] = asyncio.run(Trial(folder, database or f"{folder}/log.db").run(harm, rounds))
        print(name, json.dumps(figures[name]), flush=True)

    def on_postgresql(name, harm, rounds):
        with tempfile.TemporaryDirectory() as folder, postgresql(folder) as (url, control):
            attempt(name, url, harm or partial(restart, control), rounds)

    attempt("kill" if options.db else "kill_sqlite", options.db, kill, options.rounds)
    if not options.db:
        on_postgresql("kill_postgresql", kill, options.rounds)
        on_postgresql("restart_postgresql", None, 4)
        if options.small_disk:
            with tempfile.TemporaryDirectory(dir=options.small_disk) as folder:
                attempt("full_disk_sqlite", f"{folder}/log.db", partial(fill, folder), 3)
        save("crashes", figures)
    raise SystemExit(any(any(each["faults"].values()) for each in figures.values()))


if __name__ == "__main__":
    main()
