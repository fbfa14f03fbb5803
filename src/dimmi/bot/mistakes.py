"""Mistakes that span a bot's parts: names that lead nowhere, loops of jumps, broken examples."""

from collections.abc import Iterable, Iterator

import regex

from dimmi.bot.bot import Bot, Coordinate, walk
from dimmi.bot.examples import Path, example_lines
from dimmi.bot.schema import FREE_TEXT, BotFile, Node
from dimmi.errors import suggest
from dimmi.nlu.data import MAX_TEXT
from dimmi.nlu.markup import read_markup

Mistake = tuple[Path, str]


def find_mistakes(bot: Bot) -> Iterator[Mistake]:
    file = bot.file
    if not file.dialog:
        yield ("dialog",), "the bot has no `dialog`. Add a node, such as `- say: Hello`."
    yield from _in_examples(file)
    yield from _in_entities(bot)
    seen = set()
    for place, node in walk(file.dialog):
        if node.name in seen:
            yield (*path_of(place), "name"), f'two nodes are named "{node.name}". Rename one.'
        seen.add(node.name or object())
    for name, vertex in bot.graph.vertices.items():
        for path, what in _in_node(bot, name, bot.nodes[name]):
            yield (*path_of(vertex.coordinate), *path), f'node "{name}" {what}'


def path_of(place: Coordinate) -> Path:
    steps = [step for number in place for step in ("then", number - 1)]
    return ("dialog", *steps[1:])


def _in_examples(file: BotFile) -> Iterator[Mistake]:
    taught = set()
    for path, intent, language, line in example_lines(file):
        taught.add(intent)
        if language and language not in file.language:
            yield path[:-1], f'there are examples in "{language}". Add it to `language`.'
        if len(line) > MAX_TEXT:
            yield path, f"an example may have at most {MAX_TEXT:,} characters."
        try:
            read_markup(line)
        except ValueError as error:
            yield path, str(error)
    for intent in file.intents:
        if intent not in taught:
            yield ("intents", intent), f'intent "{intent}" has no examples. Write one on each line below it.'


def _in_entities(bot: Bot) -> Iterator[Mistake]:
    file = bot.file
    for entity, pattern in file.patterns.items():
        try:
            regex.compile(pattern)
        except regex.error as error:
            yield ("patterns", entity), f'pattern "{entity}" is not a regular expression: {error}.'
    for slot, entity in file.slots.items():
        if entity not in bot.entities.names:
            yield ("slots", slot), f'slot "{slot}" {_unknown("is of type", entity, bot.entities.names)}'


def _unknown(verb: str, name: str, known: Iterable[str]) -> str:
    return f'{verb} "{name}", which does not exist. {suggest(name, known)}'


def _in_node(bot: Bot, name: str, node: Node) -> Iterator[Mistake]:
    file = bot.file
    offered = [*node.buttons, *(button for question in node.ask.values() for button in question.buttons)]
    for key, intents in (("intent", node.intent), ("buttons", [button.intent for button in offered])):
        for intent in intents:
            if intent and intent not in file.intents:
                yield (key,), _unknown("names the intent", intent, file.intents)
    for slot, question in node.ask.items():
        if question.type in (None, FREE_TEXT):
            continue
        if question.type not in bot.entities.names:
            yield (
                ("ask", slot, "type"),
                _unknown("asks for the type", question.type, [*bot.entities.names, FREE_TEXT]),
            )
        elif question.type != (other := bot.entities.types[slot]):
            yield (
                ("ask", slot, "type"),
                f'asks for "{slot}" as {question.type}, which is {other} elsewhere. Rename one.',
            )
    if node.fallback and node.intent:
        yield ("fallback",), "is a fallback and has an intent. Keep one of the two."
    if node.buttons and not node.say:
        yield ("buttons",), "has buttons and no reply to put them under. Add `say`."
    if not node.wait and not node.then and not node.jump:
        yield ("wait",), "does not wait, and has no children to go on to. Add `then`, or delete `wait`."
    if node.jump and node.then:
        yield ("jump",), "jumps away, so its `then` is never reached. Keep one of the two."
    if node.jump and node.jump not in bot.nodes:
        yield ("jump",), _unknown("jumps to", node.jump, bot.nodes)
    elif loop := _loop(bot, name):
        yield ("jump",), f"jumps in a circle: {' > '.join(loop)}. Remove one of these jumps."


def _loop(bot: Bot, start: str) -> list[str] | None:
    """The jumps that lead back to a node with no form on the way, which would stop to ask."""
    trail = {start: None}
    node: Node | None = bot.nodes[start]
    while node and node.jump and not node.ask:
        if node.jump in trail:
            return [*trail, start] if node.jump == start else None
        trail[node.jump] = None
        node = bot.nodes.get(node.jump)
    return None
