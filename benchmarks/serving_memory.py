"""The memory of one server with 500 bots loaded, and of one that has reloaded a bot 300 times.

    python benchmarks/serving_memory.py [--bots 500]

The bots are copies of those that `dimmi init` writes. Each loads a model of its own; only encoders are shared.
"""

import argparse
import asyncio
import json
import tempfile
import time
from pathlib import Path

from measure import save
from serving_load import Client, dimmi_serve, free_port, megabytes

import dimmi

TEMPLATES = ("support", "bank", "pizzeria", "library")
TEXTS = ("hello", "I would like to order two of them for tomorrow", "what can you do?")


async def talk(client, bot, conversation="c"):
    for text in TEXTS:
        await client.answer(f"/api/bots/{bot.name}/messages", {"conversation": conversation, "text": text})


async def many_bots(bots, database):
    with dimmi_serve(bots, database, port := free_port()) as server:
        client, began = Client(port), time.perf_counter()
        await client.first_answer(
            f"/api/bots/{bots[0].name}/messages", {"conversation": "first", "text": "hi"}
        )
        figures = {"first_answer_s": round(time.perf_counter() - began, 2), "first_mb": megabytes(server.pid)}
        began = time.perf_counter()
        for bot in bots:
            await talk(client, bot)
        each = round(1000 * (time.perf_counter() - began) / len(bots))
        client.close()
        return {"bots": len(bots), **figures, "load_and_three_turns_ms": each, "mb": megabytes(server.pid)}


async def reloads(bot, database):
    file, sizes, versions = bot / "actions.py", {}, set()
    code = file.read_text()
    with dimmi_serve([bot], database, port := free_port()) as server:
        client = Client(port)
        await client.first_answer(f"/api/bots/{bot.name}/messages", {"conversation": "first", "text": "hi"})
        for number in range(1, 301):
            file.write_text(f"{code}\nEDITION = {number}\n")
            versions.add(await client.answer(f"/api/bots/{bot.name}/reload", {}))
            await talk(client, bot, number)
            if number in (1, 10, 100, 300):
                sizes[f"mb_after_{number}"] = megabytes(server.pid)
        client.close()
    assert len(versions) == 300
    return sizes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=500)
    with tempfile.TemporaryDirectory() as scratch:
        bots = [Path(scratch, f"bot{number}") for number in range(parser.parse_args().bots)]
        for number, bot in enumerate(bots):
            dimmi.init(bot, TEMPLATES[number % len(TEMPLATES)])
        for bot in bots[: len(TEMPLATES)]:
            dimmi.load(bot)
        figures = {
            "many_bots": asyncio.run(many_bots(bots, f"{scratch}/many.db")),
            "reloads": asyncio.run(reloads(bots[0], f"{scratch}/reloads.db")),
        }
    print(json.dumps(figures, indent=2))
    save("serving", figures)


if __name__ == "__main__":
    main()
