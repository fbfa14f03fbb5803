"""Stories and rules as straight runs of steps, with their checkpoints joined and their `or`s spelt out."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from dimmi.bot.fields import listed
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.domain import DEACTIVATE, Domain
from dimmi.importers.rasa.file import File, typed
from dimmi.importers.rasa.markup import read_marks
from dimmi.importers.rasa_payloads import read_payload
from dimmi.names import family_of

MAX_VARIANTS = 64
"""Of one story. Past this, each alternative of an `or` is taken once, not in every combination."""
MAX_JOINED = 5000
"""Runs that checkpoints may add."""
FILLED = "filled"
"""The value of a slot that a story sets without saying to what."""

_LOOKBACK = 3
"""Checkpoints may form loops. A run ends when its last few parts have been joined that way before."""


@dataclass(frozen=True, slots=True)
class Said:
    intent: str
    entities: tuple[tuple[str, Any], ...] = ()
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Did:
    action: str


@dataclass(frozen=True, slots=True)
class Stored:
    slots: dict[str, Any]


class Required(Stored):
    """The slots without which a story does not go on from its checkpoint."""


@dataclass(frozen=True, slots=True)
class Looped:
    form: str | None


Step = Said | Did | Stored | Looped


@dataclass(frozen=True, slots=True)
class Story:
    name: str
    where: str
    steps: tuple[Step, ...] = ()
    is_rule: bool = False
    conditions: tuple[Step, ...] = ()
    at_start: bool = False
    waits: bool = True
    """Whether the bot listens after the last step. If not, the story does not say what comes next."""


@dataclass(frozen=True, slots=True)
class _Part:
    """The stretch of a story between checkpoints. Each step is a list of alternatives."""

    story: Story
    entries: tuple[str, ...]
    steps: tuple[tuple[Step, ...], ...]
    exits: tuple[str, ...]


class _Unreadable(ValueError):  # noqa: N818
    pass


def read_stories(files: Sequence[File], domain: Domain, draft: Draft) -> list[Story]:
    parts: list[_Part] = []
    for file, (section, kind) in product(files, (("rules", "rule"), ("stories", "story"))):
        for where, given in file.blocks(section):
            name = str(given.get(kind) or given.get("story") or given.get("rule") or kind)
            try:
                story = Story(
                    name,
                    where,
                    is_rule=kind == "rule",
                    conditions=tuple(
                        s for step in listed(given.get("condition")) for s in _steps(step, domain)
                    ),
                    at_start=bool(typed(given.get("conversation_start"))),
                    waits=typed(given.get("wait_for_user_input")) is not False,
                )
                parts += list(_parts(story, listed(given.get("steps")), domain))
            except _Unreadable as why:
                draft.lose(where, f'the {kind} "{name}": {why}')
    return [story for run in _joined(parts, draft) for story in _variants(*run)]


def triggered(domain: Domain) -> Iterator[Story]:
    """An intent's `triggers` is early Rasa 2's way to write a rule."""
    for intent, settings in domain.intents.items():
        if action := settings.get("triggers"):
            yield Story(f"{intent} triggers {action}", "domain", (Said(intent), Did(action)), is_rule=True)


def _parts(story: Story, steps: list[Any], domain: Domain) -> Iterator[_Part]:
    part = _Part(story, (), (), ())
    for step in steps:
        if not isinstance(step, dict):
            raise _Unreadable(f'"{step}" is not a step.')
        if "checkpoint" in step:
            name, is_entry = str(step["checkpoint"]), all(isinstance(s[0], Required) for s in part.steps)
            if not is_entry:
                part = replace(part, exits=(*part.exits, name))
            else:
                required = [(Required(_slots(step, domain)),)] if step.get("slot_was_set") else []
                part = replace(part, entries=(*part.entries, name), steps=(*part.steps, *required))
            continue
        if part.exits:
            yield part
            part = _Part(story, part.exits, (), ())
        alternatives = [one for each in step.get("or") or [step] for one in _steps(each, domain)]
        if part.steps and len(alternatives) == 1:
            alternatives = [_by_family(alternatives[0], part.steps[-1][0])]
        part = replace(part, steps=(*part.steps, tuple(alternatives))) if alternatives else part
    yield part


def _steps(step: dict[str, Any], domain: Domain) -> Iterator[Step]:
    if "intent" in step or "user" in step:
        yield _said(step, domain)
    elif "action" in step:
        action = str(step["action"])
        if action not in ("action_listen", "action_unlikely_intent", "..."):
            yield Did(DEACTIVATE if action == "action_deactivate_form" else action)
    elif "active_loop" in step:
        yield Looped(step["active_loop"] and str(step["active_loop"]))
    elif "slot_was_set" in step:
        yield Stored(_slots(step, domain))
    elif "bot" in step:
        raise _Unreadable("it has a `bot` text, which only end-to-end training reads. Name a response there.")
    elif "metadata" not in step:
        raise _Unreadable(f"a step has only {', '.join(step)}, which Rasa 2 and 3 do not know.")


def _slots(step: dict[str, Any], domain: Domain) -> dict[str, Any]:
    slots: dict[str, Any] = {}
    for each in typed(listed(step["slot_was_set"])):
        is_flag = not isinstance(each, dict) and each in domain.slots and domain.slots[each].type == "bool"
        slots |= each if isinstance(each, dict) else {str(each): is_flag or FILLED}
    return slots


def _by_family(step: Step, before: Step) -> Step:
    """After `faq/hours`, `utter_faq/hours` is what `utter_faq` says."""
    is_own = isinstance(before, Said) and step == Did(f"utter_{before.intent}")
    return Did(family_of(step.action)) if is_own and isinstance(step, Did) else step


def _said(step: dict[str, Any], domain: Domain) -> Said:
    entities: list[tuple[str, Any]] = []
    for each in typed(listed(step.get("entities"))):
        given = dict(each) if isinstance(each, dict) else {each: FILLED}
        role, group = given.pop("role", None), given.pop("group", None)
        pairs = {given["entity"]: given.get("value", FILLED)} if "entity" in given else given
        entities += [(domain.slot_for(name, role, group), value) for name, value in pairs.items()]
    text, intent = (
        str(step.get("user") or "").strip(),
        str(step.get("intent") or "").strip().removeprefix("/"),
    )
    if payload := read_payload(text) or read_payload(f"/{intent}" if "{" in intent else ""):
        return Said(payload[0], (*entities, *payload[1].items()))
    if not intent:
        raise _Unreadable("it has a `user` text without an intent, which only end-to-end training reads.")
    try:
        text, marks = read_marks(text, domain)
    except ValueError as error:
        raise _Unreadable(f'a mark in "{text}" is broken: {error}.') from None
    marked = [(mark.slot, mark.value or text[mark.start : mark.end]) for mark in marks]
    return Said(intent, tuple(entities or marked), text or None)


def _joined(parts: Sequence[_Part], draft: Draft) -> Iterator[tuple[list[_Part], bool]]:
    """Each run of parts from a story's start, and whether it has come to a story's end."""
    following: dict[str, list[int]] = {}
    for number, part in enumerate(parts):
        for entry in part.entries:
            following.setdefault(entry, []).append(number)
    runs: deque[tuple[int, ...]] = deque((n,) for n, part in enumerate(parts) if not part.entries)
    seen: set[tuple[int, ...]] = set()
    reached = set()
    while runs:
        run = runs.popleft()
        reached.add(run[-1])
        longer = [(*run, number) for name in parts[run[-1]].exits for number in following.get(name, ())]
        # Past the limit, a part is still joined once.
        new = [
            r for r in longer if r[-_LOOKBACK:] not in seen and (len(seen) < MAX_JOINED or r[-1:] not in seen)
        ]
        seen.update(tail for each in new for tail in (each[-_LOOKBACK:], each[-1:]))
        runs += new
        if not new:
            yield [parts[number] for number in run], not longer
    for part in (part for number, part in enumerate(parts) if number not in reached):
        why = f'no story leads to its checkpoint "{part.entries[0]}". Rasa ignores it too.'
        draft.lose(part.story.where, f'the story "{part.story.name}": {why}')


def _variants(run: list[_Part], ends: bool) -> Iterator[Story]:
    steps = [step for part in run for step in part.steps]
    name = " > ".join(dict.fromkeys(part.story.name for part in run))
    story = replace(run[0].story, name=name, where=run[-1].story.where, waits=ends and run[-1].story.waits)
    variants = (
        product(*steps)
        if prod(map(len, steps)) <= MAX_VARIANTS
        else (tuple(step[turn % len(step)] for step in steps) for turn in range(max(map(len, steps))))
    )
    return (replace(story, steps=variant) for variant in variants if variant and _is_possible(variant))


def _is_possible(steps: Sequence[Step]) -> bool:
    slots: dict[str, Any] = {}
    for step in steps:
        if isinstance(step, Required) and any(
            slots.get(s, value) != value for s, value in step.slots.items()
        ):
            return False
        slots |= step.slots if isinstance(step, Stored) else {}
    return True
