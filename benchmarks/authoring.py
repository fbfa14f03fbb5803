"""Time check, graph, test and replay on a small and a large generated bot.

python benchmarks/authoring.py
"""

import json
import subprocess
import tempfile
from pathlib import Path

import yaml
from measure import DIMMI, run, save

TURNS = 2_000
"""In the tests and in the log."""


def write(folder, topics):
    """Five nodes and ten examples for each topic. The tests and the log give their intents, so nothing trains."""
    intents = {f"t{n}": [f"question {k} on topic {n}" for k in range(10)] for n in range(topics)}
    dialog = [
        {
            "intent": topic,
            "set": {f"{topic}_asked": f"{{{{ {topic}_asked + 1 }}}}"},
            "say": f"What about {topic}?",
            "then": [
                *(
                    {"name": f"{topic} {k}", "when": f'mentions("{topic}", "w{k}")', "say": "Ok"}
                    for k in "abc"
                ),
                {"name": f"{topic} again", "jump": topic},
            ],
        }
        for topic in intents
    ]
    tests, log = [], []
    for number in range(TURNS // 2):
        topic = f"t{number % topics}"
        turns = [("help", topic, topic, f"What about {topic}?"), ("wb", None, f"{topic} b", "Ok")]
        tests.append({"turns": [{"user": t, "intent": i, "bot": r} for t, i, _, r in turns]})
        log += (
            {
                "conversation": str(number),
                "text": t,
                "intent": i,
                "confidence": 1,
                "nodes": [n],
                "replies": [r],
            }
            for t, i, n, r in turns
        )
    (folder / "tests").mkdir()
    bot = {"disclose": False, "intents": intents, "dialog": [*dialog, {"fallback": True}]}
    (folder / "bot.yml").write_text(yaml.safe_dump(bot))
    (folder / "tests" / "all.yml").write_text(yaml.safe_dump({"tests": tests}))
    (folder / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in log))


def measure(topics):
    with tempfile.TemporaryDirectory() as name:
        write(folder := Path(name), topics)
        commands = {
            "first check": ["check", folder],
            "check": ["check", folder],
            "graph": ["graph", folder, "-o", folder / "graph.html"],
            "test": ["test", folder],
            "replay": ["replay", folder, folder / "log.jsonl", "--nlu", "logged", "--strict"],
        }
        return {key: run([DIMMI, *words], stdout=subprocess.DEVNULL) for key, words in commands.items()}


if __name__ == "__main__":
    figures = {f"{5 * topics} nodes": measure(topics) for topics in (10, 1000)}
    print(json.dumps(figures))
    save("authoring", figures)
