"""Making, loading, checking and talking to bots."""

import os
import shutil
import subprocess
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import datasets
import generated_bots
from cases import call, case, command, once
from measure import DIMMI
from rasa_baseline import ENVIRONMENT, install
from wide_imports import EXAMPLES, export

import dimmi

NODES = (50, 500, 5000), "nodes"
MESSAGES = (1, 100, 1000), "messages"


def rasa(*words, **options):
    return command(
        install("python3.10") / "rasa", *words, env=ENVIRONMENT, stderr=subprocess.DEVNULL, **options
    )


def seen(nodes, folder):
    """A bot that has been read before, and so is cached if it is large."""
    dimmi.read_bot(bot := once(folder / f"bot{nodes}", partial(generated_bots.topics, nodes=nodes)))
    return bot


def edited(nodes, folder):
    return shutil.copytree(seen(nodes, folder), Path(tempfile.mkdtemp(dir=folder), "bot"))


def support(folder):
    """The template, trained."""
    return once(folder / "support", lambda path: dimmi.load(dimmi.init(path)))


def warm(function, bot, folder):
    """Figures of a call, after one on a small bot has paid for the imports."""
    function(seen(5, folder))
    return call(partial(function, bot))


@case("Start-up", "`dimmi --help`")
def start(size, folder):
    return command(DIMMI, "--help")


@start.peer("rasa --help")
def start_rasa(size, folder):
    return rasa("--help")


@case("The demo, with an empty cache of models", "`dimmi demo`")
def demo(size, folder):
    (cache := folder / "demo-cache").mkdir()
    (cache / "encoders").symlink_to(dimmi.cache_folder() / "encoders")
    return command(DIMMI, "demo", "-o", folder / "demo", env=os.environ | {"DIMMI_CACHE": str(cache)})


@case("A new bot", "`dimmi init`")
def init(size, folder):
    return command(DIMMI, "init", folder / "new")


@case("", "`init()`")
def init_api(size, folder):
    dimmi.init(folder / "first")
    return call(lambda: dimmi.init(folder / "second"))


@case("Schemas for editors", "`dimmi schema`", *NODES)
def schema(size, folder):
    return command(DIMMI, "schema", edited(size, folder))


@case("", "`link_schemas()`", *NODES)
def schema_api(size, folder):
    return warm(dimmi.link_schemas, edited(size, folder), folder)


@case("", "`json_schema()`")
def json_schema(size, folder):
    dimmi.json_schema("tests")
    return call(dimmi.json_schema)


@case("Load, after an edit", "`read_bot()`", *NODES)
def load(size, folder):
    return warm(dimmi.read_bot, edited(size, folder), folder)


@case("Load again", "`read_bot()`", *NODES)
def load_again(size, folder):
    return warm(dimmi.read_bot, seen(size, folder), folder)


@case("Check, after an edit", "`dimmi check`", *NODES)
def check(size, folder):
    return command(DIMMI, "check", edited(size, folder))


@case("", "`check()`", *NODES)
def check_api(size, folder):
    return warm(dimmi.check, edited(size, folder), folder)


@case("Check a Rasa project", "`dimmi check`", *EXAMPLES)
def check_imported(size, folder):
    dimmi.import_bot(export("Rasa", size, folder), bot := folder / f"from-rasa{size}")
    return command(DIMMI, "check", bot)


@check_imported.peer("rasa data validate")
def check_rasa(size, folder):
    return rasa("data", "validate", cwd=export("Rasa", size, folder))


@case("Graph as a page", "`dimmi graph`", *NODES)
def graph(size, folder):
    return command(DIMMI, "graph", seen(size, folder), "-o", folder / "graph.html")


@case("", "`draw()`", *NODES)
def graph_api(size, folder):
    return warm(partial(dimmi.draw, form="html"), seen(size, folder), folder)


@case("Tests, 2 turns for 5 nodes", "`dimmi test`", *NODES)
def test(size, folder):
    return command(DIMMI, "test", seen(size, folder))


@case("", "`run_tests()`", *NODES)
def test_api(size, folder):
    return warm(dimmi.run_tests, seen(size, folder), folder)


@case("Replay, the same turns", "`dimmi replay`", *NODES)
def replay(size, folder):
    bot = seen(size, folder)
    return command(DIMMI, "replay", bot, bot / "log.jsonl", "--nlu", "logged", "--strict")


@case("", "`replay()`", *NODES)
def replay_api(size, folder):
    return warm(lambda bot: dimmi.replay(bot, bot / "log.jsonl", nlu="logged"), seen(size, folder), folder)


def messages(count):
    return [row["text"] for row in datasets.read("banking77", "train_10") * 2][:count]


@case("Chat with `support`", "`dimmi chat`", *MESSAGES)
def chat(size, folder):
    return command(DIMMI, "chat", support(folder), input="\n".join(messages(size)).encode())


def turn(condition, size, folder):
    """The engine alone, for a message that the last sibling takes."""
    from dimmi.dialogue.engine import advance
    from dimmi.dialogue.state import State
    from dimmi.turn import Slot

    generated_bots.siblings(bot := Path(tempfile.mkdtemp(dir=folder)), condition, size)
    last = size - 1
    heard = dimmi.Understanding(f"i{last}", 0.9, entities=(Slot(0, 4, "code", f"c{last}", "code"),))
    message = dimmi.Message(conversation="c", text=f"word {last}")
    state = State(started=True, variables={"step": last})
    step = partial(advance, dimmi.read_bot(bot), state, message, heard, datetime.now(UTC), "seed")
    assert step().nodes == (f"n{last}",)
    return call(step, at_least=0.1)


for kind, condition in generated_bots.CONDITIONS.items():
    globals()[f"turn_{kind.split()[-1]}"] = case(f"A turn: siblings test {kind}", "The engine", *NODES)(
        partial(turn, condition)
    )
