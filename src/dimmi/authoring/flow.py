"""Problems in how a conversation moves: nodes that it never gets to, loops, and no fallback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from dimmi.authoring.problems import Finding, Rule
from dimmi.bot.bot import Bot
from dimmi.bot.conditions import ALWAYS, INTENT, Use, Way, both, equal, ways_of
from dimmi.bot.nodes import Node
from dimmi.bot.parts import cases_of

MAX_FACTS = 10
"""One alternative of a condition is compared by all its subsets only up to this many facts."""
_WIDER: dict[str | None, tuple[str | None, ...]] = {"never": (None, "stays"), "stays": (None,)}
"""The values of `digress_in` that may interrupt whatever this one may."""


@dataclass(frozen=True, slots=True)
class _Sibling:
    name: str
    position: int
    ways: tuple[Way, ...]
    shadow: int
    """A message that is offered from this position or an earlier one never gets here. -1 if any may."""


def in_flow(bot: Bot) -> Iterator[Finding]:
    flow = Flow(bot)
    yield from flow.unreached()
    yield from _loops(bot)
    top = flow.runs[None]
    if not any(bot.nodes[each.name].fallback or ALWAYS[0] in each.ways for each in top):
        yield Finding(
            "no-fallback",
            ("dialog",),
            "no top-level node takes a message that the others refuse. "
            "End `dialog` with `- {fallback: true, say: ...}`, and say there what the bot can do.",
            level="note" if bot.file.wording.not_understood else "warning",
        )


class Flow:
    def __init__(self, bot: Bot, detours: bool = False) -> None:
        """`detours` counts the opening and digressions, which pass over some top-level nodes."""
        self.bot = bot
        nodes = bot.nodes.values() if detours else ()
        self.opens = detours and bot.file.opening
        self.forms = any(node.ask for node in nodes)
        self.holds = any(node.digress_out != "any" or node.digress_in for node in nodes)
        self.jumps = {
            name: [(case.jump, case.at) for case in cases_of(node) if case.jump]
            for name, node in bot.nodes.items()
        }
        self.targets = {target for jumps in self.jumps.values() for target, _ in jumps}
        self.entered = {folder for target in self.targets for folder in bot.folders.get(target, ())}
        """Folders whose conditions a jump gets round."""
        self.runs = {parent: list(self._run(parent, names)) for parent, names in bot.children.items()}

    def _run(self, parent: str | None, names: Sequence[str]) -> Iterator[_Sibling]:
        latest: dict[tuple[Way, str | None], int] = {}
        for position, name in enumerate(names):
            node, around = self.bot.nodes[name], [*self.bot.folders.get(name, ()), name]
            if node.folder or node.disabled:
                continue
            entry = self.bot.digress_in(name) if parent is None else None
            # A node that may not interrupt another leaves those messages to its later siblings.
            rivals = {entry, "returns", *_WIDER.get(entry, ())}
            if parent is None and node.fallback and self.holds:
                rivals = {"fallback"}
            ways = self._ways(each for each in around if each not in self.entered)
            shadows = (
                max(latest.get((part, r), -1) for part in _subsets(way) for r in rivals) for way in ways
            )
            yield _Sibling(name, position, ways, min(shadows, default=position))
            if not self._passes_on(parent, name):
                kinds = (entry, "fallback") if node.fallback else (entry,)
                latest |= {(way, kind): position for way in self._ways(around) for kind in kinds}

    def _ways(self, names: Iterable[str]) -> tuple[Way, ...]:
        ways = ALWAYS
        for node in map(self.bot.nodes.__getitem__, names):
            intents = tuple(equal(Use(INTENT.group, INTENT.name, each)) for each in node.intent) or ALWAYS
            ways = () if node.disabled else both(ways, both(intents, ways_of(node.when)))
        return ways

    def _passes_on(self, parent: str | None, name: str) -> bool:
        """Whether the siblings may be tried again on a message that this node would take."""
        node = self.bot.nodes[name]
        if parent is None and (
            (self.forms and (node.ask or not node.intent or node.fallback)) or (self.opens and node.fallback)
        ):
            return True
        if node.wait and not self.jumps[name]:
            return False
        if parent is None:
            return self.bot.file.dead_end == "top" and self._may_fall(name)
        return parent in self.targets and not self.bot.nodes[parent].wait

    def _may_fall(self, start: str) -> bool:
        pending, seen = [start], {start}
        while pending:
            name = pending.pop()
            node = self.bot.nodes[name]
            if not node.wait or node.folder or any(at == "condition" for _, at in self.jumps[name]):
                return True
            pending += (fresh := {to for to, _ in self.jumps[name]} - seen)
            seen |= fresh
        return False

    def reached(self) -> set[str]:
        bot, reached = self.bot, set[str]()
        waiting = dict(self.runs)
        offers: list[tuple[str | None, int]] = [(None, 0)]
        fired = [bot.file.escalation.jump]
        while offers or fired:
            if offers:
                parent, start = offers.pop()
                run = waiting.get(parent, ())
                fired += [each.name for each in run if each.shadow < start <= each.position]
                waiting[parent] = [each for each in run if not each.shadow < start <= each.position]
            elif (name := fired.pop()) and name not in reached:
                reached.add(name)
                if not bot.nodes[name].jump:
                    offers.append((name, 0))
                for target, at in self.jumps[name]:
                    if at != "reply" or bot.nodes[target].folder:
                        offers.append((bot.parents[target], bot.position_of(target)))
                        if self.holds and at == "input":  # A digression from there returns to the parent.
                            fired.append(bot.parents[target])
                            offers.append((bot.parents[target], 0))
                    elif not bot.nodes[target].disabled:
                        fired.append(target)
        return reached

    def unreached(self) -> Iterator[Finding]:
        """Only the topmost node of a dead branch is reported."""
        bot, reached, rarely = self.bot, self.reached(), Flow(self.bot, detours=True).reached()
        for parent, run in self.runs.items():
            if parent is not None and parent not in reached:
                continue
            if parent and (jump := bot.nodes[parent].jump) and run and not any(e.name in rarely for e in run):
                what = f'always jumps to "{jump}", so its children never fire. Remove `jump` or `then`.'
                yield self._finding("unreachable", parent, what)
                continue
            for each in run:
                meant = bot.is_disabled(each.name)
                if not meant and each.name not in (reached if each.ways and each.shadow >= 0 else rarely):
                    yield self._why(each, parent, each.name in rarely)

    def _why(self, dead: _Sibling, parent: str | None, rarely: bool) -> Finding:
        if not dead.ways:
            off = (self.bot.nodes[dead.name].when or "").lower() == "false"
            why = "it has `when: false`" if off else "its conditions cannot all hold"
            what = f"never fires: {why}, and no node that fires jumps to it."
            return self._finding("unreachable", dead.name, f"{what} Jump to it, or delete it.")
        if dead.shadow < 0:
            what = f'never fires: "{parent}" jumps past it. Move it, or delete it.'
            return self._finding("unreachable", dead.name, what)
        first = self.bot.children[parent][dead.shadow]
        what = f'"{first}" comes before it and takes every message that it would.'
        what = f"{'can fire only in a digression or the opening' if rarely else 'never fires'}: {what}"
        return self._finding("shadowed", dead.name, f'{what} Move it above "{first}", or narrow that node.')

    def _finding(self, rule: Rule, name: str, what: str) -> Finding:
        return Finding(rule, self.bot.paths[name], f'node "{name}" {what}', name)


def _subsets(way: Way) -> Iterator[Way]:
    sizes = range(len(way) + 1) if len(way) <= MAX_FACTS else (0, 1, len(way))
    return (frozenset(part) for size in sizes for part in combinations(way, size))


def _loops(bot: Bot) -> Iterator[Finding]:
    """Circles of jumps that, once entered, go round until the turn's limit.

    That is sure if no step has a condition, or if only one has and nothing on the way changes a variable.
    """
    steps = {name: step for name, node in bot.nodes.items() if (step := _next_step(bot, node))}
    done: set[str] = set()
    for start in steps:
        trail: dict[str, None] = {}
        name = start
        while name in steps and name not in done and name not in trail:
            trail[name] = None
            name = steps[name][0]
        done.update(trail)
        if name not in trail:
            continue
        circle = list(trail)[list(trail).index(name) :]
        conditions = sum(steps[each][1] for each in circle)
        changes = any(c.set or c.do or c.contexts for each in circle for c in cases_of(bot.nodes[each]))
        if conditions == 0 or (conditions == 1 and not changes):
            yield Finding(
                "loop",
                (*bot.paths[name], "jump"),
                f'node "{name}" jumps in a circle that nothing ends: {" > ".join([*circle, name])}. '
                "Give one of these jumps `at: input`, so that it waits for the user.",
                name,
            )


def _next_step(bot: Bot, node: Node) -> tuple[str, int] | None:
    """The node that a jump fires next in the same turn, and how many conditions that depends on."""
    jumping = next((case for case in node.cases if case.jump), node)
    target = bot.nodes.get(jumping.jump or "")
    if node.ask or node.restart or jumping.at == "input" or not jumping.jump or not target or target.disabled:
        return None
    tested = jumping.at == "condition" and (target.intent or ways_of(target.when) != ALWAYS)
    if tested and not ways_of(target.when):
        return None
    return jumping.jump, (jumping is not node) + bool(tested)
