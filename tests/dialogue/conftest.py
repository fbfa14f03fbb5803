import textwrap
from datetime import UTC, datetime

import pytest

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Pending, State
from dimmi.nlu.data import Ranked
from dimmi.turn import Slot

INTENTS = "intents: {book: book, hours: hours, help: help, yes: yes, no: no}\n"
NOW = datetime(2027, 3, 1, 9, 30, tzinfo=UTC)


class Talk:
    """A conversation with the engine alone. The test says what each message is understood as."""

    def __init__(self, bot, actions):
        self.bot, self.actions, self.state, self.calls = bot, actions, State(), []
        self.now, self.seed = NOW, "seed"

    def __call__(
        self, text=None, intent=None, *, confidence=0.9, slots=None, entities=None, ranking=(), **fields
    ):
        """The texts of the replies. `slots` and `entities` are {name: (words, value)}."""

        def found(values, typed):
            return tuple(
                Slot(start := text.index(words), start + len(words), name, value, typed(name), *details)
                for name, (words, value, *details) in (values or {}).items()
            )

        language = fields.get("language", self.bot.file.language[0])
        named, ranked = found(slots, self.bot.entities.type_of), tuple(Ranked(*each) for each in ranking)
        heard = dimmi.Understanding(
            intent, confidence, ranked, named, found(entities, str), language=language
        )
        message, results = dimmi.Message(conversation="c", text=text, **fields), []
        while isinstance(
            step := advance(self.bot, self.state, message, heard, self.now, self.seed, results), Pending
        ):
            self.calls.append(step)
            results.append(self.actions[step.action])
        self.turn, self.state = step, step.state
        return [reply.text for reply in step.replies]


@pytest.fixture
def talk_to(write_bot):
    """`talk_to(yaml, action=result)`. Every such bot has the intents above, and does not disclose unless told to."""

    def talk(yaml, **actions):
        quiet = "" if "disclose:" in yaml else "disclose: false\n"
        return Talk(dimmi.read_bot(write_bot(INTENTS + quiet + textwrap.dedent(yaml))), actions)

    return talk
