"""What each way of writing resolves to, on Wednesday 6 January 2027 at 10:00 in Rome."""

import unicodedata
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from dimmi.nlu.builtin import find

ROME = ZoneInfo("Europe/Rome")
NOW = datetime(2027, 1, 6, 10, 0, tzinfo=ROME)


def read(text, language="en", expected=None, now=NOW):
    return [(text[m.start : m.end], m.entity, m.value) for m in find(text, language, now, expected)]


def only(text, language="en", expected=None, now=NOW):
    (mention,) = find(text, language, now, expected)
    return mention


@pytest.mark.parametrize(
    ("language", "text", "entity", "value"),
    [
        ("en", "twenty-one", "number", 21),
        ("en", "a hundred and five", "number", 105),
        ("en", "three point five", "number", 3.5),
        ("en", "a dozen", "number", 12),
        ("en", "half a dozen", "number", 6),
        ("en", "1.5 million", "number", 1_500_000),
        ("en", "it is -5 outside", "number", -5),
        ("en", "a table for one", "number", 1),
        ("en", "5kg", "number", 5),
        ("en", "at 12 Mill Road", "number", 12),
        ("en", "1,500", "number", 1500),
        ("en", "1.500", "number", 1.5),
        ("it", "1.500", "number", 1500),
        ("it", "1,500", "number", 1.5),
        ("it", "1.234,5", "number", 1234.5),
        ("it", "VENTITRÉ", "number", 23),
        ("it", "due milioni e mezzo", "number", 2_500_000),
        ("it", "siamo in sei", "number", 6),
        ("it", "più o meno 5", "number", 5),
        ("it", "le 5 pizze", "number", 5),
        ("fr", "vingt et un", "number", 21),
        ("de", "fünf", "number", 5),
        ("zh", "我要3个", "number", 3),
        ("en", "the second one", "ordinal", 2),
        ("en", "on the 21st floor", "ordinal", 21),
        ("it", "il 3° piano", "ordinal", 3),
        ("it", "la prima", "ordinal", 1),
        ("en", "12.5%", "percentage", 12.5),
        ("it", "venti per cento", "percentage", 20),
        ("en", "write to Ada.L@Example.com.", "email", "Ada.L@example.com"),
        ("en", "see (https://example.org/a?b=1).", "url", "https://example.org/a?b=1"),
        ("it", "su comune.example.it", "url", "comune.example.it"),
        ("en", "+44 (0)20 7946 0958", "phone", "+442079460958"),
        ("en", "(415) 555-0132", "phone", "4155550132"),
        ("en", "call me on 5550132", "phone", "5550132"),
        ("it", "333 123 4567", "phone", "3331234567"),
        ("en", "tell me if the phone costs 1000000", "number", 1_000_000),
        ("en", "order 1234567890", "number", 1234567890),
    ],
)
def test_plain_values(language, text, entity, value):
    mention = only(text, language)
    assert (mention.entity, mention.value, type(mention.value)) == (entity, value, type(value))


@pytest.mark.parametrize(
    ("language", "text", "value", "currency"),
    [
        ("en", "$1,200.50", 1200.5, "USD"),
        ("en-CA", "20 dollars", 20, "CAD"),
        ("en-CA", "20 USD", 20, "USD"),
        ("en", "five pounds and 20 pence", 5.2, "GBP"),
        ("en", "€3k", 3000, "EUR"),
        ("en", "50 cents", 0.5, None),
        ("it", "15 euro e 50", 15.5, "EUR"),
        ("it", "un milione di euro", 1_000_000, "EUR"),
        ("pl", "9,99 €", 9.99, "EUR"),
    ],
)
def test_money(language, text, value, currency):
    mention = only(text, language)
    assert (mention.entity, mention.value, mention.details) == ("money", value, {"currency": currency})


