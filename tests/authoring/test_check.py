import json

import pytest

import dimmi
from dimmi.templates import HOME, TEMPLATES

HEAD = """\
intents:
  order: [I want a pizza, "a [large](size) one"]
  hours: [when are you open]
entities:
  size: {large: [big], small: []}
  drink: {cola: [coke], water: []}
dialog:
"""
END = "  - {fallback: true, say: Sorry}\n"


@pytest.fixture
def found(write_bot):
    """The line, rule and message of each warning about a dialog, whose first node is on line 8."""

    def check(*nodes, end=END, files=None, head=HEAD):
        folder = write_bot(head + "".join(f"  {node}\n" for node in nodes) + end, files)
        return [(p.line, p.rule, p.message) for p in dimmi.check(folder).problems if p.level != "note"]

    return check


@pytest.mark.parametrize("template", TEMPLATES)
def test_templates_have_no_problems(template):
    assert dimmi.check(HOME / template).problems == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("intent: order", "intent: order"),
        ("intent: [order, hours]", "intent: hours, when: slots.size"),
        ("when: intent == 'order' or slots.size", "intent: order"),
        ("when: slots.size", "when: \"slots['size']=='large' and entities.drink\""),
        ("when: \"slots.size in ['large', 'small']\"", "when: slots.size == 'small'"),
        ("when: true", "intent: hours"),
    ],
)
def test_a_node_behind_a_wider_sibling_is_shadowed(found, first, second):
    line, rule, message = found(f"- {{name: a, {first}, say: A}}", f"- {{name: b, {second}, say: B}}")[0]
    assert (line, rule) == (9, "shadowed")
    assert 'Move it above "a"' in message


@pytest.mark.parametrize(
    "nodes",
    [
        ["- {intent: order, when: slots.size, say: A}", "- {intent: order, say: B}"],
        ["- {intent: order, say: A}", "- {intent: [order, hours], say: B}"],
        ["- {intent: order, wait: false, then: [{when: slots.size, say: A}]}", "- {intent: order, say: B}"],
        ["- {intent: order, disabled: true, say: A}", "- {intent: order, say: B}"],
        ["- {when: chance() < 0.5, say: A}", "- {when: chance() < 0.5, say: B}"],
        ["- {folder: true, when: slots.size, then: [{intent: order, say: A}]}", "- {intent: order, say: B}"],
        ["- {intent: order, say: A}", "- {name: b, intent: order, say: B}", "- {intent: hours, jump: b}"],
    ],
)
def test_a_node_that_can_fire_is_not_called_shadowed(found, nodes):
    assert found(*nodes) == []


def test_a_node_that_only_a_digression_reaches_is_not_said_never_to_fire(found):
    after = "  - {name: late, intent: hours, say: B}\n"
    [(_, _, plain)] = found("- {intent: order, say: A}", end=END + after)
    [(_, _, with_form)] = found("- {intent: order, ask: {size: Which size}}", end=END + after)
    assert plain.startswith('node "late" never fires')
    assert with_form.startswith('node "late" can fire only in a digression')


def test_a_jump_gets_round_the_condition_of_a_folder(found):
    folder = "- {folder: true, when: false, then: [{name: inner, when: slots.size, say: A}]}"
    assert found(folder, "- {intent: order, jump: inner, at: condition}") == []


def test_a_missing_variable_is_reported_once_until_it_is_listed(found):
    nodes = ["- {when: tier == 'gold', say: A}", "- {when: tier == 'iron', say: '{{ tier }}'}"]
    assert [problem[:2] for problem in found(*nodes)] == [(8, "unknown-name")]
    assert found(*nodes, end=END + "variables: {tier: }\n") == []


def test_only_the_top_of_a_dead_branch_is_reported(found):
    problems = found(
        "- {name: dead, when: false, then: [{name: child, jump: also_dead}]}",
        "- {name: also_dead, when: false, say: A}",
        "- {name: target, when: false, say: B}",
        "- {name: leaves, intent: order, jump: target, then: [{say: never}]}",
    )
    assert [problem[:2] for problem in problems] == [(line, "unreachable") for line in (8, 9, 11)]


