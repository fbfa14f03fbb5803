import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

import dimmi
from dimmi.store.conversations import Store
from dimmi.store.log import read_conversations, read_graphs

COUNTER = """
    disclose: false
    time_zone: Europe/Rome
    dialog:
      - {name: act, when: mentions("act"), do: first, jump: more}
      - {name: more, when: false, do: second, say: "{{ ticket }} {{ paid }}"}
      - {name: clock, when: entities.date, say: "{{ entities.date }}"}
      - {name: count, set: {count: "{{ count + 1 }}"}, say: "{{ count }}"}
"""
# Each call is noted in a file, which outlives a crash.
ACTIONS = """
    import os
    from pathlib import Path

    def note(call, name):
        with Path(__file__).with_name("calls").open("a") as file:
            print(name, call.key, file=file)

    def first(call):
        note(call, "first")
        return {"ticket": "T1"}

    async def second(call):
        note(call, "second")
        if os.environ.get("CRASH"):
            os._exit(9)
        return {"paid": call.now.date()}
"""
SORRY = "Sorry, something went wrong on my side. Please try again."
NIGHT = datetime.fromisoformat("2027-03-01T00:30+01:00").timestamp()


@pytest.fixture
def folder(write_bot):
    return write_bot(COUNTER, {"actions.py": ACTIONS})


def say(runtime, text, conversation="c", bot="bot", **fields):
    answer = runtime.send(bot, dimmi.Message(conversation=conversation, text=text, **fields), at=NIGHT)
    return " ".join(reply.text for reply in answer.turn.replies)


def calls(folder):
    return [line.split() for line in (folder / "calls").read_text().splitlines()]


def test_a_turn_is_stored_before_it_is_answered(folder, database):
    with dimmi.Runtime([folder], database) as runtime:
        turn = runtime.send("bot", dimmi.Message(conversation="c", text="a\0b", user="ada@example.org")).turn
        assert list(read_conversations(database)) == [[turn]]
    assert (turn.number, turn.nodes, turn.channel) == (1, ("count",), "python")
    assert "ada@" not in turn.user


def test_a_conversation_outlives_a_restart_and_a_new_version(folder, write_bot, database):
    with dimmi.Runtime([folder], database) as runtime:
        assert [say(runtime, "a"), say(runtime, "b"), say(runtime, "a", "other")] == ["1", "2", "1"]
    with dimmi.Runtime([write_bot("dialog: [{name: new, say: 'Was {{ count }}'}]")], database) as runtime:
        assert say(runtime, "c") == "Was 2"
    graphs, [turns, _] = read_graphs(database), read_conversations(database)
    assert all(turn.nodes[0] in graphs["bot", turn.version].vertices for turn in turns)


def test_workers_that_share_a_database_lose_no_turn(folder, database):
    with dimmi.Runtime([folder], database) as one, dimmi.Runtime([folder], database) as two:
        with ThreadPoolExecutor(6) as pool:
            counts = list(pool.map(say, [one, two] * 15, ["a"] * 30))
        assert sorted(map(int, counts)) == list(range(1, 31))
    [turns] = read_conversations(database)
    assert [turn.replies[0].text for turn in turns] == [str(turn.number) for turn in turns]


def test_a_repeated_id_gets_the_first_answer_and_calls_nothing(folder, database):
    with dimmi.Runtime([folder], database) as runtime, ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: say(runtime, "act", id="m1"), range(4))) == {"T1 2027-03-01"}
        assert say(runtime, "a", id="m2") == "1"
        assert say(runtime, "other words", id="m1") == "T1 2027-03-01"
        assert say(runtime, "a", "another conversation", id="m1") == "1"
    assert [name for name, _ in calls(folder)] == ["first", "second"]


