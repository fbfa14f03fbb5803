"""The examples in the manual are true."""

import re
from pathlib import Path

import dimmi
from dimmi.bot.schema import BotFile, Choice, Node, Question

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")


def test_the_example_bot_holds_the_conversation_below_it(write_bot, dimmi_cli):
    yaml, code, chat = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    typed = "".join(re.findall(r"you> (.*\n)", chat))
    done = dimmi_cli("chat", write_bot(yaml, {"actions.py": code}), stdin=typed)
    assert done.stdout == re.sub(r"you> .*\n", "", chat)


def test_every_key_of_a_bot_is_described():
    keys = [key for part in (BotFile, Node, Question, Choice) for key in part.model_fields]
    assert [key for key in (*keys, *dimmi.Call.__slots__) if f"`{key}`" not in PAGE] == []