@pytest.mark.parametrize(
    ("language", "text", "seconds", "amount", "unit"),
    [
        ("en", "half an hour", 1800, 0.5, "hour"),
        ("en", "one hour", 3600, 1, "hour"),
        ("en", "an hour and a half", 5400, 1.5, "hour"),
        ("en", "two and a half days", 216_000, 2.5, "day"),
        ("en", "1h30", 5400, 90, "minute"),
        ("en", "2 hours and 15 minutes", 8100, 135, "minute"),
        ("en", "a 30-minute call", 1800, 30, "minute"),
        ("en", "3 nights", 259_200, 3, "night"),
        ("it", "un'ora", 3600, 1, "hour"),
        ("it", "mezz’ora", 1800, 0.5, "hour"),
        ("it", "tre quarti d'ora", 2700, 0.75, "hour"),
        ("it", "sei mesi", 15_552_000, 6, "month"),
    ],
)
def test_durations(language, text, seconds, amount, unit):
    mention = only(text, language)
    assert (mention.entity, mention.value) == ("duration", seconds)
    assert mention.details == {"amount": amount, "unit": unit}


@pytest.mark.parametrize(
    ("language", "text", "first", "end", "grain"),
    [
        ("en", "the day after tomorrow", "2027-01-08", None, "day"),
        ("en", "FRIDAY", "2027-01-08", None, "day"),
        ("en", "last Wednesday", "2026-12-30", None, "day"),
        ("en", "this Wednesday", "2027-01-06", None, "day"),
        ("en", "Friday next week", "2027-01-15", None, "day"),
        ("en", "on sat", "2027-01-09", None, "day"),
        ("en", "3 days ago", "2027-01-03", None, "day"),
        ("en", "January 5th", "2028-01-05", None, "day"),
        ("en", "the twenty-first of May, 2030", "2030-05-21", None, "day"),
        ("en", "29 February", "2028-02-29", None, "day"),
        ("en", "on the 5th", "2027-02-05", None, "day"),
        ("en", "3rd of next month", "2027-02-03", None, "day"),
        ("en", "the last Friday of March", "2027-03-26", None, "day"),
        ("en", "the end of the month", "2027-01-31", None, "day"),
        ("en", "Christmas Eve", "2027-12-24", None, "day"),
        ("en", "next week", "2027-01-11", "2027-01-17", "week"),
        ("en", "this weekend", "2027-01-09", "2027-01-10", "day"),
        ("en", "last month", "2026-12-01", "2026-12-31", "month"),
        ("en", "in May", "2027-05-01", "2027-05-31", "month"),
        ("en", "next quarter", "2027-04-01", "2027-06-30", "quarter"),
        ("en", "in 2028", "2028-01-01", "2028-12-31", "year"),
        ("en", "the last 7 days", "2026-12-31", "2027-01-06", "day"),
        ("en", "from Monday to Friday", "2027-01-11", "2027-01-15", "day"),
        ("en", "3-5 March", "2027-03-03", "2027-03-05", "day"),
        ("en", "March 3-5, 2029", "2029-03-03", "2029-03-05", "day"),
        ("en", "from 28 December to 3 January", "2027-12-28", "2028-01-03", "day"),
        ("en", "between 1 January and 10 January", "2027-01-01", "2027-01-10", "day"),
        ("it", "lunedi prossimo", "2027-01-11", None, "day"),
        ("it", "venerdì scorso", "2027-01-01", None, "day"),
        ("it", "fra due settimane", "2027-01-20", None, "day"),
        ("it", "l'altro ieri", "2027-01-04", None, "day"),
        ("it", "il primo maggio", "2027-05-01", None, "day"),
        ("it", "giovedì 14", "2027-01-14", None, "day"),
        ("it", "il 3/4", "2027-04-03", None, "day"),
        ("it", "l'anno scorso", "2026-01-01", "2026-12-31", "year"),
        ("it", "dal 3 al 5 marzo", "2027-03-03", "2027-03-05", "day"),
        ("it", "dal 28 al 2 marzo", "2027-02-28", "2027-03-02", "day"),
        ("it", "dal 10 al 12", "2027-01-10", "2027-01-12", "day"),
        ("ja", "2027-03-04", "2027-03-04", None, "day"),
    ],
)
def test_dates(language, text, first, end, grain):
    mention = only(text, language)
    assert (mention.entity, mention.value) == ("date", first)
    assert (mention.details.get("end"), mention.details["grain"]) == (end, grain)


