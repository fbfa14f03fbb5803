import json
import re
from datetime import UTC, datetime
from itertools import count

import pytest

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.dialogue.state import Message, Pending, State
from dimmi.nlu.data import Ranked, Understanding
from dimmi.turn import Slot

NOW = datetime(2027, 1, 31, 14, 5, 9, tzinfo=UTC)


def _flattened(nodes, parent, ids):
    """Nested nodes as an export lists them: each names its parent and the sibling before it."""
    before = None
    for node in nodes:
        own = node.get("dialog_node") or f"node_{next(ids)}"
        yield from _flattened(node.get("children", ()), own, ids)
        written = {key: value for key, value in node.items() if key not in ("children", "say")}
        said = {"output": {"text": node["say"]}} if "say" in node else {}
        yield {"dialog_node": own, "parent": parent, "previous_sibling": before, **said, **written}
        before = own


class Skill:
    """An imported skill, and a conversation with it in which the test says what was understood."""

    def __init__(self, source, folder):
        self.report, self.folder = dimmi.import_bot(source, folder), folder
        self.bot, self.state = dimmi.read_bot(folder), State()
        self.yaml = (folder / "bot.yml").read_text(encoding="utf-8")

    def send(
        self, text="words", intent=None, confidence=1.0, button=None, variables=None, results=(), **entities
    ):
        found = tuple(
            Slot(place, place + len(str(value)), name, value, name)
            for name, values in entities.items()
            for value in (values if isinstance(values, list) else [values])
            for place in [max(0, text.find(str(value)))]
        )
        ranking = (Ranked(intent, confidence),) if intent else ()
        heard = Understanding(intent, confidence if intent else 0.0, ranking, entities=found)
        message = Message(conversation="c", text=None if button else text, button=button, variables=variables)
        self.turn = advance(self.bot, self.state, message, heard, NOW, "seed", results)
        if isinstance(self.turn, Pending):
            return self.turn
        assert self.turn.error is None
        self.state = self.turn.state
        return [reply.text for reply in self.turn.replies]


@pytest.fixture
def skill(tmp_path):
    """Imports `skill(*nodes, **other_keys)`. Every #intent that a node names gets an example."""
    folders = count()

    def imported(*nodes, wrap=lambda workspace: workspace, opened=True, **more):
        named = dict.fromkeys(["hello", *re.findall(r"#(\w+)", json.dumps(nodes))])
        workspace = {
            "intents": [{"intent": name, "examples": [{"text": f"I say {name}"}]} for name in named],
            "entities": [
                {
                    "entity": "city",
                    "values": [{"value": "Rome", "synonyms": ["Roma"]}, {"value": "New York"}],
                },
                *({"entity": f"sys-{kind}", "values": []} for kind in ("date", "time", "number")),
            ],
            "dialog_nodes": list(_flattened(nodes, None, count(1)))[::-1],
            **more,
        }
        (source := tmp_path / "skill.json").write_text(json.dumps(wrap(workspace)), encoding="utf-8")
        made = Skill(source, tmp_path / f"bot{next(folders)}")
        if opened:
            made.state = State(started=True)
        return made

    return imported
