"""Find a bot's problems without training it or running its code."""

import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from dimmi.authoring.flow import in_flow
from dimmi.authoring.names import in_names
from dimmi.authoring.problems import Level, Problem, Rule
from dimmi.authoring.sentences import in_sentences
from dimmi.bot.bot import Bot
from dimmi.bot.loading import bot_file, read_bot, read_tree
from dimmi.bot.yaml_file import place_of
from dimmi.errors import DimmiError, suggest
from dimmi.files import read_lines
from dimmi.runtime.action_file import check_actions

ACCEPTED = "# check: ok"
"""A comment that silences what is found on its line."""

_PLACED = re.compile(r"(.+?)(?::(\d+))?: (.*)")


@dataclass(frozen=True, slots=True)
class Check:
    bot: Bot | None
    """None if it does not load."""
    problems: tuple[Problem, ...]

    def count(self, level: Level) -> int:
        return sum(problem.level == level for problem in self.problems)

    def to_json(self) -> dict[str, Any]:
        return {
            "bot": self.bot and self.bot.name,
            "nodes": self.bot and len(self.bot.nodes),
            **{f"{level}s": self.count(level) for level in get_args(Level)},
            "problems": [asdict(problem) for problem in self.problems],
        }


def check(bot: str | Path, *, ignore: Collection[str] = ()) -> Check:
    """The problems of the bot in a folder, by file and line. `ignore` names rules to leave out."""
    optional = [rule for rule in get_args(Rule) if rule != "invalid"]
    if unknown := next((rule for rule in ignore if rule not in optional), None):
        raise DimmiError(f'There is no rule "{unknown}" to ignore. {suggest(unknown, optional)}')
    try:
        loaded = read_bot(bot)
    except DimmiError as error:
        if not bot_file(bot):
            raise
        return Check(None, tuple(_errors(error, bot)))
    problems = [problem for problem in _findings(loaded, bot) if problem.rule not in ignore]
    try:
        check_actions(loaded)
    except DimmiError as error:
        problems += _errors(error, bot)
    return Check(loaded, tuple(sorted(problems, key=lambda problem: (problem.file, problem.line or 0))))


def _errors(error: DimmiError, source: str | Path) -> Iterator[Problem]:
    for text in str(error).split("\n"):
        file, line, message = (
            placed.groups() if (placed := _PLACED.match(text)) else (str(source), None, text)
        )
        yield Problem(file, int(line) if line else None, "error", "invalid", message)


def _findings(bot: Bot, source: str | Path) -> Iterator[Problem]:
    tree = read_tree(source)

    @cache
    def lines(file: str) -> list[str]:
        return ["", *read_lines(Path(file))]

    sentences = in_sentences(bot, lambda path: str(place_of(tree, path)))
    for finding in chain(in_flow(bot), in_names(bot), sentences):
        file, _, line = str(place_of(tree, finding.path)).rpartition(":")
        if ACCEPTED not in "".join(lines(file)[int(line) : int(line) + 1]):
            yield Problem(file, int(line), finding.level, finding.rule, finding.message, finding.node)
