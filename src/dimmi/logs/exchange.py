"""The exchange format that `dimmi export` writes: JSON, with a conversation or a single turn on each line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, WrapValidator

from dimmi.errors import DimmiError
from dimmi.logs.conversation import Conversation, seconds
from dimmi.logs.merge import Piece
from dimmi.records import Record, parse
from dimmi.turn import Acted, Outcome, Reply, Slot, Turn

SHAPE = 'A log has lines such as {"conversation": "1", "turns": [{"role": "user", "text": "hi"}]}.'
ROLES = {"customer": "user", "human": "user", "assistant": "bot", "agent": "bot"}
# An Italian spreadsheet saves its own words for true and false.
WORDS = {"": None, "vero": True, "falso": False, "sì": True, "si": True, "1.0": True, "0.0": False}


def _verdict(value: Any) -> Any:
    return WORDS.get(value.strip().lower(), value.strip()) if isinstance(value, str) else value


Verdict = Annotated[bool | None, BeforeValidator(_verdict)]


def _role(value: Any) -> Any:
    role = str(value).strip().lower()
    return ROLES.get(role, role)


def _reply(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


def _or_nothing(value: Any, read: Callable[[Any], Any]) -> Any:
    """Other logs use these names for fields of other shapes."""
    try:
        return read(value)
    except ValidationError:
        return ()


class Message(Record):
    """One side of a turn, or without a role the whole of it."""

    role: Annotated[Literal["user", "bot"], BeforeValidator(_role)] = "user"
    text: str = ""
    replies: tuple[Annotated[Reply, BeforeValidator(_reply)], ...] | None = None
    nodes: tuple[str, ...] = ()
    number: int | None = None
    outcome: Outcome | None = None
    intent: str | None = None
    confidence: float | None = None
    slots: tuple[Slot, ...] = ()
    entities: Annotated[tuple[Slot, ...], WrapValidator(_or_nothing)] = ()
    ranking: Annotated[tuple[tuple[str, float], ...], WrapValidator(_or_nothing)] = ()
    actions: Annotated[tuple[Acted, ...], WrapValidator(_or_nothing)] = ()
    version: str | None = None
    time: datetime | None = None
    channel: str | None = None
    latency_ms: float | None = None
    feedback: int | None = None


class Line(Record):
    conversation: str = Field(min_length=1)
    bot: str = ""
    turns: tuple[Message, ...] | None = None
    user: str | None = None
    channel: str | None = None
    domain: str | None = None
    egregious: Verdict = None


def read_exchange(objects: Iterable[tuple[str, Any]], default_bot: str) -> Iterator[Piece]:
    loose: dict[tuple[str, str], tuple[Line, list[Message]]] = {}
    for where, value in objects:
        line = parse(Line, value, where, SHAPE)
        bot = line.bot or default_bot
        messages = (parse(Message, value, where, SHAPE),) if line.turns is None else line.turns
        if messages and not any(m.model_fields_set & {"text", "nodes", "replies"} for m in messages):
            raise DimmiError(f'{where}: no turn here has "text" or "nodes". {SHAPE}')
        if line.turns is None:
            first, earlier = loose.get((bot, line.conversation), (line, []))
            earlier += messages
            loose[bot, line.conversation] = (first if line.egregious is None else line), earlier
        else:
            # Someone who opened the chat and left is a conversation too, of one empty turn.
            yield _piece(bot, line, messages or [Message()])
    for (bot, _), (line, rows) in loose.items():
        if all(row.time for row in rows):
            rows.sort(key=lambda row: seconds(row.time) or 0)
        yield _piece(bot, line, rows)


def _piece(bot: str, line: Line, messages: Sequence[Message]) -> Piece:
    """Each message of the user opens a turn, and so does a bot that speaks first."""
    turns: list[Turn] = []
    numbered = True
    for message in messages:
        if message.role == "user" or not turns:
            numbered &= message.number is not None
            turns.append(_opened(bot, line, message, len(turns) + 1))
        turns[-1] = _answered(turns[-1], message)
    return Piece(Conversation(tuple(turns), line.egregious, line.domain), numbered)


def _opened(bot: str, line: Line, message: Message, position: int) -> Turn:
    asked = message if message.role == "user" else Message()
    return Turn(
        bot,
        line.conversation,
        position if message.number is None else message.number,
        asked.text,
        intent=asked.intent,
        confidence=asked.confidence,
        slots=asked.slots,
        entities=asked.entities,
        ranking=asked.ranking,
        user=line.user,
        time=seconds(message.time),
        channel=message.channel or line.channel,
    )


def _answered(turn: Turn, message: Message) -> Turn:
    replies = message.replies
    if replies is None:
        replies = (Reply(message.text),) if message.role == "bot" and message.text else ()
    facts = {
        name: getattr(message, name)
        for name in message.model_fields_set
        & {"outcome", "version", "channel", "latency_ms", "feedback", "actions"}
    }
    if not (replies or message.nodes or facts):
        return turn
    return replace(turn, replies=turn.replies + replies, nodes=turn.nodes + message.nodes, **facts)
