"""A bot's Python actions: load them from actions.py, and call them within a time limit."""

import asyncio
import importlib.util
import inspect
import logging
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from dimmi.bot.bot import Bot
from dimmi.dialogue.state import Message, Result
from dimmi.errors import DimmiError, suggest

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Call:
    """What an action gets. It returns a dict of the variables to set, or nothing."""

    variables: Mapping[str, Any]
    slots: Mapping[str, Any]
    intent: str | None
    message: Message
    now: datetime
    key: str
    """The same when a crash makes the call happen again. Pass it on as an idempotency key."""


Action = Callable[[Call], Any]


def load_actions(bot: Bot) -> dict[str, Action]:
    """The functions that the bot's nodes name. This runs the bot's actions.py."""
    wanted = {node.do: name for name, node in bot.nodes.items() if node.do}
    if not wanted:
        return {}
    path = (bot.folder or Path()) / "actions.py"
    found = _run_module(path, f"dimmi_actions_{bot.version}") if path.is_file() else {}
    functions = {name: value for name, value in found.items() if callable(value) and not name.startswith("_")}
    for action, node in wanted.items():
        if action not in functions:
            raise DimmiError(
                f'{path}: node "{node}" does "{action}", and there is no such function. '
                f"Add `def {action}(call):`. {suggest(action, functions) if functions else ''}".strip()
            )
    return {action: functions[action] for action in wanted}


def _run_module(path: Path, name: str) -> dict[str, Any]:
    # As a package of its own, so that two bots may each have a `from . import prices`.
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec is not None and spec.loader is not None  # noqa: PT018
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise DimmiError(f"{path}:{line}: {type(error).__name__}: {error}") from None
    return vars(module)


def call_action(name: str, action: Action, call: Call, seconds: float) -> Result:
    """The variables that the action sets, or None, with the reason logged, if it fails or takes too long."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            result = action(call)
            outcome.set_result(asyncio.run(result) if inspect.iscoroutine(result) else result)
        except BaseException as error:  # Also sys.exit(), which must not leave the turn waiting.
            outcome.set_exception(RuntimeError(error) if not isinstance(error, Exception) else error)

    # Python cannot stop a thread. A daemon that hangs holds up neither the turn nor the process's exit.
    thread = threading.Thread(target=run, name=f"action {name}", daemon=True)
    thread.start()
    thread.join(seconds)
    if not outcome.done():
        log.error('The action "%s" took more than %g s. `action_timeout` sets this limit.', name, seconds)
        return None
    try:
        result = outcome.result()
        if result is not None and not isinstance(result, dict):
            raise TypeError(f"an action returns a dict of variables or None, not {type(result).__name__}")
        variables: dict[str, Any] = from_json(to_json(result or {}, inf_nan_mode="null"))
    except Exception:
        log.exception('The action "%s" failed.', name)
        return None
    return variables
