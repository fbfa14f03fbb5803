import re
import textwrap
from datetime import UTC, datetime
from itertools import count

import pytest

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Message, Pending, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

NOW = datetime(2027, 1, 4, 10, 0, tzinfo=UTC)


class Project:
    """An imported project, and a conversation with it in which the test says what was understood."""

    def __init__(self, source, folder):
        self.report, self.folder = dimmi.import_bot(source, folder), folder
        self.bot, self.state = dimmi.read_bot(folder), State()
        self.yaml = (folder / "bot.yml").read_text(encoding="utf-8")
        self.losses = [f"{loss.where}: {loss.what}" for loss in self.report.losses]

    def send(self, intent, text="words", button=None, results=None, **slots):
        """The replies, joined by commas. `results` has the variables that each action returns."""
        found = tuple(
            Slot(0, 1, name, value, self.bot.entities.type_of(name))
            for name, values in slots.items()
            for value in (values if isinstance(values, list) else [values])
        )
        heard = Understanding(intent, 1.0, (Ranked(intent or "greet", 1.0),), found)
        message = Message(conversation="c", text=None if button else text, button=button)
        given = []
        while isinstance(turn := advance(self.bot, self.state, message, heard, NOW, "0", given), Pending):
            given.append((results or {}).get(turn.action, {}))
        assert turn.error is None
        self.turn, self.state = turn, turn.state
        return ", ".join(reply.text for reply in turn.replies)

    def talk(self, intents, **more):
        """The last replies of a new conversation."""
        self.state = State()
        return [self.send(intent, **more) for intent in intents.split()][-1]


def _spelt_out(kind, runs):
    """`greet hi; bye ciao` is two stories. A word in capitals is a response, and any other an intent."""
    lines = [f"{'stories' if kind == 'story' else 'rules'}:"]
    for run in runs.split(";"):
        lines += [f"- {kind}: {run.strip()}", "  steps:"]
        lines += (
            f"  - action: utter_{w.lower()}" if w.isupper() else f"  - intent: {w}" for w in run.split()
        )
    return "\n".join(lines)


@pytest.fixture
def project(tmp_path):
    """Imports a project. Unless `files` has others, each intent gets an example and `utter_x` says "x"."""
    numbers = count()

    def imported(domain="", data="", stories="", rules="", files=None):
        source = tmp_path / f"source{next(numbers)}"
        written = {
            "domain.yml": domain or "version: '3.1'\nintents: [greet]",
            "data/data.yml": data,
            "data/stories.yml": stories and _spelt_out("story", stories),
            "data/rules.yml": rules and _spelt_out("rule", rules),
            **(files or {}),
        }
        whole = "\n".join(filter(None, written.values()))
        intents = dict.fromkeys(["greet", *re.findall(r"intent: (\w+)", whole)])
        defined = re.findall(r"(utter_\w+):", whole)
        said = dict.fromkeys(name for name in re.findall(r"utter_\w+", whole) if name not in defined)
        usual = {
            "data/nlu.yml": "nlu:\n"
            + "".join(f"- {{intent: {i}, examples: [I say {i}]}}\n" for i in intents),
            "data/responses.yml": "responses:\n" + "".join(f"  {n}: [text: '{n[6:]}']\n" for n in said),
        }
        for name, text in (usual | written).items():
            if text:
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return Project(source, source.with_name(f"{source.name}-bot"))

    return imported
