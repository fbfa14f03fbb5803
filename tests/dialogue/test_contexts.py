"""Intents that need a context, with the real NLU."""

import pytest

import dimmi

BOT = """
    disclose: false
    repair: false
    intents:
      tea: [I want tea, a cup of tea]
      cake: [I want cake, a slice of cake]
      milk_yes: [yes, sure, of course]
      cream_yes: [yes, sure, of course]
      sugar: [with sugar, make it sweet]
    requires: {milk_yes: tea, cream_yes: cake, sugar: tea}
    dialog:
      - {intent: tea, contexts: {tea: 2, cake: 0}, say: "Milk?"}
      - {intent: cake, contexts: {cake: 1, tea: 0}, say: "Cream?"}
      - {intent: milk_yes}
      - {intent: cream_yes, ask: {spoons: {type: number, prompt: "How many spoons?"}}}
      - {intent: sugar}
"""


@pytest.fixture(scope="module")
def runtime(write_bot):
    with dimmi.Runtime([write_bot(BOT)]) as runtime:
        yield runtime


@pytest.mark.parametrize(
    "turns",
    [
        {"yes": None, "make it sweet": None},
        {"I want tea": "tea", "yes": "milk_yes", "with sugar": "sugar", "sure": None},
        {"I want cake": "cake", "yes, of course": "cream_yes", "two": "cream_yes"},
        {"I want cake": "cake", "I want tea": "tea", "yes, sure": "milk_yes"},
    ],
    ids=["no context", "two messages", "a form outlasts it", "ended by another node"],
)
def test_an_intent_is_heard_only_while_its_context_lasts(runtime, turns):
    messages = (dimmi.Message(conversation=str(turns), text=text) for text in turns)
    assert [runtime.send("bot", message).turn.intent for message in messages] == list(turns.values())
