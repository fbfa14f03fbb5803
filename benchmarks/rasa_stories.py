"""Import Rasa projects, talk to each, and replay their stories.

    python benchmarks/rasa_stories.py [PROJECT...] [--only stories] [--folds 5] [--show]

Each story runs through the engine with its intents, entities and action results given. It counts only if
every one of its variants gets every action right. One that the import cannot read counts as wrong.
Test stories are never used to build the bot.
"""

import argparse
import logging
import re
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

import yaml
from datasets import DATA

import dimmi
from dimmi.authoring.rehearsal import Rehearsal
from dimmi.authoring.testing import run_script
from dimmi.bot.scripts import Script
from dimmi.importers.folder import write_bot
from dimmi.importers.layout import files_of
from dimmi.importers.rasa.conversion import build, read
from dimmi.importers.rasa.scripts import ENTER, script_of
from dimmi.importers.source import Source

PROJECTS = DATA / "bots" / "rasa"
CONVERSATIONS = {  # Model-written: each message, and words that its answer must hold.
    "example-moodbot": [
        [("hello!", "How are you?"), ("I feel fantastic today", "Great, carry on!"), ("see you soon", "Bye")],
        [
            ("hi bot", "How are you?"),
            ("pretty sad, honestly", "Did that help you?"),
            ("yes it did", "carry on"),
        ],
        [("hey you", "How are you?"), ("I am feeling awful", "cheer you up"), ("no, not at all", "Bye")],
        [("am I chatting with a machine?", "I am a bot")],
    ],
    "example-formbot": [
        [("I need a place to eat", "What cuisine?")],
        [
            ("hello!", "restaurant search assistant"),
            ("I want to find a restaurant", "What cuisine?"),
            ("italian would be nice", "How many people?"),
            ("how is the weather there?", "chitchat How many people?"),
            ("there are four of us", "sit outside?"),
            ("yes please", "additional preferences"),
            ("a quiet corner", "your feedback"),
            ("zorbly", "italian - num_people: 4 - outdoor_seating: true - preferences: a quiet corner"),
            ("thank you so much", "You are welcome"),
        ],
        [
            ("book a mexican restaurant for 2 people", "sit outside?"),
            ("stop this", "Do you want to continue?"),
            ("yes", "sit outside?"),
            ("no", "additional preferences"),
            ("nope", "your feedback"),
            ("it was great", "mexican - num_people: 2 - outdoor_seating: false - preferences: no additional"),
        ],
        [
            ("find me a restaurant", "What cuisine?"),
            ("stop", "continue?"),
            ("no", ""),
            ("hi", "How can I help?"),
        ],
    ],
}


def examples_in(project):
    """Each intent's examples, read without the importer."""
    examples = defaultdict(list)
    for path in (project / "data").rglob("*.y*ml"):
        for block in (yaml.load(path.read_bytes(), yaml.CBaseLoader) or {}).get("nlu") or ():
            if "intent" in block:
                lines = block["examples"]
                lines = re.findall(r"(?m)^\s*- *(\S.*)", lines) if isinstance(lines, str) else lines
                examples[block["intent"]] += lines
    return examples


