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
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from dimmi.bot.bot import Bot
from dimmi.bot.expressions import as_data
from dimmi.dialogue.results import Record, Result, as_said, items
from dimmi.dialogue.state import Message, Pending
from dimmi.environment import blanked
from dimmi.errors import DimmiError
from dimmi.runtime.services import Services
from dimmi.store.erasing import last_erasure

log = logging.getLogger(__name__)

RESULT = TypeAdapter(Result)
GRACE_SECONDS = 0.1
DRAWS = "draw_"

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Call(Pending):
    """What an action gets. It returns a dict of the variables to set, a `Result`, or nothing."""

    message: Message
    now: datetime
    key: str
    """The same when a crash makes the call happen again. Pass it on as an idempotency key."""
    folder: Path = Path()
    shared: Any = None
    """What `on_load` in actions.py returned. Calls on many threads share it."""
    services: Services = field(default_factory=Services, repr=False)

    @property
    def user(self) -> str:
        """The pseudonym that this user's records have."""
        return self.services.owner

    @property
    def turn(self) -> int:
        return self.services.turn.number

    def records(
        self,
        kind: str,
        keys: Collection[str] | None = None,
        since: datetime | None = None,
        mine: bool = False,
        limit: int = 1000,
    ) -> list[Record]:
        """This bot's records of all users, or only of this one. The latest first."""
        return self.services.records(kind, keys, since, mine, limit)

    def link(self, url: str, node: str, slots: Mapping[str, Any] | None = None) -> str:
        """An address that leads to `url`, and whose first click fires `node`. Without a public address, `url`."""
        return self.services.link(self.key, url, node, slots or {})

    def upload(self, node: str) -> str | None:
        """A page that takes one text file and fires `node` with it as `slots.file`. None without a public address."""
        return self.services.upload(self.key, node, self.heard.language or "")

    def picture(self, function: str, value: Any) -> str | None:
        """The address of what `function(value, shared)` draws when it is fetched. None without a server."""
        if not function.startswith(DRAWS):
            raise ValueError(f'the name of a function that draws starts with "{DRAWS}"')
        return self.services.picture(self.key, function, value)

    def last_erasure(self) -> float:
        """Changes when anyone is erased: the moment to drop what was learnt from records."""
        return last_erasure(self.services.store.engine) if self.services.store else 0


@dataclass(frozen=True, slots=True)
class Action:
    run: Callable[[Any], Any]
    seconds: float
    repeatable: bool = False


def repeatable(action: F) -> F:
    """Marks an action that changes nothing except by its result. Its calls need no lease and no record."""
    vars(action)["repeatable"] = True
    return action


class ActionError(Exception):
    """A failure whose message says it all, without a traceback."""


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
    """The functions that the bot's nodes name, and those that draw. This runs the bot's actions.py."""
    wanted, path = _functions_wanted(bot), _file_of(bot)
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
    served = {action for name, webhook in bot.file.webhooks.items() for action in (name, *webhook.actions)}
    return {action: node for action, node in bot.actions.items() if action not in served}


def _require(bot: Bot, defined: Collection[str]) -> None:
    for action, node in _functions_wanted(bot).items():
        if action not in defined:
            others = [*defined, *bot.file.responses, *bot.file.webhooks]
            close = "".join(f' Did you mean "{other}"?' for other in get_close_matches(action, others, n=1))
            raise DimmiError(
                f'{_file_of(bot)}: node "{node}" does "{action}", and there is no such function. '
                f"Add `def {action}(call):`.{close}"
            )


def _run_module(path: Path) -> dict[str, Any]:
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


def _failure(path: Path, error: BaseException) -> DimmiError:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None) or 1
    beside = isinstance(error, ModuleNotFoundError) and (path.parent / f"{error.name}.py").is_file()
    hint = f". For a file beside it, write `from . import {getattr(error, 'name', '')}`." if beside else ""
    return DimmiError(f"{path}:{line}: {type(error).__name__}: {blanked(str(error))}{hint}")


def call_action(name: str, action: Action, call: Call) -> Result | None:
    """What the action does, or None, with the reason logged, if it fails or takes too long."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            result = action.run(call)
            if inspect.iscoroutine(result):  # Unlike a thread it can be cancelled, once the turn has left it.
                result = asyncio.run(asyncio.wait_for(result, action.seconds + GRACE_SECONDS))
            outcome.set_result(result)
        except BaseException as error:  # Also sys.exit(), which must not leave the turn waiting.
            outcome.set_exception(RuntimeError(error) if not isinstance(error, Exception) else error)

    # Python cannot stop a thread. A daemon that hangs holds up neither the turn nor the process's exit.
    thread = threading.Thread(target=run, name=f"action {name}", daemon=True)
    thread.start()
    thread.join(action.seconds)
    if not outcome.done():
        log.error(
            'The action "%s" took more than %g s. `action_timeout` sets this limit.', name, action.seconds
        )
        return None
    try:
        return _stored_form(outcome.result())
    except ActionError as error:
        log.error('The action "%s" failed: %s.', name, error)
    except Exception:
        log.exception('The action "%s" failed.', name)
    return None


def _stored_form(result: Any) -> Result:
    """As the database would give it back, so that a turn is the same whether or not a crash came between."""
    if result is None or isinstance(result, dict):
        return Result(as_data(result or {}))
    if not isinstance(result, Result):
        raise TypeError(
            f"an action returns a dict of variables, a Result or None, not {type(result).__name__}"
        )
    replies = tuple(map(as_said, items(result.replies)))
    whole = replace(result, replies=replies, later=items(result.later), records=items(result.records))
    return RESULT.validate_python(as_data(whole))
