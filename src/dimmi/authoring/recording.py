"""Keep a conversation as a test."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from dimmi.authoring.testing import run_tests
from dimmi.bot.bot import Bot
from dimmi.bot.saving import dump_yaml
from dimmi.bot.scripts import FAIL
from dimmi.errors import DimmiError
from dimmi.importers.shapes import filled, lone
from dimmi.names import free_name
from dimmi.nlu.words import key_of
from dimmi.pages import shortened
from dimmi.replacing import locked, replacing
from dimmi.turn import Turn

MAX_NAME = 50


def save_test(bot: Bot, turns: Sequence[Turn], sent: Mapping[int, Mapping[str, Any]] | None = None) -> Path:
    """Write a new file under the bot's tests/ that expects what happened. It is kept only if it passes.

    `sent` has, by turn, the `button` or `location` of a message that was not typed.
    """
    spoken = [turn for turn in turns if not turn.scheduled]
    if not (spoken and bot.folder):
        raise DimmiError("There is nothing to save yet. Send a message first.")
    first, zone = spoken[0], bot.zone
    name = shortened(
        " ".join(next((turn.text for turn in spoken if turn.text.strip()), "opening").split()), 80
    )
    script = {
        "name": name,
        "time": f"{datetime.fromtimestamp(first.time or 0, zone):%Y-%m-%dT%H:%M:%S}",
        "seed": f"{first.bot} {first.conversation}",  # So that random replies come out as they did.
        "turns": [
            _step(turn, before, (sent or {}).get(turn.number))
            for before, turn in zip([first, *spoken], spoken, strict=False)
        ],
    }
    stem = "-".join(filter(str.isalnum, key_of(name).split()))[:MAX_NAME].strip("-") or "conversation"
    with locked(folder := bot.folder):
        stem = free_name(stem, lambda name: (folder / f"tests/{name}.yml").exists(), "-")
        path = folder / f"tests/{stem}.yml"
        with replacing(path) as new:
            new.write_text(dump_yaml({"tests": [script]}), encoding="utf-8")
            for result in run_tests(bot, [new]).failed:
                raise DimmiError(
                    f"Not saved, as the test would fail: {result.summary}. "
                    "If the bot has changed since, run the conversation again."
                )
    return path


def _step(turn: Turn, before: Turn, sent: Mapping[str, Any] | None) -> dict[str, Any]:
    results: dict[str, list[Any]] = {}
    effects: dict[str, list[Any]] = {}
    for action in turn.actions:
        results.setdefault(action.name, []).append(FAIL if action.variables is None else action.variables)
        effects.setdefault(action.name, []).append(action.effects or {})
    expected = {
        "slots": {slot.slot: slot.value for slot in reversed(turn.slots) if not isinstance(slot.value, list)},
        "nodes": turn.nodes,
        "replies": [reply.text for reply in turn.replies if reply.text],
        "buttons": [button.label for reply in turn.replies for button in reply.buttons],
        "outcome": turn.outcome != "answered" and turn.outcome,
    }
    # By whole minutes on the clock, which is as much as a condition on the time sees.
    minutes = int((turn.time or 0) // 60 - (before.time or 0) // 60)
    given = {
        "minutes_later": minutes,
        "results": {name: lone(calls) for name, calls in results.items()},
        "effects": {name: calls for name, calls in effects.items() if any(calls)},
        "expect": ({} if sent else {"intent": turn.intent}) | filled(expected),
    }
    return dict(sent or {"user": turn.text}) | filled(given)
