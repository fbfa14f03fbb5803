"""What a tagger that has seen a handful of examples gets wrong, and the examples or the grammar put right."""

from datetime import UTC, datetime

import pytest

from dimmi.nlu.data import Context
from dimmi.nlu.entities import Recogniser
from dimmi.nlu.markup import read_markup
from dimmi.nlu.slots import SlotFiller
from dimmi.nlu.words import split_words

NOW = datetime(2027, 1, 5, 9, tzinfo=UTC)
TRIP = """
intents:
  trip: |
    a train from [Rome](origin) to [Milan](goal) for [two](seats)
    leave [tomorrow](day) at [9](time) and stay [3](nights) nights
    put it in the name of [Ann](name)
    I would like [ham](extra) [olives](extra)
  hours: [when are you open, what time do you close]
entities: {city: [Rome, Milan, Naples]}
slots: {origin: city, goal: city, seats: number, nights: number, day: date, time: time}
"""


@pytest.fixture(scope="module")
def trip(model_of):
    return model_of(TRIP)


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("on [3](seats) [March](day)", [("day", "2027-03-03")]),
        ("on [March](day) [3 at noon](time)", [("day", "2027-03-03"), ("time", "12:00")]),
        ("for [8](seats) pm", [("time", "20:00")]),
        ("for [2](seats) [March 3rd](day)", [("seats", 2), ("day", "2027-03-03")]),
        ("[7](seats) nights", [("nights", 7)]),
        ("under [50](seats) euros", []),
        ("for [3](time)", [("seats", 3)]),
        ("at [3](time)", [("time", "15:00")]),
        ("make it the [12th](time)", [("day", "2027-01-12")]),
        ("on 3 [March](origin)", [("day", "2027-03-03")]),
        ("to [Naples](origin)", [("goal", "Naples")]),
        ("near [Naples](origin)", [("origin", "Naples")]),
        ("for [John](name) [Smith on](name) [Friday](day)", [("name", "John Smith"), ("day", "2027-01-08")]),
        ("[check in](name) [tomorrow](day)", [("name", "check in"), ("day", "2027-01-06")]),
        ("[log in at](name) [9 am](time)", [("name", "log in"), ("time", "09:00")]),
        ("for Paolo De [Santis, thanks](name)", [("name", "Paolo De Santis")]),
        ("for [Mr O](name)'[Neil](name)", [("name", "Mr O'Neil")]),
        ("for [Minh Le](name) [Friday](day)", [("name", "Minh Le"), ("day", "2027-01-08")]),
        ("for [Terminal](name) [5](seats) at noon", [("name", "Terminal 5"), ("time", "12:00")]),
        ("[send the](name) report at 19:30", [("name", "send the report"), ("time", "19:30")]),
        ("at [19](time):[30 with](name) us", [("time", "19:30")]),
        ("it is urgent, [thanks](name)", []),
        ("[tonight](day)", [("day", "2027-01-05")]),
        ("[one](seats) way", []),
        ("for [Ann](name). My train", [("name", "Ann")]),
        ("A TRAIN FOR [ANN](name) NOW", [("name", "ANN")]),
        ("for [LA](name) with us", [("name", "LA")]),
        ("on [June](name) 12", [("day", "2027-06-12")]),
        ("in the name of [June](name)", [("name", "June")]),
        ("[tuna](extra) [onions](extra)", [("extra", "tuna"), ("extra", "onions")]),
    ],
)
def test_a_taggers_slip_gives_way_to_what_is_plain(trip, tagged, expected):
    text, spans = read_markup(tagged)
    words, recogniser = split_words(text), Recogniser(trip.entities)
    found = recogniser.find(text, words, "en", NOW)
    filler = SlotFiller(text, words, found, Context(), "en", NOW, recogniser, trip.facts)
    assert [(slot.slot, slot.value) for slot in filler.fill(spans, "trip")] == expected


def test_two_examples_are_enough_to_tell_a_date_from_a_number(model_of):
    model = model_of("""
        intents:
          book: ["a table for [two](people) please", "do you have room for us [tomorrow](day)"]
          hours: [when are you open, what time do you close]
        slots: {people: number, day: date}
    """)
    for text in ("a table for four on 3 March", "a table at 8pm for 4 on March 3", "a table for 4 March 3rd"):
        heard = model.parse(text, now=NOW)
        assert [(slot.slot, slot.value) for slot in heard.slots] == [("people", 4), ("day", "2027-03-03")]