def talk(projects):
    print("| Project | intents | examples | losses | import, CPU s | answers | typed conversations |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for project in projects:
        examples = examples_in(project)
        with tempfile.TemporaryDirectory() as scratch:
            began = time.process_time()
            report = dimmi.import_bot(project, folder := Path(scratch) / "bot")
            seconds = time.process_time() - began
            with dimmi.Runtime(folder) as runtime:
                answers, held = answered(runtime, examples), conversations(runtime, project.name)
        cells = [
            f"{report.intents} of {len(examples)}",
            f"{report.examples} of {sum(map(len, examples.values()))}",
            len(report.losses),
            f"{seconds:.2f}",
            answers,
            held,
        ]
        print(f"| {project.name} | {' | '.join(map(str, cells))} |", flush=True)


def answered(runtime, examples):
    """Each intent's first example opens a conversation. No action server runs, so a custom action ends the turn."""
    texts = [re.sub(r"\[(.*?)\](\(.*?\)|\{.*?\})", r"\1", str(lines[0])) for lines in examples.values()]
    turns = [
        runtime.send("bot", dimmi.Message(conversation=n, text=text)).turn for n, text in enumerate(texts)
    ]
    failed = [turn for turn in turns if turn.outcome == "error"]
    waiting = sum(bool(turn.actions) and turn.actions[-1].variables is None for turn in failed)
    spoken = sum(bool(turn.replies) for turn in turns) - len(failed)
    return f"{spoken} of {len(turns)}" + (f", {waiting} more need the action server" if waiting else "")


def conversations(runtime, name):
    def holds(number, text, wanted):
        replies = runtime.send("bot", dimmi.Message(conversation=f"typed {number}", text=text)).turn.replies
        said = " ".join(" ".join(reply.text for reply in replies).split())
        return wanted in said if wanted else not said

    held = [all(holds(n, *turn) for turn in turns) for n, turns in enumerate(CONVERSATIONS.get(name, ()))]
    return f"{sum(held)} of {len(held)}" if held else ""


def replayed(project, split, show):
    """Whether each story replays. `split` gives, from the project as read, those to build from and to replay."""
    reading = read(Source(project))
    taught, stories, files = split(reading)
    written = {where for file in files for key in ("rules", "stories") for where, _ in file.entries(key)}
    unread = written & {loss.where for loss in reading.draft.losses}
    draft = build(replace(reading, stories=taught))
    scripts = [script_of(story, reading.domain) for story in stories]
    # A story that starts in the middle of the bot's turn needs a way in, which no user has.
    for intent in {str(script["turns"][0]["intent"]) for script in scripts}:
        if (action := intent.removeprefix(ENTER)) != intent and action in str(draft.tree["dialog"]):
            draft.intent(intent)
            is_node = any(node.get("name") == action for node in draft.tree["dialog"])
            draft.tree["dialog"].insert(0, {"intent": intent, "jump" if is_node else "do": action})
    with tempfile.TemporaryDirectory() as folder:
        bot = write_bot(files_of(draft), Path(folder) / "bot")
    results = defaultdict(lambda: True)
    for story, script in zip(stories, scripts, strict=True):
        wanted = [turn["expect"]["actions"] for turn in script["turns"]]
        done = [
            list(turn.actions) for turn in run_script(Rehearsal(bot), Script.model_validate(script)).turns
        ]
        if not story.waits and len(done) == len(wanted):  # It does not say what comes next.
            done[-1] = done[-1][: len(wanted[-1])]
        if show and done != wanted and results[story.where, story.name]:
            at = len(done) - 1
            print(
                f"  {story.where}, turn {at + 1} ({script['turns'][at]['intent']}): {wanted[at]}, not {done[at]}"
            )
        results[story.where, story.name] &= done == wanted
    return [*results.values(), *(False for _ in unread)]


def held_out(fold, folds):
    def split(reading):
        places = list(dict.fromkeys(story.where for story in reading.stories if not story.is_rule))[
            fold::folds
        ]
        kept = [story for story in reading.stories if story.where not in places]
        return kept, [story for story in reading.stories if story.where in places], ()

    return split


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("projects", nargs="*", type=Path, default=sorted(PROJECTS.glob("*/")))
    parser.add_argument("--only", choices=["talk", "stories"], help="talking trains a model for each project")
    parser.add_argument(
        "--folds", type=int, help="replay training stories that were held out, in place of both"
    )
    parser.add_argument(
        "--show", action="store_true", help="print the first wrong turn of each training story"
    )
    options = parser.parse_args()
    logging.disable(logging.ERROR)  # Each call of the absent action server would be logged.
    if options.only != "stories":
        talk(options.projects)
    if options.only != "talk":
        replay(options)


def replay(options):
    columns = {
        "training": [lambda r: (r.stories, r.stories, r.project.data)],
        "test": [lambda r: (r.stories, r.tests, r.project.tests)],
    }
    if options.folds:
        columns = {"held out": [held_out(fold, options.folds) for fold in range(options.folds)]}
    shares = defaultdict(list)
    print(f"\n| Project | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for project in options.projects:
        cells = []
        for name, splits in columns.items():
            results = [
                ok for split in splits for ok in replayed(project, split, options.show and name != "test")
            ]
            shares[name] += [mean(results)] if results else []
            cells.append(f"{sum(results)} of {len(results)}" if results else "")
        print(f"| {project.name} | {' | '.join(cells)} |")
    print(f"| Mean | {' | '.join(f'{mean(each):.1%}' if each else '' for each in shares.values())} |")


if __name__ == "__main__":
    main()