def test_after_a_crash_a_finished_action_is_not_called_again_and_an_open_one_keeps_its_key(folder, database):
    crash = """if True:
        import os, sys, dimmi, dimmi.store.conversations as store
        os.environ["CRASH"], store.LEASE_SECONDS = "yes", -60  # As if its lease had run out by now.
        dimmi.Runtime([sys.argv[1]], sys.argv[2]).send("bot", dimmi.Message(conversation="c", text="act"))
    """
    assert subprocess.run([sys.executable, "-c", crash, folder, database]).returncode == 9
    assert list(read_conversations(database)) == []
    with dimmi.Runtime([folder], database) as runtime:
        assert say(runtime, "act") == say(runtime, "act") == "T1 2027-03-01"
    names, keys = zip(*calls(folder), strict=True)
    assert names == ("first", "second", "second", "first", "second")
    assert keys[1] == keys[2]
    assert len(set(keys)) == 4


def test_a_turn_that_could_not_be_committed_frees_the_conversation(folder, monkeypatch):
    with dimmi.Runtime([folder]) as runtime:
        with monkeypatch.context() as patch:
            patch.setattr(Store, "commit", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                say(runtime, "a")
        assert say(runtime, "a") == "1"


def test_a_slow_action_holds_up_no_other_conversation(write_bot, database, monkeypatch):
    gate = threading.Barrier(2, timeout=30)
    monkeypatch.setattr(sys, "gate", gate, raising=False)
    code = "import sys\ndef first(call):\n    sys.gate.wait()\n    sys.gate.wait()\nsecond = lambda call: {'paid': 1}"
    with dimmi.Runtime([write_bot(COUNTER, {"actions.py": code})], database) as runtime:
        with ThreadPoolExecutor() as pool:
            slow = pool.submit(say, runtime, "act")
            gate.wait()
            assert say(runtime, "a", "other") == "1"
            gate.wait()
        assert slow.result() == "1"


@pytest.mark.parametrize(
    ("body", "logged"),
    [
        ("call.variables['count'] = 99; raise KeyError('stock')", "KeyError: 'stock'"),
        ("raise SystemExit(3)", "failed"),
        ("import time; time.sleep(30)", "`action_timeout` sets this limit"),
        ("return 'done'", "returns a dict"),
        ("return {'a': object()}", "Unable to serialize"),
        ("return {'a': 'x' * 200_000}", "100,000"),
    ],
    ids=["raises", "exits", "hangs", "no dict", "no data", "too large"],
)
def test_a_bad_action_gets_a_polite_reply_and_a_line_in_the_log(write_bot, caplog, body, logged):
    code = f"def first(call):\n    {body}\nsecond = first"
    with dimmi.Runtime([write_bot(f"{COUNTER}    action_timeout: 0.3", {"actions.py": code})]) as runtime:
        assert [say(runtime, text) for text in ("a", "act", "a")] == ["1", SORRY, "2"]
    assert logged in caplog.text


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("def frist(call): ...", r'actions\.py: node "act" does "first".* Did you mean "frist"'),
        ("def first(): ...\nsecond = first", r"Write `def (first|second)\(call\):`"),
        ("\ndef first(call:\n", r"actions\.py:1: SyntaxError"),
        ("import os\nos.environ['NO_SUCH_KEY']", r"actions\.py:2: KeyError"),
        ("import prices", r"actions\.py:1: .*`from \. import prices`"),
    ],
)
def test_broken_actions_are_reported_at_the_start(write_bot, code, error):
    with pytest.raises(dimmi.DimmiError, match=error):
        dimmi.Runtime([write_bot(COUNTER, {"actions.py": code, "prices.py": ""})])


def test_a_sketch_runs_before_its_actions_are_written(write_bot, caplog):
    with dimmi.Runtime([write_bot(COUNTER)]) as runtime:
        assert "these actions will fail: first, second" in caplog.text
        assert [say(runtime, "a"), say(runtime, "act")] == ["1", SORRY]


def test_twin_bots_each_import_their_own_modules(write_bot):
    code = "from . import prices\ndef quote(call): return {'price': prices.TEA}"
    folders = [
        write_bot(
            "disclose: false\ndialog: [{do: quote, say: '{{ price }}'}]",
            {"actions.py": code, "prices.py": f"TEA = {n}"},
            n,
        )
        for n in "12"
    ]
    with dimmi.Runtime(folders) as runtime:
        assert [say(runtime, "a", bot=name) for name in "12"] == ["1", "2"]


