"""Watson Assistant's logs: the records of its v1 and v2 APIs, alone or in the pages that it returns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasPath, BeforeValidator, Field

from dimmi.logs.conversation import Conversation, seconds
from dimmi.logs.merge import Piece
from dimmi.records import Record, parse
from dimmi.turn import Button, Reply, Slot, Turn

SHAPE = 'A Watson log is a list of records with a "request" and a "response".'
IRRELEVANT = 0.2
"""Below this confidence Watson acts as if there were no intent."""
BUILT_IN = {
    "sys-number": "number",
    "sys-date": "date",
    "sys-time": "time",
    "sys-currency": "money",
    "sys-percentage": "percentage",
}


def _node(value: Any) -> Any:
    """An id, which newer versions wrap. Some log stores add "_s" to the keys of a request."""
    return value.get("dialog_node") or value.get("dialog_node_s") or "" if isinstance(value, dict) else value


Nodes = tuple[Annotated[str, BeforeValidator(_node)], ...]


class Intent(Record):
    intent: str
    confidence: float = 1


class Entity(Record):
    entity: str
    value: str = ""
    location: tuple[int, int] = (0, 0)
    metadata: dict[str, Any] = Field(default_factory=dict)
    interpretation: dict[str, Any] = Field(default_factory=dict)


class Option(Record):
    label: str = ""
    text: str = Field("", validation_alias=AliasPath("value", "input", "text"))


class Generic(Record):
    text: str = ""
    title: str = ""
    options: tuple[Option, ...] = ()


class Understood(Record):
    intents: tuple[Intent, ...] = ()
    entities: tuple[Entity, ...] = ()


class Output(Understood):
    text: tuple[str | None, ...] | str = ()
    generic: tuple[Generic, ...] = ()
    nodes_visited: Nodes = ()
    debugged: Nodes = Field(default=(), validation_alias=AliasPath("debug", "nodes_visited"))
    error: Any = None


class System(Record):
    dialog_stack: Nodes | None = None
    dialog_request_counter: int | None = None


class Side(Understood):
    """A request or a response."""

    text: str | None = Field(None, validation_alias=AliasPath("input", "text"))
    output: Output = Output()
    context: dict[str, Any] = Field(default_factory=dict)
    system: System | None = Field(None, validation_alias=AliasPath("context", "system"))
    conversation: str | None = Field(None, validation_alias=AliasPath("context", "conversation_id"))


class Entry(Record):
    request: Side
    response: Side
    session_id: str = ""
    log_id: str = ""
    request_timestamp: datetime | None = None


def holds_watson_log(value: Any) -> bool:
    return isinstance(value, dict) and (
        {"request", "response"} <= value.keys() or isinstance(value.get("logs"), list)
    )


def read_watson(objects: Iterable[tuple[str, Any]], bot: str) -> Iterator[Piece]:
    for where, value in objects:
        page = value.get("logs") if isinstance(value, dict) else None
        if isinstance(page, list):
            yield from read_watson(((f"{where}, log {n}", each) for n, each in enumerate(page, 1)), bot)
            continue
        entry = parse(Entry, value, where, SHAPE)
        number = entry.response.system and entry.response.system.dialog_request_counter
        turn = _turn(entry, bot, entry.session_id or entry.response.conversation or entry.log_id or where)
        yield Piece(Conversation((replace(turn, number=number or 1),)), numbered=bool(number))


def _turn(entry: Entry, bot: str, conversation: str) -> Turn:
    request, response, output = entry.request, entry.response, entry.response.output
    text = request.text or response.text or ""
    intents = response.intents or output.intents
    entities = tuple(_slot(entity, text) for entity in response.entities or output.entities)
    stack = request.system and request.system.dialog_stack
    return Turn(
        bot,
        conversation,
        1,
        text,
        _replies(output),
        output.nodes_visited or output.debugged,
        outcome="error" if output.error else None,
        intent=intents[0].intent if intents and intents[0].confidence >= IRRELEVANT else None,
        confidence=intents[0].confidence if intents else 0.0,
        slots=entities,
        time=seconds(entry.request_timestamp),
        entities=entities,
        ranking=tuple((each.intent, each.confidence) for each in intents),
        variables=_variables(request.context, response.context),
        waiting=("" if stack[0] == "root" else stack[0]) if stack else None,
    )


def _slot(entity: Entity, text: str) -> Slot:
    units = text.encode("utf-16-le", "surrogatepass")
    start, end = (len(units[: 2 * place].decode("utf-16-le", "replace")) for place in entity.location)
    value = (entity.metadata | entity.interpretation).get("numeric_value", entity.value)
    return Slot(start, end, entity.entity, value, BUILT_IN.get(entity.entity, entity.entity))


def _replies(output: Output) -> tuple[Reply, ...]:
    replies = [
        Reply(text.strip(), tuple(Button(option.label, option.text) for option in each.options))
        for each in output.generic
        if (text := each.text or each.title)
    ]
    texts = [output.text] if isinstance(output.text, str) else output.text
    return tuple(replies or [Reply(text.strip()) for text in texts if text and text.strip()])


def _variables(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any] | None:
    """The variables that a request came with. None in v2, whose requests need not repeat them."""
    if "conversation_id" not in after:
        return None
    variables = {name: value for name, value in before.items() if name not in ("system", "conversation_id")}
    for name, value in variables.items():
        # A log store that keeps a request's values as text leaves the response to tell their type.
        if isinstance(value, str) and isinstance(after.get(name), int | float):
            with suppress(ValueError, RecursionError):
                if type(typed := json.loads(value)) is type(after[name]):
                    variables[name] = typed
    return variables