def test_a_circle_of_jumps_is_found_unless_something_can_end_it(found):
    back = "- {name: b, when: false, jump: a, at: condition}"
    [(_, rule, message)] = found("- {name: a, intent: order, jump: b}", back)
    assert rule == "loop"
    assert "a > b > a" in message
    assert found("- {name: a, when: n < 3 or not n, set: {n: '{{ n + 1 }}'}, jump: b}", back) == []


def test_a_missing_fallback_is_found(found):
    assert [problem[:2] for problem in found("- {intent: order, say: A}", end="")] == [(7, "no-fallback")]


@pytest.mark.parametrize(
    ("node", "remedy"),
    [
        ("set: {total: 1}, say: '{{ totl }}'", 'Did you mean "total"?'),
        ("say: '{{ size }}'", "write `slots.size`"),
        ("when: member, say: A", "list it under `variables`"),
        ("when: slots.sise, say: A", 'Did you mean "size"?'),
        ("when: found('drinks'), say: A", 'Did you mean "drink"?'),
        ("set: {x: \"{{ intent == 'ordr' }}\"}", 'Did you mean "order"?'),
        ("when: entities.drink == 'coke', say: A", 'give the value "cola"'),
        ("when: entities.drink != 'beer', say: A", "Choose from: cola, water"),
        ("when: slots.size == 'lage', say: A", 'Did you mean "large"?'),
        ("say: [{text: A, buttons: ['{{ now.dat }}']}]", 'Did you mean "date"?'),
    ],
)
def test_an_unknown_name_or_value_comes_with_its_remedy(found, node, remedy):
    [(line, _, message)] = found(f"- {{intent: order, {node}}}")
    assert line == 8
    assert remedy in message


def test_names_from_actions_loops_and_the_model_are_known(found):
    say = "{% for item in basket %}{{ item }} {{ loop.index }}{% endfor %} {{ total }} {{ slots.size == 'huge' }}"
    code = "def price(call):\n    return {'basket': [], **dict(total=2)}\n"
    assert found(f'- {{intent: order, do: price, say: "{say}"}}', files={"actions.py": code}) == []


def test_a_sentence_under_two_intents_names_both_lines(found):
    [(line, rule, message)] = found(
        "- say: A", end="", head=HEAD.replace("when are you open", "A LARGE one!")
    )
    assert (line, rule) == (3, "same-sentence")
    assert "bot.yml:2" in message


def test_a_comment_or_a_name_inside_a_block_of_examples_is_pointed_out(found):
    block = "|\n    when are you open\n    # from the logs\n    bye: |\n    order #12"
    head = f"intents:\n  hours: {block}\ndialog:\n"
    problems = found("- {intent: hours, say: A}", head=head)
    assert [rule for _, rule, _ in problems] == ["odd-example"] * 2


def test_a_comment_accepts_a_finding(found):
    assert found("- {name: spare, when: false, say: A}  # check: ok") == []


def test_the_exit_status_tells_warnings_from_errors(write_bot, dimmi_cli):
    doubtful = write_bot(HEAD + "  - {intent: [order, hours], say: A}\n" * 24)
    shown = dimmi_cli("check", doubtful).stdout
    assert dimmi_cli("check", doubtful, "--strict", code=1).stdout == shown
    assert "bot.yml:7: warning: no top-level node" in shown
    assert "... and 3 more warnings [shadowed]" in shown
    assert "no mistakes" in dimmi_cli("check", doubtful, "--ignore=no-fallback", "--ignore=shadowed").stdout
    broken = json.loads(dimmi_cli("check", write_bot(HEAD + "  - jump: nowhere\n"), "--json", code=2).stdout)
    assert [(p["line"], p["level"]) for p in broken["problems"]] == [(8, "error")]
