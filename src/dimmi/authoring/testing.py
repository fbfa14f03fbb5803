"""Run a bot's conversation tests."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from dimmi.authoring.differences import Difference
from dimmi.authoring.enacting import cue_of, slips
from dimmi.authoring.expectations import differences
from dimmi.authoring.rehearsal import Rehearsal
from dimmi.authoring.scripts import read_scripts, script_files
from dimmi.bot.bot import Bot
from dimmi.bot.loading import bot_file, read_bot
from dimmi.bot.scripts import Script
from dimmi.dialogue.history import Event
from dimmi.dialogue.state import Finished, State
from dimmi.errors import DimmiError

SHOWN_TURNS = 4
"""How much of a conversation is shown before the turn that failed."""


@dataclass(frozen=True, slots=True)
class TestResult:
    script: Script
    turns: tuple[Finished, ...]
    """A test stops at the first turn that differs, since what follows would mislead."""
    differences: tuple[Difference, ...]
    seconds: float
    uncalled: tuple[str, ...] = ()
    """The last turn's actions that returned nothing, as the test gave no result for them."""
    file: Path | None = None
    place: str | None = None
    """`file:line` of the last turn that was tried."""

    @property
    def name(self) -> str:
        return self.script.name

    @property
    def passed(self) -> bool:
        return not self.differences

    @property
    def summary(self) -> str:
        return f"turn {len(self.turns)} differs in {', '.join(each.what for each in self.differences)}"

    def explanation(self) -> Iterator[str]:
        """The end of the conversation, and how its last turn differs."""
        for step, done in list(zip(self.script.turns, self.turns, strict=False))[-SHOWN_TURNS:]:
            words = step.user or (
                f"[{step.button}]" if step.button else "(a location)" if step.location else ""
            )
            route = " > ".join(done.nodes) or "no node"
            yield f"you> {words}{'  ' if words else ''}({done.heard.intent or 'no intent'}: {route})"
            yield from (f"bot> {reply}" for reply in done.replies)
        yield f"{self.place or self.name}: turn {len(self.turns)} is not as expected (- expected, + actual)"
        yield from (line for each in self.differences for line in each.lines())
        for name in self.uncalled:
            yield f'note: "{name}" was not called. Give the turn its `results`, or pass --call-actions.'


@dataclass(frozen=True, slots=True)
class TestRun:
    bot: str
    results: tuple[TestResult, ...]
    nodes: int
    """Those that can fire, which folders and disabled nodes cannot."""
    missed: tuple[str, ...]
    """The nodes that no test fired."""

    @property
    def failed(self) -> tuple[TestResult, ...]:
        return tuple(result for result in self.results if not result.passed)

    @property
    def coverage(self) -> float:
        return 1 - len(self.missed) / self.nodes if self.nodes else 1


def run_tests(
    bot: str | Path | Bot, paths: Sequence[str | Path] = (), *, only: str = "", live: bool = False
) -> TestRun:
    """Run the tests in these files and folders, or else in the bot's tests/, whose names hold `only`.

    An action whose result a test does not give returns nothing, unless `live` has it called.
    """
    loaded = bot if isinstance(bot, Bot) else read_bot(bot)
    home = loaded.folder if isinstance(bot, Bot) else (main := bot_file(bot)) and main.parent
    sources = [Path(path) for path in paths] or [(home or Path()) / "tests"]
    files = [
        file for path in sources for file in (script_files(path) if path.is_dir() or not paths else [path])
    ]
    scripts = [each for each in read_scripts(files) if only.casefold() in each[0].name.casefold()]
    if not scripts:
        raise DimmiError(
            f'{sources[0]}: no test has "{only}" in its name.'
            if only and files
            else f"{sources[0]}: there are no tests here. Write a .yml file such as\n"
            "tests:\n  - name: greets\n    turns:\n      - user: hi\n        bot: Hello"
        )
    rehearsal, results = Rehearsal(loaded, live), []
    for script, file, places in scripts:
        result = run_script(rehearsal, script)
        results.append(replace(result, file=file, place=places[len(result.turns) - 1]))
    fired = {node for result in results for turn in result.turns for node in turn.nodes}
    nodes = [name for name in loaded.nodes if _can_fire(loaded, name)]
    return TestRun(loaded.name, tuple(results), len(nodes), tuple(n for n in nodes if n not in fired))


def _can_fire(bot: Bot, name: str | None) -> bool:
    if name is None:
        return True
    return not (bot.is_disabled(name) or bot.nodes[name].folder) and _can_fire(bot, bot.parents[name])


def run_script(rehearsal: Rehearsal, script: Script) -> TestResult:
    bot, began = rehearsal.bot, time.perf_counter()
    zone = ZoneInfo(script.time_zone or bot.file.time_zone)
    now = script.time.replace(tzinfo=script.time.tzinfo or zone).astimezone(UTC)
    events = tuple(Event("action", name, now.timestamp()) for name in script.history)
    state = State(started=bool(events), variables=script.variables, events=events, memory=script.memory)
    turns: list[Finished] = []
    found: tuple[Difference, ...] = ()
    uncalled: tuple[str, ...] = ()
    for number, step in enumerate(script.turns):
        now += timedelta(minutes=step.minutes_later)
        cue = cue_of(bot, script, step, state, now.astimezone(zone), f"{script.seed} {number}")
        turns.append(done := rehearsal.turn(state, cue))
        if found := (*slips(bot, step, state), *differences(step, done)):
            if not rehearsal.live:
                uncalled = tuple(sorted({call.name for call in done.calls} - {*step.results, *step.effects}))
            break
        state = done.state
    return TestResult(script, tuple(turns), found, time.perf_counter() - began, uncalled)
