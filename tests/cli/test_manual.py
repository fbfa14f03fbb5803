"""The manual's pages on bots are true, and describe the whole format."""

import re
from pathlib import Path

import pytest

import dimmi
from dimmi.bot import expressions, nodes, replies, schema
from dimmi.bot.fields import Part
from dimmi.bot.sandbox import LANGUAGE

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {
    name: (DOCS / f"{name}.md").read_text(encoding="utf-8")
    for name in ("bots", "dialogue", "forms", "replies", "repair", "expressions", "actions", "memory")
}


def block(page, kind):
    found = re.search(rf"^```{kind}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)
    return found[1] if found else ""


@pytest.fixture(scope="module")
def runtime(write_bot):
    folders = [write_bot(block(page, "yaml"), {"actions.py": block(page, "python")}, page) for page in PAGES]
    with dimmi.Runtime(folders) as runtime:
        yield runtime


@pytest.mark.parametrize("page", PAGES)
def test_the_example_bot_holds_the_conversation_below_it(runtime, page):
    chat = block(page, "text")
    messages = [dimmi.Message(conversation="c", text=text) for text in re.findall("you> (.*)", chat)]
    said = [str(reply) for message in messages for reply in runtime.send(page, message).turn.replies]
    assert said == re.findall("bot> (.*)", chat) != []


def test_every_key_filter_and_function_is_described():
    defined = (vars(nodes) | vars(replies) | vars(schema)).values()
    parts = [part for part in defined if isinstance(part, type) and issubclass(part, Part)]
    names = {key for part in parts for key in part.model_fields}
    names |= {*dimmi.Call.__dataclass_fields__, *dimmi.Result.__dataclass_fields__, *expressions.FUNCTIONS}
    names |= {name for name in LANGUAGE.filters if not name.startswith("_")}
    prose = re.sub(r"(?sm)^```.*?^```|``.*?``", "", "".join(PAGES.values()))
    assert names - set(re.findall(r"\w+", " ".join(re.findall("`([^`]+)`", prose)))) == set()
