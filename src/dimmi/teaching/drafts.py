"""A bot's files as they would be with some lessons. Nothing here writes to the bot's folder."""

import difflib
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.examples import example_lines
from dimmi.bot.loading import included, try_out
from dimmi.bot.saving import Lines
from dimmi.bot.yaml_file import List, Map, read_yaml
from dimmi.errors import DimmiError
from dimmi.nlu.markup import read_markup
from dimmi.replacing import finish_moves
from dimmi.teaching.insertions import Insertion, Nodes, insertions
from dimmi.teaching.lessons import Lesson, example_intents, message_key


@dataclass(frozen=True)
class Files:
    """A bot's YAML at one moment, the main file first."""

    folder: Path
    contents: Mapping[str, bytes]

    @classmethod
    def of(cls, main: Path) -> "Files":
        finish_moves(main.parent)
        paths = [main, *included(read_yaml(main), main)]
        return cls(
            main.parent, {path.relative_to(main.parent).as_posix(): path.read_bytes() for path in paths}
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.contents).encode()).hexdigest()[:24]

    def text(self, name: str) -> str:
        """With its own line endings."""
        return self.contents[name].decode(json.detect_encoding(self.contents[name]))

    def with_texts(self, texts: Mapping[str, str]) -> "Files":
        encoded = {
            name: text.encode(json.detect_encoding(self.contents[name])) for name, text in texts.items()
        }
        return Files(self.folder, {**self.contents, **encoded})

    @cached_property
    def read(self) -> tuple[Bot, Map, Path]:
        return try_out(self.contents, self.folder)

    @property
    def bot(self) -> Bot:
        return self.read[0]


@dataclass(frozen=True, slots=True)
class Draft:
    lessons: Sequence[Lesson]
    before: Files
    after: Files
    edits: Mapping[str, Sequence[Insertion]]
    """By file. That with the new nodes is last, since a node needs its intent."""

    @property
    def digest(self) -> str:
        return self.before.digest + self.after.digest

    def diff(self) -> dict[str, list[str]]:
        def lines(name: str) -> Iterator[str]:
            old, new = (files.text(name).splitlines() for files in (self.before, self.after))
            return difflib.unified_diff(old, new, n=2, lineterm="")

        return {name: list(lines(name))[2:] for name in self.edits}


def draft_of(main: Path, lessons: Sequence[Lesson]) -> Draft:
    before = Files.of(main)
    bot, known, new = before.bot, example_intents(before.bot), []
    for each in lessons:
        if each.intent is not None and each.intent not in bot.file.intents and not each.reply:
            raise DimmiError(
                f'The bot has no intent "{each.intent}" any more. Take its examples out of the draft.'
            )
        if (key := message_key(read_markup(each.line)[0])) not in known:
            known[key] = each.intent
            spoken = each.language in bot.file.language
            new.append(each if spoken else replace(each, language=bot.file.language[0]))
    replies = {e.intent: e.reply for e in new if e.intent and e.reply and e.intent not in bot.file.intents}
    edits = {
        name: insertions(before.text(name), data) for name, data in _additions(before, new, replies).items()
    }
    after = before.with_texts({name: _inserted(before.text(name), edits[name]) for name in edits})
    added = Counter((each.intent, each.language, each.line) for each in new)
    old_nodes = tuple(node for node in after.bot.file.dialog if not replies.keys() & set(node.intent))
    rest = [
        files.bot.file.model_dump(exclude={"intents", "out_of_scope", "dialog"}) for files in (before, after)
    ]
    if _examples(after.bot) != _examples(bot) + added or old_nodes != bot.file.dialog or rest[0] != rest[1]:
        raise DimmiError(
            f"Adding the examples to {', '.join(edits)} would change something else too, "
            "as when an alias shares them. Write the shared text out."
        )
    return Draft(lessons, before, after, edits)


def _examples(bot: Bot) -> Counter[tuple[str | None, str, str]]:
    lines = example_lines(bot.file)
    return Counter((intent, language or bot.file.language[0], line) for _, intent, language, line in lines)


def _inserted(text: str, edits: Sequence[Insertion]) -> str:
    starts = [0, *(at for at, _ in edits)]
    return (
        "".join(text[start:at] + new for start, (at, new) in zip(starts, edits, strict=False))
        + text[starts[-1] :]
    )


def _additions(files: Files, lessons: Sequence[Lesson], replies: Mapping[str, str]) -> dict[str, Any]:
    """What to add to each file: an example goes where the others of its intent are."""
    (bot, tree, root), additions = files.read, defaultdict[str, dict[str, Any]](dict)
    first, intents = bot.file.language[0], tree.get("intents") or Map()

    def file_of(*choices: tuple[Any, Any]) -> str:
        places = (part.places[key][0] for part, key in choices if key in getattr(part, "places", ()))
        return next((path.relative_to(root).as_posix() for path in places), next(iter(files.contents)))

    # A new intent goes in the file that has the most.
    sizes = Counter(file_of((intents, name)) for name in intents)
    beside = (
        (intents, max(intents, key=lambda name: sizes[file_of((intents, name))], default="")),
        (tree, "intents"),
    )
    taught: dict[str | None, dict[str, Lines]] = defaultdict(lambda: {first: Lines()})
    for each in lessons:
        taught[each.intent].setdefault(each.language, Lines()).append(each.line)
    for intent, by_language in taught.items():
        present = tree.get("out_of_scope") if intent is None else intents.get(intent)
        data: Any = by_language if len(by_language) > 1 else by_language[first]
        if isinstance(present, Map):
            data = {language: lines for language, lines in by_language.items() if lines}
        if intent is not None:
            additions[file_of((intents, intent), *beside)].setdefault("intents", {})[intent] = data
        elif isinstance(present, Map):  # Its languages may lie in several files.
            for language, lines in data.items():
                name = file_of((present, language), (tree, "out_of_scope"))
                additions[name].setdefault("out_of_scope", {})[language] = lines
        else:
            additions[file_of((tree, "out_of_scope"), *beside)]["out_of_scope"] = data
    if replies:
        dialog: List = tree["dialog"]
        takes_all = (
            number
            for number, node in enumerate(bot.file.dialog)
            if node.fallback or not (node.intent or node.folder or (node.when or "true").lower() != "true")
        )
        place = next(takes_all, len(dialog))
        name = file_of((dialog, min(place, len(dialog) - 1)))
        before = sum(file_of((dialog, number)) == name for number in range(place))
        nodes = Nodes([{"intent": intent, "say": reply} for intent, reply in replies.items()], before)
        additions[name] = additions.pop(name, {}) | {"dialog": nodes}
    return additions
