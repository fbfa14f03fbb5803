"""Walk a bot's graph for one message (Herzig et al. 2019, sections 2.1 and 2.2)."""

import random
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from dimmi.bot import expressions
from dimmi.bot.bot import Bot
from dimmi.bot.sandbox import ExpressionError
from dimmi.bot.schema import FREE_TEXT, Choice
from dimmi.dialogue import forms
from dimmi.dialogue.scope import message_scope, slot_values
from dimmi.dialogue.state import Finished, Form, Message, Offer, Pending, Result, State
from dimmi.dialogue.wording import Occasion, built_in, wording
from dimmi.nlu.data import SURE, Understanding
from dimmi.nlu.phrases import cancels
from dimmi.turn import Button, Outcome, Reply

MAX_NODES = 200
"""Nodes that may fire in one turn."""
MAX_MISSES = 2
"""How often a form asks one question again before it lets the user go."""


def advance(
    bot: Bot,
    state: State,
    message: Message,
    heard: Understanding,
    now: datetime,
    seed: str,
    results: Sequence[Result] = (),
) -> Finished | Pending:
    """The turn for one message, or the next action that it needs.

    To resume, call again with that action's result added to `results`. The walk starts over and,
    being pure, comes the same way.
    """
    walk = _Walk(bot, state, message, heard, now, seed, results)
    try:
        return walk.run()
    except _Suspended as suspended:
        return suspended.pending
    except (ExpressionError, _Failed) as error:
        return walk.undone(str(error))


def welcome(bot: Bot, now: datetime, seed: str) -> tuple[Reply, ...]:
    """The replies that the first turn will start with, for a client that shows them before any message."""
    walk = _Walk(bot, State(), Message(conversation=seed, text=""), Understanding(None, 0.0), now, seed, ())
    with suppress(ExpressionError):  # The first turn will meet it again, and report it.
        walk.begin()
    return tuple(walk.greeting)


class _Suspended(Exception):  # noqa: N818 (not an error)
    def __init__(self, pending: Pending) -> None:
        self.pending = pending


class _Failed(Exception):  # noqa: N818
    pass


