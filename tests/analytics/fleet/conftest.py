import random

import polars as pl
import pytest

from dimmi.bot.graph import Graph, Vertex
from dimmi.logs.table import completed

TOPICS = {
    "food": "pizza pasta salad cheese olives oven",
    "money": "card loan balance transfer savings branch",
}


@pytest.fixture(scope="session")
def graph():
    return Graph(Vertex(f"n{number}", (number + 1,)) for number in range(6))


@pytest.fixture(scope="session")
def traffic():
    """The turns of a bot whose users talk of a topic and end in these nodes: `traffic("ada", "food", "012")`."""

    def make(bot, topic, nodes="0", conversations=20, seed=0, in_order=False):
        draw, words = random.Random(f"{bot}{seed}"), TOPICS[topic].split()
        rows = [
            {
                "conversation": f"{conversation:04}",
                "number": number,
                "text": " ".join(draw.sample(words, 2)),
                "reply": " ".join(draw.sample(words, 2)),
                "nodes": [f"n{nodes[number] if in_order else draw.choice(nodes)}"],
            }
            for conversation in range(conversations)
            for number in range(3)
        ]
        return completed(pl.DataFrame(rows).with_columns(bot=pl.lit(bot), domain=pl.lit(topic)))

    return make
