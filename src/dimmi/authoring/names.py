"""Names and values that conditions and replies read, and that nothing in the bot provides."""

import random
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from dimmi.authoring.problems import Finding
from dimmi.bot.bot import Bot, is_among
from dimmi.bot.conditions import INTENT, Use, constants_of, uses_of
from dimmi.bot.examples import example_lines
from dimmi.bot.nodes import Act, Case, Node
from dimmi.bot.parts import Path, parts_of
from dimmi.bot.replies import Choice
from dimmi.bot.schema import BotFile, Filling, Webhook
from dimmi.bot.validation import Part
from dimmi.dialogue.state import Message, State
from dimmi.dialogue.walk import Setting, Walk
from dimmi.errors import SLIP, did_you_mean, suggest
from dimmi.names import family_of
from dimmi.nlu.data import Understanding
from dimmi.nlu.markup import read_markup

CONDITIONS = ("when", "accept", "valid")
_NEVER_EVALUATED = {"dialog", "then", "intents", "out_of_scope", "entities", "patterns", "name", "id", "jump"}


def in_names(bot: Bot) -> Iterator[Finding]:
    roots: list[tuple[str | None, Path, Part]] = [(None, (), bot.file)]
    roots += [(name, bot.paths[name], node) for name, node in bot.nodes.items()]
    parts = [(name, *found) for name, path, root in roots for found in parts_of(root, path)]
    known = _Known(bot, [part for _, _, part in parts])
    handled = {intent for _, _, part in parts if isinstance(part, Node | Filling) for intent in part.intent}
    seen: set[Use] = set()
    for name, path, part in parts:
        for step, source, condition in _expressions(part):
            handled.update(constants_of(source, condition))
            for use in uses_of(source, condition):
                # One missing variable may be read in hundreds of places, and is mended in one.
                key = use if known.has(use) else Use(use.group, use.name)
                if key not in seen and (problem := known.problem(use, (*path, *step))):
                    seen.add(key)
                    subject = f'node "{name}"' if name else _key((*path, *step))
                    yield problem._replace(message=f"{subject} {problem.message}", node=name)
                elif use == INTENT and condition:
                    handled.update(bot.file.intents)
    for intent in bot.file.intents:
        if intent not in handled and family_of(intent) not in handled:
            what = f'no node names the intent "{intent}". Add a node for it, or move its examples to `out_of_scope`.'
            yield Finding("unused-intent", ("intents", intent), what, level="note")


def is_intent(bot: Bot, name: str) -> bool:
    """Also a family of them, such as `faq` for `faq/hours`."""
    return name in bot.file.intents or any(is_among(intent, [name]) for intent in bot.file.intents)


def _expressions(part: Part) -> Iterator[tuple[Path, str, bool]]:
    """Each condition and template of a part, without those of the parts within it."""
    if isinstance(part, Webhook):
        return
    for key in sorted(part.model_fields_set - _NEVER_EVALUATED):
        value = getattr(part, key)
        if key in CONDITIONS and value:
            yield (key,), value, True
        else:
            yield from ((path, text, False) for path, text in _texts(value, (key,)) if "{" in text)


def _texts(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*path, key))


