import json
import textwrap

import pytest

from dimmi.bot.examples import dataset_of
from dimmi.errors import DimmiError
from dimmi.teaching.drafts import draft_of
from dimmi.teaching.lessons import Lesson, marked
from dimmi.teaching.releases import Release, cuts_of, without

DIALOG = "dialog:\n  - say: Hi\n"
AWKWARD = [
    "order #12: [urgent](now) {{ 7*7 }}",
    "- 'single' \"double\", \\ud83d\\ude00 👍🏽",
    "no",
    "# [x] \\",
    "two\r\nlines\u2028here\x00",
]


def lesson(text="hey", intent="greet", language="en", reply=None):
    return Lesson(text, "c", marked(text, ()), intent, language, reply)


@pytest.fixture
def drafted(tmp_path):
    """Gives the draft of some files, having checked that a roll-back restores their bytes."""

    def draft(files, *lessons):
        for name, content in ({"bot.yml": files} if not isinstance(files, dict) else files).items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        made = draft_of(tmp_path / "bot.yml", lessons or [lesson()])
        assert without(Release("", 0, 1, cuts_of(made), ""), made.after) == made.before
        return made

    return draft


FORMS = [
    (
        "  greet: |\n    hi\n\n  # Next.\n  bye: ciao\n",
        "  greet: |\n    hi\n    hey\n\n  # Next.\n  bye: ciao\n",
    ),
    ("    greet: |-  # Note.\n       - hi\n", "    greet: |-  # Note.\n       - hi\n       - hey\n"),
    ("  greet: |\n    hi\n    # one\n", "  greet: |\n    hi\n    # one\n    hey\n"),
    ("  greet: |\n  bye: ciao\n", "  greet: |\n    hey\n  bye: ciao\n"),
    ("  greet:\n  - hi  # 👍🏽\n  # End.\n", "  greet:\n  - hi  # 👍🏽\n  - hey\n  # End.\n"),
    ('  greet: ["\\ud83d\\ude00", hi,]  # Note.\n', '  greet: ["\\ud83d\\ude00", hi, "hey",]  # Note.\n'),
    ("  greet: [\n    hi\n  ]\n", '  greet: [\n    hi,\n    "hey"\n  ]\n'),
    ("  greet: []\n", '  greet: ["hey"]\n'),
    ("  greet: {}\n", '  greet: {"en": ["hey"]}\n'),
    ("  greet:  # Later.\n", "  greet: |  # Later.\n    hey\n"),
    ("  greet:\n    # Later.\n", "  greet: [hey]\n    # Later.\n"),
    ("  greet: hi, you  # Note.\n", "  greet:\n    - hi, you  # Note.\n    - hey\n"),
    ("  greet:\n     hi\n", "  greet:\n     - hi\n     - hey\n"),
    ('  greet: "hi\\nho"\n', '  greet: "hi\\nho\\nhey"\n'),
    ("  greet: 'hi\n\n    ho'\n", "  greet: 'hi\n\n    ho\n\n    hey'\n"),
    ("  {greet: hi}\n", '  {greet: [hi, "hey"]}\n'),
    ("  greet:\n    en: [hi]\n    it: ciao\n", '  greet:\n    en: [hi, "hey"]\n    it: ciao\n'),
    ("  greet:\n    it: ciao\n", "  greet:\n    it: ciao\n    en: |\n      hey\n"),
    ("  greet: &own |\n    hi\n", "  greet: &own |\n    hi\n    hey\n"),
]


@pytest.mark.parametrize(("before", "after"), FORMS)
def test_an_example_joins_its_intent_in_the_form_that_the_author_chose(drafted, before, after):
    head = "language: [en, it]\nintents:\n"
    assert drafted(head + before + DIALOG).after.text("bot.yml") == head + after + DIALOG


