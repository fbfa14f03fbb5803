import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import dimmi
from dimmi.bot.bot import Bot
from dimmi.bot.saving import COMMENT, dump_yaml, save_bot
from dimmi.bot.schema import BotFile

TRAPS = "no|null|~|1.10|00184|1e3|true|- |: | #|\n|\n\n| |'|\"|\\|[|]|,|&a|*a|!|---|...|<<|=|\t|\r|\x85|é👍🏽".split(
    "|"
)
texts = st.lists(st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8"), max_size=4), max_size=4).map(
    "".join
)
templates = texts.map(lambda text: text.replace("{", "(")) | st.just("{{ slots.day }} is #1")
names = templates.filter(lambda name: name.strip() and "\0" not in name)
data = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**12), 10**12)
    | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
    | templates,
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
def test_saving_and_loading_a_bot_changes_nothing(tmp_path_factory, tree):
    file, path = BotFile.model_validate(tree), tmp_path_factory.mktemp("saved") / "bot.yml"
    save_bot(Bot(file, "bot"), path)
    # As JSON, since Python takes 1, 1.0 and true for the same.
    assert dimmi.read_bot(path).file.model_dump_json() == file.model_dump_json()


@given(texts, texts)
def test_another_yaml_reader_gets_the_same_text_and_no_comment(text, comment):
    tree = {"say": text, "then": [{"buttons": [text, "a"], COMMENT: [comment]}], COMMENT: [comment]}
    assert yaml.safe_load(dump_yaml(tree)) == {"say": text, "then": [{"buttons": [text, "a"]}]}
