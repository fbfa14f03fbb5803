from hypothesis import given, settings
from hypothesis import strategies as st

from dimmi.bot.markdown import to_html
from dimmi.channels.fitting import Limits, pages
from dimmi.channels.spans import Span, disarmed, spans_of, split, text_of
from dimmi.turn import Button, Reply

from .doubles import units

SMALL = Limits(text=40, buttons=3, label=8, value=64, text_with_buttons=20)
words = st.lists(
    st.sampled_from([*"ab .\n😀<&*_`\u0301", "**", "\n\n", "[a](https://b.it)"]), max_size=200
).map("".join)


@settings(max_examples=100, deadline=None)
@given(words, st.lists(st.text("aè😀", min_size=1, max_size=40), max_size=8, unique=True))
def test_any_reply_keeps_its_words_and_buttons_within_the_limits(text, labels):
    reply = Reply(text, tuple(Button(label, label) for label in labels), to_html(text))
    laid = list(pages(reply, SMALL))
    shown = [button for page in laid for button in page.buttons]
    assert all(0 < units(text_of(page.spans).strip()) <= (20 if page.buttons else 40) for page in laid)
    assert all(len(page.buttons) <= 3 for page in laid)
    assert all(units(button.label) <= 8 and len(button.value.encode()) <= 64 for button in shown)
    assert len({button.label for button in shown}) == len({button.value for button in shown}) == len(labels)
    sent = "".join("".join(text_of(page.spans) for page in laid).split())
    assert sent.startswith("".join(text_of(spans_of(reply)).split()))


def test_a_text_is_cut_between_sentences_and_a_style_goes_on():
    pieces = split([Span("It is open. It is "), Span("very near here", ("b",))], 20)
    assert list(pieces) == [[Span("It is open.")], [Span("It is "), Span("very near here", ("b",))]]
    assert list(split([Span("very near here", ("b",))], 10)) == [
        [Span("very near", ("b",))],
        [Span("here", ("b",))],
    ]


def test_an_emoji_of_several_is_not_cut():
    family = "👩\u200d👩\u200d👧"
    assert [text_of(piece) for piece in split([Span(family * 3)], 20)] == [family * 2, family]


def test_only_signs_that_would_format_are_swapped():
    assert (
        disarmed("*_both_* ```code``` *see https://a.it/_b_ now*")
        == "∗ˍbothˍ∗ ˋˋˋcodeˋˋˋ ∗see https://a.it/_b_ now∗"
    )
    harmless = "5* or 4* hotels, *open\nclose* snake_case_name 2 * 3 * 4"
    assert disarmed(harmless) == harmless
