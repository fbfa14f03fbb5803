"""What each story and rule teaches: at this point, in this situation, do that."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from dimmi.dialogue.history import NO_INTENT, START, thread
from dimmi.importers.rasa.domain import DEFAULT_FALLBACK, RESTART, Domain
from dimmi.importers.rasa.moves import Move, moves_of
from dimmi.importers.rasa.stories import Story
from dimmi.importers.rasa_payloads import FALLBACK_INTENT
from dimmi.names import family_of

MAX_HISTORY = 24
"""Intents and actions that a condition may look back over."""


class Point(NamedTuple):
    """Where the bot has a choice: on an intent, or after a form or an action whose outcome matters."""

    kind: Literal["intent", "action"]
    name: str


class Fact(NamedTuple):
    kind: Literal["entity", "slot", "level"]
    """Whether the message has an entity, what kind of value a slot has, or a float slot's number."""
    name: str


@dataclass(frozen=True, slots=True)
class Case:
    story: Story
    point: Point
    history: tuple[str, ...]
    loop: str | None
    loop_stated: bool
    facts: dict[Fact, Any]
    """A rule's None requires that the slot be unset."""
    fresh: frozenset[Fact]
    """The facts that the last move brought."""
    actions: tuple[str, ...]
    """What follows, up to the next point."""


def forks_in(stories: Sequence[Story], domain: Domain) -> set[str]:
    """The actions after which the bot has to choose again within its turn."""
    forks = set(domain.forms)
    followers, steering = defaultdict(set), set()
    for story in stories:
        moves = moves_of(story, domain)
        if len(moves) > 2 and moves[1].action and moves[2].action:
            forks.add(moves[1].action)
        if story.is_rule and not story.waits and moves[-1].action:
            forks.add(moves[-1].action)
        for (before, move), after in zip(pairwise(moves), [*moves[2:], Move()], strict=True):
            if move.action and domain.is_form(move.action):
                forks.add(move.action)
            elif move.action in domain.actions:
                followers[move.action].add(after.action)
                if _features(move.slots, domain) or move.loop != before.loop:
                    steering.add(move.action)
    return forks | {action for action in steering if len(followers[action]) > 1}


def cases_in(story: Story, forks: Collection[str], domain: Domain) -> Iterator[Case]:
    moves = moves_of(story, domain)
    initial = {} if story.is_rule else {name: slot.initial for name, slot in domain.slots.items()}
    slots = _features(initial | moves[0].slots, domain)
    history, turn_start = [START] if story.at_start else [], 0
    if moves[0].loop and moves[1:] and moves[1].said and not story.is_rule:
        history.append(moves[0].loop)
    for number, move in enumerate(moves[1:], 1):
        fresh = _features(_filled_by_entities(move, domain) | move.slots, domain)
        slots |= fresh
        if move.is_answer:
            continue
        point, entities = None, {}
        if move.said:
            intent = family_of(move.said.intent)
            point, turn_start = Point("intent", intent), len(history)
            entities = {Fact("entity", e): True for e, _ in move.said.entities if domain.sees(intent, e)}
        elif move.action:
            history.append(move.action)
            point = Point("action", move.action) if move.action in forks and not move.asks else None
        if point and (actions := _following(story, moves[number + 1 :], forks, point)) is not None:
            facts = {
                fact: value
                for fact, value in (slots | entities).items()
                if value is not None or (story.is_rule and fact.kind == "slot")
            }
            past, brought = thread(history)[-MAX_HISTORY:], frozenset(fresh | entities)
            stated = move.loop_stated and not domain.is_form(move.action or "")  # Its end says as much.
            yield Case(story, point, past, move.loop, stated, facts, brought, actions)
        if move.said and point:
            history.append(NO_INTENT if point.name == FALLBACK_INTENT else point.name)
        elif move.action == RESTART:
            history, slots = [], _features(initial, domain)
        elif move.action == DEFAULT_FALLBACK:
            del history[turn_start:]


def _following(
    story: Story, moves: list[Move], forks: Collection[str], point: Point
) -> tuple[str, ...] | None:
    """None if the story breaks off without saying."""
    actions: list[str] = []
    for move in moves:
        if not move.action:
            return tuple(actions)
        actions.append(move.action)
        if move.action in forks:
            return tuple(actions)
    return tuple(actions) if story.waits and (actions or point.kind == "action") else None


def _features(values: dict[str, Any], domain: Domain) -> dict[Fact, Any]:
    features = {}
    for name, value in values.items():
        if (slot := domain.slots.get(name)) and slot.steers:
            features[Fact("slot", name)] = slot.feature(value)
            features |= {Fact("level", name): slot.level(value)} if slot.type == "float" else {}
    return features


def _filled_by_entities(move: Move, domain: Domain) -> dict[str, Any]:
    """In a story, an entity fills its slots without a `slot_was_set`."""
    entities = dict(move.said.entities) if move.said else {}
    return {
        name: entities[mapping.entity]
        for name, slot in (domain.slots.items() if entities else ())
        for mapping in slot.mappings
        if mapping.entity in entities and not mapping.conditions
    }