def test_days_are_counted_in_the_users_zone_or_else_the_bots(folder):
    with dimmi.Runtime([folder]) as runtime:
        assert say(runtime, "tomorrow") == "2027-03-02"
        assert say(runtime, "tomorrow", time_zone="America/Lima") == say(runtime, "tomorrow") == "2027-03-01"


def test_the_state_does_not_grow_with_the_turns(folder, tmp_path):
    store, sizes = Store(tmp_path / "log.db"), set()
    with dimmi.Runtime([folder], tmp_path / "log.db") as runtime:
        for _ in range(5):
            assert [say(runtime, "a") for _ in range(15)]
            sizes.add(len(str(store.read("bot", "c").state)))
    store.close()
    assert len(sizes) == 1


def test_bots_need_names_of_their_own(folder, write_bot):
    with pytest.raises(dimmi.DimmiError, match='both named "bot"'):
        dimmi.Runtime([folder, write_bot(COUNTER)])
    with dimmi.Runtime([folder]) as runtime, pytest.raises(dimmi.DimmiError, match='Did you mean "bot"'):
        say(runtime, "a", bot="bott")


def test_a_bot_is_trained_again_only_when_its_examples_change(write_bot, caplog):
    def trains(example, reply):
        caplog.clear()
        dimmi.load(write_bot(f"encoder: none\nintents: {{a: {example}}}\ndialog: [{{say: {reply}}}]"))
        return "Training bot" in caplog.text

    caplog.set_level("INFO", "dimmi")
    assert [trains("red", "One"), trains("red", "Two"), trains("blue", "Two")] == [True, False, True]


def test_a_damaged_model_in_the_cache_is_trained_again(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("DIMMI_CACHE", str(tmp_path))
    dimmi.train(folder)
    [settings] = tmp_path.glob("models/*/model.json")
    settings.write_text("{")
    with dimmi.Runtime(folder) as runtime:
        assert say(runtime, "a") == "1"


def test_an_async_action_past_its_time_limit_is_cancelled(write_bot, monkeypatch):
    code = """
        import asyncio, os
        async def wait(call):
            try:
                await asyncio.sleep(60)
            finally:
                os.environ["WAITING"] = "over"
    """
    monkeypatch.setenv("WAITING", "on")
    with dimmi.Runtime(
        [write_bot("action_timeout: 0.05\ndialog: [{do: wait}]", {"actions.py": code})]
    ) as runtime:
        assert runtime.send("bot", dimmi.Message(conversation="c", text="hi")).turn.outcome == "error"
    for thread in threading.enumerate():
        if thread.name == "action wait":
            thread.join(10)
    assert os.environ["WAITING"] == "over"


def test_an_action_may_speak_jump_and_hand_off(write_bot):
    code = """
        from dimmi import Result
        def route(call):
            return Result({"desk": 4}, replies=["One moment."], jump="desk", handoff=True)
    """
    yaml = "disclose: false\ndialog: [{do: route, say: Skipped.}, {name: desk, say: 'Desk {{ desk }}.'}]"
    with dimmi.Runtime([write_bot(yaml, {"actions.py": code})]) as runtime:
        answer = runtime.send("bot", dimmi.Message(conversation="c", text="hi")).to_json()
    assert ([reply["text"] for reply in answer["replies"]], answer["handoff"]) == (
        ["One moment.", "Desk 4."],
        {},
    )


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_turn_goes_through_after_the_database_dropped_its_connections(folder, database):
    others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
    with dimmi.Runtime(folder, database) as runtime, dimmi.Runtime([], database) as operator:
        assert say(runtime, "a") == "1"
        with operator.store.engine.connect() as connection:
            assert connection.exec_driver_sql(f"{others} AND backend_type = 'client backend'").scalar()
        assert say(runtime, "a") == "2"