@pytest.mark.parametrize(
    ("language", "text", "value", "alternative"),
    [
        ("it", "01/02/2027", "2027-02-01", None),
        ("en-GB", "01/02/2027", "2027-02-01", None),
        ("en_US", "01/02/27", "2027-01-02", None),
        ("en", "01/02/2027", "2027-01-02", "2027-02-01"),
        ("en", "25/12/1980", "1980-12-25", None),
        ("de", "01.02.2027", "2027-02-01", "2027-01-02"),
        ("en", "next Friday", "2027-01-08", "2027-01-15"),
        ("en", "Wednesday", "2027-01-13", "2027-01-06"),
        ("en", "Monday 2 March", "2027-03-02", "2027-03-01"),
        ("en", "at 4", "16:00", "04:00"),
        ("en", "at 8", "08:00", "20:00"),
        ("en", "dinner at 8", "20:00", "08:00"),
        ("en", "04:30", "04:30", None),
        ("fr", "4:30", "04:30", None),
    ],
)
def test_a_second_reading_is_reported(language, text, value, alternative):
    mention = only(text, language)
    assert (mention.value, mention.details.get("alternative")) == (value, alternative)


@pytest.mark.parametrize(
    ("language", "text", "value", "end"),
    [
        ("en", "5 p.m.", "17:00", None),
        ("en", "12am", "00:00", None),
        ("en", "one pm", "13:00", None),
        ("en", "quarter past 3", "15:15", None),
        ("en", "at ten to six", "17:50", None),
        ("en", "seven thirty in the evening", "19:30", None),
        ("en", "11 at night", "23:00", None),
        ("en", "9 o'clock", "09:00", None),
        ("en", "in 20 minutes", "10:20", None),
        ("en", "between 3 and 5 pm", "15:00", "17:00"),
        ("en", "from 11 to 2pm", "11:00", "14:00"),
        ("en", "10pm-2am", "22:00", "02:00"),
        ("it", "le tre e mezza", "15:30", None),
        ("it", "l'una e un quarto", "13:15", None),
        ("it", "alle sei meno dieci", "17:50", None),
        ("it", "alle venti e cinque", "20:05", None),
        ("it", "mezzogiorno", "12:00", None),
        ("it", "alle 8 di sera", "20:00", None),
        ("it", "tra un quarto d'ora", "10:15", None),
        ("it", "dalle 9 alle 18", "09:00", "18:00"),
        ("it", "stasera", "18:00", "00:00"),
    ],
)
def test_times(language, text, value, end):
    mention = only(text, language)
    assert (mention.entity, mention.value, mention.details.get("end")) == ("time", value, end)


@pytest.mark.parametrize(
    ("language", "text", "moments"),
    [
        ("it", "dopodomani alle 11.30", ["2027-01-08T11:30:00+01:00"]),
        ("it", "domani sera alle 8", ["2027-01-07T20:00:00+01:00"]),
        ("it", "domattina", ["2027-01-07T06:00:00+01:00"]),
        ("en", "tomorrow morning", ["2027-01-07T06:00:00+01:00"]),
        ("en", "9am", ["2027-01-07T09:00:00+01:00"]),
        ("en", "today at 8", ["2027-01-06T20:00:00+01:00"]),
        ("en", "tonight at 1", ["2027-01-07T01:00:00+01:00"]),
        ("en", "Friday at midnight", ["2027-01-09T00:00:00+01:00"]),
        ("en", "2027-07-01T15:00", ["2027-07-01T15:00:00+02:00"]),
        ("en", "28 March at 2:30 am", ["2027-03-28T03:30:00+02:00"]),
        ("en", "5pm on Friday, 6pm on Monday", ["2027-01-08T17:00:00+01:00", "2027-01-11T18:00:00+01:00"]),
    ],
)
def test_a_time_is_placed_on_the_calendar(language, text, moments):
    assert [m.details["at"] for m in find(text, language, NOW) if m.entity == "time"] == moments


def test_hours_from_now_are_elapsed_hours_when_the_clocks_change():
    spring = datetime(2027, 3, 28, 1, 30, tzinfo=ROME)
    autumn = datetime(2027, 10, 31, 1, 30, tzinfo=ROME)
    assert only("in 2 hours", now=spring).details["at"] == "2027-03-28T04:30:00+02:00"
    assert only("in 2 hours", now=autumn).details["at"] == "2027-10-31T02:30:00+01:00"


def test_just_after_midnight_days_are_local():
    late = datetime(2027, 1, 6, 0, 30, tzinfo=ROME)
    assert only("tomorrow", now=late).value == "2027-01-07"
    assert find("stanotte alle 3", "it", late)[-1].details["at"] == "2027-01-06T03:00:00+01:00"


