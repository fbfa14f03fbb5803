"""Watson Assistant's logs: the records of its v1 and v2 APIs, alone or in the pages that it returns."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field

from dimmi.logs.conversation import Conversation, seconds
from dimmi.records import Record, loaded, parse
from dimmi.turn import Button, Reply, Slot, Turn
from dimmi.unicode import from_utf16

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


_USER = AliasChoices(
    "user_id",
    AliasPath("context", "metadata", "user_id"),
    AliasPath("context", "global", "system", "user_id"),
)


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

    @property
    def resolved(self) -> Any:
        return (self.metadata | self.interpretation).get("numeric_value", self.value)


class Option(Record):
    label: str = ""
    text: str = Field("", validation_alias=AliasPath("value", "input", "text"))


class Generic(Record):
    text: str = ""
    title: str = ""
    options: tuple[Option, ...] = ()
    response_type: str = ""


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
    user: str | None = Field(None, validation_alias=_USER)


class Entry(Record):
    request: Side
    response: Side
    session_id: str = ""
    log_id: str = ""
    assistant: str = Field("", validation_alias=AliasChoices("assistant_id", "workspace_id", "skill_id"))
    request_timestamp: datetime | None = None


def holds_watson_log(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(value.get(side), dict) for side in ("request", "response")
    )


def read_watson(
    objects: Iterable[tuple[str, Any]], bot: str, names: dict[str, str]
) -> Iterator[Conversation]:
    """Each record as a conversation of one turn, whose number is 0 if the log has none.

    `names` has the bot of each assistant so far, since the pages of one export are named apart.
    """
    for where, value in objects:
        entry = parse(Entry, value, where, SHAPE)
        number = entry.response.system and entry.response.system.dialog_request_counter
        if entry.assistant and entry.assistant not in names:
            names[entry.assistant] = f"{bot}-{entry.assistant[:8]}" if bot in names.values() else bot
        conversation = entry.session_id or entry.response.conversation or entry.log_id or where
        yield Conversation((_turn(entry, names.get(entry.assistant, bot), conversation, number or 0),))


def _turn(entry: Entry, bot: str, conversation: str, number: int) -> Turn:
    request, response, output = entry.request, entry.response, entry.response.output
    text = request.text or response.text or ""
    intents = response.intents or output.intents
    entities = tuple(_slot(entity, text) for entity in response.entities or output.entities)
    stack = request.system and request.system.dialog_stack
    return Turn(
        bot,
        conversation,
        number,
        text,
        _replies(output),
        output.nodes_visited or output.debugged,
        outcome="error" if output.error else None,
        intent=intents[0].intent if intents and intents[0].confidence >= IRRELEVANT else None,
        confidence=intents[0].confidence if intents else 0.0,
        slots=entities,
        user=request.user or response.user,
        time=seconds(entry.request_timestamp),
        entities=entities,
        ranking=tuple((each.intent, each.confidence) for each in intents),
        variables=_variables(request.context, response.context),
        waiting=("" if stack[0] == "root" else stack[0]) if stack else None,
    )


def _slot(entity: Entity, text: str) -> Slot:
    start, end = (from_utf16(text, place) for place in entity.location)
    return Slot(start, end, entity.entity, entity.resolved, BUILT_IN.get(entity.entity, entity.entity))


def _replies(output: Output) -> tuple[Reply, ...]:
    replies = [
        Reply(text.strip(), tuple(Button(option.label, option.text) for option in each.options))
        for each in output.generic
        if (text := each.text or each.title)
    ]
    texts = [output.text] if isinstance(output.text, str) else output.text
    replies = replies or [Reply(text.strip()) for text in texts if text and text.strip()]
    handoffs = (Reply("", handoff={}) for each in output.generic if each.response_type == "connect_to_agent")
    return (*replies, *handoffs)


def _variables(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any] | None:
    """The variables that a request came with. None in v2, whose requests need not repeat them."""
    if "conversation_id" not in after:
        return None
    variables = {name: value for name, value in before.items() if name not in ("system", "conversation_id")}
    for name, value in variables.items():
        # A log store that keeps a request's values as text leaves the response to tell their type.
        if isinstance(value, str) and isinstance(later := after.get(name), int | float):
            variables[name] = typed if type(typed := loaded(value)) is type(later) else value
    return variables
