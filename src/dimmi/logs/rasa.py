"""Rasa's logs: tracker dumps, and the single events that its event broker and `rasa export` send."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import AliasPath, Field

from dimmi.importers.rasa_payloads import FALLBACK_INTENT
from dimmi.logs.conversation import Conversation
from dimmi.records import Record, parse
from dimmi.turn import Acted, Button, Reply, Slot, Turn

SHAPE = 'A Rasa log has trackers, each with "sender_id" and "events", or events with a "sender_id".'
BOOKKEEPING = ("action_listen", "action_session_start", "action_extract_slots")
"""What Rasa runs around every turn or session, whatever the bot says."""


class Intent(Record):
    name: str | None = None
    confidence: float = 1


class Entity(Record):
    entity: str
    value: Any = None
    role: str | None = None
    group: str | None = None
    start: int = 0
    end: int = 0


class Selection(Record):
    key: str | None = Field(None, validation_alias=AliasPath("response", "intent_response_key"))


class Parse(Record):
    intent: Intent = Intent()
    intent_ranking: tuple[Intent, ...] = ()
    entities: tuple[Entity, ...] = ()
    response_selector: dict[str, Selection | list[str]] = Field(default_factory=dict)

    @property
    def full_intent(self) -> str | None:
        """`faq/hours` for the retrieval intent `faq`."""
        name = self.intent.name
        chosen = self.response_selector.get(name or "") or self.response_selector.get("default")
        if isinstance(chosen, Selection) and (chosen.key or "").startswith(f"{name}/"):
            return chosen.key
        return None if name == FALLBACK_INTENT else name


class Choice(Record):
    title: str = ""
    payload: Any = ""


class Event(Record):
    event: str
    sender_id: str = ""
    timestamp: float | None = None
    name: str = ""
    value: Any = None
    text: str = ""
    parse_data: Parse = Parse()
    input_channel: str | None = None
    buttons: tuple[Choice, ...] | None = Field(None, validation_alias=AliasPath("data", "buttons"))


class Tracker(Record):
    sender_id: str = Field(min_length=1)
    events: tuple[Event, ...]


def holds_rasa_log(value: Any) -> bool:
    return isinstance(value, dict) and "sender_id" in value and ("events" in value or "event" in value)


def read_tracker(value: Any, where: str, bot: str) -> Iterator[Conversation]:
    tracker = parse(Tracker, value, where, SHAPE)
    return _sessions(bot, tracker.sender_id, tracker.events)


def read_events(objects: Iterable[tuple[str, Any]], bot: str) -> Iterator[Conversation]:
    """All the single events of one sender, in order."""
    events = [parse(Event, value, where, SHAPE) for where, value in objects]
    return _sessions(bot, events[0].sender_id, events)


def _sessions(bot: str, sender: str, events: Sequence[Event]) -> Iterator[Conversation]:
    """Each session is a conversation, as the bot starts afresh in it."""
    sessions: list[list[Turn]] = [[]]
    starts = [sender]
    carried: dict[str, Any] = {}
    for event in events:
        turns = sessions[-1]
        if event.event == "session_started" and turns:
            sessions.append([])
            starts.append(f"{sender}/{len(sessions)}")
            carried = {}
        elif event.event == "user":
            opened = _opened(
                Turn(bot, starts[-1], len(turns) + 1, user=sender), event, turns[-1].replies if turns else ()
            )
            turns.append(replace(opened, variables=carried) if carried and not turns else opened)
        elif turns:
            turns[-1] = _extended(turns[-1], event)
        elif event.event == "slot":
            carried[event.name] = event.value
    yield from (Conversation(tuple(turns)) for turns in sessions if turns)


def _opened(turn: Turn, event: Event, asked: Sequence[Reply]) -> Turn:
    parsed, text = event.parse_data, event.text
    entities = tuple(Slot(e.start, e.end, e.entity, e.value, e.entity) for e in parsed.entities)
    names = ("_".join(filter(None, (e.entity, e.role, e.group))) for e in parsed.entities)  # As imported.
    slots = tuple(replace(slot, slot=name) for slot, name in zip(entities, names, strict=True))
    if text.startswith("/") and parsed.intent.confidence:
        # "/affirm" is what a button sent. The user's words are its label, if there were any.
        text = next((b.label for reply in asked for b in reply.buttons if b.value == text), "")
    return replace(
        turn,
        text=text,
        intent=parsed.full_intent,
        confidence=parsed.intent.confidence if "intent" in parsed.model_fields_set else None,
        ranking=tuple(
            (i.name, i.confidence) for i in parsed.intent_ranking if i.name and i.name != FALLBACK_INTENT
        ),
        slots=slots,
        entities=entities,
        time=event.timestamp,
        channel=event.input_channel,
    )


def _extended(turn: Turn, event: Event) -> Turn:
    if event.event == "bot" and event.text:
        buttons = tuple(Button(choice.title, str(choice.payload)) for choice in event.buttons or ())
        turn = replace(turn, replies=(*turn.replies, Reply(event.text, buttons)))
        if turn.actions and not turn.actions[-1].name.startswith("utter_"):
            # A replay has no action server, so it takes a custom action's words from here.
            *earlier, last = turn.actions
            said = [*(last.effects or {}).get("replies", ()), turn.replies[-1].to_json()]
            return replace(turn, actions=(*earlier, replace(last, effects={"replies": said})))
        return turn
    if event.event == "action" and event.name and event.name not in BOOKKEEPING:
        failed = event.name == "action_default_fallback"
        outcome = "fallback" if failed else turn.outcome
        return replace(turn, actions=(*turn.actions, Acted(event.name, {})), outcome=outcome)
    if event.event == "slot" and turn.actions:
        *earlier, last = turn.actions
        variables = {**(last.variables or {}), event.name: event.value}
        return replace(turn, actions=(*earlier, replace(last, variables=variables)))
    return turn