class _Walk:
    def __init__(
        self,
        bot: Bot,
        state: State,
        message: Message,
        heard: Understanding,
        now: datetime,
        seed: str,
        results: Sequence[Result],
    ) -> None:
        self.bot, self.before, self.message = bot, state, message
        self.pressed, self.text = state.pressed(message), state.words(message)
        if self.pressed and self.pressed.intent:
            heard = replace(heard, intent=self.pressed.intent, confidence=1.0)
        self.heard, self.results, self.chance = heard, list(results), random.Random(seed)
        self.variables, self.spent = dict(state.variables), set(state.spent)
        names = message_scope(message, self.text, self.pressed, heard, now)
        self.scope = ChainMap(names | {"variables": self.variables}, self.variables)
        self.at = state.at if state.at in bot.nodes else None  # A new version of the bot may lack the node.
        self.form = forms.open_form(bot, state)
        self.greeting: list[Reply] = []
        self.replies: list[Reply] = []
        self.offers: list[Offer] = []
        self.fired: list[str] = []
        self.outcome: Outcome = "answered"
        self.asked = False
        self.message_used = False  # One message answers one form: the next form on the walk asks afresh.

    def begin(self) -> None:
        self.set(
            {name: value for name, value in self.bot.file.variables.items() if name not in self.variables}
        )
        self.assign({**(self.message.variables or {}), **(self.pressed.set if self.pressed else {})})
        if not self.before.started:
            self.say(self.bot.file.welcome)
            self.greeting, self.replies = self.replies, []

    def run(self) -> Finished:
        self.begin()
        waiting, self.at = self.at, None
        name = self.answer(self.form) if self.form and not waiting else self.choose(waiting)
        while name:
            name = self.fire(name)
        if self.form and not self.asked and not self.at:
            self.fired.append(self.form.node)
            self.ask(self.form)
        return self.finished()

    def choose(self, parent: str | None) -> str | None:
        """The first child that accepts the message, or else the first top-level node that does."""
        for above in dict.fromkeys((parent, None)):
            if name := self.first(self.bot.candidates(above, self.heard.intent)):
                return name
        self.apologise("not_understood", "fallback")
        return None

    def first(self, names: Iterable[str]) -> str | None:
        # A node that fired on this message already would send the walk round in a circle.
        conditions = ((name, self.bot.nodes[name].when) for name in names if name not in self.fired)
        return next(
            (n for n, when in conditions if not when or expressions.evaluate(when, self.scope, self.chance)),
            None,
        )

    def fire(self, name: str) -> str | None:
        """Enter a node. Returns the next one to enter in this turn, if any."""
        if len(self.fired) >= MAX_NODES:
            raise _Failed(f"more than {MAX_NODES} nodes fired in one turn")
        self.fired.append(name)
        node = self.bot.nodes[name]
        if node.fallback:
            self.outcome = "fallback"
        if not node.ask:
            return self.act(name)
        known = {
            s: v for s, v in self.variables.items() if s in node.ask and s not in self.spent and v is not None
        }
        if self.message_used:
            return self.fill(Form(name, values=known))
        carried = {slot: value for slot, value in self.heard.carried.items() if slot in node.ask}
        said = forms.answers(self.bot, Form(name), self.heard, self.text)
        return self.fill(Form(name, values={**known, **carried, **said}))

    def answer(self, form: Form) -> str | None:
        """Take a message as the answer to a form's question, a wish to stop, or a change of subject."""
        kind, pressed = forms.type_of(self.bot, form.node, form.asking), self.pressed
        found = forms.answers(self.bot, form, self.heard, self.text)
        if pressed and not pressed.intent:
            # A label is understood like typed words, unless the author gave the button a value of its own.
            if not kind or form.asking not in found or pressed.value.casefold() != pressed.label.casefold():
                found[form.asking] = pressed.value
        elif cancels(self.text) and not (kind and form.asking in found):
            self.form = None
            self.fired.append(form.node)
            self.apologise("cancelled", "answered")
            return None
        elif mended := forms.correction(self.bot, form, self.heard, self.text):
            found = mended
        else:
            if (kind == FREE_TEXT or not found) and (
                words := forms.open_answer(kind, self.message, self.text)
            ):
                found = {form.asking: words}
            if (kind != FREE_TEXT or pressed) and (other := self.digression(form, could_answer=bool(found))):
                self.form = None if form.interrupted else replace(form, interrupted=True)
                return other
        if not found and form.misses >= MAX_MISSES:
            self.form = None
            return self.choose(None)
        self.fired.append(form.node)
        if found:
            return self.fill(Form(form.node, values={**form.values, **found}))
        self.apologise("not_understood", "fallback")
        return self.fill(replace(form, misses=form.misses + 1))

    def digression(self, form: Form, could_answer: bool) -> str | None:
        """The top-level node of another request. A message that could be the answer must surely make it."""
        answering = sum(slot.end - slot.start for slot in self.heard.slots if slot.slot == form.asking)
        if self.heard.intent in (None, self.before.context.intent):
            return None
        if could_answer and (self.heard.confidence < SURE or 2 * answering > len(self.text)):
            return None
        asking = self.bot.graph.vertices[form.node].coordinate[0]
        names = self.bot.candidates(None, self.heard.intent)
        name = self.first(name for name in names if self.bot.nodes[name].intent)
        return name if name and self.bot.graph.vertices[name].coordinate[0] != asking else None

    def fill(self, form: Form) -> str | None:
        """Ask for the first missing answer or, with all in hand, go on with the node."""
        questions, self.message_used = self.bot.nodes[form.node].ask, True
        if missing := next((slot for slot in questions if slot not in form.values), None):
            self.ask(replace(form, asking=missing))
            return None
        if self.form and self.form.node == form.node:
            self.form = None
        self.assign(form.values)
        self.spent |= {slot for slot, question in questions.items() if not question.keep}
        return self.act(form.node)

    def ask(self, form: Form) -> None:
        self.form, self.asked = form, True
        node = self.bot.nodes[form.node]
        # A prompt sees this form's answers so far, never those of its last run.
        self.scope = self.scope.new_child({slot: form.values.get(slot) for slot in node.ask})
        self.offers = []
        self.say([node.ask[form.asking].prompt], node.ask[form.asking].buttons)

    def act(self, name: str) -> str | None:
        node = self.bot.nodes[name]
        self.set(node.set)
        if node.do:
            if not self.results:
                raise _Suspended(Pending(node.do, self.variables, slot_values(self.heard), self.heard.intent))
            if (result := self.results.pop(0)) is None:
                raise _Failed(f'the action "{node.do}" failed')
            self.assign(result)
        self.say(node.say, node.buttons)
        if node.fallback and not (node.say or node.jump or node.then):
            self.apologise("not_understood", "fallback")
        if node.jump or not node.wait:
            return node.jump or self.choose(name)
        self.at = name if node.then else None
        return None

    def set(self, written: Mapping[str, Any]) -> None:
        for name, value in written.items():
            self.assign({name: expressions.value_of(value, self.scope, self.chance)})

    def assign(self, values: Mapping[str, Any]) -> None:
        self.variables.update(values)
        self.spent.difference_update(values)

    def say(self, templates: Sequence[str], choices: Sequence[Choice] = ()) -> None:
        texts = [text for template in templates if (text := self.render(template))]
        self.replies += map(Reply, texts)
        if texts and (offers := [offer for offer in map(self.offer, choices) if offer.label]):
            self.offers += offers
            self.replies[-1] = Reply(texts[-1], tuple(Button(offer.label, offer.value) for offer in offers))

    def offer(self, choice: Choice) -> Offer:
        label = self.render(choice.label)
        value = self.render(choice.value) if choice.value else label
        return Offer(label, value, choice.intent, expressions.value_of(choice.set, self.scope, self.chance))

    def render(self, template: str) -> str:
        return expressions.render(template, self.scope, self.chance)

    def apologise(self, occasion: Occasion, outcome: Outcome) -> None:
        self.outcome = outcome
        self.say([wording(self.bot, occasion, self.heard.language)])

    def finished(self) -> Finished:
        children = self.bot.nodes[self.at].then if self.at else ()
        context = replace(
            self.before.context.after(self.heard),
            agent=self.replies[-1].text if self.replies else "",
            requested=(self.form.asking,) if self.form and self.asked else (),
            expected=tuple(dict.fromkeys(intent for child in children for intent in child.intent)),
        )
        if self.form and self.asked:
            # An answer goes on with the form's own request, whatever was said in between.
            context = replace(context, intent=next(iter(self.bot.nodes[self.form.node].intent), None))
        state = State(
            started=True,
            at=self.at,
            form=self.form,
            variables=self.variables,
            spent=tuple(sorted(self.spent)),
            offers=tuple(self.offers),
            context=context,
            time_zone=self.message.time_zone or self.before.time_zone,
        )
        return Finished(state, (*self.greeting, *self.replies), tuple(self.fired), self.outcome, self.heard)

    def undone(self, why: str) -> Finished:
        """A polite reply and the state as it was, so that the user can say the same again."""
        try:
            sorry = self.render(wording(self.bot, "error", self.heard.language))
        except ExpressionError:
            sorry = built_in("error", self.heard.language)
        variables = {**self.before.variables, **(self.message.variables or {})}
        state = replace(self.before, started=True, variables=variables)
        where = f'node "{self.fired[-1]}": ' if self.fired else ""
        return Finished(
            state, (*self.greeting, Reply(sorry)), tuple(self.fired), "error", self.heard, where + why
        )
