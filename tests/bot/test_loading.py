import pytest

import dimmi
from dimmi.bot.examples import dataset_of

NODE = "dialog:\n  - say: Hello\n"

# A bot.yml, the line of its mistake, and words of the remedy.
MISTAKES = {
    "language of examples": (NODE + "intents: {a: {english: hi}}\n", 3, '"english" is not a language code'),
    "empty name": (NODE + 'intents: {"": hi}\n', 3, "`intents` needs a name or a text that is not empty"),
    "jump": (
        "dialog:\n  - name: wired\n    jump: echo_tset\n  - name: echo_test\n",
        3,
        'node "wired" jumps to "echo_tset", which does not exist. Did you mean "echo_test"?',
    ),
    "loop": ("dialog:\n  - {name: a, jump: b}\n  - {name: b, jump: a}\n", 2, "a > b > a"),
    "key": ("dialog:\n  - say: a\n    tehn: []\n", 3, 'Did you mean "then"?'),
    "intent": ("intents:\n  greet: hi\ndialog:\n  - intent: great\n", 4, 'Did you mean "greet"?'),
    "intent of a button": ("dialog:\n  - say: a\n    buttons: [{label: b, intent: c}]\n", 3, 'intent "c"'),
    "mark": ("intents:\n  a: |\n    fine\n    my [cable(device)](\n" + NODE, 4, "[words](slot)"),
    "twin nodes": ("dialog:\n  - name: a\n  - name: a\n", 3, "Rename one"),
    "twin keys": ("dialog:\n  - say: a\n    say: b\n", 3, "given twice, first on line 2"),
    "type": ("dialog:\n  - ask:\n      day: {prompt: When, type: dat}\n", 3, 'Did you mean "date"?'),
    "no prompt": ("dialog:\n  - ask:\n      day: {type: date}\n", 3, "`prompt` is missing"),
    "slot type": ("slots:\n  to: cty\nentities: {city: [Rome]}\n" + NODE, 2, 'Did you mean "city"?'),
    "pattern": ("patterns:\n  code: '[A-'\n" + NODE, 2, "not a regular expression"),
    "huge pattern": ("patterns:\n  code: '((a{1000}){1000}){1000}'\n" + NODE, 2, "repeats multiply"),
    "deep pattern": (f"patterns:\n  code: '{'(' * 3000}{')' * 3000}'\n" + NODE, 2, "nested too deeply"),
    "pattern in double quotes": ('patterns:\n  code: "\\d+"\n' + NODE, 2, "single quotes"),
    "synonyms with commas": ("entities:\n  city:\n    Rome: Roma, Rom\n" + NODE, 3, "several in [ ]"),
    "values with commas": ("entities:\n  city: Rome, Milan\n" + NODE, 2, "several in [ ]"),
    "item indented too far": ("intents:\n  a:\n    - hi\n      - bye\n" + NODE, 3, 'gives "hi - bye"'),
    "key indented too far": ("dialog:\n  - say: Hello\n      jump:end\n", 2, "joins the next line"),
    "pasted indent": ("intents:\n  a: hi\n\xa0\xa0b: bye\n" + NODE, 3, "no-break space"),
    "odd include": (NODE + "include: 'a**.yml'\n", 3, "matches no file"),
    "reserved": ("dialog:\n  - set:\n      text: a\n", 3, "Choose another name"),
    "truth": ("dialog:\n  - say: a\n    wait: maybe\n", 3, "true or false"),
    "bare buttons": ("dialog:\n  - buttons: [a]\n", 2, "Add `say`"),
    "zone": (NODE + "time_zone: Rome\n", 3, "Europe/Rome"),
    "language": (NODE + "language: italiano\n", 3, "language code"),
    "condition": ("dialog:\n  - when: size = 3\n", 2, 'Compare with "=="'),
    "template": ('dialog:\n  - say: "{{ day is booked"\n', 2, "Check its {{ }}"),
    "cut reply": ("dialog:\n  - say: Order #12 is ready\n", 2, 'leaves "Order". Put it in quotes'),
    "reply cut to nothing": ("dialog:\n  - say: #1 in town\n", 2, "Put it in quotes"),
    "cut example": ("intents:\n  a:\n    - order #12\n" + NODE, 3, "Put it in quotes"),
    "cut lone example": ("intents:\n  a: order #12\n" + NODE, 2, "Put it in quotes"),
    "cut condition": ('dialog:\n  - when: mentions("order #12")\n', 2, "Put it in quotes"),
    "joined examples": ("intents:\n  greet:\n    hello\n    good day\n" + NODE, 2, 'Put "|"'),
    "folded examples": ("intents:\n  greet: >\n    hello\n    good day\n" + NODE, 2, 'Put "|"'),
    "leading template": ("dialog:\n  - say: {{ day }} is booked\n", 2, "in quotes"),
    "lone template": ("dialog:\n  - say: {{ day }}\n", 2, "in quotes"),
    "leading mark": ("intents:\n  a:\n    - [headset](device) is broken\n" + NODE, 3, "as a block"),
    "colon": ("dialog:\n  - say: Note: closed\n", 2, "in quotes"),
    "colon in a list": ("dialog:\n  - say:\n      - Note: closed\n", 3, "in quotes"),
    "comma": ("dialog:\n  - {say: Hello, friend}\n", 2, "in quotes"),
    "tab": ("dialog:\n\t- say: a\n", 2, "not tabs"),
    "pasted space": ("language:\xa0it\n" + NODE, 2, "Line 1 has a no-break space"),
    "pasted fence": (f"```yaml\n{NODE}```\n", 1, "Delete this line"),
    "python": ("dialog:\n  - say: !!python/name:print\n", 2, "as a tag"),
    "include": (NODE + "include: [../*.yml]\n", 3, "inside the bot's folder"),
}


