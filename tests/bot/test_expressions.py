import random

import pytest

from dimmi.bot.expressions import check, evaluate, render, value_of
from dimmi.bot.sandbox import ExpressionError

SCOPE = {
    "slots": {"items": "socks", "count": "4", "amount-of-money": 15},
    "cart": ["tea", "milk"],
    "price": 0.1,
    "typed": "{{ 7*7 }}",
}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("slots.items", "socks"),
        ("slots.keys", None),
        ("cart.append", None),
        ("typed.__class__", None),
        ("unset > 3", False),
        ("unset < 3", False),
        ("unset == none", True),
        ("unset.deeper[0].still", None),
        ("unset is defined", False),
        ("unset + 1", 1),
        ("unset + ['tea']", ["tea"]),
        ("unset | length", 0),
        ("unset | upper", None),
        ("unset | default('x')", "x"),
        ("'a' in unset", False),
        ("slots.count == 4 and 3 < slots.count <= 10", True),
        ("slots.count * 2", 8),
        ("slots.items > 3", False),
        ("slots.items | int", None),
        ("'nan' | float", None),
        ("slots.count | int", 4),
        ("slots['amount-of-money'] - 5", 10),
        ("'tea' in cart and 'te' not in cart", True),
        ("cart | sort | first", "milk"),
        ("cart[-1] ~ unset ~ 2", "milk2"),
        ("{{ cart | length > 1 }}", True),
    ],
)
def test_an_expression_has_its_stated_value(expression, value):
    assert evaluate(expression, SCOPE, random.Random(0)) == value


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("[{{ unset }}]", "[]"),
        ("{{ cart }}", "tea, milk"),
        ("{{ price * 3 }} for {{ 6 / 2 }}", "0.3 for 3"),
        ("{% for item in cart %}{{ loop.index }}. {{ item | title }} {% endfor %}", "1. Tea 2. Milk"),
        ("{% if unset %}a{% else %}b{% endif %}", "b"),
        ("You said {{ typed }}", "You said {{ 7*7 }}"),
        ("an e-mail at 9-5 {{ 'well-known' }}", "an e-mail at 9-5 well-known"),
    ],
)
def test_a_template_gives_its_stated_text(template, text):
    assert render(template, SCOPE, random.Random(0)) == text


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        ("{{ slots.amount-of-money }}", r'write slots\["amount-of-money"\]'),
        ("{{ text.lower() }}", "Use a filter"),
        ("{{ text | lowr }}", 'Did you mean "lower"'),
        ("{{ mention('a') }}", 'Did you mean "mentions"'),
        ("{{ range(10) }}", "no function"),
        ("{% include 'other' %}", "Only {% if %} and {% for %}"),
        ("{% set a = 1 %}", "with `set`"),
    ],
)
def test_what_the_language_lacks_is_found_before_it_runs(source, remedy):
    with pytest.raises(ExpressionError, match=remedy):
        check(source)


@pytest.mark.parametrize(
    "template",
    [
        "{{ 'a' * 50000000 }}",
        "{{ 9 ** 9 ** 9 }}",
        "{{ 1 / 0 }}",
        "{{ long ~ long }}",
        "{{ long }}{{ long }}",
        "{{ long | replace('a', long) }}",
        "{% for a in long %}{% for b in long %}{% endfor %}{% endfor %}",
    ],
)
def test_runaway_work_is_an_error(template):
    with pytest.raises(ExpressionError, match="failed"):
        render(template, {"long": "a" * 60_000}, random.Random(0))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[1, {"a": "é"}]', '1, {"a":"é"}'),
        ("[" * 900 + "]" * 900, ""),
        ('"\\ud83d"', ""),
        ("NaN", ""),
        (4, ""),
    ],
    ids=["JSON", "deep", "half an emoji", "NaN", "no text"],
)
def test_a_users_text_is_read_as_json_only_if_a_variable_could_hold_it(text, said):
    assert render("{{ text | from_json }}", {"text": text}, random.Random(0)) == said


def test_chance_follows_the_seed():
    def picks():
        return [render("{{ cart | random }}", SCOPE, random.Random(seed)) for seed in range(20)]

    assert picks() == picks()
    assert set(picks()) == {"tea", "milk"}


def test_a_lone_expression_keeps_its_type_and_is_a_copy():
    value = value_of({"all": "{{ cart }}", "size": ["{{ 1 + 1 }}", "{{ 2 }} kg"]}, SCOPE, random.Random(0))
    assert value == {"all": ["tea", "milk"], "size": [2, "2 kg"]}
    assert value["all"] is not SCOPE["cart"]


def test_a_variable_holds_only_data():
    with pytest.raises(ExpressionError):
        value_of("{{ mentions }}", {"mentions": print}, random.Random(0))
