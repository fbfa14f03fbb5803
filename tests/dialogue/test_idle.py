from datetime import timedelta

import pytest

BOT = """
    idle: %s
    welcome: Welcome.
    dialog:
      - intent: book
        ask: {name: {prompt: "Name?", keep: true}, city: "City?", street: "Street?"}
      - {fallback: true, say: "Pardon?"}
"""


def after_a_pause(talk_to, idle, minutes):
    talk = talk_to(BOT % idle)
    talk("book", "book", variables={"plan": "gold"})
    talk("Ada")
    talk.now += timedelta(minutes=9)
    talk("Turin")
    talk.now += timedelta(minutes=minutes)
    return talk


def test_idle_time_counts_from_the_last_message(talk_to):
    talk = after_a_pause(talk_to, 10, minutes=9)
    talk("Via Po")
    assert talk.state.variables["street"] == "Via Po"


@pytest.mark.parametrize(
    ("idle", "kept"),
    [
        (10, []),
        ("{minutes: 10, carry_over: name}", ["name"]),
        ("{minutes: 10, carry_over: all}", ["plan", "name", "city"]),
    ],
)
def test_an_idle_conversation_starts_afresh_with_what_it_carries_over(talk_to, idle, kept):
    talk = after_a_pause(talk_to, idle, minutes=11)
    assert talk("Via Po") == ["Welcome.", "Pardon?"]
    assert list(talk.state.variables) == kept
