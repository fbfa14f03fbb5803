"""What `check`, `test` and `replay` print."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, get_args

from rich.console import Console

from dimmi.authoring.problems import Level
from dimmi.cli.output import printable
from dimmi.pages import counted, percent, shortened, some

if TYPE_CHECKING:  # Each command pays only for its own imports.
    from dimmi.authoring.checking import Check
    from dimmi.authoring.replaying import Change, Replay
    from dimmi.authoring.testing import TestRun

MAX_SHOWN = {"error": 100, "warning": 20, "note": 5}
"""Of each rule, so that the commonest does not bury the others."""

_COLOURS = {"  - ": "red", "  + ": "green"}


def print_check(found: Check, everything: bool) -> None:
    seen: Counter[tuple[Level, str]] = Counter()
    for problem in found.problems:
        seen[kind := (problem.level, problem.rule)] += 1
        if everything or seen[kind] <= MAX_SHOWN[problem.level]:
            print(printable(str(problem)), file=sys.stderr if problem.level == "error" else sys.stdout)
    for (level, rule), count in seen.items():
        if not everything and count > MAX_SHOWN[level]:
            print(f"... and {counted(count - MAX_SHOWN[level], f'more {level}')} [{rule}]. --all lists them.")
    if found.bot and not found.count("error"):
        counts = [counted(count, level) for level in get_args(Level) if (count := found.count(level))]
        widths = list(found.bot.graph.widths)
        print(
            f"{printable(found.bot.name)}: {', '.join(counts) or 'no mistakes'}. Nodes: {len(found.bot.nodes)}."
            + (f" Most siblings at each level: {widths}." if len(widths) > 1 else "")
        )


def print_tests(run: TestRun, every_missed: bool) -> None:
    for result in run.failed:
        _print_block(f"FAILED {result.name}", result.explanation())
    print(f"{len(run.results) - len(run.failed):,} of {counted(len(run.results), 'test')} passed.")
    fired = f"They fire {run.nodes - len(run.missed):,} of {counted(run.nodes, 'node')} ({percent(run.coverage)})."
    missed = "".join(f"\n  {name}" for name in run.missed) if every_missed else f" {some(run.missed, 5)}."
    print(printable(f"{fired} Not fired:{missed}" if run.missed else fired))


def print_replay(replay: Replay, limit: int) -> None:
    """Turns that change in the same way are shown once, the commonest first."""
    kinds: dict[tuple[str, ...], list[Change]] = {}
    for change in replay.changes:
        route = [each for each in change.differences if each.what != "replies"] or change.differences
        edits = tuple(line for each in route for line in each.lines() if not line.startswith("    "))
        kinds.setdefault(edits, []).append(change)
    for changes in sorted(kinds.values(), key=len, reverse=True)[:limit]:
        first, others = changes[0], dict.fromkeys(f'"{shortened(change.text, 40)}"' for change in changes[1:])
        lines = [f"you> {shortened(first.text, 300)}", *([f"also: {some(list(others))}"] if others else [])]
        lines += (shortened(line, 300) for each in first.differences for line in each.lines())
        lines += (f"note: {cause}" for cause in first.causes)
        _print_block(
            f"{counted(len(changes), 'turn')}: conversation {first.conversation}, turn {first.turn}", lines
        )
    if len(kinds) > limit:
        print(f"... and {len(kinds) - limit:,} more kinds of change. --limit or --json shows them.\n")
    nlu = "the logged intents" if replay.nlu == "logged" else "the bot's own model"
    print(
        f"Replayed {counted(replay.turns, 'turn')} of {counted(replay.conversations, 'conversation')} with {nlu}.\n"
        f"Changed: {len(replay.changes):,}{' (- logged, + now)' if replay.changes else ''}. "
        f"Fallbacks now: {replay.fallbacks:,}."
    )
    for aspect, count in replay.compared.items():
        same, only = replay.same[aspect], " where the log says" if count < replay.turns else ""
        print(f"  same {aspect}: {same:,} of {count:,} ({percent(same / count)}){only}")


def _print_block(title: str, lines: Iterable[str]) -> None:
    console = Console(highlight=False)
    console.out(printable(title), style="bold")
    for line in lines:
        console.out("  " + printable(line).replace("\n", "\n       "), style=_COLOURS.get(line[:4]))
    console.out()
