"""A story as a conversation test: its messages, its actions' results, and the actions to expect.

A story skips a form's questions. A turn that only sends variables stands for their answers.
"""

from typing import Any

from dimmi.importers.names import variable
from dimmi.importers.rasa.domain import OTHER, TWO_STAGE, Domain
from dimmi.importers.rasa.moves import Move, moves_of
from dimmi.importers.rasa.stories import FILLED, Said, Story
from dimmi.importers.rasa_payloads import FALLBACK_INTENT

Turn = dict[str, Any]

ENTER = "enter "
"""With an action's name, the first intent of a story that starts in the middle of the bot's turn."""


def script_of(story: Story, domain: Domain) -> dict[str, Any]:
    start, *moves = moves_of(story, domain)
    writer, history = _Writer(domain), [start.loop] if start.loop else []
    writer.start_from(start)
    if start.loop == TWO_STAGE:  # Only a message leads into it.
        writer.begin({"intent": None}, is_answer=False)["expect"]["actions"].append(TWO_STAGE)
        writer.begin({"intent": None}, is_answer=True)
    elif moves[1:] and moves[0].action and moves[1].said:
        history = [moves[0].action]
        writer.start_from(moves.pop(0))
    while moves[1:] and moves[-1].said:  # A last message without a reply says nothing of the bot.
        moves.pop()
    for move, following in zip(moves, [*moves[1:], Move()], strict=False):
        if move.said:
            writer.say(move, move.said)
        else:
            writer.act(move, str(move.action), ends_turn=not following.action)
    turns = [{key: value for key, value in turn.items() if value != {}} for turn in writer.turns]
    return {"name": story.name} | ({"history": history} if history else {}) | {"turns": turns}


class _Writer:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.turns: list[Turn] = []
        self.slots = {name: slot.initial for name, slot in domain.slots.items()}
        """As the story has them."""
        self.loop: str | None = None
        self.due: dict[str, Any] = {}
        """Variables for the next turn to send."""
        self.last_result: dict[str, Any] | None = None
        self.is_answer = False
        self.question: str | None = None
        """The slot that the form has just asked for, if stories branch on that."""

    def start_from(self, move: Move) -> None:
        self.due |= self.stored(move.slots)
        if move.loop != self.loop:
            self.loop = self.due["active_loop"] = move.loop

    def say(self, move: Move, said: Said) -> None:
        values: dict[str, list[Any]] = {}
        for entity, value in said.entities:
            values.setdefault(entity, []).append(value)
        message: Turn = {"user": said.text} if said.text else {}
        message["intent"] = None if said.intent == FALLBACK_INTENT else said.intent
        message["slots"] = {entity: each if each[1:] else each[0] for entity, each in values.items()}
        if move.loop != self.loop:
            self.loop = self.due["active_loop"] = move.loop
        self.begin(message, move.is_answer)["variables"] |= self.stored(move.slots)

    def act(self, move: Move, action: str, ends_turn: bool) -> None:
        if not self.turns:
            self.begin({"intent": None if action == self.loop else ENTER + action}, action == self.loop)
        turn = self.turns[-1]
        turn["expect"]["actions"].append(action)
        if self.domain.is_form(action):
            self.run_form(move, action)
        elif action in self.domain.actions:
            self.give(
                action,
                self.stored(move.slots) | ({"active_loop": move.loop} if move.loop != self.loop else {}),
            )
        else:  # Nothing sets a slot after a response, so it is set at the nearest place that can.
            nearest = self.due if ends_turn else turn["variables"]
            (nearest if self.last_result is None else self.last_result).update(self.stored(move.slots))
        self.loop, self.is_answer = move.loop, False
        is_seen = move.asks and self.domain.slots["requested_slot"].steers
        self.question = move.slots.get("requested_slot") if is_seen else None

    def run_form(self, move: Move, form: str) -> None:
        required = self.domain.forms[form].slots if form in self.domain.forms else ()
        told = {slot: value for slot, value in move.slots.items() if slot != "requested_slot"}
        empty = next((slot for slot in required if self.stays_empty(slot, move.asks)), None)
        if validator := self.domain.validator(form):
            question = move.slots.get("requested_slot") or next(iter(required), FILLED)
            verdict = {"accepted": True, "chose_question": True}
            asked = {"requested_slot": question if move.asks else None, "form_validation": verdict}
            self.give(validator, self.stored(told) | asked)
        elif (self.is_answer and not move.asks) or (form in self.domain.forms and empty is None):
            self.turns[-1]["variables"] |= self.stored(told) | self.answers(required)
        else:
            self.turns[-1]["variables"] |= {variable(empty): None} if empty else {}
            if move.asks:
                self.turns[-1] |= {} if not empty or self.stays_empty(empty) else {"user": ""}
                self.due |= self.stored(told)
                return
            self.loop = form
            self.begin({"intent": None}, is_answer=True)["expect"]["actions"].append(form)
            self.run_form(move, form)

    def answers(self, required: tuple[str, ...]) -> dict[str, Any]:
        """A slot that stories see, and that this one leaves empty, is emptied again in the next turn."""
        known = {slot: self.example(slot, self.slots.get(slot)) for slot in required}
        self.due |= {variable(s): None for s in required if known[s] is None and self.domain.slots[s].steers}
        return {variable(slot): FILLED if value is None else value for slot, value in known.items()}

    def stays_empty(self, name: str, wordless: bool = False) -> bool:
        """Whether the turn can empty a slot to make its form ask, with no mapping and no story against it."""
        slot, turn = self.domain.slots[name], self.turns[-1]
        unasked = ("from_intent",) if wordless else ("from_intent", "from_text")
        is_given = any(
            way.entity in turn.get("slots", ())
            or way.type == "from_trigger_intent"
            or (way.type in unasked and not way.conditions)
            for way in slot.mappings
            if turn["intent"] in (way.intents or [turn["intent"]]) and turn["intent"] not in way.not_intents
        )
        return not is_given and not (slot.steers and self.slots.get(name) is not None)

    def begin(self, message: Turn, is_answer: bool) -> Turn:
        """Whether a form takes a message is the form's own result, which the story gives."""
        variables, self.due, self.last_result, self.is_answer = self.due, {}, None, is_answer
        results: Turn = {}
        if self.loop and self.question and not is_answer:
            variables["requested_slot"] = variable(self.question)
            if validator := self.domain.validator(self.loop):
                results[validator] = [{"form_validation": {"accepted": False}}]
        elif self.loop in self.domain.forms:
            asked = variable((FILLED, *self.domain.forms[self.loop].slots)[-1])
            variables["requested_slot"] = asked if is_answer else None
            variables |= {asked: FILLED} if is_answer and not self.domain.validator(self.loop) else {}
        if message["intent"] is None and not message.get("slots"):
            message["slots"] = []  # An empty `intent` alone would leave the message to the model.
        self.turns.append(message | {"variables": variables, "results": results, "expect": {"actions": []}})
        return self.turns[-1]

    def give(self, action: str, values: dict[str, Any]) -> None:
        self.turns[-1]["results"].setdefault(action, []).append(values)
        self.last_result = values

    def stored(self, slots: dict[str, Any]) -> dict[str, Any]:
        self.slots |= slots
        return {variable(name): self.example(name, value) for name, value in slots.items()}

    def example(self, name: str, value: Any) -> Any:
        is_list = name in self.domain.slots and self.domain.slots[name].type == "list"
        return "something else" if value == OTHER else [value] if is_list and value == FILLED else value
