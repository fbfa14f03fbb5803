"""Scheduled messages, and what erasure and retention do to them and to the rest."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

import dimmi
from dimmi.store import chats, letters, schedule
from dimmi.store.erasing import expire
from dimmi.store.log import read_conversations
from dimmi.store.tables import metadata

BOT = """
    disclose: false
    encoder: none
    intents: {status: [where is my parcel]}
    dialog:
      - {name: status, intent: status, when: not text, say: "Parcel {{ parcel }} has left."}
      - {name: plan, when: text == "plan", do: plan, set: {parcel: 7}, say: Noted.}
      - {name: fail, when: text == "fail", do: [plan, fail]}
      - {name: look, when: false, do: look, say: {when: news, text: "{{ slots.what }}: {{ news }}"}}
      - {name: ask, when: text == "ask", ask: {size: "Size?"}, say: "Size {{ size }}."}
      - {name: echo, say: "{{ text }}"}
"""
ACTIONS = """
    import dimmi
    def plan(call):
        return dimmi.Result(later=[dimmi.Later(**each) for each in call.variables["later"]])
    def look(call):
        looks = call.memory.get("looks", 0) + 1
        if looks == call.slots.get("fails"):
            raise OSError
        news = looks >= call.slots["after"] and f"look {looks}"
        stop = [dimmi.Later(name="once")] if news else []
        return dimmi.Result({"news": news}, remember={"looks": looks}, later=stop)
    def fail(call):
        raise OSError
