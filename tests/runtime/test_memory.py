"""What a bot keeps of a user beyond a conversation, and how it is erased."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

import dimmi
from dimmi.store import attachments, erasing
from dimmi.store.database import ErasedError
from dimmi.store.erasing import expire
from dimmi.store.tables import metadata

BOT = """
    disclose: false
    encoder: none
    entities: {person: [Nobody]}
    dialog:
      - {when: text == "do", do: act, say: "Now {{ memory.drink }}."}
      - {when: text == "fail", do: [act, fail]}
      - {when: text == "peek", do: peek, say: "{{ link }}"}
      - {when: message.feedback == -1, say: Sorry.}
      - {when: text == "look", do: look}
      - {when: entities.person, say: "Calling {{ entities.person }}."}
      - {when: 'says("yes")', say: Agreed.}
      - {say: "Still {{ memory.drink }}."}
"""
ACTIONS = """
    import dataclasses, dimmi
    def on_load(folder):
        return {"folder": folder}
    def act(call):
        assert call.shared["folder"] == call.folder
        if meanwhile := getattr(dimmi, "meanwhile", {}).get(call.message.conversation):
            meanwhile()
        return dimmi.Result(**call.variables["result"])
    def look(call):
        found = call.records("visit", **call.variables["result"])
        return {"found": [[r.value, r.user == call.user] for r in found]}
    @dimmi.repeatable
    def peek(call):
        call.variables["result"]["changed"] = True
        return act(dataclasses.replace(call, variables={"result": {}})) | dimmi.Result({"link": call.upload("x")})
    def fail(call):
        raise OSError
