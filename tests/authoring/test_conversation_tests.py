import textwrap
from xml.etree import ElementTree

import pytest

import dimmi


def with_tests(folder, text):
    (folder / "tests").mkdir()
    (folder / "tests" / "a.yml").write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def test_a_new_bot_passes_its_own_tests(tmp_path):
    run = dimmi.run_tests(dimmi.init(tmp_path / "desk"))
    assert [list(result.explanation()) for result in run.failed] == []
    assert len(run.results) == 8


def test_given_intents_and_results_need_no_model_and_call_no_action(shop):
    # No model could be trained with this encoder.
    folder = shop("encoder: none", "encoder: actions.py")
    tests = """
        tests:
          - turns:
              - {intent: order, bot: Which size}
              - slots: {size: large}
                expect: {replies: "A large one?", buttons: Order it, variables: {size: large, minutes: null}}
              - button: Order it
                results: {bake: {minutes: 5}}
                expect: {nodes: ordered, actions: bake, matches: 'in \\d minutes'}
          - time: 2027-03-05T09:00
            turns:
              - {intent: null, bot: friday, expect: {outcome: fallback}}
              - {intent: null, minutes_later: 1440, bot: saturday}
        """
    run = dimmi.run_tests(with_tests(folder, tests))
    assert [list(result.explanation()) for result in run.failed] == []
    assert (run.missed, run.coverage) == (("hours",), 0.75)
    assert not (folder / "actions.py.called").exists()


@pytest.mark.parametrize(
    ("turn", "what"),
    [
        ("{intent: order, expect: {intent: null}}", "intent"),
        ("{intent: order, expect: {nodes: []}}", "nodes"),
        ("{intent: order, expect: {replies: Which}}", "replies"),
        ("{intent: order, bot: [size, Which]}", "words in the replies"),
        ("{intent: order, expect: {variables: {size: large}}}", 'variable "size"'),
        ("{intent: order, expect: {slots: {size: large}}}", 'slot "size"'),
        ("{intent: order, expect: {handoff: true}}", "handoff"),
        ("{intent: ordr}", "given intent"),
        ("{button: Order it, intent: order}", "button on offer"),
        ("{intent: order, slots: {size: small}}, {intent: yes, results: {bake: fail}}", "error"),
    ],
)
def test_each_expectation_can_fail(shop, turn, what):
    [result] = dimmi.run_tests(with_tests(shop(), f"tests: [{{turns: [{turn}]}}]")).results
    assert [difference.what for difference in result.differences] == [what]


def test_actions_are_called_only_when_asked_for(shop):
    turns = "{intent: order, slots: {size: small}}, {button: Order it, bot: in 20 minutes}"
    folder = with_tests(shop(), f"tests: [{{turns: [{turns}]}}]")
    assert [len(dimmi.run_tests(folder, live=live).failed) for live in (False, True)] == [1, 0]


def test_a_turn_can_share_a_location(write_bot):
    folder = write_bot("dialog:\n  - say: At {{ message.location.latitude }}")
    tests = "tests: [{turns: [{location: {latitude: 45.1, longitude: 7}, bot: At 45.1}]}]"
    assert dimmi.run_tests(with_tests(folder, tests)).failed == ()


def test_the_seed_fixes_random_replies(shop):
    tests = "tests:\n" + "".join(f"  - {{seed: {n % 10}, turns: [intent: hours]}}\n" for n in range(20))
    said = [result.turns[0].replies[0].text for result in dimmi.run_tests(with_tests(shop(), tests)).results]
    assert said[:10] == said[10:]
    assert len(set(said)) > 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tests:\n  - turns:\n      - {user: hi, expect: {node: a}}", r'a\.yml:3: .*Did you mean "nodes"'),
        ("tests:\n  - turns:\n      - user: hi\n      - bot: Hello", r"a\.yml:4: a turn needs `user`"),
        ("tests:\n  - turns:\n      - {user: hi, results: {bake: 3}}", r"a\.yml:3: an action's result"),
        ("tests:\n  - {time: 6/3/2027, turns: [user: hi]}", r"a\.yml:2: .*Write the year first"),
        ("tests: []", "there are no tests here"),
    ],
)
def test_a_mistake_in_a_test_names_its_line(shop, text, message):
    with pytest.raises(dimmi.DimmiError, match=message):
        dimmi.run_tests(with_tests(shop(), text))


def test_a_failure_is_shown_as_a_diff_and_written_as_junit(shop, dimmi_cli, tmp_path):
    tests = """
        tests:
          - name: passes
            turns: [{intent: order, bot: Which size}]
          - name: "fails <\\e>"
            turns:
              - {user: a pizza, intent: order}
              - slots: {size: small}
                expect: {replies: "A large one?"}
        """
    shown = dimmi_cli("test", with_tests(shop(), tests), "--junit", tmp_path / "junit.xml", code=1).stdout
    assert "you> a pizza" in shown
    assert "a.yml:7: turn 2 is not as expected" in shown
    assert "- A large one?\n    + A small one?" in shown
    assert "1 of 2 tests passed.\nThey fire 1 of 4 nodes (25.0%)." in shown
    assert "\x1b" not in shown
    cases = ElementTree.parse(tmp_path / "junit.xml").findall("testsuite/testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [("passes", 0), ("fails <\ufffd>", 1)]


def test_a_watson_table_runs_as_it_is(shop, tmp_path):
    table = tmp_path / "dialog.tsv"
    rows = ["User Input\tMatch Output\tIntents Object", 'pizza\t/Which \\w+/\t[{"intent": "order"}]']
    table.write_text("\n".join([*rows, "NEWCONVERSATION\t\t", 'open\tnever\t[{"intent": "hours"}]']))
    assert [result.passed for result in dimmi.run_tests(shop(), [table]).results] == [True, False]


def test_a_watson_tables_other_columns_are_named_and_passed_over(shop, tmp_path, caplog):
    table = tmp_path / "dialog.csv"
    table.write_text('User Input;Match Output;Intents Object;Notes\npizza;Which;[{"intent": "order"}];mine')
    assert [result.passed for result in dimmi.run_tests(shop(), [table]).results] == [True]
    assert 'dialog.csv:2: not checked: the cell of "notes"' in caplog.text


def test_rasa_test_stories_run_as_imported(data, tmp_path):
    dimmi.import_bot(data / "bots/rasa/example-formbot", tmp_path / "bot")
    assert [result.passed for result in dimmi.run_tests(tmp_path / "bot").results] == [True] * 3


def test_a_result_for_an_unknown_action_fails_its_test(shop):
    tests = "tests: [{turns: [{intent: hours, results: {bkae: fail}}]}]"
    [result] = dimmi.run_tests(with_tests(shop(), tests)).results
    assert 'Did you mean "bake"?' in "".join(result.explanation())


def test_a_failure_names_the_action_that_was_given_no_result(write_bot):
    files = {
        "actions.py": "def reserve(call):\n    return {'table': 2}",
        "t.yml": """
            tests:
              - {name: without, turns: [{user: hi, bot: Table 3}]}
              - {name: with, turns: [{user: hi, bot: Table 3, results: {reserve: {table: 1}}}]}
        """,
    }
    bot = write_bot("dialog: [{do: reserve, say: 'Table {{ table }}'}]", files)
    for live, noted in ((False, [True, False]), (True, [False, False])):
        failed = dimmi.run_tests(bot, [bot / "t.yml"], live=live).failed
        assert ['"reserve" was not called' in "".join(each.explanation()) for each in failed] == noted
