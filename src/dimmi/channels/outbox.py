"""What is in the outbox: each answer, in the neutral form, and the platform's ids for it once it is sent."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from dimmi.channels.fitting import ALIAS, alias_of
from dimmi.channels.message import Answered
from dimmi.channels.pump import account_of
from dimmi.store import chats, letters
from dimmi.store.letters import Lane
from dimmi.turn import MAX_TEXT

RECENT = 200
"""The letters that a button or a reaction can refer to, and that a web visitor sees again."""


def post(connection: sa.Connection, bot: str, conversation: str, key: str, answered: Answered) -> bool:
    """Queue replies, once for each key. False if the conversation is not on a channel."""
    if not answered.replies:
        return True
    if not (chat := chats.find(connection, bot, conversation)):
        return False
    lane, replies = Lane(bot, conversation, "outbox"), [reply.to_json() for reply in answered.replies]
    if answered.turn == 1:  # It starts with the welcome, which may be on the screen already.
        for shown in next((body["replies"] for body in _answers(connection, lane) if not body["turn"]), ()):
            if replies and replies[0]["text"] == shown["text"]:
                del replies[0]
    body = {"turn": answered.turn, "replies": replies, "receipts": []}
    letters.add(connection, lane, account_of(bot, chat.channel), key, body, done=chat.channel == "web")
    return True


def turn_of(lane: Lane, receipt: str, connection: sa.Connection) -> int | None:
    return (
        next((body["turn"] for body in _answers(connection, lane) if receipt in body["receipts"]), None)
        or None
    )


def is_alias(value: str | None) -> bool:
    return (value or "").startswith(ALIAS)


def value_of(lane: Lane, alias: str | None, connection: sa.Connection) -> str:
    """Empty for a button too old to be found, which the bot then does not understand."""
    replies = (reply for body in _answers(connection, lane) for reply in body["replies"])
    values = (button["value"] for reply in replies for button in reply["buttons"])
    return next((value[:MAX_TEXT] for value in values if alias_of(value) == alias), "")


def _answers(connection: sa.Connection, lane: Lane) -> Iterator[Any]:
    """The latest first."""
    return (row.body for row in reversed(letters.latest(connection, lane, RECENT)) if "replies" in row.body)
