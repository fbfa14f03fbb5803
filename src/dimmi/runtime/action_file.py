"""A bot's actions.py: check it without running it, and load its functions."""

import atexit
import gc
import hashlib
import importlib.util
import inspect
import io
import logging
import os
import symtable
import sys
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.environment import blanked
from dimmi.errors import DimmiError, did_you_mean
from dimmi.runtime.actions import DRAWS, Action, Call
from dimmi.runtime.webhooks import load_webhooks

logger = logging.getLogger(__name__)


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
    """Its functions and its webhooks. This runs the bot's actions.py."""
    return _functions(bot) | load_webhooks(bot)


def _functions(bot: Bot) -> dict[str, Action]:
    """Those that the bot's nodes name, and those that draw."""
    wanted, path = _functions_wanted(bot), _file_of(bot)
    if not wanted:
        return {}
    if not path.is_file():  # A sketch can be tried before its code is written.
        logger.warning("%s does not exist, so these actions will fail: %s.", path, ", ".join(sorted(wanted)))
        return {}
    functions = {name: value for name, value in _run_module(path).items() if callable(value)}
    _require(bot, functions)
    for name in wanted:
        try:
            inspect.signature(functions[name]).bind(None)
        except TypeError:
            raise DimmiError(f"{path}: an action takes one argument. Write `def {name}(call):`.") from None
    try:
        shared = functions["on_load"](path.parent) if "on_load" in functions else None
    except DimmiError:
        raise
    except Exception as error:
        raise _failure(path, error) from None

    def given_the_bot(function: Callable[[Call], Any]) -> Callable[[Call], Any]:
        return lambda call: function(replace(call, folder=path.parent, shared=shared))

    def drawing(function: Callable[[Any, Any], bytes]) -> Callable[[Any], bytes]:
        return lambda value: function(value, shared)

    every = {f"picture {name}": drawing(each) for name, each in functions.items() if name.startswith(DRAWS)}
    every |= {name: given_the_bot(functions[name]) for name in wanted}
    marked = {name for name in wanted if getattr(functions[name], "repeatable", False)}
    return {name: Action(run, bot.file.action_timeout, name in marked) for name, run in every.items()}


def unload_actions(bot: Bot) -> None:
    _forget_modules(_file_of(bot))


def _forget_modules(path: Path) -> str:
    """Those of an actions.py, whose package's name this gives."""
    name = f"dimmi_actions_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    for loaded in [module for module in list(sys.modules) if module.startswith(name)]:
        sys.modules.pop(loaded, None)
    return name


def _file_of(bot: Bot) -> Path:
    return (bot.folder or Path()) / "actions.py"


def _functions_wanted(bot: Bot) -> dict[str, str]:
    return {action: node for action, node in bot.actions.items() if action not in bot.served}


def _require(bot: Bot, defined: Collection[str]) -> None:
    for action, node in _functions_wanted(bot).items():
        if action not in defined:
            others = [*defined, *bot.file.responses, *bot.file.webhooks]
            close = did_you_mean(action, others)
            raise DimmiError(
                f'{_file_of(bot)}: node "{node}" does "{action}", and there is no such function. '
                f"Add `def {action}(call):`. {close}".rstrip()
            )


def _run_module(path: Path) -> dict[str, Any]:
    _flush_at_exit(os.getpid())
    # As a package of its own, so that two bots may each have a `from . import prices`.
    name = _forget_modules(path)
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        # From the source: cached bytecode would hide an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from None
    return vars(module)


@cache
def _flush_at_exit(_process: int) -> None:
    """Python closes no file for a worker, nor one that an action which is still running holds."""

    @atexit.register
    def flush() -> None:
        for each in gc.get_objects():
            if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with suppress(OSError, ValueError):
                    each.flush()


def _failure(path: Path, error: BaseException) -> DimmiError:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None) or 1
    beside = isinstance(error, ModuleNotFoundError) and (path.parent / f"{error.name}.py").is_file()
    hint = f". For a file beside it, write `from . import {getattr(error, 'name', '')}`." if beside else ""
    return DimmiError(f"{path}:{line}: {type(error).__name__}: {blanked(str(error))}{hint}")