"""
NOON = 1_800_000_000


def plan(runtime, *later, text="plan", conversation="c", user=None, at=NOON):
    message = dimmi.Message(conversation=conversation, text=text, user=user, variables={"later": later})
    return runtime.send("bot", message, at=at).turn


def due(runtime, seconds):
    return [" ".join(map(str, turn.replies)) for turn in runtime.send_due(NOON + seconds)]


def rows(runtime):
    with runtime.store.engine.connect() as connection:
        personal = (table for table in metadata.tables.values() if "conversation" in table.c)
        return {(t.name, row.conversation) for t in personal for row in connection.execute(sa.select(t))}


def test_reminders_outlive_a_restart_and_are_sent_once_in_order(folder, runtime, database):
    plan(runtime, {"seconds": 60, "intent": "status"}, {"seconds": 30, "replies": "Soon."})
    with dimmi.Runtime(folder, database) as other:
        assert [due(other, 29), due(other, 60)] == [[], ["Soon.", "Parcel 7 has left."]]
    assert due(runtime, 1000) == []


def test_timers_that_fire_among_the_messages_of_two_workers_each_get_one_turn(folder, runtime, database):
    plan(runtime, *({"seconds": n, "replies": f"timer {n}"} for n in range(1, 6)))
    with dimmi.Runtime(folder, database) as other, ThreadPoolExecutor(4) as pool:
        jobs = []
        for n in range(1, 6):
            jobs += [
                pool.submit(plan, each, text=f"{n}{name}") for name, each in (("a", runtime), ("b", other))
            ]
            jobs.append(pool.submit(due, (runtime, other)[n % 2], n))
        assert all(job.exception() is None for job in jobs)
    due(runtime, 9)
    [turns] = read_conversations(database)
    assert [turn.number for turn in turns] == list(range(1, 17))
    expected = {"Noted.", *(form.format(n) for n in range(1, 6) for form in ("{}a", "{}b", "timer {}"))}
    assert {turn.replies[0].text for turn in turns} == expected


def test_a_name_replaces_or_cancels_and_a_nudge_needs_silence(runtime):
    plan(runtime, {"name": "a", "replies": "Old."}, {"name": "b", "replies": "Cancelled."})
    plan(runtime, {"replies": "Still there?", "if_silent": True})
    plan(runtime, {"name": "a", "replies": "New."}, {"name": "b"}, {"replies": "Hello?", "if_silent": True})
    assert due(runtime, 1) == ["New.", "Hello?"]


def test_a_failed_turn_schedules_nothing(runtime):
    assert plan(runtime, {"replies": "Never."}, text="fail").outcome == "error"
    assert plan(runtime, {"replies": "Never.", "at": "2027-01-01T10:00"}).outcome == "error"
    assert due(runtime, 1) == []


def test_a_claim_that_came_to_nothing_runs_out_and_two_claims_send_once(runtime):
    plan(runtime, {"replies": "Once."})
    [stale] = schedule.claim(runtime.store.engine, ["bot"], NOON)
    assert [due(runtime, 1), due(runtime, 11)] == [[], ["Once."]]
    assert runtime.send_scheduled(stale) is None


def test_a_turn_and_what_its_outlet_writes_are_one_transaction(runtime):
    plan(runtime, {"replies": "Once."})
    runtime.outlets["python"] = lambda *_: 1 / 0
    with pytest.raises(ZeroDivisionError):
        due(runtime, 1)
    seen = []
    runtime.outlets["python"] = lambda _, turn, message: seen.append((turn.number, turn.scheduled))
    assert (due(runtime, 20), seen) == (["Once."], [(2, True)])


def test_a_reminder_for_a_chat_waits_for_a_process_that_has_the_channels(runtime):
    plan(runtime, {"replies": "To the chat."})
    plan(runtime, {"replies": "To the caller."}, conversation="other")
    with runtime.store.engine.begin() as connection:
        chats.keep(connection, chats.Chat("bot", "c", "ada", "python", {}, False, NOON))
    assert due(runtime, 1) == ["To the caller."]
    runtime.outlets["python"] = lambda *_: None
    assert due(runtime, 1) == ["To the chat."]


def test_a_forgotten_user_is_gone_from_every_table(runtime, database):
    for user in ("ada", "bea"):
        plan(runtime, {"replies": f"For {user}."}, conversation=user.upper(), user=user)
    before, claimed = rows(runtime), schedule.claim(runtime.store.engine, ["bot"], NOON)
    assert dimmi.forget("ada", database) == {"actions": 1, "conversations": 1, "scheduled": 1, "turns": 1}
    assert rows(runtime) == {row for row in before if row[1] == "BEA"}
    assert [turn.user for turn in map(runtime.send_scheduled, claimed) if turn] == [
        runtime.store.pseudonym("bea")
    ]
    assert dimmi.forget(database=database, conversation="BEA")["turns"] == 2
    assert rows(runtime) == set()


def test_retention_deletes_what_is_old_but_keeps_what_a_reminder_needs(runtime):
    plan(runtime, conversation="over")
    plan(runtime, {"seconds": 1e6, "intent": "status"}, conversation="waiting")
    with runtime.store.engine.begin() as connection:
        letters.add(connection, letters.Lane("bot", "waiting", "outbox"), "web", "a", "My words", done=True)
    assert sum(expire(runtime.store.engine, 1e9)) == 0
    assert sum(expire(runtime.store.engine, 1e10)) == 6
    assert rows(runtime) == {(table, "waiting") for table in ("conversations", "scheduled", "lanes")}
    assert due(runtime, 1e6) == ["Parcel 7 has left."]


def test_a_watch_is_silent_until_it_has_news_and_leaves_an_open_question_open(runtime):
    watch = {
        "node": "look",
        "slots": {"what": "Parcel", "after": 3},
        "name": "once",
        "seconds": 60,
        "every": 60,
    }
    plan(runtime, watch, user="ada")
    plan(runtime, text="ask", user="ada")
    assert [due(runtime, 60 * n) for n in range(1, 6)] == [[], [], ["Parcel: look 3"], [], []]
    turn = plan(runtime, text="large", user="ada")
    assert (turn.number, str(turn.replies[0])) == (4, "Size large.")
    with runtime.store.engine.connect() as connection:
        assert connection.scalars(sa.text("SELECT name FROM actions ORDER BY time")).all() == ["plan", "look"]


def test_a_watch_that_fails_says_nothing_and_goes_on_until_its_end(folder):
    watch = {"node": "look", "slots": {"fails": 1}, "name": "once", "seconds": 60, "every": 60}
    with dimmi.Runtime(folder) as runtime:
        plan(runtime, watch | {"until": datetime.fromtimestamp(NOON + 150, UTC).isoformat()})
        assert [(due(runtime, 60 * n), ("scheduled", "c") in rows(runtime)) for n in (1, 2)] == [
            ([], True),
            ([], False),
        ]


@pytest.mark.parametrize(
    ("start", "later", "times"),
    [
        (
            "2027-03-26T12:00+01:00",
            {"daily": "07:50", "days": [0, 5]},
            ["03-27T06:50", "03-29T05:50", "04-03T05:50"],
        ),
        ("2027-03-27T00:00+01:00", {"daily": "02:30"}, ["03-27T01:30", "03-28T01:30", "03-29T00:30"]),
        ("2027-10-30T00:00+02:00", {"daily": "02:30"}, ["10-30T00:30", "10-31T00:30", "11-01T01:30"]),
    ],
    ids=["weekdays", "a skipped hour", "a doubled hour"],
)
def test_a_daily_message_keeps_its_local_time(folder, start, later, times):
    start, variables = (
        datetime.fromisoformat(start).timestamp(),
        {"later": [later | {"replies": "Hi.", "name": "a"}]},
    )
    with dimmi.Runtime(folder) as runtime:
        message = dimmi.Message(conversation="c", text="plan", variables=variables, time_zone="Europe/Rome")
        runtime.send("bot", message, at=start)
        for expected in (datetime.fromisoformat(f"2027-{each}Z").timestamp() for each in times):
            assert [len(runtime.send_due(expected + offset)) for offset in (-1, 0, 3600)] == [0, 1, 0]
