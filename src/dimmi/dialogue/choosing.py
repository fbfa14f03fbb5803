"""Which node accepts a message, and whether the conversation will come back to what that interrupts."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dimmi.bot.nodes import Leaving
from dimmi.dialogue.state import Form, Paused
from dimmi.dialogue.walk import MAX_MISSES, Flow, Search, Walk

MAX_PAUSED = 5
"""Digressions within digressions. Beyond it, the oldest is not returned to."""


def first(walk: Walk, names: Iterable[str], inside: Iterable[str] = ()) -> str | None:
    """The first that accepts. The conditions of the folders that the walk is `inside` have been met."""
    bot, folders = walk.bot, dict.fromkeys(inside, True)

    def is_open(folder: str) -> bool:
        if folder not in folders:
            folders[folder] = not bot.nodes[folder].disabled and walk.holds(bot.nodes[folder].when)
        return folders[folder]

    accepting = (
        n for n in names if all(map(is_open, bot.folders.get(n, ()))) and walk.holds(bot.nodes[n].when)
    )
    return next(accepting, None)


def _search(
    walk: Walk, parent: str | None, allowed: Callable[[str], bool], start: int = 0, inside: Iterable[str] = ()
) -> str | None:
    found = first(walk, filter(allowed, walk.bot.candidates(parent, walk.scope, start)), inside)
    if walk.watch:
        walk.watch(Search(parent, start, allowed, found))
    return found


def child_of(walk: Walk, parent: str) -> str | None:
    # A child that fired already would send the walk round in a circle, unless a variable has changed since.
    return _search(walk, parent, lambda name: walk.changes_at.get(name) != walk.changes)


def sibling_from(walk: Walk, name: str) -> str | None:
    bot, start = walk.bot, walk.bot.position_of(name)
    return _search(walk, bot.parents[name], lambda _: True, start, bot.folders.get(name, ()))


def top_level(walk: Walk, allowed: Callable[[str], bool] = lambda _: True) -> str | None:
    return _search(walk, None, lambda name: name not in walk.changes_at and allowed(name))


def would_take(walk: Walk, allowed: Callable[[str], bool] = lambda _: True) -> str | None:
    """What `top_level` would give, for a walk that is not going there."""
    names = walk.bot.candidates(None, walk.scope)
    return first(walk, (name for name in names if name not in walk.changes_at and allowed(name)))


def has_node(walk: Walk) -> bool:
    """Whether a top-level node names the message's intent, and accepts it."""
    return would_take(walk, lambda name: bool(walk.bot.nodes[name].intent)) is not None


def follow(walk: Walk, flow: Flow) -> tuple[str | None, bool]:
    """The node that a jump leads to in this turn, and whether the walk was looking for one."""
    if flow.jump is None:
        return None, False
    target = walk.bot.nodes[flow.jump]
    if flow.at == "input":
        walk.at, walk.resume = flow.jump, True
        return None, False
    if flow.at == "condition" or target.folder:
        return sibling_from(walk, flow.jump), True
    return None if target.disabled else flow.jump, False


def leave_children(walk: Walk, waiting: str, resume: bool) -> str | None:
    """The top-level node for a message that the waiting nodes refused."""
    bot = walk.bot
    parent = bot.parents[waiting] if resume else waiting
    leaving: Leaving = bot.nodes[parent].digress_out if parent else "any"
    if leaving == "any" and walk.paused and bot.digress_in(bot.top_of(waiting)) == "returns":
        leaving = "returning"
    name = top_level(
        walk, lambda n: bot.nodes[n].fallback or _may_enter(bot.digress_in(n) or "stays", leaving)
    )
    entry = name and bot.digress_in(name)
    held = leaving in ("returning", "never") and (not name or bot.nodes[name].fallback)
    if parent and (held or (entry == "returns" and leaving != "no_return")):
        pause(walk, parent)
    elif entry == "stays" or leaving == "no_return":
        walk.forget_paused()
    return name


def leave_form(walk: Walk, form: Form) -> str | None:
    """The top-level node of another request, if the form gives way to it."""
    bot = walk.bot
    leaving, own = bot.nodes[form.node].digress_form, bot.top_of(form.node)
    if leaving is None and (
        not walk.repairs("digress") or walk.heard.intent in (None, walk.before.context.intent)
    ):
        return None

    def allowed(name: str) -> bool:
        node = bot.nodes[name]
        # Unless its author says so, a form gives way only to a request, not to whatever a condition catches.
        fits = not node.fallback if leaving else bool(node.intent)
        return fits and _may_enter(bot.digress_in(name) or "returns", leaving or "any")

    name = top_level(walk, allowed)
    if name is None or name == own:
        return None
    walk.form = None
    stays = leaving == "no_return" or bot.digress_in(name) == "stays"
    if stays:
        walk.forget_paused()
    if stays or (form.digressions >= MAX_MISSES and walk.repairs("let_go") and not leaving):
        walk.close(form)
    else:
        pause(walk, form.node, replace(form, digressions=form.digressions + 1))
    return name


def _may_enter(entry: str, leaving: Leaving) -> bool:
    return entry != "never" and leaving != "never" and (leaving != "returning" or entry == "returns")


def pause(walk: Walk, node: str, form: Form | None = None) -> None:
    answers = {slot: walk.variables.get(slot) for slot in walk.bot.nodes[node].ask if form}
    others = (each for each in walk.paused if each.node != node)
    walk.paused = [*others, Paused(node, form, answers)][-MAX_PAUSED:]
