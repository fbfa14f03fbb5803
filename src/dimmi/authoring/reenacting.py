"""Turn what a log says of a turn into the state and the message that the engine takes."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError

from dimmi.authoring.rehearsal import Cue
from dimmi.bot.bot import Bot
from dimmi.dialogue.results import Returned
from dimmi.dialogue.state import Form, Message, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.runtime.actions import RESULT
from dimmi.runtime.runtime import seed_of
from dimmi.turn import MAX_TEXT, Slot, Turn

UNDATED = 1_799_056_800
"""The time of a turn that has none: Monday 4 January 2027 at 10:00 UTC."""


def has_intent(turn: Turn) -> bool:
    """Whether the log says how the message was understood, if only as out of scope."""
    return turn.intent is not None or turn.confidence is not None


class Reenactor:
    def __init__(self, bot: Bot, logged_nlu: bool) -> None:
        self.bot, self.logged_nlu, self.names = bot, logged_nlu, bot.graph.names

    def state(self, state: State, turn: Turn, in_step: bool) -> State:
        """With what the log knows of the moment before a turn. `in_step` says that the place is right."""
        state = replace(state, started=state.started or turn.number > 1)
        if turn.variables is not None:
            state = replace(state, variables=turn.variables)
        if turn.waiting is None or in_step:
            return state
        # A log may name a form's question in place of its node, which is then the first to fire.
        first = self.names.get(turn.nodes[0]) if turn.nodes else None
        asked = first and self.bot.nodes[first].ask and turn.waiting and turn.waiting not in self.names
        return self.waiting(state, turn.nodes[0] if asked else turn.waiting)

    def waiting(self, state: State, logged: str) -> State:
        """The state of a conversation that stopped at a node."""
        state = replace(state, at=None, resume=False, form=None, paused=(), offers=())
        if (name := self.names.get(logged)) is None:
            return state
        node = self.bot.nodes[name]
        unanswered = (
            slot for slot, q in node.ask.items() if q.required and state.variables.get(slot) is None
        )
        if asking := next(unanswered, None):
            return replace(state, form=Form(name, asking))
        if target := next((case.jump for case in (node, *node.cases) if case.at == "input"), None):
            return replace(state, at=target, resume=True)
        return replace(state, at=name if node.then else None)

    def cue(self, turn: Turn, state: State) -> Cue:
        given = (self.logged_nlu and has_intent(turn)) or not turn.text
        # The log has a button's own words, if it has any, in place of its label.
        button = next((offer.value for offer in state.offers if offer.text == turn.text != ""), None)
        return Cue(
            Message(conversation="replay", text=None if button else turn.text[:MAX_TEXT], button=button),
            datetime.fromtimestamp(turn.time or UNDATED, self.bot.zone),
            seed_of(turn.bot, turn.conversation, turn.number - 1),
            self._understanding(turn, state) if given else None,
            _results(turn),
            # A log that has the variables shows the greeting as a turn of its own, whatever was typed.
            opening=turn.number == 1 and turn.variables is not None,
        )

    def _understanding(self, turn: Turn, state: State) -> Understanding:
        slots = tuple(map(self._known, turn.slots))
        typed = (replace(slot, slot=slot.entity) for slot in slots if slot.entity)
        confidence = float(turn.intent is not None) if turn.confidence is None else turn.confidence
        ranking = turn.ranking or (((turn.intent, confidence),) if turn.intent else ())
        return Understanding(
            turn.intent,
            confidence,
            tuple(Ranked(*each) for each in ranking),
            slots,
            tuple(map(self._known, turn.entities)) or tuple(typed),
            language=state.context.language or self.bot.file.language[0],
        )

    def _known(self, slot: Slot) -> Slot:
        """A value under its built-in entity's name, if the bot does not know the log's name for it."""
        foreign = slot.slot.startswith("sys-") and not self.bot.entities.declares(slot.slot)
        return replace(slot, slot=slot.entity) if foreign and slot.entity else slot


def _results(turn: Turn) -> dict[str, list[Returned]]:
    results: dict[str, list[Returned]] = {}
    for action in turn.actions:
        if action.variables is not None:
            with suppress(ValidationError):  # Another program's log may mean something else by `effects`.
                result = RESULT.validate_python({**(action.effects or {}), "variables": action.variables})
                results.setdefault(action.name, []).append(result)
        elif turn.version:  # dimmi's own log lacks only the results of actions that failed.
            results.setdefault(action.name, []).append(None)
    return results
