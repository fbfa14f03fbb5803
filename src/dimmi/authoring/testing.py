"""Run a bot's conversation tests."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from dimmi.authoring.differences import Difference
from dimmi.authoring.expectations import differences
from dimmi.authoring.names import is_intent
from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.authoring.scripts import read_scripts, script_files
from dimmi.bot.bot import Bot
from dimmi.bot.loading import bot_file, read_bot
from dimmi.bot.sandbox import shown
from dimmi.bot.scripts import FAIL, Given, Script, Step
from dimmi.dialogue.history import Event
from dimmi.dialogue.results import Returned
from dimmi.dialogue.state import Finished, Location, Message, State
from dimmi.errors import DimmiError, suggest
from dimmi.nlu.data import Ranked, Understanding
from dimmi.runtime.actions import RESULT
from dimmi.turn import Slot

SHOWN_TURNS = 4
"""How much of a conversation is shown before the turn that failed."""


@dataclass(frozen=True, slots=True)
class TestResult:
    script: Script
    turns: tuple[Finished, ...]
    """A test stops at the first turn that differs, since what follows would mislead."""
    differences: tuple[Difference, ...]
    seconds: float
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
        result = _run(rehearsal, script)
        results.append(replace(result, file=file, place=places[len(result.turns) - 1]))
    fired = {node for result in results for turn in result.turns for node in turn.nodes}
    nodes = [name for name in loaded.nodes if _can_fire(loaded, name)]
    return TestRun(loaded.name, tuple(results), len(nodes), tuple(n for n in nodes if n not in fired))


def run_test(bot: Bot, script: Script) -> TestResult:
    return _run(Rehearsal(bot), script)


def _can_fire(bot: Bot, name: str | None) -> bool:
    if name is None:
        return True
    around = [name, *bot.folders.get(name, ())]
    enabled = not any(bot.nodes[each].disabled for each in around)
    return enabled and not bot.nodes[name].folder and _can_fire(bot, bot.parents[name])


def _run(rehearsal: Rehearsal, script: Script) -> TestResult:
    bot, began = rehearsal.bot, time.perf_counter()
    zone = ZoneInfo(script.time_zone or bot.file.time_zone)
    now = script.time.replace(tzinfo=script.time.tzinfo or zone).astimezone(UTC)
    events = tuple(Event("action", name, now.timestamp()) for name in script.history)
    state = State(started=bool(events), variables=script.variables, events=events, memory=script.memory)
    turns: list[Finished] = []
    found: tuple[Difference, ...] = ()
    for number, step in enumerate(script.turns):
        now += timedelta(minutes=step.minutes_later)
        cue = _cue(bot, script, step, state, now.astimezone(zone), f"{script.seed} {number}")
        turns.append(done := rehearsal.turn(state, cue))
        if found := (*_slips(bot, step, state), *differences(step, done)):
            break
        state = done.state
    return TestResult(script, tuple(turns), found, time.perf_counter() - began)


def _cue(bot: Bot, script: Script, step: Step, state: State, now: datetime, seed: str) -> Cue:
    # A turn that gives only values reads as if the user had typed them.
    values = ", ".join(shown(given.value) for given in (*step.slots, *step.entities))
    if not (values or state.started) and bot.file.opening and step.intent:
        values = step.intent  # An empty first message would only ask for the opening.
    text = None if step.button is not None or step.location else values if step.user is None else step.user
    labelled = (offer.value for offer in state.offers if offer.label == step.button)
    message = Message(
        conversation="test",
        text=text,
        button=next(labelled, step.button),
        location=Location(**step.location.model_dump()) if step.location else None,
        language=script.language,
        time_zone=script.time_zone,
        variables=step.variables or None,
    )
    pressed = state.pressed(message)
    heard = None
    if step.understood or not state.words(message) or (pressed and pressed.intent and step.button):
        heard = _understanding(bot, step, state.words(message), script.language or bot.file.language[0])
    results = {
        action: [
            _result(script, *call)
            for call in zip_longest(step.results.get(action, ()), step.effects.get(action, ()))
        ]
        for action in {*step.results, *step.effects}
    }
    return Cue(message, now, seed, heard, results)


def _result(script: Script, variables: Any, effects: Mapping[str, Any] | None) -> Returned:
    if variables == FAIL or not effects:
        return None if variables == FAIL else variables or {}
    try:
        return RESULT.validate_python({**effects, "variables": variables or {}})
    except ValidationError as error:
        wrong = error.errors()[0]
        raise DimmiError(f'test "{script.name}": `{wrong["loc"][0]}` in `effects`: {wrong["msg"]}.') from None


def _understanding(bot: Bot, step: Step, text: str, language: str) -> Understanding:
    taken: list[Slot] = []

    def placed(given: Given) -> Slot:
        """At its words in the text, or else beyond the text's end, so that two values never overlap."""
        words, after = shown(given.value).lower(), max((len(text), *(slot.end for slot in taken)))
        start = text.lower().find(words)
        while start >= 0 and words and any(s.start < start + len(words) and start < s.end for s in taken):
            start = text.lower().find(words, start + 1)
        start = given.start if given.start is not None else start if start >= 0 else after
        entity = given.entity or bot.entities.type_of(given.slot)
        taken.append(
            Slot(start, given.end or start + len(words), given.slot, given.value, entity, given.details)
        )
        return taken[-1]

    slots, loose = tuple(map(placed, step.slots)), tuple(map(placed, step.entities))
    typed = [replace(slot, slot=slot.entity) for slot in slots if slot.entity]
    entities = sorted(
        [*typed, *(replace(s, entity=s.entity or s.slot) for s in loose)], key=lambda s: s.start
    )
    confidence = step.confidence if step.intent or "confidence" in step.model_fields_set else 0
    ranking = (Ranked(step.intent, confidence),) if step.intent else ()
    return Understanding(step.intent, confidence, ranking, slots, tuple(entities), language=language)


def _slips(bot: Bot, step: Step, state: State) -> Iterator[Difference]:
    """Names in a test that lead nowhere, which would otherwise pass as a fallback or an empty result."""
    if step.intent and not is_intent(bot, step.intent):
        remedy = suggest(step.intent, bot.file.intents)
        yield Difference("given intent", (step.intent,), (f"No such intent. {remedy}",))
    served = (name for key, webhook in bot.file.webhooks.items() for name in (key, *webhook.actions))
    known = {*bot.actions, *served} if step.results else set()
    for action in step.results.keys() - known:
        yield Difference("given result", (action,), (f"No such action. {suggest(action, known)}",))
    if step.button is not None and not any(step.button in (o.label, o.value) for o in state.offers):
        yield Difference("button on offer", (step.button,), tuple(offer.label for offer in state.offers))
