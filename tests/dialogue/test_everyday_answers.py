"""What forms make of the things that people type, with a model that has seen four examples."""

import textwrap

import pytest

import dimmi

BOT = """
    intents:
      book:
        - a table for [two](people) please
        - do you have room for us [tomorrow](day)
        - table for [4](people) at [8 pm](time)
      stay: [I need a room, book a room]
      meet: [schedule a meeting, set up a call]
      hours: [when are you open, what time do you close]
    dialog:
      - intent: book
        ask:
          people: {type: number, prompt: "People?"}
          day: {type: date, prompt: "When?"}
          time: {type: time, prompt: "Time?"}
          name: Name?
        confirm: Right?
      - intent: stay
        ask:
          start: {type: date, prompt: "From?"}
          end: {type: date, prompt: "Until?"}
      - intent: meet
        ask:
          first: {type: time, prompt: "In at?", valid: "first >= '08:30'"}
          last: {type: time, prompt: "Out at?"}
"""
DAY = "for 4|10 March 2031"
TIME = f"{DAY}|8pm"
STAY = "I need a room|10 March 2031"
MEET = "schedule a meeting"


@pytest.fixture(scope="module")
def variables_after(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everyday") / "bot"
    folder.mkdir()
    (folder / "bot.yml").write_text(textwrap.dedent(BOT), encoding="utf-8")

    def talk(texts):
        opening = [] if texts.startswith((STAY, MEET)) else ["I want a table please"]
        messages = (
            dimmi.Message(conversation=texts[:150], text=text) for text in [*opening, *texts.split("|")]
        )
        return [runtime.send("bot", message) for message in messages][-1].variables

    with dimmi.Runtime(folder) as runtime:
        yield talk


@pytest.mark.parametrize(
    ("texts", "people"),
    [
        ("2 adults and 2 kids", None),
        ("two adults, one child", None),
        ("me and 3 friends", None),
        ("a few", None),
        ("2 tables for 6 people", 6),
        ("for 6, 4 adults and 2 kids", 6),
        ("for 8, 2 people are vegan", 8),
        ("4 adults and one highchair", 4),
        (f"{DAY}|8 pm, with 2 highchairs", 4),
        (f"{DAY}|do you have parking for 2 cars?", 4),
        (f"{DAY}|6 works for us", 4),
        (f"{DAY}|actually on 12", 4),
        (f"{DAY}|actually 12", 12),
        (f"{TIME}|10115", 4),
        (f"{TIME}|we are 5", 5),
        (f"{DAY}|8pm, but we are 6 now", 6),
        (f"{DAY}|8pm for 5 people", 5),
        (f"{TIME}|Ann|yes, 3", 3),
        (f"{TIME}|Ann|change the name to Bea and make it 6 people", 6),
        (f"{TIME}|Ann|yes, and 1 highchair please", 4),
    ],
)
def test_a_number_is_taken_only_for_what_it_counts(variables_after, texts, people):
    assert variables_after(texts).get("people") == people


@pytest.mark.parametrize(
    ("texts", "slot", "value"),
    [
        ("for 4|next week", "day", None),
        ("for 4|tomorrow evening", "time", None),
        ("for 4|tomorrow evening|8", "time", "20:00"),
        ("for 4|1 May 2031 doesn't work, 2 May 2031", "day", "2031-05-02"),
        (f"{DAY}|no, the 12th", "day", "2031-03-12"),
        (f"{DAY}|12 March 2031 at 8pm", "day", "2031-03-12"),
        (f"{DAY}|can I come on 12 March 2031?", "day", "2031-03-12"),
        (f"{TIME}|I will come on 12 March 2031", "day", "2031-03-12"),
        (f"{DAY}|in the evening|the evening", "time", "18:00"),
        (f"{DAY}|no, the 28th", "day", "2031-03-28"),
        ("for 4|30 March 2031|no, the 1st", "day", "2031-04-01"),
        (f"{TIME}|no, on the second", "day", "2031-03-02"),
        (f"{TIME}|no, at 9", "time", "21:00"),
        (f"{TIME}|no, at 9am", "time", "09:00"),
        (f"{DAY}|7am|no, at 2", "time", "14:00"),
        (f"{TIME}|Ann|change the time|9", "time", "21:00"),
        (f"{TIME}|Ann|yes|no, the 12th", "day", "2031-03-12"),
        (f"{STAY}|the 12th", "end", "2031-03-12"),
        (f"{STAY}|the 2nd", "end", "2031-04-02"),
        (f"{STAY}|Friday", "end", "2031-03-14"),
        (f"{MEET}|8", "first", "20:00"),
        (f"{MEET}|9|6", "last", "18:00"),
        (f"{MEET}|3 pm|7", "last", "19:00"),
    ],
)
def test_a_day_or_an_hour_is_read_by_what_came_before(variables_after, texts, slot, value):
    assert variables_after(texts).get(slot) == value


def test_thousands_of_figures_are_one_answer_like_any_other(variables_after):
    assert variables_after(f"{DAY}|8pm {'2 ' * 4990}")["time"] == "20:00"  # Each with each would never end.


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("put it under Smith please", "Smith"),
        ("Smith, and we need a highchair", "Smith"),
        ("April Jones", "April Jones"),
        ("Group 4", "Group 4"),
        ("why do you need my name", None),
        ("thanks", None),
        ("Ann|change the name to Bea Lee", "Bea Lee"),
    ],
)
def test_an_open_answer_is_the_name_alone_and_changes_nothing_else(variables_after, text, name):
    variables = variables_after(f"{TIME}|{text}")
    assert (variables.get("name"), variables["people"], variables["day"]) == (name, 4, "2031-03-10")
