"""Problems in a bot's examples."""

import re
from collections.abc import Callable, Iterator

from dimmi.authoring.problems import Finding
from dimmi.bot.bot import Bot
from dimmi.bot.examples import example_lines
from dimmi.bot.parts import Path
from dimmi.importers.rasa_payloads import OF_EVERY_BOT
from dimmi.nlu.markup import read_markup
from dimmi.nlu.words import key_of
from dimmi.pages import shortened

_NO_EXAMPLE = re.compile(r"# .*|.*  # .*|[\w./-]+: *\|")
"""A comment, or the next intent's name indented too far."""


def in_sentences(bot: Bot, place: Callable[[Path], str]) -> Iterator[Finding]:
    """A sentence under two intents, unless contexts or languages keep the two apart."""
    file = bot.file
    first: dict[tuple[str, str, frozenset[str]], tuple[str | None, Path]] = {}
    taught = set()
    for path, intent, language, line in example_lines(file):
        taught.add(intent)
        if _NO_EXAMPLE.fullmatch(line):
            what = f'"{shortened(line, 80)}" is an example, as is every line of a `|` block.'
            yield Finding("odd-example", path, f"{what} Move a comment or a name out of the block.")
        text = read_markup(line)[0]
        words = key_of(text)
        key = (
            words.rstrip(" .!") or words,
            language or file.language[0],
            frozenset(file.requires.get(intent or "", ())),
        )
        other, there = first.setdefault(key, (intent, path))
        if other != intent:
            yield Finding(
                "same-sentence",
                path,
                f'"{shortened(text, 80)}" is an example of {_called(intent)} and of {_called(other)} '
                f"({place(there)}). Keep it under one.",
            )
    for intent in file.intents:
        if intent not in taught and intent not in OF_EVERY_BOT:
            what = (
                f'intent "{intent}" has no examples, so no typed message is heard as it. Write some below it.'
            )
            yield Finding("no-examples", ("intents", intent), what, level="note")


def _called(intent: str | None) -> str:
    return f'"{intent}"' if intent else "`out_of_scope`"
