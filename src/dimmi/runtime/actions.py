"""A bot's Python actions: load them from actions.py, and call them within a time limit."""

import asyncio
import hashlib
import importlib.util
import inspect
import logging
import symtable
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.expressions import as_data
from dimmi.dialogue.state import Message, Result
from dimmi.errors import DimmiError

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


def check_actions(bot: Bot) -> None:
    """Find the actions that the bot's nodes name and its actions.py lacks, without running that file."""
    path = _file_of(bot)
    source = path.read_bytes() if path.is_file() else b""
    try:
        defined = symtable.symtable(source, str(path), "exec").get_identifiers()  # type: ignore[arg-type]
    except (SyntaxError, ValueError) as error:
        raise _failure(path, error) from None
    if b"import *" not in source:
        _require(bot, defined)


def load_actions(bot: Bot) -> dict[str, Action]:
    """The functions that the bot's nodes name. This runs the bot's actions.py."""
    wanted, path = {node.do for node in bot.nodes.values() if node.do}, _file_of(bot)
    if not wanted:
        return {}
    if not path.is_file():  # A sketch can be tried before its code is written.
        log.warning("%s does not exist, so these actions will fail: %s.", path, ", ".join(sorted(wanted)))
        return {}
    functions = {name: value for name, value in _run_module(path).items() if callable(value)}
    _require(bot, functions)
    for name in wanted:
        try:
            inspect.signature(functions[name]).bind(None)
        except TypeError:
            raise DimmiError(f"{path}: an action takes one argument. Write `def {name}(call):`.") from None
    return {name: functions[name] for name in wanted}


def _file_of(bot: Bot) -> Path:
    return (bot.folder or Path()) / "actions.py"


def _require(bot: Bot, defined: Collection[str]) -> None:
    for name, node in bot.nodes.items():
        if node.do and node.do not in defined:
            close = "".join(f' Did you mean "{other}"?' for other in get_close_matches(node.do, defined, n=1))
            raise DimmiError(
                f'{_file_of(bot)}: node "{name}" does "{node.do}", and there is no such function. '
                f"Add `def {node.do}(call):`.{close}"
            )


def _run_module(path: Path) -> dict[str, Any]:
    # As a package of its own, so that two bots may each have a `from . import prices`.
    name = f"dimmi_actions_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    for loaded in [module for module in sys.modules if module.startswith(name)]:
        del sys.modules[loaded]
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        # From the source: cached bytecode would hide an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from None
    return vars(module)


def _failure(path: Path, error: BaseException) -> DimmiError:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None) or 1
    beside = isinstance(error, ModuleNotFoundError) and (path.parent / f"{error.name}.py").is_file()
    hint = f". For a file beside it, write `from . import {getattr(error, 'name', '')}`." if beside else ""
    return DimmiError(f"{path}:{line}: {type(error).__name__}: {error}{hint}")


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
        variables: dict[str, Any] = as_data(result or {})
    except Exception:
        log.exception('The action "%s" failed.', name)
        return None
    return variables
