"""What a person said of a message. Lessons wait in the database, as a draft, until they are published."""

import hashlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from dimmi.bot.bot import Bot
from dimmi.bot.examples import example_lines
from dimmi.bot.expressions import check
from dimmi.errors import DimmiError, suggest
from dimmi.nlu.markup import escaped, read_markup
from dimmi.nlu.words import key_of
from dimmi.store.database import insert
from dimmi.store.tables import lessons, turns
from dimmi.store.writing import transact
from dimmi.turn import MAX_TEXT

_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]+")
_NAME = re.compile(r"\w[\w./-]{0,99}")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A logged message as it should become an example."""

    conversation: str
    number: int
    text: str
    """With whatever is personal edited out."""
    slots: Sequence[tuple[int, int, str]] = ()
    """The start and end of each in code points, and its name, or `name:value` for a new synonym."""
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Lesson:
    key: str
    conversation: str
    line: str
    """The example with its slots marked."""
    intent: str | None
    """None for out of scope."""
    language: str
    reply: str | None
    """The answer to a new intent."""


def one_line(text: str) -> str:
    return _BLANK.sub(" ", text).strip()


def message_key(text: str) -> str:
    """The same for messages that differ only in case, spacing and final punctuation."""
    words = key_of(one_line(text))
    return hashlib.sha256((words.rstrip(" .!?") or words).encode()).hexdigest()[:24]


def example_intents(bot: Bot) -> dict[str, str | None]:
    return {message_key(read_markup(line)[0]): intent for _, intent, _, line in example_lines(bot.file)}


def marked(text: str, slots: Sequence[tuple[int, int, str]]) -> str:
    line, done = "", 0
    for start, end, slot in sorted(slots):
        words = text[start:end]
        if not (done <= start < end <= len(text) and one_line(words)):
            raise DimmiError("A slot must be some of the message's words, and cannot overlap another.")
        if "[" in words or "]" in words:
            raise DimmiError(f'A slot cannot hold square brackets. Mark less than "{words}", or delete them.')
        if not one_line(slot.partition(":")[0]) or re.search(r"[()]", slot):
            raise DimmiError(f'"{slot}" cannot name a slot. Give a name without round brackets.')
        line, done = f"{line}{escaped(text[done:start])}[{words}]({slot})", end
    line = one_line(line + escaped(text[done:]))
    if not 0 < len(line) <= MAX_TEXT:
        raise DimmiError(f"An example needs from 1 to {MAX_TEXT:,} characters.")
    return line


class Lessons:
    def __init__(self, engine: sa.Engine, bot: str) -> None:
        self.engine, self.name = engine, bot

    def draft(self) -> list[Lesson]:
        waiting = sa.select(*lessons.c["key", "conversation", "line", "intent", "language", "reply"])
        waiting = waiting.filter_by(bot=self.name, release=None).where(lessons.c.line.is_not(None))
        with self.engine.connect() as connection:
            return [Lesson(*row) for row in connection.execute(waiting.order_by(*lessons.c["time", "key"]))]

    def settled(self) -> set[str]:
        """The keys of all messages that were taught or dismissed."""
        with self.engine.connect() as connection:
            return set(connection.scalars(sa.select(lessons.c.key).filter_by(bot=self.name)))

    def teach(
        self, bot: Bot, sentences: Sequence[Sentence], intent: str | None, reply: str | None = None
    ) -> list[str]:
        """Put examples in the draft, and give their keys. A `reply` starts a new intent."""
        draft = self.draft()
        new = {each.intent: each.reply for each in draft if each.intent and each.reply}
        if reply is not None:
            reply = _checked_reply(intent or "", reply.strip(), {*bot.file.intents, *new})
        elif intent is not None and intent not in bot.file.intents and not (reply := new.get(intent)):
            raise DimmiError(f'There is no intent "{intent}". {suggest(intent, [*bot.file.intents, *new])}')
        taken = example_intents(bot) | {message_key(read_markup(e.line)[0]): e.intent for e in draft}
        rows = []
        for each in sentences:
            if (other := taken.get(message_key(each.text), intent)) != intent:
                raise DimmiError(
                    f'"{one_line(each.text)}" is already an example of {other or "out_of_scope"}.'
                )
            line = marked(each.text, () if intent is None else each.slots)
            language = each.language if each.language in bot.file.language else bot.file.language[0]
            rows.append({"line": line, "intent": intent, "language": language, "reply": reply})
        return self._keep(sentences, rows)

    def dismiss(self, sentences: Sequence[Sentence]) -> list[str]:
        """Keep messages out of the inbox without learning from them."""
        return self._keep(sentences, [{}] * len(sentences))

    def undo(self, keys: Sequence[str]) -> None:
        """Put messages back in the inbox, unless they are published."""
        rows = lessons.delete().filter_by(bot=self.name, release=None).where(lessons.c.key.in_(keys))
        transact(self.engine, lambda connection: connection.execute(rows))

    def _keep(self, sentences: Sequence[Sentence], rows: Sequence[dict[str, Any]]) -> list[str]:
        def keep(connection: sa.Connection) -> list[str]:
            keys = []
            for each, row in zip(sentences, rows, strict=True):
                place = {"bot": self.name, "conversation": each.conversation}
                turn = sa.select(turns.c.text, turns.c.user).filter_by(**place, number=each.number)
                if not (said := connection.execute(turn).first()):
                    raise DimmiError("This message has been erased from the log. Reload the page.")
                keys.append(message_key(said.text))
                values = {**place, **row, "key": keys[-1], "user": said.user, "time": time.time()}
                if not connection.execute(
                    insert(connection, lessons).on_conflict_do_nothing(), values
                ).rowcount:
                    raise DimmiError("Someone has dealt with this message meanwhile. Reload the page.")
            return keys

        return transact(self.engine, keep)


def _checked_reply(intent: str, reply: str, taken: set[str]) -> str:
    if not _NAME.fullmatch(intent):
        raise DimmiError("Name the intent with letters, digits and underscores, such as opening_hours.")
    if intent in taken:
        raise DimmiError(f'There is an intent "{intent}" already. Choose it, or another name.')
    if not reply:
        raise DimmiError("Write what the bot should answer.")
    try:
        return check("\n".join(map(one_line, reply.splitlines())))
    except ValueError as error:
        raise DimmiError(f"The reply is a template, and has a mistake: {error}") from None