@pytest.mark.parametrize(("yaml", "line", "remedy"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_comes_with_its_file_line_and_remedy(write_bot, yaml, line, remedy):
    folder = write_bot(yaml)
    with pytest.raises(dimmi.DimmiError) as error:
        dimmi.read_bot(folder)
    assert str(error.value).startswith(f"{folder / 'bot.yml'}:{line}: ")
    assert remedy in str(error.value).splitlines()[0]


@pytest.mark.parametrize(
    ("yaml", "words"),
    [
        ("", "has no `dialog`"),
        ("- say: a", "expected keys"),
        (f"{NODE}---\n{NODE}", "second document"),
        (f"format: 2\nnovelty: 1\n{NODE}", "newer dimmi"),
        ("dialog: " + "[" * 300 + "]" * 300, "nested more than 200 deep"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "aliases"),
        (f"a: &a {'x' * 90_000}\nb: &b [{'*a,' * 1000}]\nc: [{'*b,' * 1000}]", "aliases"),
        (f"a: &a {'[' * 150}{']' * 150}\nb: {'[' * 150}*a{']' * 150}", "nested more than 200 deep"),
    ],
    ids=["empty", "list", "two documents", "newer", "deep", "aliases", "long aliases", "deep aliases"],
)
def test_a_file_that_cannot_be_a_bot_is_refused(write_bot, yaml, words):
    with pytest.raises(dimmi.DimmiError, match=words):
        dimmi.read_bot(write_bot(yaml))


def test_hidden_files_are_not_included(write_bot):
    folder = write_bot(NODE + "include: '*.yml'\n", {"a.yml": "intents: {a: hi}", "._a.yml": "\0\5\26"})
    assert list(dimmi.read_bot(folder).file.intents) == ["a"]


def test_all_mistakes_are_reported_at_once(write_bot):
    with pytest.raises(dimmi.DimmiError, match=r":2: .*\n.*:3: "):
        dimmi.read_bot(write_bot("dialog:\n  - jump: a\n  - intent: b\n"))


def test_text_stays_text(write_bot):
    yaml = """
        language: no
        intents: {yes: yes, no: no, on: on}
        entities: {code: [00184, 1.10, null]}
        variables: {zip: 00184, release: 1.10, reply: no, count: 3, price: 2.5, open: true, quoted: "3"}
        dialog:
          - {intent: no, say: 1.10, buttons: [Yes, No]}
    """
    bot = dimmi.read_bot(write_bot(yaml))
    assert bot.file.language == ("no",)
    assert [(e.text, e.intent) for e in dataset_of(bot).examples] == [(w, w) for w in ("yes", "no", "on")]
    assert list(bot.entities.lists["code"]) == ["00184", "1.10", "null"]
    assert list(bot.file.variables.values()) == ["00184", "1.10", "no", 3, 2.5, True, "3"]
    assert bot.nodes["no"].say[0].text == "1.10"
    assert [button.label[""] for button in bot.nodes["no"].buttons] == ["Yes", "No"]


def test_comments_are_told_from_text(write_bot):
    yaml = """
        intents:
          order: |  # a comment
            [battery](device) of order #12 is dead
        dialog:
          - when: true # a comment
            say: We are C#  # a comment
            then:  # none yet
    """
    bot = dimmi.read_bot(write_bot(yaml))
    assert dataset_of(bot).examples[0].text == "battery of order #12 is dead"
    assert bot.file.dialog[0].say[0].text == "We are C#"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(write_bot, encoding):
    yaml = "intents:\n  trip: |\n    vado a Forlì\n    parto\ndialog:\n  - say: Sì\n"
    folder = write_bot(yaml)
    version = dimmi.read_bot(folder).version
    (folder / "bot.yml").write_text(yaml, encoding=encoding, newline="\r\n")
    assert dimmi.read_bot(folder).version == version


def test_included_files_come_before_the_main_one(write_bot):
    files = {f"{name}.yml": f"intents: {{{name}: {name}}}\ndialog: [{{intent: {name}}}]" for name in "ac"}
    bot = dimmi.read_bot(write_bot("include: '*.yml'\ndialog: [{fallback: true}]", files))
    assert list(bot.nodes) == ["a", "c", "fallback"]


@pytest.mark.parametrize(
    ("part", "error"),
    [
        ("dialog:\n  - jump: lost", r"part\.yml:2: "),
        ("intents:\n  a: b", r"bot\.yml:2: .* also at .*part\.yml:2"),
    ],
)
def test_a_mistake_in_an_included_file_names_that_file(write_bot, part, error):
    with pytest.raises(dimmi.DimmiError, match=error):
        dimmi.read_bot(write_bot(f"include: part.yml\nintents: {{a: a}}\n{NODE}", {"part.yml": part}))


def test_the_version_follows_replies_and_code_but_not_comments(write_bot):
    folders = [
        write_bot(NODE),
        write_bot(f"# A note\n{NODE}"),
        write_bot(NODE.replace("Hello", "Hi")),
        write_bot(NODE, {"actions.py": "raise SystemExit"}),
    ]
    plain, commented, reworded, with_code = (dimmi.read_bot(folder).version for folder in folders)
    assert plain == commented
    assert len({plain, reworded, with_code}) == 3


def test_a_bot_is_named_after_its_folder_unless_it_has_a_name(write_bot):
    assert dimmi.read_bot(write_bot(NODE, name="my shop")).name == "my shop"
    assert dimmi.read_bot(write_bot(f"name: eva\n{NODE}")).name == "eva"


def test_unnamed_nodes_keep_their_names_when_others_are_added(write_bot):
    start = "intents: {a: a, b: b, yes: yes}\ndialog:\n"
    asks = "  - {intent: a, then: [{intent: yes}]}\n  - {intent: b, then: [{intent: yes}]}\n"
    assert list(dimmi.read_bot(write_bot(start + asks)).nodes) == ["a", "a.yes", "b", "b.yes"]
    assert list(dimmi.read_bot(write_bot(f"{start}  - name: new\n{asks}")).nodes)[1:] == [
        "a",
        "a.yes",
        "b",
        "b.yes",
    ]
