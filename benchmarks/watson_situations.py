"""Variables and messages that are likely to matter to a skill's nodes, drawn from what those nodes test."""

import copy
import re
from collections import defaultdict
from contextlib import suppress

from watson_values import MARK, parsed

from dimmi.importers.watson.spel import Call, Item, Literal, Name, Operation, Short, SpelError, parts_of

SYSTEM = {
    "sys-number": [0, 1, 4, 15, 700],
    "sys-currency": [50, 2500],
    "sys-percentage": [20],
    "sys-date": ["2027-01-09", "2027-01-12", "2026-12-25"],
    "sys-time": ["09:00:00", "15:30:00", "22:00:00"],
}
SAMPLES = "1234 12345 123456 12345678 1234567890 555-123-4567 al@example.org AB123456 al 2027-01-09".split()
ANYTHING = ["word", "two words", 0, 7, 300, True, False, "2027-01-09", "15:30:00"]


def _strings(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    elif isinstance(value, str):
        yield value


def _trees(node):
    marks = (m for text in _strings([node.get("context"), node.get("output")]) for m in MARK.finditer(text))
    for source in [node.get("conditions") or "", *(mark["code"] or mark[0] for mark in marks)]:
        with suppress(SpelError):
            yield from parts_of(parsed(source.strip()))


def _path(tree):
    match tree:
        case Short("$", name) | Item(Name("context"), Literal(name)):
            return (name,)
        case Item(owner, Literal(str(key))) if above := _path(owner):
            return (*above, key)
    return ()


class Situations:
    def __init__(self, skill, chance):
        self.chance, self.pools = chance, defaultdict(list)
        self.trees = {node["dialog_node"]: list(_trees(node)) for node in skill["dialog_nodes"]}
        self.intents = [each["intent"] for each in skill["intents"]]
        self.entities = {each["entity"]: list(_mentions(each)) for each in skill["entities"]}
        for node in skill["dialog_nodes"]:
            for name, value in (node.get("context") or {}).items():
                plain = not any(MARK.search(text) for text in _strings(value))
                self.pools[name,] += [value] if plain and value is not None else []
        for tree in (tree for trees in self.trees.values() for tree in trees):
            self._learn(tree)

    def _learn(self, tree):
        if path := _path(tree):
            self.pools[path] += [tree.value] if isinstance(tree, Short) and tree.value else []
        match tree:
            case Operation(_, (one, Literal(value))) | Operation(_, (Literal(value), one)) if _path(one):
                near = [value - 1, value + 1] if type(value) in (int, float) else []
                self.pools[_path(one)] += [value, *near] if value is not None else []
            case Call(owner, "before" | "after" | "reformatDateTime") if _path(owner):
                self.pools[_path(owner)] += SYSTEM["sys-time" if "time" in _path(owner)[-1] else "sys-date"]
            case Call(owner, "size" | "get" | "join" | "append") if _path(owner):
                self.pools[_path(owner)] += [["one"], ["one", "two"]]

    def variables(self, node=None):
        """Mostly with the values that a node compares them with."""
        values, wanted = {}, {}
        for tree in self.trees[node["dialog_node"]] if node else ():
            match tree:
                case Operation("==", (one, Literal(value))) if self.chance.random() < 0.8:
                    wanted[_path(one)] = value
        for path, pool in sorted(self.pools.items()):
            holder = values
            for key in path[:-1]:
                holder[key] = holder[key] if isinstance(holder.get(key), dict) else {}
                holder = holder[key]
            if path in wanted:
                holder[path[-1]] = wanted[path]
            elif self.chance.random() < 0.6:
                holder[path[-1]] = copy.deepcopy(self.chance.choice(pool or ANYTHING))
        return values

    def message(self, nodes, repeats):
        """A text, intents and entities, mostly of those that these nodes name. An entity may come `repeats` times."""
        chance, trees = self.chance, [tree for node in nodes for tree in self.trees[node["dialog_node"]]]
        shorts = [tree for tree in trees if isinstance(tree, Short)]
        literals = [tree.value for tree in trees if isinstance(tree, Literal) and tree.value is not None]
        words = [*literals, *(short.name for short in shorts)]
        intents = [name for name in self.intents if name in words] * 3
        intent = chance.choice([*intents, None, chance.choice(self.intents or [None])])
        text = str(
            chance.choice([*literals, "", "some words" * chance.choice([1, 20]), chance.choice(SAMPLES)])
        )
        entities, often = [], chance.choice([0.2, 0.5, 0.9])
        for name, mentions in [*self.entities.items()] * repeats:
            if mentions and name in words and chance.random() < often:
                wanted = {*(short.value for short in shorts if short.name == name), *literals}
                named = [each for each in mentions if each[0] in wanted]
                if name == "sys-number":
                    named = [(n, str(n)) for n in literals if type(n) is int]
                    named += [(int(n), n) for n in wanted if isinstance(n, str) and n.isdecimal()]
                value, literal = chance.choice(named if named and chance.random() < 0.7 else mentions)
                text += f" {literal}"
                place = [len(text) - len(literal), len(text)]
                found = {"entity": name, "value": value, "literal": literal, "location": place}
                entities.append(found | {"confidence": 1})
        confidence = chance.choice([1.0, 0.85, 0.55, 0.25])
        return text, [{"intent": intent, "confidence": confidence}] if intent and text else [], entities


def _mentions(entity):
    """Each value with words that would give it."""
    yield from ((value, str(value)) for value in SYSTEM.get(entity["entity"], ()))
    for value in entity.get("values") or ():
        if patterns := value.get("patterns"):
            yield from ((value["value"], s) for s in SAMPLES if re.fullmatch("|".join(patterns), s))
        else:
            yield value["value"], (value.get("synonyms") or [value["value"]])[0]
