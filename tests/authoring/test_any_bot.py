"""Whatever the graph and the messages, a turn ends, and its path follows the graph's edges."""

import random
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from pydantic import TypeAdapter

from dimmi.authoring.flow import Flow
from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.bot.bot import Bot
from dimmi.bot.mistakes import find_mistakes
from dimmi.bot.parts import cases_of
from dimmi.bot.schema import BotFile
from dimmi.dialogue.state import Message, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

INTENTS = ["a", "b", "c"]
CONDITIONS = [
    "x",
    "not x",
    "x == 1",
    "n > 2",
    "slots.city",
    'slots.city == "rome"',
    "true",
    "false",
    'intent == "a" or x',
]
TEXTS = ["", "rome", "cancel", "no, rome", "yes", "no", "start over", "say that again", "Go", "{{ 7*7 }}"]
STATE = TypeAdapter(State)
NOW = datetime(2027, 1, 4, tzinfo=UTC)


def some_keys(chance, **makers):
    """Each key with its probability: `key=(0.2, function)`."""
    return {key: make() for key, (odds, make) in makers.items() if chance.random() < odds}


def make_case(chance, names):
    pick = chance.choice
    case = some_keys(
        chance,
        when=(0.4, lambda: pick(CONDITIONS)),
        set=(0.3, lambda: pick([{"x": 1}, {"x": None}, {"n": "{{ n + 1 }}"}, {"city": None}])),
        do=(0.1, lambda: pick(["act", {"action": "act", "optional": True}])),
        say=(0.7, lambda: pick(["Hi {{ x }}", {"random": ["A", "B"]}, {"text": "Go?", "buttons": ["Go"]}])),
        forget=(0.03, lambda: True),
        restart=(0.02, lambda: True),
    )
    jumps = chance.random() < 0.25
    return case | ({"jump": pick(names), "at": pick(["reply", "condition", "input"])} if jumps else {})


def make_node(chance, names):
    pick = chance.choice

    def cases():
        ways_on = [{}, {}, *({"next": word} for word in ("ask_again", "skip", "finish", "cancel", "wait"))]
        return [make_case(chance, names) | pick(ways_on) for _ in range(chance.randint(1, 2))]

    def form():
        more = some_keys(
            chance, found=(0.2, cases), missed=(0.2, cases), valid=(0.2, lambda: pick(CONDITIONS))
        )
        return {
            "city": {"prompt": "Where?", "type": "city", **more},
            **some_keys(chance, who=(0.4, lambda: "Who?")),
        }

    if chance.random() < 0.08:
        return {"folder": True, **some_keys(chance, when=(0.5, lambda: pick(CONDITIONS)))}
    leaving = ["any", "returning", "no_return", "never"]
    node = make_case(chance, names) | some_keys(
        chance,
        intent=(0.55, lambda: pick(INTENTS)),
        wait=(0.25, lambda: False),
        ask=(0.15, form),
        cases=(0.1, cases),
        disabled=(0.03, lambda: True),
        digress_in=(0.25, lambda: pick(["stays", "returns", "never"])),
        digress_out=(0.2, lambda: pick(leaving)),
    )
    if "ask" in node:
        node |= some_keys(
            chance,
            confirm=(0.3, lambda: "Sure?"),
            handlers=(0.2, cases),
            digress_form=(0.3, lambda: pick(leaving)),
        )
    return node | {"fallback": "intent" not in node and chance.random() < 0.2}


def make_bot(chance):
    while True:
        names = [f"n{number}" for number in range(chance.choice([2, 5, 10, 30]))]
        nodes = [make_node(chance, names) | {"name": name} for name in names]
        top = nodes[:1]
        for number, node in enumerate(nodes[1:], 1):
            (top if chance.random() < 0.5 else chance.choice(nodes[:number]).setdefault("then", [])).append(
                node
            )
        file = {
            "intents": {intent: [intent] for intent in INTENTS},
            "entities": {"city": ["rome", "oslo"]},
            "repair": chance.random() < 0.5,
            "opening": chance.random() < 0.2,
            "dead_end": chance.choice(["top", "stop"]),
            "dialog": top,
        }
        bot = Bot(BotFile.model_validate(file), "generated")
        if not any(find_mistakes(bot)):
            return bot


def make_cue(chance):
    text, intent = chance.choice(TEXTS), chance.choice([*INTENTS, None])
    start = text.find("rome")
    slots = (Slot(start, start + 4, "city", "rome", "city"),) if start >= 0 else ()
    confidence = chance.choice([0.45, 0.95])
    ranking = (Ranked(intent or "a", confidence), Ranked("c" if intent != "c" else "b", 0.95 - confidence))
    heard = Understanding(intent, confidence, ranking, slots, slots, language="en")
    results = {"act": [chance.choice([{}, {"x": 1}, None])]}
    return Cue(Message(conversation="c", text=text), NOW, str(chance.random()), heard, results)


def may_follow(bot, node):
    """The nodes that an edge of the graph leads to from a node, on this message or the next."""
    following = set(bot.children.get(node, ()))
    for case in filter(lambda case: case.jump, cases_of(bot.nodes[node])):
        siblings = bot.children[bot.parents[case.jump]]
        direct = case.at == "reply" and not bot.nodes[case.jump].folder
        following.update([case.jump] if direct else siblings[siblings.index(case.jump) :])
    return following


def check_turn(bot, before, done):
    assert all(not (bot.nodes[name].folder or bot.nodes[name].disabled) for name in done.nodes)
    assert done.outcome in ("answered", "fallback", "error")
    assert (done.outcome == "error") == bool(done.error)
    assert done.state.at in (None, *bot.nodes)
    # Besides an edge, a turn may go to the top level, or back to what a digression or a correction left.
    left = {each.node for each in (before.form, before.completed, *before.paused) if each} | {before.at}
    anywhere = {*bot.children[None], *left}
    if before.at:
        siblings = bot.children[bot.parents[before.at]]
        anywhere.add(bot.parents[before.at] if before.resume else None)
        anywhere.update(
            siblings[siblings.index(before.at) :] if before.resume else bot.children.get(before.at, ())
        )
    assert set(done.nodes[:1]) <= anywhere
    for position, (node, following) in enumerate(pairwise(done.nodes), 1):
        returns = following in done.nodes[:position] and (
            bot.nodes[following].ask or bot.nodes[following].then
        )
        assert following in may_follow(bot, node) | anywhere or returns
    assert [v.name for v in bot.graph.path(done.nodes)][-1:] == list(done.nodes[-1:])


@pytest.mark.parametrize("batch", range(4))
def test_any_turn_of_any_bot_ends_on_a_valid_path(batch):
    fired = 0
    for seed in range(batch * 60, (batch + 1) * 60):
        fired += converse(seed)
    assert fired > 500


def converse(seed):
    chance = random.Random(seed)
    bot, state, fired = make_bot(chance), State(), []
    rehearsal = Rehearsal(bot)
    for _ in range(20):
        cue = make_cue(chance)
        done = rehearsal.turn(state, cue)
        check_turn(bot, state, done)
        # As a server does, the next turn starts from the stored state, and must come the same way.
        assert rehearsal.turn(STATE.validate_json(STATE.dump_json(state)), cue).replies == done.replies, seed
        state = done.state
        fired += done.nodes
    # What `dimmi check` calls unreachable never fires.
    assert set(fired) <= Flow(bot, detours=True).reached(), seed
    return len(fired)