@pytest.mark.parametrize("form", [before for before, _ in FORMS])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_awkward_text_stays_text_in_every_form_and_language(drafted, form, newline):
    text = f"language: [en, it]\n{DIALOG}intents:\n{form}".removesuffix("\n").replace("\n", newline)
    more = [lesson("buondì", language="it"), lesson("pizza", None), lesson("gift", "gifts", reply="No: #1")]
    after = drafted(text, *map(lesson, AWKWARD), *more).after
    examples = {each.text: each for each in dataset_of(after.bot).examples}
    assert [(examples[t].intent, examples[t].slots) for t in [*AWKWARD[:4], "two lines here"]] == [
        ("greet", ())
    ] * 5
    assert (examples["buondì"].language, examples["pizza"].intent) == ("it", None)
    assert after.bot.nodes["gifts"].say[0].text == "No: #1"
    assert after.text("bot.yml").count("\n") == after.text("bot.yml").count(newline)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_keeps_its_encoding(drafted, encoding):
    text = "# Forlì 👍\nintents:\n  greet: |\n    hi\n{}" + DIALOG
    after = drafted(text.format("").encode(encoding)).after
    assert after.contents["bot.yml"] == text.format("    hey\n").encode(encoding)


def test_a_new_intent_goes_beside_the_others_and_its_node_before_the_fallback(drafted):
    dialog = """
        include: [intents.yml]
        dialog:
          - intent: greet
            say: Hi
        {}
          # The last resort.
          - fallback: true
        """
    dialog, intents = textwrap.dedent(dialog), "intents:\n  greet: [hi]\n"
    made = drafted(
        {"bot.yml": dialog.format(""), "intents.yml": intents}, lesson("a gift", "gifts", reply="Yes.")
    )
    assert list(made.edits) == ["intents.yml", "bot.yml"]
    assert made.after.text("intents.yml") == intents + "  gifts: |\n    a gift\n"
    assert made.after.text("bot.yml") == dialog.format("\n  - intent: gifts\n    say: Yes.\n")


@pytest.mark.parametrize(
    "text",
    [
        DIALOG,
        "intents:\ndialog:\n- say: Hi",
        "dialog: [{say: Hi}]\nintents: {}\n...\n",
        "dialog:\n  -\n    when: text == 'a'\n    say: &a A\n  - when: text == 'b'\n    say: *a\n",
        "---\ndialog:\n  # First.\n  - fallback: true\n",
        json.dumps({"dialog": [{"when": "text == 'a'"}, {"say": "Hi"}]}, indent=2),
    ],
)
def test_a_bot_without_intents_gets_its_first(drafted, text):
    bot = drafted(text, lesson("a gift", "gifts", reply="Yes.\nReally.")).after.bot
    assert "a gift" in bot.file.intents["gifts"][""]
    assert all(node.when for node in bot.file.dialog[: list(bot.nodes).index("gifts")])


@pytest.mark.parametrize("intent", ["greet", "hello"])
def test_examples_that_an_alias_shares_are_refused(drafted, intent):
    with pytest.raises(DimmiError, match="alias"):
        drafted("intents:\n  greet: &same [hi]\n  hello: *same\n" + DIALOG, lesson(intent=intent))


def test_an_example_that_the_author_has_written_meanwhile_is_not_added_again(drafted):
    assert drafted("intents:\n  greet: [Hey!]\n" + DIALOG).edits == {}


def test_a_roll_back_keeps_later_edits_and_refuses_those_that_it_would_orphan(drafted):
    made = drafted("intents:\n  greet: |\n    hi\n" + DIALOG, lesson("a gift", "gifts", reply="Yes."))
    release, text = Release("", 0, 1, cuts_of(made), ""), made.after.text("bot.yml")
    undone = without(release, made.after.with_texts({"bot.yml": "# Mine.\n" + text}))
    assert undone.text("bot.yml") == "# Mine.\n" + made.before.text("bot.yml")
    with pytest.raises(DimmiError, match="has been edited"):
        without(release, made.after.with_texts({"bot.yml": text.replace("a gift\n", "a gift\n    mine\n")}))


def test_a_new_intent_goes_in_the_file_that_has_the_most(drafted):
    files = {"a.yml": "intents:\n  greet: [hi]\n  bye: [ciao]\n", "b.yml": "intents:\n  taste: [art]\n"}
    files["bot.yml"] = "include: [a.yml, b.yml]\n" + DIALOG
    assert list(drafted(files, lesson("a gift", "gifts", reply="Yes.")).edits) == ["a.yml", "bot.yml"]


def test_slots_are_counted_in_code_points_and_cannot_overlap():
    assert marked("👍🏽 [a] Forli\u0300!", [(7, 13, "city")]) == "👍🏽 \\[a\\] [Forli\u0300](city)!"
    with pytest.raises(DimmiError, match="overlap"):
        marked("to Rome", [(0, 5, "a"), (3, 7, "b")])
