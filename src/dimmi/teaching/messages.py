"""The latest messages that users typed, each with what happened round it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa
from markupsafe import Markup

from dimmi.bot.bot import Bot
from dimmi.bot.parts import parts_of
from dimmi.bot.replies import Choice
from dimmi.dialogue.phrases import without_courtesy
from dimmi.store.tables import turns
from dimmi.teaching.lessons import message_key, one_line

LONGEST = 1000
"""Characters past which a message is a pasted letter, and no example of anything."""


@dataclass(frozen=True, slots=True)
class Said:
    conversation: str
    number: int
    key: str
    text: str
    time: float
    intent: str | None
    """This and the next three are what the log has."""
    confidence: float
    answered: bool
    disliked: bool
    prompt: str
    """What the bot had said before."""


def button_words(bot: Bot) -> set[str]:
    parts = (part for node in (bot.file, *bot.nodes.values()) for _, part in parts_of(node))
    choices = (part for part in parts if isinstance(part, Choice))
    return {words.casefold() for each in choices for words in (*each.label.values(), each.text) if words}


def latest_messages(engine: sa.Engine, bot: Bot, buttons: set[str], most: int) -> Iterator[Said]:
    """Of the last `most` turns, all but presses of buttons and answers to the questions of forms."""
    last = turns.alias()
    before = sa.and_(*(last.c[name] == turns.c[name] for name in ("bot", "conversation")))
    # Decoded a row at a time, so that a caller can pause.
    lists = turns.c.nodes, last.c.nodes, last.c.replies
    query = (
        sa.select(*turns.c["conversation", "number", "text", "time", "intent", "confidence"])
        .add_columns(*turns.c["outcome", "feedback"], *(sa.cast(each, sa.Text).label(None) for each in lists))
        .outerjoin(last, before & (last.c.number == turns.c.number - 1))
        .where(turns.c.bot == bot.name)
        .order_by(turns.c.time.desc())
        .limit(most)
    )
    with engine.connect() as connection:
        rows = connection.execute(query).all()
    for conversation, number, text, time, intent, confidence, outcome, feedback, *encoded in rows:
        nodes, asked, replies = (json.loads(each or "[]") for each in encoded)
        offered = {button["label"].casefold() for reply in replies for button in reply.get("buttons", ())}
        text, disliked = one_line(text), (feedback or 0) < 0
        pressed = any(
            {text.casefold(), without_courtesy(text.casefold())} & each for each in (offered, buttons)
        )
        form = bot.nodes.get(asked[-1]) if asked and asked[-1:] == nodes[:1] else None
        fills = form and form.ask and (intent is None or intent in form.intent or not form.intent)
        if 0 < len(text) <= LONGEST and not pressed and (disliked or not fills):
            reply = replies[-1] if replies else {"text": ""}
            prompt = Markup(reply["html"]).striptags() if reply.get("html") else reply["text"]
            heard = intent, confidence or 0.0, outcome != "fallback", disliked
            yield Said(conversation, number, message_key(text), text, time or 0, *heard, prompt)
