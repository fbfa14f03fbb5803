"""What each node of a bot does, in a few words, for a drawing or a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from dimmi.authoring.problems import Problem
from dimmi.bot.bot import Bot
from dimmi.bot.nodes import Case, Node
from dimmi.bot.parts import cases_of, parts_of
from dimmi.bot.replies import Choice, Saying
from dimmi.errors import DimmiError, suggest
from dimmi.pages import counted, some

Leads = Literal["waits", "at-once", "never"]

WELCOME = "(welcome)"
MAX_FAULTS = 2
_JUMPS = {"reply": "↪ {}", "condition": "↪ try {}", "input": "↪ wait, then try {}"}


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Literal["on", "ask", "set", "do", "say", "buttons", "jump", "note", "fault"]
    shown: str
    target: str | None = None
    """The node that a jump goes to."""
    more: str = ""
    """What only a tooltip has room for."""


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    depth: int
    """0 at the top. A folder's nodes are one deeper than it."""
    facts: tuple[Fact, ...]
    marks: tuple[str, ...] = ()
    """Of "fallback", "folder", "welcome", "off" and "faulty"."""
    leads: Leads = "waits"
    """When its children are tried."""
    bars: tuple[tuple[str, float], ...] = ()
    """Drawn over each other along its foot: a class, and a length from 0 to 1."""
    title: str = ""
    """Shown in place of its name."""
    href: str = ""
    """Makes its name a link."""
    badge: str = ""
    """A letter or two on its corner."""
    fold: str = ""
    """The sign on a handle that folds or unfolds its branch."""


def cards_of(
    bot: Bot, problems: Sequence[Problem] = (), start: str | None = None, depth: int | None = None
) -> list[Card]:
    """A card for each node of the bot or of the branch `start`, parents first, down to `depth` levels."""
    if start is not None and start not in bot.nodes:
        raise DimmiError(f'{bot.name} has no node "{start}". {suggest(start, bot.nodes)}')
    names = {id(node): name for name, node in bot.nodes.items()}
    faults: dict[str | None, list[Fact]] = {}
    for problem in problems:
        if problem.level == "warning":
            what, _, remedy = problem.message.removeprefix(f'node "{problem.node}" ').rpartition(". ")
            faults.setdefault(problem.node, []).append(Fact("fault", f"⚠ {what}", more=remedy))

    def branch(node: Node, level: int) -> Iterator[Card]:
        name, cut = names[id(node)], level + 1 == depth and node.then
        marks = {
            "fallback": node.fallback,
            "folder": node.folder,
            "off": node.disabled,
            "faulty": name in faults,
        }
        facts = [*_facts(bot, node), *faults.get(name, [])[:MAX_FAULTS]]
        if (more := len(faults.get(name, ())) - MAX_FAULTS) > 0:
            facts.append(Fact("fault", f"⚠ and {more} more"))
        facts += [Fact("note", f"{counted(len(node.then), 'node')} below")] if cut else []
        leads: Leads = "never" if node.jump else "waits" if node.wait and not node.folder else "at-once"
        yield Card(name, level, tuple(facts), tuple(filter(marks.get, marks)), leads)
        for child in () if cut else node.then:
            yield from branch(child, level + 1)

    cards = [card for node in ([bot.nodes[start]] if start else bot.file.dialog) for card in branch(node, 0)]
    if start is None and bot.file.welcome:
        cards.insert(0, Card(WELCOME, 0, (Fact("say", _gist(bot.file.welcome)),), ("welcome",)))
    return cards


def _facts(bot: Bot, node: Node) -> Iterator[Fact]:
    if node.disabled:
        yield Fact("note", "disabled")
    if node.intent:
        yield Fact("on", f"intent {' or '.join(node.intent)}")
    if (node.when or "").lower() == "false":
        yield Fact("note", "only by a jump")
    elif node.when and node.when.lower() != "true":
        yield Fact("on", f"when {node.when}")
    elif not node.intent:
        yield Fact("note", "folder" if node.folder else "fallback" if node.fallback else "any other message")
    if node.ask:
        yield Fact("ask", f"asks {', '.join(node.ask)}")
    yield from _doings(bot, node)
    if len(node.cases) == 1:
        yield from [Fact("on", f"if {node.cases[0].when}")] if node.cases[0].when else ()
        yield from _doings(bot, node.cases[0])
    elif node.cases:
        said = next((case.say for case in node.cases if case.say), ())
        yield Fact("note", counted(len(node.cases), "case") + (", such as" if said else ""))
        yield from [Fact("say", _gist(said))] if said else ()
    for target, at in dict.fromkeys((case.jump, case.at) for case in cases_of(node) if case.jump):
        yield Fact("jump", _JUMPS[at].format(target), target)


def _doings(bot: Bot, case: Case) -> Iterator[Fact]:
    if case.set:
        yield Fact("set", f"sets {some(list(case.set))}")
    if called := [act.action for act in case.do if act.action not in bot.file.responses]:
        yield Fact("do", f"does {', '.join(called)}")
    responses = [saying for act in case.do for saying in bot.file.responses.get(act.action, ())]
    if said := _gist([*responses, *case.say]):
        yield Fact("say", said)
    within = (part for saying in (*responses, *case.say) for _, part in parts_of(saying))
    if buttons := [*(part for part in within if isinstance(part, Choice)), *case.buttons]:
        labels = dict.fromkeys(next(iter(button.label.values()), "") for button in buttons)
        yield Fact("buttons", " ".join(f"[{label}]" for label in labels))
    if case.restart:
        yield Fact("note", "starts over")


def _gist(sayings: Sequence[Saying]) -> str:
    """The replies in one line, with the first of each set of variants."""
    return " ".join(filter(None, (word for saying in sayings for word in _words(saying))))


def _words(saying: Saying) -> Iterator[str]:
    variants = saying.random or saying.cycle
    yield " ".join((saying.text or "").replace("**", "").split())
    yield _gist([*saying.say, *variants[:1], *next(iter(saying.languages.values()), ())])
    yield f"(1 of {len(variants)})" if len(variants) > 1 else ""
    yield f"({saying.use})" if saying.use else ""
    yield from (f"({key})" for key in ("image", "location", "payload", "handoff") if getattr(saying, key))
