"""Which column of a foreign log holds which field of the turn record."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from dimmi.errors import DimmiError, suggest

DateOrder = Literal["day-first", "month-first"]
Samples = Mapping[str, Sequence[str]]
"""Some values of each column, as text."""

_NAMES = {
    "conversation": "conversation_id conversation session_id conv_id chat_id dialog_id dialogue_id thread_id "
    "conversation_key conversation_uuid session call_id ticket_id transcript_id conv id_conversazione "
    "conversazione id_sessione sessione dialog dialogue chat thread sender_id",
    "transcript": "transcript turns messages conversation conversations dialog dialogue chat history "
    "chat_history chat_log utterances trascrizione text",
    "role": "role speaker sender_type author_type author_role sender_role from_role speaker_role actor sender "
    "author from direction participant message_type type source who side ruolo mittente autore",
    "is_bot": "is_bot from_bot is_agent",
    "is_user": "is_user from_user is_customer inbound",
    "text": "text user_text user_message user_input user_utterance user_query user_says customer_message "
    "utterance utterance_text message_text input_text request_text query_text message message_content "
    "message_body content body question query input request prompt msg testo messaggio domanda",
    "reply": "reply replies bot_reply bot_response bot_message bot_text bot_answer bot_output bot_utterance "
    "assistant_message assistant_response agent_response agent_message response_text reply_text output_text "
    "fulfillment_text response responses answer output completion risposta",
    "bot": "bot bot_name bot_id chatbot assistant_name assistant_id skill workspace workspace_id",
    "number": "number turn_number turn turn_index turn_no turn_id dialog_request_counter message_index "
    "message_number sequence seq turno",
    "message": "message_id log_id event_id",
    "time": "time timestamp datetime date_time created_at sent_at request_timestamp message_time event_time "
    "timestamp_utc time_utc ts created started_at start_time data_ora ora",
    "date": "date day data giorno",
    "nodes": "nodes nodes_visited visited_nodes dialog_flow node dialog_node node_id node_path",
    "intent": "intent intent_name top_intent detected_intent detected_top_intent predicted_intent intento",
    "confidence": "confidence intent_confidence detected_top_intent_confidence confidence_score intent_score",
    "outcome": "outcome",
    "fallback": "fallback is_fallback not_handled",
    "handoff": "handoff handover escalated escalated_conversation transferred",
    "user": "user user_id customer_id visitor_id utente",
    "channel": "channel input_channel platform canale",
    "version": "version bot_version",
    "feedback": "feedback user_feedback thumbs",
    "latency_ms": "latency_ms response_time_ms",
    "domain": "domain",
    "egregious": "egregious is_egregious",
    "production": "production is_production",
}
NAMES = {name: usual.split() for name, usual in _NAMES.items()}
"""Each field's usual names, the surest first. Case, spaces and punctuation do not count."""
_ROLES = {
    "user": "user human customer client visitor caller guest end_user contact usr in inbound incoming "
    "utente cliente",
    "bot": "bot assistant chatbot ai gpt model virtual_agent virtual_assistant sys out outbound outgoing "
    "assistente",
    "agent": "agent agente",
    "operator": "operator human_agent live_agent operatore",
    "system": "system sistema",
    "skip": "tool function developer event action note",
}
SIDES = ("user", "bot", "operator", "skip")
SHAPE = (
    'A log needs a conversation id and text, such as the columns "conversation", "role" and "text". '
    "Name others with --column conversation=NAME --column text=NAME."
)
_TRANSCRIPT = re.compile(r"\s*\[\s*[{\]]|(?:\[[^\]\n]*\] *)?[^\W\d][\w -]{0,29}:")


def comparable(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Layout:
    """What cannot be told from a foreign log itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """A field's column, if its name is not a usual one. "" leaves the field out."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Whether a speaker is the `user`, the `bot`, a human `operator`, or one to `skip`."""
    dates: DateOrder | None = None
    """How to read 01/02/2027."""
    bot: str | None = None
    """The bot of logs that name none, in place of each file's name."""

    def __post_init__(self) -> None:
        for what, given, known in (
            ("field", self.columns, NAMES),
            ("role", self.roles.values(), SIDES),
            ("order of dates", filter(None, [self.dates]), ("day-first", "month-first")),
        ):
            if (unknown := next((name for name in given if name not in known), None)) is not None:
                raise DimmiError(f'There is no {what} "{unknown}". {suggest(unknown, known)}')

    def role_of(self, speaker: str) -> str | None:
        given = {comparable(name): role for name, role in self.roles.items()}
        return given.get(name := comparable(speaker)) or _ROLE_OF.get(name)

    def fields(self, samples: Samples) -> dict[str, str]:
        """The column of each field that a table has."""
        free = {comparable(column): column for column in reversed(list(samples))}
        found = {
            name: column if column in samples else free[comparable(column)]
            for name, column in self.columns.items()
            if column and comparable(column) in free
        }
        free = {key: column for key, column in free.items() if column not in found.values()}
        for name, keys in _KEYS.items():
            if name not in found and self.columns.get(name) != "":
                fitting = (k for k in keys if k in free and self._fits(name, k, samples[free[k]]))
                if key := next(fitting, None):
                    found[name] = free.pop(key)
        return _with_last_resorts(found, free)

    def _fits(self, name: str, key: str, values: Sequence[str]) -> bool:
        """Names such as "type" and "conversation" mean several things, which only their values tell apart."""
        if name == "role":
            return key in ("role", "speaker") or any(self.role_of(v) in ("user", "bot") for v in set(values))
        if name not in ("conversation", "transcript"):
            return True
        speakers = (value.rpartition("]")[2] for v in values if (value := v.partition(":")[0]))
        spoken = bool(values) and all(map(_TRANSCRIPT.match, values))
        spoken = spoken and (
            values[0].lstrip()[:2] in ("[{", "[]", "[\n") or any(map(self.role_of, speakers))
        )
        if name == "conversation":
            return key.endswith("id") or not spoken
        several = key != "text" or 2 * sum("\n" in value for value in values) > len(values)
        return key == "transcript" or (spoken and several) or (not values and key in ("turns", "messages"))


def _with_last_resorts(found: dict[str, str], free: Mapping[str, str]) -> dict[str, str]:
    if not found.keys() & {"text", "transcript"}:
        # With no other words in a row, "user" and "bot" are what they said and not who they are.
        sides = {comparable(found[name]): found[name] for name in ("user", "bot") if name in found} | dict(
            free
        )
        for name, role in (("text", "user"), ("reply", "bot")):
            said = (c for key, c in sides.items() if _ROLE_OF.get(key) in (role, role == "bot" and "agent"))
            if name not in found and (name == "text" or "text" in found) and (column := next(said, None)):
                found = {other: c for other, c in found.items() if c != column} | {name: column}
        if "text" in found and "reply" not in found:
            found["user"] = found.pop("text")
    if "conversation" not in found and "transcript" in found and "id" in free:
        found["conversation"] = free["id"]
    return found


def is_log(fields: Mapping[str, str]) -> bool:
    return "transcript" in fields or ("conversation" in fields and bool(fields.keys() & {"text", "nodes"}))


_KEYS = {name: list(map(comparable, usual)) for name, usual in NAMES.items()}
_ROLE_OF = {comparable(name): role for role, names in _ROLES.items() for name in names.split()}