class _Known:
    def __init__(self, bot: Bot, parts: Collection[Part]) -> None:
        self.bot, file = bot, bot.file
        self.marked: dict[str, set[str]] = {}
        """The values that examples and buttons give each slot."""
        for *_, line in example_lines(file):
            for slot in read_markup(line)[1]:
                self.marked.setdefault(slot.slot, set()).add(str(slot.value))
        asked: set[str] = set()
        assigned, contexts = set(_words_of_actions(bot)), set[str]()
        for part in parts:
            assigned.update(_assigned(part))
            asked.update(part.ask if isinstance(part, Node) else ())
            contexts.update(part.contexts if isinstance(part, Case) else ())
            for name, value in part.slots.items() if isinstance(part, Choice) else ():
                self.marked.setdefault(name, set()).add(str(value))
        self.answers = asked - assigned
        setting = Setting(bot, datetime.now(UTC), random.Random(), iter(()), {})
        walk = Walk(setting, State(), Message(conversation="check", text=""), Understanding(None, 0.0))
        values = {*bot.entities.names, *bot.entities.types, *self.marked}
        self.names: dict[str, Collection[str]] = {
            **{group: walk.scope[group] for group in ("message", "now", "form")},
            **dict.fromkeys(("slots", "entities", "found"), values | asked),
            "variables": assigned | asked,
            "contexts": contexts,
        }
        self.remote = any(webhook.protocol != "plain" for webhook in file.webhooks.values())
        """Whether a server, whose code is not here, may set anything."""

    def has(self, use: Use) -> bool:
        return use.group not in self.names or use.name in self.names[use.group]

    def problem(self, use: Use, path: Path) -> Finding | None:
        if not self.has(use):
            return self._name(use, path)
        if not isinstance(use.value, str) or not use.value:
            return None
        if (use.group, use.name) == (INTENT.group, INTENT.name):
            if is_intent(self.bot, use.value):
                return None
            what = f'tests for the intent "{use.value}", which does not exist.'
            return Finding("unknown-name", path, f"{what} {suggest(use.value, self.bot.file.intents)}")
        if use.group in ("slots", "entities", "found") or (
            use.group == "variables" and use.name in self.answers
        ):
            return self._value(use, path)
        return None

    def _name(self, use: Use, path: Path) -> Finding:
        known = sorted(self.names[use.group])
        if use.group not in ("variables", "contexts"):
            kind = {"slots": "the slot ", "entities": "the entity ", "found": "the entity "}.get(use.group)
            name = f'{kind}"{use.name}"' if kind else f"`{use.group}.{use.name}`"
            return Finding(
                "unknown-name", path, f"reads {name}, which does not exist. {suggest(use.name, known)}"
            )
        if close := did_you_mean(use.name, known, SLIP):
            remedy = close
        elif use.group == "contexts":
            remedy = "Start it with `contexts` in a node."
        elif use.name in self.names["slots"]:
            remedy = f"For the value in this message, write `slots.{use.name}`."
        elif self.remote:
            remedy = "If your action server does, list it under `variables`."
        else:
            remedy = "Set it, or list it under `variables` if an action or the host application supplies it."
        what = f'reads the {use.group[:-1]} "{use.name}", which nothing in the bot sets. {remedy}'
        return Finding("unknown-name", path, what, level="note" if self.remote and not close else "warning")

    def _value(self, use: Use, path: Path) -> Finding | None:
        entity = self.bot.entities.type_of(use.name) or ""
        values = self.bot.file.entities.get(entity)
        if not values or entity in self.bot.file.patterns:
            return None
        spelt = str.casefold if use.group == "found" else str
        if spelt(use.value) in map(spelt, (*values, *self.marked.get(use.name, ()))):
            return None
        wanted = use.value.casefold()
        meant = (value for value, more in values.items() if wanted in map(str.casefold, (value, *more)))
        if value := next(meant, None):
            remedy = f'Those words give the value "{value}": compare with that.'
        elif use.name in self.marked or use.group == "variables":
            # The model and buttons may give values that the list lacks, so only a near miss is suspect.
            if not (remedy := did_you_mean(use.value, values, SLIP)):
                return None
        else:
            remedy = suggest(use.value, values)
        what = f'compares "{use.name}" with "{use.value}", which is not a value of the entity "{entity}".'
        return Finding("unknown-value", path, f"{what} {remedy}")


def _key(path: Path) -> str:
    return f"`{'.'.join(step for step in path[:2] if isinstance(step, str))}`"


def _assigned(part: Part) -> Collection[str]:
    match part:
        case Case() | Choice():
            return part.set
        case Act(into=str(name)):
            return [name]
        case BotFile():
            return [*part.variables, *part.fill]
    return ()


def _words_of_actions(bot: Bot) -> Iterator[str]:
    """Every quoted word and keyword in the bot's code, since an action may return any of them."""
    for file in bot.folder.glob("*.py") if bot.folder else ():
        code = file.read_text(encoding="utf-8", errors="replace")
        yield from (
            quoted or keyword for quoted, keyword in re.findall(r"""["']([\w -]+)["']|(\w+)=""", code)
        )
