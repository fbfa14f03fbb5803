"""Loading, swapping and dropping bots."""

import gc
import weakref

import pytest

import dimmi

ASKING = """
    disclose: false
    include: [parts/*.yml]
    dialog:
      - {name: other, do: nothing, say: Other.}
"""
PART = "dialog: [{name: ask, when: text == 'ask', say: 'Sure?', then: [{name: sure, say: Good.}]}]"


@pytest.fixture
def folder(write_bot):
    folder = write_bot(ASKING, {"actions.py": "def nothing(call): ..."})
    (folder / "parts").mkdir()
    (folder / "parts" / "ask.yml").write_text(PART)
    return folder


def say(runtime, text):
    return runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn.replies[-1].text


def edited(runtime):
    return [list(runtime.hosted.edited()) for _ in range(2)]


def test_a_conversation_goes_on_when_a_new_version_removes_its_node(folder):
    with dimmi.Runtime(folder) as runtime:
        assert (say(runtime, "ask"), edited(runtime)) == ("Sure?", [[], []])
        (folder / "parts" / "ask.yml").write_text("dialog: [{name: new, say: New.}]")
        assert edited(runtime) == [[], ["bot"]]
        runtime.hosted.reload("bot")
        assert (say(runtime, "yes"), edited(runtime)) == ("New.", [[], []])


def test_nothing_keeps_a_replaced_or_evicted_version_alive(folder):
    def traces():
        say(runtime, "a")
        loaded = runtime.hosted["bot"]
        return [weakref.ref(each) for each in (loaded.bot, loaded.model, loaded.actions["nothing"].run)]

    with dimmi.Runtime(folder) as runtime:
        gone = traces()
        runtime.hosted.reload("bot")
        gone += traces()
        assert [runtime.hosted.evict(60), runtime.hosted.evict(0)] == [[], ["bot"]]
        gc.collect()
        assert [each() for each in gone] == [None] * 6
        assert say(runtime, "a") == "Other."


def test_a_bot_whose_files_are_broken_stays_in_memory(folder):
    with dimmi.Runtime(folder) as runtime:
        (folder / "actions.py").write_text("def nothing(:")
        assert runtime.hosted.evict(0) == []
        with pytest.raises(dimmi.DimmiError, match="SyntaxError"):
            runtime.hosted.reload("bot")
        assert (runtime.hosted.evict(0), edited(runtime), say(runtime, "a")) == ([], [[], []], "Other.")


def test_a_lazy_bot_has_the_name_in_its_file_and_loads_once_it_is_mended(write_bot):
    folder = write_bot("# name: no\nname: 'bot' # The folder's is another.\ndialog: 3", name="folder")
    with dimmi.Runtime(folder, preload=0) as runtime:
        with pytest.raises(dimmi.DimmiError, match=r"bot\.yml:3"):
            say(runtime, "a")
        (folder / "bot.yml").write_text("name: bot\ndialog: [{say: Mended.}]")
        assert say(runtime, "a") == "Mended."
