"""How many of a Rasa project's stories its imported bot replays to the same actions.

    python benchmarks/rasa_stories.py [PROJECT...] [--folds 5] [--show]

Each story runs through the engine with its intents, entities and action results given. It counts only if
every one of its variants gets every action right. Test stories are never used to build the bot.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from datasets import DATA

from dimmi.authoring.scripts import Script
from dimmi.authoring.testing import run_test
from dimmi.importers.folder import write_bot
from dimmi.importers.layout import files_of
from dimmi.importers.rasa.conversion import build, read
from dimmi.importers.rasa.scripts import ENTER, script_of
from dimmi.importers.source import Source


def replayed(project, split, show):
    """Whether each story replays. `split` gives, from the project as read, those to build from and to replay."""
    reading = read(Source(project))
    taught, stories = split(reading)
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
        done = [list(turn.actions) for turn in run_test(bot, Script.model_validate(script)).turns]
        if not story.waits and len(done) == len(wanted):  # It does not say what comes next.
            done[-1] = done[-1][: len(wanted[-1])]
        if show and done != wanted and results[story.where, story.name]:
            at = len(done) - 1
            print(
                f"  {story.where}, turn {at + 1} ({script['turns'][at]['intent']}): {wanted[at]}, not {done[at]}"
            )
        results[story.where, story.name] &= done == wanted
    return list(results.values())


def held_out(fold, folds):
    def split(reading):
        places = list(dict.fromkeys(story.where for story in reading.stories if not story.is_rule))[
            fold::folds
        ]
        kept = [story for story in reading.stories if story.where not in places]
        return kept, [story for story in reading.stories if story.where in places]

    return split


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("projects", nargs="*", type=Path, default=sorted((DATA / "bots" / "rasa").glob("*/")))
    parser.add_argument(
        "--folds", type=int, help="replay training stories that were held out, in place of both"
    )
    parser.add_argument(
        "--show", action="store_true", help="print the first wrong turn of each training story"
    )
    options = parser.parse_args()
    columns = {"training": [lambda r: (r.stories, r.stories)], "test": [lambda r: (r.stories, r.tests)]}
    if options.folds:
        columns = {"held out": [held_out(fold, options.folds) for fold in range(options.folds)]}
    shares = defaultdict(list)
    print(f"| Project | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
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
