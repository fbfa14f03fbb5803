import pytest

import dimmi
from dimmi.authoring.folding import View, folded, matches_of
from dimmi.authoring.outline import cards_of
from dimmi.authoring.recording import save_test
from dimmi.authoring.tracing import trace

BOT = """
encoder: none
intents:
  order: [I want a pizza, order a pizza]
  hours: [when are you open, opening hours]
entities:
  size: [small, large]
variables: {member: false, visits: 2}
dialog:
  - {name: off, disabled: true, say: Never.}
  - {name: hidden, when: false, say: Only by a jump.}
  - {intent: hours, say: {random: [One., Two., Three., Four., Five., Six., Seven.]}}
  - name: club
    folder: true
    when: member
    then: [{name: discount, say: Half price.}]
  - {name: lucky, when: chance() > 2, say: Free.}
  - intent: order
    set: {visits: 3}
    do: bake
    wait: false
    then:
      - {name: regular, when: 'text and (visits > 1 and (visits > 5 or member))', say: The usual?}
      - {name: small, when: 'found("size", "small")', say: Small.}
      - name: other
        say: Anything else?
        buttons: [{label: "No", value: none}]
        digress_out: never
        then: [{name: done, when: 'message.button == "none"', say: Bye.}]
  - {name: lost, fallback: true}
"""
ACTIONS = """
from dimmi import Result

def bake(call):
    return Result(variables={"oven": 2}, replies=["It is in the oven."])
"""


@pytest.fixture
def runtime(write_bot):
    with dimmi.Runtime([write_bot(BOT, {"actions.py": ACTIONS})]) as runtime:
        yield runtime


def say(runtime, text=None, **more):
    return trace(runtime, "bot", dimmi.Message(conversation="c", text=text, **more))


def reasons(choice):
    return {each.node: (each.needs, each.reason) for each in choice.refused}


def test_each_refusal_names_the_part_that_failed_and_the_values_of_that_moment(runtime):
    top, below = say(runtime, "I want a large pizza").choices
    assert reasons(top) == {
        "off": ("", "is disabled"),
        "hidden": ("", "is reached only by a jump"),
        "hours": ("", "is for the intent hours"),
        "discount": ("member", "the variable member is false (the condition of its folder club)"),
        "lucky": ("chance() > 2", "that is not so"),
    }
    assert reasons(below) == {
        "regular": ("visits > 5 or member", "the variable visits is 3, the variable member is false"),
        "small": ('found("size", "small")', 'the entity size is "large"'),
    }
    assert [(each.found, each.after) for each in (top, below)] == [("order", 0), ("other", 1)]


def test_a_node_that_fits_but_may_not_interrupt_says_so(runtime):
    say(runtime, "I want a large pizza")
    below, top = say(runtime, "when are you open").choices
    assert (below.parent, below.found) == ("other", None)
    assert reasons(top)["hours"] == ("", "fits, but may not interrupt the open question")


def test_watching_does_not_change_what_chance_decides(runtime):
    texts = ["hmm", "when are you open"] * 4
    with dimmi.Runtime(runtime.folders.values()) as plain:
        unwatched = [plain.send("bot", dimmi.Message(conversation="c", text=t)).turn.replies for t in texts]
    assert [say(runtime, text).turn.replies for text in texts] == unwatched


def test_a_saved_conversation_passes_with_its_random_replies_buttons_and_actions(runtime):
    turns = [say(runtime, text).turn for text in ["opening hours"] * 3 + ["order a pizza"]]
    turns.append(say(runtime, button="none").turn)
    folder = runtime.folders["bot"]
    paths = [save_test(runtime.bot("bot"), turns, {5: {"button": "none"}}) for _ in range(2)]
    assert [path.name for path in paths] == ["opening-hours.yml", "opening-hours-2.yml"]
    assert [result.passed for result in dimmi.run_tests(folder).results] == [True, True]

    (folder / "bot.yml").write_text(BOT.replace("Bye.", "Farewell."))
    assert len(dimmi.run_tests(folder).failed) == 2
    with pytest.raises(dimmi.DimmiError, match=r"Not saved.*turn 5 differs in replies"):
        save_test(dimmi.read_bot(folder), turns, {5: {"button": "none"}})
    assert sorted((folder / "tests").iterdir()) == sorted(paths)


def test_a_large_bot_shrinks_to_the_path_and_opens_where_asked(write_bot):
    nodes = "".join(
        f"  - {{name: n{n}, when: text == '{n}', then: [{{name: c{n}, say: Reply {n}.}}]}}\n"
        for n in range(40)
    )
    bot = dimmi.read_bot(write_bot(f"dialog:\n{nodes}"))

    def shown(**view):
        return [card.title or card.name for card in folded(cards_of(bot), View(**view))]

    assert shown() == [f"n{n}" for n in range(40)]
    assert len(shown(whole=True)) == 80
    assert shown(fired=("c20",)) == ["20 more nodes", "n20", "c20", "19 more nodes"]
    assert shown(fired=("c38",), picked="c0") == ["n0", "c0", "37 more nodes", "n38", "c38", "n39"]
    assert len(shown(fired=("c20",), folds={"from n0": True, "n20": False})) == 22
    assert matches_of(bot, "reply 7") == ["c7"]


def test_the_381_node_watson_skill_opens_folded_and_lights_a_short_path(data, tmp_path):
    dimmi.import_bot(data / "bots" / "watson" / "banking-sample.json", tmp_path / "bank")
    cards = cards_of(dimmi.read_bot(tmp_path / "bank"))
    deepest = max(cards, key=lambda card: card.depth)
    start, lit = (list(folded(cards, view)) for view in (View(), View(fired=(deepest.name,))))
    assert len(start) < 20 < 200 < len(cards)
    assert len(lit) < 40
    assert [card.name for card in lit if "lit" in card.marks] == [deepest.name]
