"""Examples made ready for training: in their context, encoded, and multiplied where they are few."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

from dimmi.names import base_language
from dimmi.nlu.arrays import Floats
from dimmi.nlu.data import Context, Entities, Example
from dimmi.nlu.words import Word
from dimmi.turn import Slot

ENOUGH = 2500
"""Examples past which swapping values adds nothing."""
MAX_COPIES = 6


@dataclass(frozen=True, slots=True)
class Sample:
    example: Example
    context: Context
    words: Sequence[Word]
    entities: Sequence[Slot]
    word_vectors: Floats


def contexts_of(examples: Sequence[Example]) -> list[Context]:
    """What came before each example in its dialogue, with the true previous intent."""
    previous: dict[str | None, str | None] = {}
    contexts = []
    for example in examples:
        contexts.append(Context(example.agent, previous.get(example.dialogue), example.requested))
        if example.dialogue is not None and example.intent is not None:
            previous[example.dialogue] = example.intent
    return contexts


def swap_values(examples: Sequence[Example], entities: Entities) -> list[tuple[int, Example]]:
    """Copies of examples, each with its number, in which slots hold values from other examples or from lists."""
    chance, values = random.Random(0), defaultdict[tuple[str | None, str], list[str]](list)

    def kind(example: Example, slot: Slot) -> tuple[str | None, str]:
        return example.language, entities.type_of(slot.slot) or slot.slot

    for example in examples:
        for slot in example.slots:
            values[kind(example, slot)].append(example.text[slot.start : slot.end])
    for (_, entity), pool in values.items():
        listed = [
            name for value, synonyms in entities.lists.get(entity, {}).items() for name in (value, *synonyms)
        ]
        pool += chance.sample(listed, min(len(listed), 200))
        pool[:] = dict.fromkeys(pool)
    marked = [(number, example) for number, example in enumerate(examples) if example.slots]
    wanted = min(max(ENOUGH - len(examples), 0), MAX_COPIES * len(marked))
    chance.shuffle(marked)
    copies = []
    for number, example in (marked[i % len(marked)] for i in range(wanted)):
        text, slots, done = "", [], 0
        for slot in example.slots:
            value = chance.choice(values[kind(example, slot)])
            text += example.text[done : slot.start] + value
            slots.append(Slot(len(text) - len(value), len(text), slot.slot, value))
            done = slot.end
        copies.append((number, replace(example, text=text + example.text[done:], slots=tuple(slots))))
    return copies


def changes_of_subject(examples: Sequence[Example]) -> Iterator[tuple[int, Context]]:
    """Each dialogue's first example again, as if another dialogue had run on into it (Mensio 2018, 3.1.2)."""
    chance, begun = random.Random(0), set[str | None]()
    turns = [example for example in examples if example.dialogue is not None and example.intent]
    for number, example in enumerate(examples):
        if turns and (example.dialogue is None or example.dialogue not in begun):
            # Once after the bot's words, and once after none, as from a client that does not pass them on.
            last, other = chance.choice(turns), chance.choice(turns)
            yield number, Context(last.agent, last.intent, last.requested)
            yield number, Context("", other.intent)
        begun.add(example.dialogue)


def has_dialogues(examples: Sequence[Example]) -> bool:
    return any(context.intent for context in contexts_of(examples))


def background(languages: Iterable[str]) -> list[str]:
    """Model-written sentences about nothing that a task bot does, in the languages for which there are some."""
    paths = dict.fromkeys(
        files("dimmi.nlu") / "background" / f"{base_language(code)}.txt" for code in languages
    )
    return [
        line for path in paths if path.is_file() for line in path.read_text(encoding="utf-8").splitlines()
    ]
