import unicodedata
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest


def values(heard):
    return {slot.slot: slot.value for slot in heard.slots}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a train from Naples to Turin please", {"from": "Naples", "to": "Turin"}),
        ("I must go to Naples from Turin", {"from": "Turin", "to": "Naples"}),
        ("trains to the eternal city from MILANO", {"from": "Milan", "to": "Rome"}),
        ("I need a train to Reggio Calabria", {"to": "Reggio Calabria"}),
        ("I need a train to Bolonga", {"to": "Bologna"}),
        ("is it raining in Bologna", {"city": "Bologna"}),
        ("book four seats to Rome", {"people": 4, "to": "Rome"}),
        ("I need the invoice of qq1111", {"booking": "qq1111"}),
    ],
)
def test_values_get_their_roles_and_their_listed_names(travel, text, expected):
    assert values(travel.parse(text)) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_are_those_of_the_untouched_text(travel, form):
    text = unicodedata.normalize(form, "👍🏽 İ need a train to Forlì")
    [slot] = travel.parse(text).slots
    assert (text[slot.start : slot.end], slot.value) == (unicodedata.normalize(form, "Forlì"), "Forlì")


def test_a_value_is_not_found_inside_a_word(travel):
    assert travel.parse("what is the weather like in Romania").entities == ()


def test_a_value_is_found_without_spaces(travel):
    [slot] = travel.parse("我想去广州").slots
    assert (slot.start, slot.end, slot.value) == (3, 5, "广州")


def test_what_two_finders_see_is_one_value_of_the_declared_type(travel):
    [slot] = travel.parse("send my receipt to rome.2027@example.net please").slots
    assert (slot.slot, slot.entity, slot.value) == ("address", "email", "rome.2027@example.net")


def test_tomorrow_counts_from_the_users_own_day(travel):
    now = datetime(2027, 3, 1, 0, 30, tzinfo=ZoneInfo("Europe/Rome"))
    assert values(travel.parse("will it rain tomorrow", now=now)) == {"day": "2027-03-02"}


def test_a_list_supplied_at_run_time_holds_for_that_call_alone(travel):
    lists = {"city": {"Oulx": ["the mountains"]}}
    assert values(travel.parse("a train to the mountains", lists=lists)) == {"to": "Oulx"}
    assert travel.parse("a train to the mountains").entities == ()


def test_a_list_of_100000_values_finds_one_that_no_example_has(travel):
    lists = {"city": {f"San {number} Alto": [] for number in range(100_000)}}
    assert values(travel.parse("a train to san 99998 alto", lists=lists)) == {"to": "San 99998 Alto"}


def test_of_overlapping_values_the_longest_wins_then_the_bots_own(model_of):
    model = model_of(r"""
        entities: {film: [Friday the 13th, "1917"], city: [York, New York]}
        """)
    found = model.parse("Friday the 13th or 1917 in New York on Friday").entities
    assert [(each.entity, each.start) for each in found] == [
        ("film", 0),
        ("film", 19),
        ("city", 27),
        ("date", 39),
    ]


def test_a_slot_without_a_list_takes_words_that_it_has_never_seen(model_of):
    model = model_of("""
        intents:
          play: |
            play [Yellow Moon](song) by [Ada Stone](artist)
            put on [Slow River](song)
            I want to hear [Night Train Blues](song) by [The Owls](artist)
            play something by [Marco Neri](artist)
            can you play [Paper Boats](song) please
            any music by [Lena](artist) would do
          stop: [stop the music, pause it, silence please]
        """)
    assert values(model.parse("play Glass Garden by Tom Field")) == {
        "song": "Glass Garden",
        "artist": "Tom Field",
    }


def test_a_pattern_that_backtracks_cannot_hang_a_message(model_of):
    model = model_of("patterns: {code: '(?x) (a|aa)+ b  # a comment'}\n")
    assert model.parse("a" * 5000 + "c").entities == ()
    assert model.parse("it is aab").entities[0].value == "aab"
