"""A large bot is read from a copy in the cache, which must never differ from its files."""

import pytest

import dimmi
from dimmi.bot.cache import cached

NODES = "".join(f"  - {{when: n > {n} and n < {n + 1}, say: {'x' * 1000}}}\n" for n in range(100))
MAIN = """
include: part*.yml
variables: {code: "007", count: 7}
dialog:
  - {name: large, when: n > 30, say: "{{ env.GREETING }}"}
"""


@pytest.fixture
def large(write_bot, tmp_path, monkeypatch):
    monkeypatch.setenv("DIMMI_CACHE", str(tmp_path))
    bot = dimmi.read_bot(write_bot(MAIN, {"part.yml": f"dialog:\n{NODES}", "actions.py": ""}))
    assert cached(bot.folder / "bot.yml")
    return bot


def test_a_bot_from_the_cache_is_the_same_and_tries_the_same_siblings(large):
    again = dimmi.read_bot(large.folder)
    assert (again.file, again.version, again.environment) == (large.file, large.version, ["GREETING"])
    scope = {"n": 40.5, "intent": None, "text": "", "last_action": None, "message": {"entities": []}}
    scope |= {"variables": {"n": 40.5}, "slots": {}, "entities": {}, "contexts": {}}
    assert list(again.candidates(None, scope)) == ["n > 40 and n < 41", "large"]


@pytest.mark.parametrize("name", ["bot.yml", "part.yml", "part-new.yml", "actions.py"])
def test_a_change_to_any_of_its_files_is_seen(large, name):
    with (large.folder / name).open("a") as file:
        file.write("\nname: other\n" if name.endswith("yml") else "pass\n")
    assert dimmi.read_bot(large.folder).version != large.version


def test_a_damaged_copy_is_passed_over(large, tmp_path):
    [copy] = (tmp_path / "bots").iterdir()
    copy.write_bytes(copy.read_bytes()[:5000])
    assert dimmi.read_bot(large.folder).file == large.file
