"""Watson's `context`, in which a client carries a conversation's variables and its place in the dialog."""

from dataclasses import replace
from typing import Any

from pydantic import AliasPath, ConfigDict, Field

from dimmi.authoring.reenacting import Reenactor
from dimmi.bot.bot import Bot
from dimmi.bot.nodes import RESERVED
from dimmi.dialogue.state import Message, Offer, State
from dimmi.importers import names
from dimmi.logs.watson import BUILT_IN, System, Understood
from dimmi.records import Record

OWN_KEYS = ("conversation_id", "system")
ROOT = "root"


class Input(Record):
    model_config = ConfigDict(extra="allow")

    text: str = ""


class Sent(Understood):
    input: Input = Input()
    context: dict[str, Any] = Field(default_factory=dict)
    system: System | None = Field(None, validation_alias=AliasPath("context", "system"))
    conversation: str = Field("", validation_alias=AliasPath("context", "conversation_id"))
    user_id: str = ""
    older_user_id: str = Field("", validation_alias=AliasPath("context", "metadata", "user_id"))
    alternate_intents: bool = False

    @property
    def variables(self) -> dict[str, Any]:
        return {names.variable(name): value for name, value in self.context.items() if name not in OWN_KEYS}


def resumed(request: Sent, bot: Bot, state: State, message: Message) -> tuple[State, Message]:
    """The state that a request's context describes. The stored one serves while the two agree."""
    system, given = request.system, message.variables
    if system is None:
        state = State()
    if given is not None:
        changed = {k: v for k, v in given.items() if k not in state.variables or state.variables[k] != v}
        state = replace(state, variables=given)
        message = message.model_copy(update={"variables": changed})
        # The context is an earlier one, or one from Watson itself.
        if system and (place := _place_in(system)) != _place_of(bot, state):
            state = Reenactor(bot, False).waiting(replace(state, started=True, turns=place[0]), place[1])
    text = message.text or ""
    offer = state.offered(text)
    if request.intents or request.entities:
        slots: dict[str, list[Any]] = {}
        for entity in request.entities:
            slots.setdefault(BUILT_IN.get(entity.entity, entity.entity), []).append(entity.resolved)
        offer = Offer(text, text, request.intents[0].intent if request.intents else None, slots=slots)
        state = replace(state, offers=(offer,))
    return state, message.model_copy(update={"text": None, "button": text}) if offer else message


def context_of(bot: Bot, state: State, conversation: str, with_variables: bool) -> dict[str, Any]:
    turns, node = _place_of(bot, state)
    system = {
        "dialog_stack": [{"dialog_node": node} | ({"state": "in_progress"} if state.form else {})],
        "dialog_turn_counter": turns,
        "dialog_request_counter": turns,
    }
    variables = {
        name[:-1] if name.endswith("_") and name[:-1] in RESERVED else name: value
        for name, value in (state.variables.items() if with_variables else ())
        if value is not None or bot.file.variables.get(name, True) is not None  # Declared, and never set.
    }
    return {**variables, "conversation_id": conversation, "system": system}


def id_of(bot: Bot, name: str) -> str:
    """What Watson called a node."""
    return (name in bot.nodes and bot.nodes[name].id) or name


def _place_of(bot: Bot, state: State) -> tuple[int, str]:
    return state.turns, id_of(bot, state.waiting) if state.waiting else ROOT


def _place_in(system: System) -> tuple[int, str]:
    return system.dialog_request_counter or 0, (system.dialog_stack or (ROOT,))[0]
