"""Hold conversations with an imported bot and with the skill's own JSON, and find the nodes where they differ."""

import copy
import html
import random
import re
from dataclasses import dataclass, field

from watson_situations import Situations
from watson_values import FAILS, NOW, Unjudged, World
from watson_walk import Conversation, Tree, kind_of

from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Message, State
from dimmi.importers import names
from dimmi.importers.watson.skill import Skill
from dimmi.importers.watson.vocabulary import vocabulary_of
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

DRAWS = 40
"""Conversations drawn for a node, and for each of its slots, handlers and conditional responses."""
ALWAYS = 6
"""So many are held with the bot. Later ones are, only if they run a node that none has run."""
FORM_TURNS = 6
SECRET = "(from the environment)"
PARTS = ("slot", "input", "focus", "filled", "nomatch", "generic", "response_condition")


@dataclass
class Comparison:
    turns: int = 0
    ran: set = field(default_factory=set)
    differing: dict = field(default_factory=dict)
    """Every node that ran in a turn that came out otherwise, with the first such difference."""


def compare(skill, bot, lost):
    """Each conversation starts where a node is about to be tried, and lasts until no form is open."""
    tree, chance, found = Tree(skill["dialog_nodes"]), random.Random(0), Comparison()
    situations, imported = Situations(skill, chance), _Imported(skill, bot)
    declared = frozenset(
        [*(f"@{name}" for name in situations.entities), *(f"#{n}" for n in situations.intents)]
    )
    for start in (node for node in tree.nodes.values() if kind_of(node) not in PARTS):
        own = list(_with_parts(tree, start))
        held = 0
        for _ in range(DRAWS * len(own)):
            if held >= ALWAYS and found.ran.issuperset(node["dialog_node"] for node in own):
                break
            aim = chance.choice([node for node in own if node["dialog_node"] not in found.ran] or own)
            near = [start, aim, *chance.choice([(), own, tree.under(start)])]
            variables, first = situations.variables(aim), chance.random() < 0.2
            answers = {
                name: value for name, value in situations.variables().items() if isinstance(value, dict)
            }
            world = World(declared, copy.deepcopy(variables), names={"conversation_start": first})
            turns = list(_expected(Conversation(tree, world, answers), start, near, situations, lost))
            ran = {name for _, turn, _ in turns for name in turn.ran}
            if turns and (held < ALWAYS or not ran <= found.ran):
                held += 1
                found.ran |= ran
                imported.hold(start["dialog_node"], variables, first, turns, found)
    return found


def _with_parts(tree, node):
    yield node
    for part in tree.under(node, *PARTS):
        yield from _with_parts(tree, part)


def _expected(conversation, start, near, situations, lost):
    world = conversation.world
    for _ in range(FORM_TURNS):
        repeats = 1 if conversation.frame else situations.chance.choice([1, 1, 2])
        world.text, world.intents, world.entities = message = situations.message(near, repeats)
        try:
            turn = conversation.turn(start)
        except (Unjudged, *FAILS):
            return
        if turn.ran & lost:
            return
        yield message, turn, copy.deepcopy(world.context)
        if not conversation.frame:
            return
        near, world.names["conversation_start"] = (
            list(_with_parts(conversation.tree, conversation.frame)),
            False,
        )


