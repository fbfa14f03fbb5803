import re
from datetime import UTC, datetime
from itertools import count

import pytest

import dimmi

MONDAY = datetime(2027, 3, 1, 9, 30, tzinfo=UTC).timestamp()


class Export:
    """Builds the files of an agent, as Dialogflow exports them."""

    def __init__(self, language="en", **settings):
        self.language, self.files = language, {"agent.json": {"language": language, **settings}}

    def entity(self, name, values, **fields):
        self.files[f"entities/{name}.json"] = {"name": name, **fields}
        entries = [{"value": value, "synonyms": synonyms} for value, synonyms in values.items()]
        self.files[f"entities/{name}_entries_{self.language}.json"] = entries

    def intent(
        self, name, phrases="", say=None, *, needs=(), opens=None, parameters=(), messages=(), **fields
    ):
        """`phrases` are divided by "|", and mark a parameter as [words](name)."""
        response = {
            "action": f"do.{name}",
            "resetContexts": fields.pop("resetContexts", False),
            "affectedContexts": [{"name": key, "lifespan": span} for key, span in (opens or {}).items()],
            "parameters": [{"value": f"${each['name']}", **each} for each in parameters],
            "messages": [*[{"type": 0, "lang": self.language, "speech": say}] * bool(say), *messages],
        }
        self.files[f"intents/{name}.json"] = {
            "name": name,
            "contexts": needs,
            "responses": [response],
            **fields,
        }
        self.phrases(name, phrases, self.language)

    def phrases(self, name, phrases, language):
        def data(phrase):
            pieces = re.findall(r"\[(.*?)\]\((.*?)\)|([^\[]+)", phrase)
            return [
                {"text": words, "alias": alias} if alias else {"text": plain}
                for words, alias, plain in pieces
            ]

        rows = [{"data": data(phrase)} for phrase in phrases.split("|") if phrase]
        self.files[f"intents/{name}_usersays_{language}.json"] = rows

    def required(self, name, kind, prompt):
        return {
            "name": name,
            "dataType": kind,
            "required": True,
            "prompts": [{"lang": self.language, "value": prompt}],
        }


@pytest.fixture(scope="session")
def export():
    return Export


@pytest.fixture(scope="session")
def converse():
    """`converse(runtime)` starts a conversation. It takes a text, and gives the texts of the replies."""
    numbers = count()

    def start(runtime):
        def say(text, **fields):
            message = dimmi.Message(conversation=say.conversation, text=text, **fields)
            say.turn = runtime.send("bot", message, at=MONDAY).turn
            return [reply.text for reply in say.turn.replies]

        say.conversation = str(next(numbers))
        return say

    return start
