"""What holds for any reply at all."""

from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st

from dimmi.bot.markdown import SHIELD, to_html

PIECES = [*"*_`[]()\\<>&\"' \na", "**", "*a*", "](", "[a](", "http://a", "javascript:a", "](http://a)", "<b>"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
SEEDED = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def tree(text):
    return ElementTree.fromstring(f"<p>{(to_html(text) or '').replace('<br>', '&#10;')}</p>")


@SEEDED
@given(TEXTS)
@example("[**a](http://a)b**")
def test_the_html_is_well_formed_and_has_only_safe_tags_and_links(text):
    for element in tree(text).iterfind(".//*"):
        assert element.tag in ("b", "i", "code", "a")
        assert list(element.attrib) == ["href"] * (element.tag == "a")
        assert element.get("href", "http://").startswith("http://")
    assert not set(map(ord, to_html(text) or "")) & set(SHIELD.values())


@SEEDED
@given(TEXTS)
def test_a_value_stays_text_beside_markup(value):
    [bold] = tree(f"**Note** {value.translate(SHIELD)}")
    assert (bold.text, bold.tail) == ("Note", f" {value}")
