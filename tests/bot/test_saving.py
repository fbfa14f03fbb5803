import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

import dimmi
from dimmi.bot.saving import COMMENT, dump_yaml
from dimmi.bot.schema import BotFile

TRAPS = "no|null|~|1.10|00184|1e3|true|- |: | #|\n|\n\n| |'|\"|\\|[|]|,|&a|*a|!|---|...|<<|=|\t|\r|\x85|é👍🏽".split(
    "|"
)
texts = st.lists(st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8"), max_size=4), max_size=4).map(
    "".join
)
templates = texts.map(lambda text: text.replace("{", "(")) | st.just("{{ slots.day }} is #1")
names = templates.filter(lambda name: name.strip() and "\0" not in name)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
scalars = st.none() | st.booleans() | numbers | numbers.map(str) | templates
data = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=5,
)
replies = st.recursive(
    st.fixed_dictionaries(
        {"text": templates}, optional={"payload": data, "buttons": st.lists(templates, max_size=2)}
    ),
    lambda inner: st.dictionaries(
        st.sampled_from(["random", "cycle"]), st.lists(inner, max_size=2), max_size=1
    ),
    max_leaves=3,
)
variables = st.dictionaries(names.map("v{}".format), data, max_size=2)
steps = {
    "when": st.sampled_from(["true", "false", 'text == "a: #b"']),
    "say": st.lists(replies, max_size=2),
    "set": variables,
    "ask": st.dictionaries(names.map("q{}".format), st.fixed_dictionaries({"prompt": templates}), max_size=2),
    "wait": st.booleans(),
}
nodes = st.recursive(
    st.fixed_dictionaries({}, optional=steps),
    lambda inner: st.fixed_dictionaries({"then": st.lists(inner, max_size=2)}, optional=steps),
    max_leaves=3,
)
bots = st.fixed_dictionaries(
    {"dialog": st.lists(nodes, min_size=1, max_size=2)},
    optional={
        "intents": st.dictionaries(
            names, st.lists(texts.map(lambda t: t.replace("]", "")), max_size=3), max_size=2
        ),
        "entities": st.dictionaries(
            names, st.dictionaries(names, st.lists(texts, max_size=2), max_size=2), max_size=2
        ),
        "variables": variables,
        "repair": st.sampled_from([True, False, ["cancel"]]),
    },
)


@settings(max_examples=60, deadline=None)
@given(bots)
@example({"dialog": [{"say": {"payload": [1234567890123456789, 1e-07, 1.5e21, 1e16, "1e+16", "-0.0"]}}]})
def test_saving_and_loading_a_bot_changes_nothing(tmp_path_factory, tree):
    file, path = BotFile.model_validate(tree), tmp_path_factory.mktemp("saved") / "bot.yml"
    path.write_text(dump_yaml(file.model_dump(exclude_defaults=True, by_alias=True)), encoding="utf-8")
    # As JSON, since Python takes 1, 1.0 and true for the same.
    assert dimmi.read_bot(path).file.model_dump_json() == file.model_dump_json()


def test_a_number_is_typed_whatever_its_size_and_a_code_stays_text(write_bot):
    written = "[4111111111111111111, 1e-7, -2.5E+3, 12e4, 1.10, 00184, 1e+999, 1٢]"
    bot = dimmi.read_bot(write_bot(f"{{variables: {{v: {written}}}, dialog: [{{say: Hi}}]}}"))
    assert bot.file.variables["v"] == [
        *(4111111111111111111, 0.0000001, -2500),
        *("12e4", "1.10", "00184", "1e+999", "1٢"),
    ]


@given(texts, texts)
def test_another_yaml_reader_gets_the_same_text_and_no_comment(text, comment):
    tree = {"say": text, "then": [{"buttons": [text, "a"], COMMENT: [comment]}], COMMENT: [comment]}
    assert yaml.safe_load(dump_yaml(tree)) == {"say": text, "then": [{"buttons": [text, "a"]}]}
