"""Rules and stories as one list of branches for each point, in Rasa's order of precedence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from dimmi.importers.draft import Draft
from dimmi.importers.rasa.cases import Case, Point, cases_in, forks_in
from dimmi.importers.rasa.domain import Domain
from dimmi.importers.rasa.learning import Branch, learn
from dimmi.importers.rasa.stories import Did, Story


@dataclass(frozen=True, slots=True)
class Policy:
    branches: dict[Point, list[Branch]]
    forks: frozenset[str]
    in_history: frozenset[str]
    """The actions that a story or a condition knows. A rule with none of them does not interrupt a story."""


def policy_of(stories: Sequence[Story], domain: Domain, draft: Draft) -> Policy:
    forks = frozenset(forks_in(stories, domain))
    at: dict[Point, list[Case]] = defaultdict(list)
    for story in stories:
        for case in cases_in(story, forks, domain):
            at[case.point].append(case)
    overruled: dict[str, str] = {}
    branches = {point: list(_branches(point, cases, overruled)) for point, cases in at.items()}
    for where, what in overruled.items():
        draft.lose(where, what)
    told = {step.action for s in stories if not s.is_rule for step in s.steps if isinstance(step, Did)}
    read = {step for cases in at.values() for case in cases for step in case.history}
    return Policy(branches, forks, frozenset(told | read))


def _branches(point: Point, cases: list[Case], overruled: dict[str, str]) -> Iterator[Branch]:
    known = (point.name,) if point.kind == "action" else ()
    rules = _pruned([_rule(case, known) for case in cases if case.story.is_rule])
    by_loop: dict[str | None, list[Case]] = defaultdict(list)
    for case in (case for case in cases if not case.story.is_rule):
        rule = next((rule for rule in rules if _holds(rule, case)), None)
        if rule is None or _goes_on_in_form(rule, case):
            by_loop[case.loop].append(case)
    outside = by_loop.pop(None, [])
    general = [rule for rule in rules if rule.is_plain]
    found = [rule for rule in rules if not rule.is_plain]
    otherwise = general or learn(outside, known)
    for loop, inside in by_loop.items():
        found += (replace(b, loop=loop, loop_stated=True) for b in _in_form(loop, inside, known, otherwise))
    found += otherwise
    for case in cases:
        chosen = next((branch for branch in found if _holds(branch, case)), None)
        if chosen and chosen.actions not in (case.actions, _without_return(case)):
            overruled.setdefault(case.story.where, _overruled(case, chosen))
    yield from found


def _in_form(
    loop: str | None, cases: list[Case], known: tuple[str, ...], otherwise: list[Branch]
) -> list[Branch]:
    if len(otherwise) == 1 and all(case.actions == (*otherwise[0].actions, loop) for case in cases):
        return []  # Going back to the form is what happens anyway.
    branches = learn(cases, known)
    before = tuple(dict.fromkeys(case.history[-1] if case.history else loop for case in cases))
    if known or loop in before:
        return branches
    # "No" to "Do you want to go on?" says nothing about "no" to the form's own questions.
    return [replace(branch, history=branch.history or (tuple(map(str, before)),)) for branch in branches]


def _rule(case: Case, known: tuple[str, ...]) -> Branch:
    history = () if case.history == known else tuple((step,) for step in case.history)
    return Branch(case.actions, history, tuple(case.facts.items()), case.loop, case.loop_stated, case)


def _pruned(rules: list[Branch]) -> list[Branch]:
    """The most particular rule first, as in Rasa, less each that a later one makes needless."""
    rules = sorted(rules, key=lambda r: (-len(r.history), -len(r.facts) - r.loop_stated, r.loop is None))
    kept: list[Branch] = []
    for rule in reversed(rules):
        rivals = [other for other in kept if not _exclusive(rule, other)]
        alike = takewhile(lambda other: other.actions == rule.actions, rivals)  # noqa: B023 (used at once)
        # A rule for a form stays there, while a general one returns to the form's question.
        if not any(_covers(other, rule) and other.loop == rule.loop for other in alike):
            kept = [rule, *(other for other in kept if not _covers(rule, other))]
    return kept


def _covers(wide: Branch, narrow: Branch) -> bool:
    return (
        wide.history == narrow.history[max(0, len(narrow.history) - len(wide.history)) :]
        and all(fact in narrow.facts for fact in wide.facts)
        and (not wide.loop_stated or (narrow.loop_stated and wide.loop == narrow.loop))
    )


def _exclusive(one: Branch, other: Branch) -> bool:
    facts = dict(other.facts)
    return (
        any(a != b for a, b in zip(reversed(one.history), reversed(other.history), strict=False))
        or any(facts.get(fact, value) != value for fact, value in one.facts)
        or (one.loop_stated and other.loop_stated and one.loop != other.loop)
    )


def _holds(branch: Branch, case: Case) -> bool:
    return (
        len(branch.history) <= len(case.history)
        and all(
            s in steps for steps, s in zip(reversed(branch.history), reversed(case.history), strict=False)
        )
        and all(case.facts.get(fact) == value for fact, value in branch.facts)
        and (not branch.loop_stated or branch.loop == case.loop)
    )


def _goes_on_in_form(rule: Branch, case: Case) -> bool:
    """After a general rule Rasa returns to the form, unless a story does something else there."""
    return bool(case.loop) and not rule.loop_stated and case.actions[: len(rule.actions)] == rule.actions


def _without_return(case: Case) -> tuple[str, ...]:
    return case.actions[:-1] if case.loop and case.actions[-1:] == (case.loop,) else case.actions


def _overruled(case: Case, chosen: Branch) -> str:
    kind = "rule" if case.story.is_rule else "story"
    winner = f'the rule "{chosen.rule.story.name}"' if chosen.rule else "other stories"
    wanted, done = (", ".join(actions) or "nothing" for actions in (case.actions, chosen.actions))
    return (
        f'one step of the {kind} "{case.story.name}", which contradicts {winner}. '
        f"After {case.point.name} it does {wanted}; the bot does {done}."
    )