"""
NOON = 1_800_000_000


def send(runtime, text, conversation="c", user="ada", at=NOON, bot="bot", **result):
    message = dimmi.Message(conversation=conversation, text=text, user=user, variables={"result": result})
    return runtime.send(bot, message, at=at)


def said(*arguments, **named):
    return " ".join(map(str, send(*arguments, **named).turn.replies))


@pytest.fixture
def meanwhile(monkeypatch):
    """What happens, by conversation, while its action runs."""
    monkeypatch.setattr(dimmi, "meanwhile", happenings := {}, raising=False)
    return happenings


def filled(runtime):
    with runtime.store.engine.connect() as connection:
        tables = (table for table in metadata.tables.values() if connection.execute(sa.select(table)).first())
        return {table.name for table in tables} - {"secrets", "graphs", "erasures"}


def test_memory_follows_its_user_through_conversations_and_restarts(folder, runtime, database):
    assert said(runtime, "do", remember={"drink": "tea"}) == "Now tea."
    assert "wrong" in said(runtime, "fail", remember={"drink": "gin"})
    assert "wrong" in said(runtime, "do", remember={"drink": "gin" * 22_000})
    send(runtime, "start over")
    with dimmi.Runtime(folder, database) as other:
        assert [said(other, "hi", "d"), said(other, "hi", "e", "bob")] == ["Still tea.", "Still ."]
        assert said(other, "do", remember={"drink": None}) == "Now ."
    assert "memories" not in filled(runtime)


def test_without_a_user_the_conversation_has_the_memory_and_takes_it_along(runtime, database):
    for conversation, user in [("c", None), ("d", "ada")]:
        send(runtime, "do", conversation, user, remember={"drink": "tea"}, records=[{"kind": "visit"}])
    assert [said(runtime, "hi", name, None) for name in "ce"] == ["Still tea.", "Still ."]
    assert dimmi.forget(database=database, conversation="c").items() >= {("memories", 1), ("records", 1)}
    assert [said(runtime, "hi", "c", None), said(runtime, "hi", "d")] == ["Still .", "Still tea."]


def test_two_conversations_of_a_user_keep_each_others_changes(runtime, meanwhile):
    send(runtime, "do", remember={"places": {"home": 1, "gym": 2}, "trips": [1, 2]})
    second = {"places": {"home": 1, "work": 3}, "trips": [2, 3], "drink": "tea"}
    meanwhile["c"] = lambda: send(runtime, "do", "d", remember=second)
    send(runtime, "do", remember={"places": {"home": 9, "gym": 2}, "trips": [1, 2, 4]})
    merged = {"places": {"home": 9, "work": 3}, "trips": [2, 3, 4], "drink": "tea"}
    assert send(runtime, "hi").state.memory == merged


def test_many_conversations_at_once_lose_no_write(runtime, meanwhile):
    together = threading.Barrier(6, timeout=20)
    for number in range(6):
        meanwhile[f"c{number}"] = together.wait
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: send(runtime, "do", f"c{n}", remember={"seen": [n]}), range(6)))
    assert sorted(send(runtime, "hi").state.memory["seen"]) == list(range(6))


def test_records_are_read_across_users_by_key(runtime):
    for at, (user, key) in enumerate([("ada", "north"), ("bob", "north"), ("bob", "south")], NOON):
        send(runtime, "do", user, user, at, records=[{"kind": "visit", "value": f"{user} {key}", "key": key}])

    def found(**query):
        return send(runtime, "look", **query).variables["found"]

    assert found(keys=["north"]) == [["bob north", False], ["ada north", True]]
    assert [found(mine=True), found(limit=1)] == [[["ada north", True]], [["bob south", False]]]


def test_an_action_erases_its_user_with_the_turn_that_asked(runtime):
    kept = {"remember": {"drink": "tea"}, "records": [{"kind": "visit"}], "later": [{"replies": ["Hi."]}]}
    send(runtime, "do", "earlier", **kept)
    send(runtime, "do", **kept)
    assert filled(runtime) == {"actions", "conversations", "memories", "records", "scheduled", "turns"}
    assert said(runtime, "do", forget=True, **kept) == "Now ."
    assert filled(runtime) == set()
    assert send(runtime, "hi").turn.number == 1


def test_a_bot_forgets_only_its_own_user(folder, write_bot):
    with dimmi.Runtime([folder, write_bot(f"{BOT}    name: other\n", {"actions.py": ACTIONS})]) as runtime:
        for bot, user in [("bot", "ada"), ("bot", "bob"), ("other", "ada")]:
            send(runtime, "do", user, user, bot=bot, remember={"drink": "tea"})
        send(runtime, "do", forget=True)
        left = [send(runtime, "hi", user, user, bot=bot) for bot, user in [("bot", "bob"), ("other", "ada")]]
        assert [(each.turn.number, each.state.memory) for each in left] == [(2, {"drink": "tea"})] * 2


@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize("text", ["hi", "do"])
def test_a_turn_under_way_is_not_stored_after_its_user_is_forgotten(runtime, database, earlier, text):
    def forget_now(bot, state, message):
        dimmi.forget("ada", database)
        return state, message

    for _ in range(earlier):
        send(runtime, "hi")
    message = dimmi.Message(conversation="c", text=text, user="ada", variables={"result": {}})
    with pytest.raises(ErasedError):
        runtime.send("bot", message, prepare=forget_now)
    assert filled(runtime) == set()


def test_a_conversation_that_begins_while_its_user_is_being_forgotten_goes_too(
    runtime, database, monkeypatch
):
    def transact(engine, work, usual=erasing.transact):
        send(runtime, "hi", next(names))
        return usual(engine, work)

    names = iter("cde")
    monkeypatch.setattr(erasing, "transact", transact)
    dimmi.forget("ada", database)
    assert filled(runtime) == set()


def test_a_turn_that_starts_over_is_still_not_stored_after_its_user_is_forgotten(
    runtime, database, monkeypatch
):
    def read(*arguments, usual=runtime.store.read):
        if overtaken:
            dimmi.forget("ada", database)
        return usual(*arguments)

    def overtake(bot, state, message):
        if not overtaken:
            overtaken.append(send(runtime, "hi"))
        return state, message

    overtaken = []
    monkeypatch.setattr(runtime.store, "read", read)
    with pytest.raises(ErasedError):
        runtime.send("bot", dimmi.Message(conversation="c", text="secret", user="ada"), prepare=overtake)
    assert filled(runtime) == set()


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_link_that_is_being_stored_goes_with_its_conversation(runtime, database, monkeypatch, eventually):
    def is_waited_for():
        with runtime.store.engine.connect() as connection:
            return connection.scalar(sa.text("SELECT count(*) FROM pg_locks WHERE NOT granted"))

    def add(*arguments, usual=attachments.add):
        pool.submit(dimmi.forget, database=database, conversation="c")
        eventually(is_waited_for)
        usual(*arguments)

    runtime.store.begin_action(runtime.store.read("bot", "c"), "key", "act", 1)
    monkeypatch.setattr(attachments, "add", add)
    with ThreadPoolExecutor() as pool:
        runtime.store.end_action("key", {}, {"link": {"kind": "link", "content": {}}})
    assert filled(runtime) == set()


def test_retention_counts_from_a_memorys_last_use(runtime):
    for user in ("ada", "bob"):
        send(runtime, "do", user, user, remember={"drink": "tea"})
    send(runtime, "hi", at=NOON + 10 * 86_400)
    list(expire(runtime.store.engine, NOON + 5 * 86_400))
    assert [said(runtime, "hi", user, user) for user in ("ada", "bob")] == ["Still tea.", "Still ."]


def test_an_action_gives_an_entity_one_users_values_and_a_word_rates_a_turn(folder):
    with dimmi.Runtime(folder) as runtime:
        send(runtime, "do", entities={"person": {"Grace": ["my sister"]}})
        assert said(runtime, "ring my sister") == "Calling Grace."
        assert said(runtime, "ring my sister", "d", "bob") == "Still ."
        send(runtime, "do", feedback=-1, entities={"person": []})
        send(runtime, "do", feedback=1, rated=1)
        assert [said(runtime, "my sister"), said(runtime, "sì, certo")] == ["Still .", "Agreed."]
        assert [turn.feedback for turn in runtime.store.turns_after("bot", "c", 0)[:3]] == [1, -1, None]


def test_a_bots_tests_start_with_a_memory(write_bot):
    script = "tests: [{memory: {drink: tea}, turns: [{user: hi, bot: Still tea.}]}]"
    folder = write_bot(BOT, {"a.yml": script})
    assert not dimmi.run_tests(folder, [folder / "a.yml"]).failed


def test_a_failure_at_start_up_names_its_line(write_bot):
    with pytest.raises(dimmi.DimmiError, match=r"actions.py:\d+: KeyError"):
        dimmi.Runtime(write_bot(BOT, {"actions.py": ACTIONS.replace('{"folder": folder}', "{}[1]")}))


def test_a_thumb_is_known_to_the_next_turn_only(runtime):
    send(runtime, "hello")
    runtime.store.rate("bot", "c", 1, -1)
    assert [said(runtime, "hello"), said(runtime, "hello")] == ["Sorry.", "Still ."]


def test_a_repeatable_action_is_not_recorded_and_runs_again_if_overtaken(folder, database, meanwhile):
    with dimmi.Runtime(folder, database, public_url="https://bot.example") as runtime:
        calls = []
        meanwhile["c"] = lambda: calls.append(len(calls) or send(runtime, "hello"))
        answer = send(runtime, "peek")
        assert (answer.turn.number, len(calls), answer.variables["result"]) == (2, 2, {})
        assert filled(runtime) == {"conversations", "turns", "attachments"}


def test_a_repeatable_action_stores_nothing_for_a_user_erased_meanwhile(folder, database, meanwhile):
    with dimmi.Runtime(folder, database, public_url="https://bot.example") as runtime:
        meanwhile["c"] = lambda: send(runtime, "do", "other", forget=True)
        with pytest.raises(ErasedError):
            send(runtime, "peek")
        assert filled(runtime) == set()
