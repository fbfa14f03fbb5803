"""Runs in Rasa's environment: parse each row of a file and print the answers with their times."""

import asyncio
import json
import sys
import time
from pathlib import Path

from rasa.core.agent import Agent


async def main(model, rows):
    agent = Agent.load(model)
    await agent.parse_message("warm up")
    with Path(rows).open(encoding="utf-8") as lines:
        for line in lines:
            text = json.loads(line)["text"]
            start = time.perf_counter()
            parse = await agent.parse_message(text)
            ms = (time.perf_counter() - start) * 1000
            ranked = [each["name"] for each in parse["intent_ranking"] if each["name"] != "nlu_fallback"]
            slots = [[each["start"], each["end"], each["entity"]] for each in parse["entities"]]
            print(json.dumps({"top": ranked[0], "slots": slots, "ms": ms}))


asyncio.run(main(*sys.argv[1:]))