def test_a_month_from_the_31st_is_the_last_day_of_a_shorter_month():
    assert only("in a month", now=datetime(2027, 1, 31, tzinfo=ROME)).value == "2027-02-28"


@pytest.mark.parametrize(
    ("language", "text", "mentions"),
    [
        ("it", "2 pizze a 15 euro", [("2", "number", 2), ("15 euro", "money", 15)]),
        ("it", "dopodomani alle 11.30", [("dopodomani", "date", "2027-01-08"), ("11.30", "time", "11:30")]),
        ("it", "tavolo da 2 alle 20:30", [("2", "number", 2), ("20:30", "time", "20:30")]),
        ("en", "2 $15 pizzas", [("2", "number", 2), ("$15", "money", 15)]),
        ("en", "tonight at 8", [("tonight", "date", "2027-01-06"), ("8", "time", "20:00")]),
        ("en", "5 March 10 am", [("5 March", "date", "2027-03-05"), ("10 am", "time", "10:00")]),
        ("en", "1,2,3", [("1", "number", 1), ("2", "number", 2), ("3", "number", 3)]),
        ("en", "monday@example.com", [("monday@example.com", "email", "monday@example.com")]),
        ("en", "2 may be enough", [("2", "number", 2)]),
    ],
)
def test_neighbours_are_told_apart(language, text, mentions):
    assert read(text, language) == mentions


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_count_code_points_of_the_untouched_text(form):
    monday = unicodedata.normalize(form, "LUNEDÌ")
    assert read(f"👍🏽 İ {monday}!", "it") == [(monday, "date", "2027-01-11")]


def test_leading_zeros_stay_available():
    mention = only("00184", "it")
    assert (mention.value, mention.details) == (184, {"text": "00184"})


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", "may I see the menu; one moment; which one; wait a second; I sat; the red one please; oh no"),
        ("en", "A12B; XY-12; 1.5th; version 1.2.3; open 24/7"),
        (
            "en",
            "twice a day; good morning; night mode; thanks.it works",
        ),
        ("en", "31 February; 29 February 2027; March 32; 2027-13-01; 13/13/2027; 25:00; ; ???"),
        ("it", "sei un robot?; ora; prima; una pizza; dove sei ora; un secondo; secondo me; buona sera"),
        ("it", "12/25/2027; 31 aprile"),
        ("fr", "un café"),
    ],
)
def test_no_false_alarms(language, texts):
    assert {text: found for text in texts.split("; ") if (found := read(text, language))} == {}


@pytest.mark.parametrize(
    ("language", "text", "expected", "value"),
    [
        ("en", "4", "time", "16:00"),
        ("en", "4", "number", 4),
        ("en", "930", "time", "09:30"),
        ("en", "now", "time", "10:00"),
        ("en", "may", "date", "2027-05-01"),
        ("en", "the 5th", "date", "2027-02-05"),
        ("en", "tonight", "date", "2027-01-06"),
        ("en", "15", "money", 15),
        ("en", "15", "percentage", 15),
        ("en", "second", "ordinal", 2),
        ("en", "one second", "duration", 1),
        ("en", "555 0132", "phone", "5550132"),
        ("en", "example.shop", "url", "example.shop"),
        ("en", "none", "number", 0),
        ("en", "no kids, thanks", "number", 0),
        ("it", "nessuno", "number", 0),
        ("it", "sei", "number", 6),
        ("it", "una pizza", "number", 1),
        ("it", "tre e mezza", "time", "15:30"),
    ],
)
def test_the_pending_question_settles_a_bare_answer(language, text, expected, value):
    mention = only(text, language, expected)
    assert (mention.entity, mention.value) == (expected, value)


def test_the_pending_question_does_not_overrule_clear_words():
    assert read("a table for 4", expected="number") == [("4", "number", 4)]
    assert read("may I come today", expected="date") == [("today", "date", "2027-01-06")]
    assert read("for 2 people", expected="time") == [("2", "number", 2)]
    for text in ("one moment", "none of your business", "no"):
        assert read(text, expected="number") == []
    assert read("none") == read("nessun problema", "it", expected="number") == []
    for text in ("sei un robot?", "a che ora aprite?", "non so l'ora"):
        assert read(text, "it", expected="time") == []
    assert [found[:2] for found in read("ora", "it", expected="time")] == [("ora", "time")]