class _Imported:
    def __init__(self, skill, bot):
        self.bot, self.vocabulary = bot, vocabulary_of(Skill.model_validate(skill))
        self.ids = {name: node.id or name for name, node in bot.nodes.items()}
        self.names = {own: name for name, own in self.ids.items()}

    def hold(self, start, variables, first, turns, found):
        variables = {names.variable(name): value for name, value in variables.items()}
        state = State(started=not first, at=self.names[start], resume=True, variables=variables)
        for message, expected, context in turns:
            sent, env = Message(conversation="c", text=message[0]), _Environment()
            heard = self._heard(*message[1:])
            done = advance(self.bot, state, sent, heard, NOW, "seed", expected.results, env=env, opening=True)
            found.turns += 1
            if difference := self._difference(start, expected, context, done):
                for name in {start, *expected.ran}:
                    found.differing.setdefault(name, f"{difference}, for {message}")
                return
            if not expected.visited:
                return
            state = done.state

    def _heard(self, intents, entities):
        def slot(mention):
            entity, value = mention["entity"], mention["value"]
            value = mention["literal"] if value in self.vocabulary.patterns.get(entity, ()) else value
            name = self.vocabulary.entity(entity)
            return Slot(*mention["location"], name, value[:5] if entity == "sys-time" else value, name)

        ranking = tuple(Ranked(each["intent"], each["confidence"]) for each in intents)
        intent, confidence = (ranking[0].intent, ranking[0].confidence) if ranking else (None, 0.0)
        return Understanding(intent, confidence, ranking, entities=tuple(map(slot, entities)))

    def _difference(self, start, expected, context, done):
        visited = [self.ids[name] for name in getattr(done, "nodes", ())]
        if not expected.visited:  # The message goes on to the top of the dialog.
            return f"{start} accepted it" if visited[:1] == [start] else None
        if error := getattr(done, "error", "an action that Watson does not call"):
            return error
        state, others = done.state, []
        for reply in done.replies:
            others += [
                *filter(None, [reply.image, reply.pause, reply.payload]),
                *(b.label for b in reply.buttons),
            ]
        waiting = state.at and ("at" if state.resume else "under", self.ids[state.at])
        pairs = {
            "nodes": (expected.visited, visited),
            "waits": (expected.waiting, ("slot", state.form.asking) if state.form else waiting),
            **{
                f"${name}": (context.get(name), state.variables.get(names.variable(name))) for name in context
            },
            "variables": (
                [],
                [n for n, v in state.variables.items() if v is not None and not _has(context, n)],
            ),
            "payloads": (sorted(expected.others, key=_type), sorted(others, key=_type)),
        }
        for what, (wanted, actual) in pairs.items():
            if not _same(wanted, actual):
                return f"{what}: {actual!r} in place of {wanted!r}"
        texts = [reply.text for reply in done.replies if reply.text]
        return None if _said(expected.texts, texts) else f"said {texts} in place of {expected.texts}"


class _Environment(dict):
    def __missing__(self, _):
        return SECRET


def _has(context, name):
    return name in context or name.removesuffix("_") in context


def _type(value):
    return "number" if isinstance(value, int | float) else type(value).__name__


def _said(replies, texts):
    if not replies:
        return not texts
    variants, *later = replies
    if texts and any(_same(variant, texts[0]) for variant in variants) and _said(later, texts[1:]):
        return True
    return (not variants or any(_same(variant, "") for variant in variants)) and _said(later, texts)


def _same(wanted, actual):
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return all(_same(wanted.get(key), actual.get(key)) for key in {*wanted, *actual})
    if isinstance(wanted, list) and isinstance(actual, list):
        return len(wanted) == len(actual) and all(map(_same, wanted, actual))
    if not (isinstance(wanted, str) and isinstance(actual, str)):
        return wanted == actual and isinstance(wanted, bool) == isinstance(actual, bool)
    if actual == SECRET or wanted.split() == actual.split():
        return True
    # HTML has become Markdown: every word must be there, and no other than those in its tags.
    wanted, actual = html.unescape(wanted), re.sub(r"(?m)^\d+\. ", "", actual) if "<ol" in wanted else actual
    words = re.sub(r"</?[A-Za-z][^<>]*>", "", wanted)
    if words == wanted:
        return wanted.split() == actual.split()
    unlinked = re.sub(r"\(?(https?://|mailto:|tel:)[^\s)]*", "", actual)
    return _within(words, actual) and _within(unlinked, wanted)


def _within(part, whole):
    letters = iter(whole)
    return all(letter in letters for letter in re.findall(r"\w", part))
