from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from dimmi.nlu.markup import escaped, read_markup

SIGNS = st.lists(st.sampled_from([*"[]():\\{ aè👍", "](", "[a](b)"]), max_size=10).map("".join)
WORDS = st.text("aè👍(): ", min_size=1, max_size=4).map(lambda text: text.strip() or "a")
SEEDED = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@SEEDED
@given(st.lists(st.tuples(SIGNS, WORDS), max_size=3), SIGNS)
def test_any_text_with_any_marks_reads_back(parts, end):
    text, slots = read_markup(
        "".join(f"{escaped(plain)}[{words}](x)" for plain, words in parts) + escaped(end)
    )
    assert text == "".join(plain + words for plain, words in parts) + end
    assert [(text[slot.start : slot.end], slot.slot) for slot in slots] == [
        (words, "x") for _, words in parts
    ]


@SEEDED
@given(SIGNS)
def test_any_line_is_refused_or_has_its_slots_apart_and_inside(line):
    with suppress(ValueError):
        text, slots = read_markup(line)
        edges = [0, *(edge for slot in slots for edge in (slot.start, slot.end)), len(text)]
        assert edges == sorted(edges)
        assert all(text[slot.start : slot.end].strip() and slot.slot for slot in slots)
