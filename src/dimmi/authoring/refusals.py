"""Say why a node did not take a message, from the walk that passed it by."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dimmi.bot.bot import is_among
from dimmi.bot.conditions import Use, uses_of, ways_of
from dimmi.bot.expressions import evaluate
from dimmi.bot.sandbox import LANGUAGE, ExpressionError
from dimmi.dialogue.walk import Search, Walk
from dimmi.environment import blanked
from dimmi.pages import shortened, some

MAX_FACTS = 4
MAX_REFUSALS = 300
"""Of one search, the last. Each may cost the compiling of a condition that the index had spared."""


@dataclass(frozen=True, slots=True)
class Refusal:
    node: str
    reason: str
    needs: str = ""
    """The part of its condition that did not hold, as it was written."""
    routine: bool = False
    """Whether it is simply for other intents, or for no message at all."""


def refusals(walk: Walk, search: Search) -> Iterator[Refusal]:
    """Call this as the search ends, while the variables are still those that it read."""
    bot = walk.bot
    siblings = bot.children.get(search.parent, [])[search.start :]
    entered = bot.folders.get(siblings[0], ()) if search.start else ()
    for name in siblings[: siblings.index(search.found) if search.found else None][-MAX_REFUSALS:]:
        node, folders = bot.nodes[name], [each for each in bot.folders.get(name, ()) if each not in entered]
        if node.folder:
            continue
        if any(bot.nodes[each].disabled for each in (name, *folders)):
            yield Refusal(name, "is disabled", routine=True)
        elif node.intent and not is_among(walk.heard.intent, node.intent):
            yield Refusal(name, f"is for the intent {' or '.join(node.intent)}", routine=True)
        elif not ways_of(node.when):
            yield Refusal(name, "is reached only by a jump", routine=True)
        elif failed := next(
            ((n, p) for n in (*folders, name) if (p := _failing(walk, bot.nodes[n].when))), None
        ):
            where = "" if failed[0] == name else f" (the condition of its folder {failed[0]})"
            yield Refusal(name, _facts(walk, failed[1]) + where, failed[1])
        elif search.allowed(name):
            yield Refusal(name, "chance decided against it", node.when or "")
        elif name in walk.changes_at:
            yield Refusal(name, "fits, but has already fired in this turn")
        else:
            yield Refusal(name, "fits, but may not interrupt the open question")


def _failing(walk: Walk, condition: str | None) -> str | None:
    """The first of the parts joined by `and` that does not hold."""
    try:
        # A draw of its own, so that watching a turn does not change it.
        if not condition or evaluate(condition, walk.scope, random.Random(0)):
            return None
    except ExpressionError:
        return condition
    parts = _conjuncts(condition)
    inner = (_failing(walk, part) for part in parts if part != condition)
    return next(filter(None, inner), condition)


def _conjuncts(condition: str) -> list[str]:
    parts, depth, wrapped = [""], 0, True
    for _, _, text in list(
        LANGUAGE.lex(condition if condition.startswith("{{") else f"{{{{ {condition} }}}}")
    )[1:-1]:
        depth -= text in (")", "]", "}")
        if not depth and text in ("or", "if"):
            return [condition]
        wrapped &= bool(depth) or text.strip() in ("(", ")", "")
        if not depth and text == "and":
            parts.append("")
        else:
            parts[-1] += text
        depth += text in ("(", "[", "{")
    return [parts[0].strip()[1:-1].strip()] if wrapped else [part.strip() for part in parts]


def _facts(walk: Walk, condition: str) -> str:
    facts = dict.fromkeys(_fact(walk, use) for use in uses_of(condition, True) if use.name != "env")
    return some(list(facts), MAX_FACTS) or "that is not so"


def _fact(walk: Walk, use: Use) -> str:
    scope, name = walk.scope, use.name
    if use.group == "scope":
        return f"the {name.replace('_', ' ')} is {as_written(scope[name])}"
    if use.group in ("found", "entities", "slots"):
        if use.group == "slots":
            values = [scope["slots"][name]] if name in scope["slots"] else []
        else:
            values = [each["value"] for each in scope["message"]["entities"] if each["entity"] == name]
        kind = "slot" if use.group == "slots" else "entity"
        found = " and ".join(map(as_written, values))
        return f"the {kind} {name} is {found}" if values else f"the message has no {name}"
    value = scope[use.group].get(name)
    if use.group == "contexts":
        return f"the context {name} is {'active' if value else 'not active'}"
    subject = f"the variable {name}" if use.group == "variables" else f"{use.group}.{name}"
    return f"{subject} is {'not set' if value is None else as_written(value)}"


def as_written(value: Any, letters: int = 80) -> str:
    written = "none" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return shortened(blanked(written), letters)
