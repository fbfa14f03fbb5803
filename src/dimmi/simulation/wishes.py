"""What a user would have to say for each node of a bot to fire."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from dimmi.authoring.reenacting import UNDATED
from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.bot.bot import Bot, is_among
from dimmi.bot.conditions import Use, calls_of, constants_of, uses_of, ways_of
from dimmi.bot.examples import example_lines
from dimmi.dialogue.state import Message, State
from dimmi.nlu.data import Example, Understanding
from dimmi.nlu.markup import read_markup
from dimmi.nlu.words import key_of
from dimmi.simulation.phrases import phrases_of
from dimmi.turn import MAX_TEXT

MAX_WISHES = 6
"""Of one node."""
TELLING = 3
"""How many phrases of each kind of small talk are looked for among the examples."""


@dataclass(frozen=True, slots=True)
class Wish:
    """One that names nothing is for any words at all."""

    intent: str | None = None
    values: tuple[tuple[str, Any], ...] = ()
    """Entities or slots, each with the value that is wanted, if one is."""
    words: str = ""


class Wishes:
    def __init__(self, bot: Bot) -> None:
        self.bot, self.language = bot, bot.file.language[0]
        self.phrases = phrases_of(self.language)
        self.examples: dict[str, list[Example]] = {}
        for _, intent, language, line in example_lines(bot.file):
            if intent and language in (None, self.language):
                text, slots = read_markup(line)
                self.examples.setdefault(intent, []).append(Example(text, intent, slots))
        self._intents = {key_of(e.text): name for name, examples in self.examples.items() for e in examples}
        self.small_talk = {
            kind: next(filter(None, map(self.intent_of, phrases[:TELLING])), None)
            for kind, phrases in self.phrases.small_talk.items()
        }
        self.of = cache(self._of)
        self.filling = cache(self._filling)
        self.among = cache(self._among)
        self.requests = self._requests()
        """What users come for."""

    def intent_of(self, text: str) -> str | None:
        """The intent that has this very example."""
        return self._intents.get(key_of(text))

    def accepted(self, condition: str) -> list[Wish]:
        return [wish for wish in self._wishes((), condition) if wish != Wish()]

    def invited(self, state: State) -> Sequence[Wish]:
        """The answers that the bot waits for, if it does."""
        # A form that came from Rasa waits at no node. It names a variable, which `fill` says how to set.
        if isinstance(asked := state.variables.get("requested_slot"), str) and asked in self.bot.file.fill:
            return self.filling(asked)
        if state.at:
            return (
                self.among(self.bot.parents[state.at], state.at)
                if state.resume
                else self.among(state.at, None)
            )
        active = (name for name, needs in self.bot.file.requires.items() if {*needs} <= state.contexts.keys())
        return [Wish(name) for name in active if name in self.examples] if state.contexts else ()

    def results(self, action: str) -> list[Mapping[str, Any]]:
        """What an action might return: variables that make each of the branches after it hold."""
        name = self.bot.actions[action]
        node = self.bot.nodes[name]
        following = [self.bot.nodes[child] for child in self.bot.children.get(name, ()) if not node.wait]
        ways = (way for case in (*node.cases, *following) for way in ways_of(case.when)[:1])
        found = (
            {
                use.name: use.value or "sample"
                for use in _sorted(way)
                if use.group == "variables" and use.name not in node.ask
            }
            for way in ways
        )
        return [*found] or [{}]

    def _filling(self, variable: str) -> list[Wish]:
        wishes = []
        for way in self.bot.file.fill[variable]:
            named = (
                *way.intent,
                *(constants_of(way.when, True) if way.when and "!=" not in way.when else ()),
            )
            marks = {
                name: sum(s.slot == way.slot for e in examples for s in e.slots)
                for name, examples in self.examples.items()
            }
            intents = [name for name in named if name in marks] or [name for name in marks if marks[name]]
            # Of several, the intent whose examples are most often such an answer.
            intent = max(intents, key=lambda name: marks[name] / len(self.examples[name]), default=None)
            wishes.append(Wish(intent, ((way.slot, None),) if way.slot else ()))
        return wishes

    def _opens(self, wish: Wish) -> bool:
        """False for an intent that only answers questions, such as `inform`, and is otherwise not understood."""
        if wish.values or wish.words or not wish.intent:
            return True
        heard = Understanding.given(wish.intent, language=self.language)
        message = Message(conversation="trial", text=self.examples[wish.intent][0].text[:MAX_TEXT])
        cue = Cue(message, datetime.fromtimestamp(UNDATED, UTC), "", heard, {})
        return Rehearsal(self.bot).turn(State(), cue).outcome != "fallback"

    def _requests(self) -> list[Wish]:
        top = dict.fromkeys(self.among(None, None))
        chatter = {*self.small_talk.values(), *self.bot.file.requires}
        # A bot may route every message through one node, or have no dialog at all.
        for choices in (top, map(Wish, self.examples)):
            if found := [wish for wish in choices if wish.intent and wish.intent not in chatter]:
                return [*filter(self._opens, found)] or found
        return [wish for wish in top if wish != Wish()] or [Wish()]

    def _among(self, parent: str | None, start: str | None) -> list[Wish]:
        names = self.bot.children.get(parent, [])
        return [wish for name in names[names.index(start) if start else 0 :] for wish in self.of(name)]

    def _of(self, name: str) -> list[Wish]:
        node = self.bot.nodes[name]
        if node.folder or node.disabled or node.fallback:
            return []
        wishes = list(dict.fromkeys(self._wishes(node.intent, node.when)))[:MAX_WISHES]
        if node.wait:
            return wishes
        # Its children try the same message, which may so have to say more.
        inner = [wish for wish in self.among(name, None) if wish != Wish()]
        return wishes + [
            Wish(wish.intent or more.intent, wish.values + more.values, more.words)
            for wish in wishes[:1]
            for more in inner[:MAX_WISHES]
            if not (wish.intent and more.intent)
        ]

    def _wishes(self, intents: Sequence[str], condition: str | None) -> Iterator[Wish]:
        reads_text = condition and (
            Use("scope", "text") in uses_of(condition, True) or any(calls_of(condition, "mentions"))
        )
        phrases = constants_of(condition, True) if condition and reads_text else ()
        words = next((phrase for phrase in phrases if phrase.replace(" ", "").isalnum()), "")
        for way in ways_of(condition):
            uses = _sorted(way)
            named = [
                str(use.value) for use in uses if (use.group, use.name) == ("scope", "intent") and use.value
            ]
            values = {use.name: use.value for use in uses if use.group in ("slots", "entities", "found")}
            if not (wanted := named[-1:] or intents):
                yield Wish(None, tuple(values.items()), words)
            for intent in wanted:
                family = (
                    [intent]
                    if intent in self.examples
                    else (n for n in self.examples if is_among(n, [intent]))
                )
                yield from (Wish(name, tuple(values.items()), words) for name in family)


def _sorted(way: Iterable[Any]) -> list[Use]:
    """In an order that no hash seed changes, in which a name's value comes after the bare name."""
    uses = (fact for fact in way if isinstance(fact, Use))
    return sorted(uses, key=lambda use: (use.group, use.name, use.value is not None, str(use.value)))
