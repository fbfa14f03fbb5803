"""What holds for any text at all."""

import json
import subprocess
import sys
import time
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dimmi.nlu.builtin import ENTITIES, english, find, italian, neutral
from dimmi.nlu.builtin.chart import phrases

NOW = datetime(2027, 1, 6, 10, 0, tzinfo=UTC)
TABLES = {"en": english.WORDS, "it": italian.WORDS, "xx": neutral.WORDS}
NUMERALS = (
    "0 1 5 12 24 31 99 007 2027 9999 1.5 11.30 23:59 3/4 29/02/2028 0000-00-00 5th one due 99999999999999"
)


def messages(language):
    """The grammar's own words in any order, which reaches far more rules than random letters do."""
    steps = (step for _, phrase, _ in phrases(TABLES[language]) for step in phrase.split())
    words = sorted({word for step in steps for word in step.strip("~?").split("|") if not word.isupper()})
    piece = st.sampled_from(words) | st.sampled_from(NUMERALS.split()) | st.text(st.characters(), max_size=3)
    return st.builds(str.join, st.sampled_from([" ", " ", "-", ""]), st.lists(piece, max_size=10))


@pytest.mark.parametrize("language", TABLES)
def test_mentions_are_ordered_apart_inside_the_text_and_json(language):
    @settings(max_examples=200, derandomize=True, deadline=None, database=None)
    @given(messages(language), st.sampled_from([None, *ENTITIES]))
    def check(text, expected):
        end = 0
        for mention in find(text, language, NOW, expected):
            assert end <= mention.start < mention.end <= len(text)
            assert mention.entity in ENTITIES
            json.dumps([mention.value, mention.details], allow_nan=False)
            end = mention.end

    check()


@pytest.mark.parametrize(
    "text",
    ["\ud800 one \udfff", "in 99999999999999 years", "in 99999999999999 hours", "9999-12-31 at midnight"],
)
def test_the_edges_of_unicode_and_of_the_calendar_raise_nothing(text):
    find(text, "en", NOW)


@pytest.mark.parametrize(
    "unit", ["1", "1-", "a.", "a@", "(1) ", "one point ", "1 hour ", "5 pm to ", "http://"]
)
def test_a_long_repetitive_message_takes_linear_time(unit):
    start = time.process_time()
    find((unit * 10_000)[:10_000], "en", NOW, "date")
    assert time.process_time() - start < 3  # Quadratic work would take minutes.


def test_importing_loads_no_grammar():
    code = "import sys, dimmi.nlu.builtin; sys.exit('dimmi.nlu.builtin.finder' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("language", "marks"), [("en", ",."), ("it", ".,")])
def test_an_amount_reads_back_as_it_was_written(language, marks):
    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.integers(0, 10**11), st.sampled_from(["{:,.2f}", "€{:,.2f}", "{:.2f} euro", "{:,.2f}%"]))
    def check(cents, form):
        text = form.format(cents / 100).translate(str.maketrans(",.", marks))
        assert [mention.value for mention in find(text, language, NOW)] == [cents / 100], text

    check()


@pytest.mark.parametrize(
    ("language", "form"),
    [("en", "%B %d, %Y at %I:%M %p"), ("en-GB", "%d/%m/%Y %H:%M"), ("it", "il %d.%m.%Y alle %H.%M")],
)
def test_a_moment_reads_back_as_it_was_written(language, form):
    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.datetimes(datetime(1900, 1, 1), datetime(2099, 12, 31)))  # noqa: DTZ001
    def check(moment):
        day, hour = find(text := moment.strftime(form), language, NOW)
        assert day.value == f"{moment:%Y-%m-%d}", text
        assert f"{moment:%H:%M}" in (hour.value, hour.details.get("alternative")), text

    check()
