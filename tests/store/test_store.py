import sqlite3
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.script import ScriptDirectory

import dimmi
from dimmi.bot.graph import Graph, Vertex
from dimmi.store import conversations, log, pipeline, tables, writing
from dimmi.store.conversations import Store
from dimmi.store.database import LeaseError, connect
from dimmi.store.log import read_conversations, read_graphs
from dimmi.store.prepared import run
from dimmi.store.writing import transact
from dimmi.turn import Button, Reply, Slot

TURN = dimmi.Turn(
    bot="shop",
    conversation="c'; --",
    number=1,
    text="👍🏽 vado a Forlì %s :x",
    replies=(Reply("Ciao."), Reply("Quando?", (Button("Oggi", "today"),))),
    nodes=("trip", "when"),
    outcome="answered",
    intent="trip",
    confidence=0.123456789,
    slots=(Slot(10, 15, "to", "Forlì", "city", {"zip": "00184"}),),
    version="v1",
    user="u1",
    time=1_800_000_000.25,
    channel="api",
    latency_ms=1.5,
    feedback=-1,
)


@pytest.fixture
def store(database):
    with closing(Store(database)) as store:
        yield store


def read(store, turn=TURN, message=None):
    return store.read(turn.bot, turn.conversation, 0, message)


def test_a_new_database_has_the_revision_of_the_last_migration():
    assert ScriptDirectory(Path(tables.__file__).with_name("migrations")).get_heads() == [tables.REVISION]


def test_sqlite_is_private_has_a_write_ahead_log_and_waits_on_the_disk(tmp_path):
    engine, full = connect(tmp_path / "log.db"), 2
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == full
    engine.dispose()


def test_a_write_that_fails_takes_none_of_its_batch_along(tmp_path):
    engine, holding = connect(tmp_path / "log.db"), threading.Event()

    def hold(_):
        holding.set()
        while len(writing._queues[engine].jobs) < 3:
            time.sleep(0.01)

    def write(name):
        return transact(engine, lambda to: to.execute(tables.secrets.insert(), {"name": name, "value": ""}))

    with ThreadPoolExecutor(4) as pool:
        pool.submit(transact, engine, hold)
        holding.wait()
        writes = [pool.submit(write, name) for name in ("a", None, "b")]
    assert [each.exception() is None for each in writes] == [True, False, True]
    assert sorted(transact(engine, lambda to: to.scalars(sa.select(tables.secrets)).all())) == ["a", "b"]
    engine.dispose()


def test_a_write_that_is_done_does_not_wait_for_the_next_commit(tmp_path, eventually):
    engine, gates, entered = connect(tmp_path / "log.db"), [threading.Event() for _ in range(2)], []

    def hold(gate):
        return lambda _: (entered.append(gate), gate.wait())

    with ThreadPoolExecutor(12) as pool:
        pool.submit(transact, engine, hold(gates[0]))
        eventually(lambda: entered)
        done = [pool.submit(transact, engine, lambda _: 1) for _ in range(10)]
        eventually(lambda: len(writing._queues[engine].jobs) == 10)
        for each in done:  # Whoever is first to return begins a commit that does not end.
            each.add_done_callback(lambda _: transact(engine, hold(gates[1])))
        gates[0].set()
        try:
            assert [each.result(10) for each in done] == [1] * 10
        finally:
            gates[1].set()
    engine.dispose()


def test_work_that_fails_before_it_reads_anything_leaves_nothing_to_the_next(store):
    def write(name, connection):
        run(connection, tables.secrets.insert(), {"name": name, "value": "long " * 5000})
        assert name == "kept"

    with pytest.raises(AssertionError):
        transact(store.engine, partial(write, "lost"))
    transact(store.engine, partial(write, "kept"))
    with pytest.raises(sa.exc.DBAPIError):
        transact(store.engine, partial(write, "kept"))
    names = transact(store.engine, lambda to: to.scalars(sa.select(tables.secrets)).all())
    assert sorted(names) == ["kept", "pseudonyms"]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_on_postgresql_a_turn_holds_its_users_lock_while_it_writes(store):
    def look(connection):
        locks = "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
        held.extend(connection.scalars(sa.text(locks)))

    held = []
    store.commit(store.read("shop", TURN.conversation, user="u1"), {}, TURN, None, look)
    assert held == [zlib.crc32(b"u1")]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_turn_does_not_read_the_whole_of_a_log_that_was_empty_at_the_start(store, monkeypatch):
    def rows_read(connection):
        asked = place.key | place.marks | {"of_message": "m", "of_owner": place.owner}
        counts = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ 'turn'"
        before = connection.scalar(sa.text(counts))
        run(connection, conversations._READ, asked)
        return connection.scalar(sa.text(counts)) - before

    for _ in range(10):  # After five runs, PostgreSQL settles on one plan.
        place = read(store, message="m")
    for number in range(1000):
        store.commit(
            conversations.Place("shop", str(number), "u1"), {}, replace(TURN, conversation=str(number)), None
        )
    monkeypatch.setattr(pipeline, "PLAN_SECONDS", 0)
    assert transact(store.engine, rows_read) < 10


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_an_answer_that_ctrl_c_left_unread_does_not_go_to_the_next_reader(store, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    store.commit(read(store), {"of": "another"}, TURN, None)
    with monkeypatch.context() as patched:
        patched.setattr("pg8000.core._read", interrupt)
        with pytest.raises(KeyboardInterrupt):
            read(store)
    assert store.read("shop", "new").state is None


def test_a_turn_its_state_and_its_graph_come_back_as_they_were(store, database):
    graph = Graph([Vertex("trip", (1,), waits=False), Vertex("when", (1, 1), form=True, jump="trip")])
    for _ in range(2):
        store.keep_graph("shop", "v1", graph)
    store.commit(read(store), {"at": "when"}, TURN, "m1")
    held = read(store, message="m1")
    assert (held.turns, held.state, held.answered) == (1, {"at": "when"}, TURN)
    assert read(store, message="m2").answered is None
    assert list(read_conversations(database)) == [[TURN]]
    assert read_graphs(database)["shop", "v1"].vertices == graph.vertices


@pytest.mark.parametrize("earlier", [0, 1])
def test_of_two_turns_from_one_place_only_the_first_commits(store, database, earlier):
    for _ in range(earlier):
        store.commit(read(store), {}, TURN, None)
    slow, quick, turn = read(store), read(store), replace(TURN, number=earlier + 1, text="quick")
    store.commit(quick, {}, turn, None)
    with pytest.raises(LeaseError):
        store.commit(slow, {}, replace(turn, text="slow"), None)
    with pytest.raises(LeaseError):
        store.begin_action(slow, "key", "pay", 1)
    assert next(read_conversations(database))[earlier:] == [turn]


def test_an_action_keeps_other_writers_out_until_its_lease_ends(store, monkeypatch):
    acting, other = read(store), read(store)
    store.begin_action(acting, "key", "pay", 300)
    with pytest.raises(LeaseError, match="busy"):
        read(store)
    with pytest.raises(LeaseError):
        store.commit(other, {}, TURN, None)
    assert read(store, replace(TURN, bot="other")).turns == 0
    monkeypatch.setattr(conversations, "LEASE_SECONDS", -2)
    store.begin_action(acting, "key", "pay", 1)
    store.begin_action(heir := read(store), "key", "pay", 300)
    store.release(acting)
    with pytest.raises(LeaseError):
        store.commit(acting, {}, TURN, None)
    store.commit(heir, {}, TURN, None)


def test_state_and_turn_are_committed_together_or_not_at_all(store):
    store.commit(read(store), {"at": "first"}, TURN, "m1")
    held = read(store)
    with pytest.raises(sa.exc.DBAPIError):
        store.commit(held, {"at": "second"}, replace(TURN, number=2), "m1")
    held = read(store)
    assert (held.turns, held.state) == (1, {"at": "first"})


def test_stores_that_open_a_new_database_at_once_agree(database):
    def name(_):
        with closing(Store(database)) as store, closing(Store("sqlite://")) as other:
            return store.pseudonym("ada"), other.pseudonym("ada")

    with ThreadPoolExecutor(4) as pool:
        shared, own = zip(*pool.map(name, range(4)), strict=True)
    assert (len(set(shared)), len(set(own))) == (1, 4)


def test_export_has_one_conversation_a_line_in_the_exchange_format(store, database, monkeypatch):
    monkeypatch.setattr(log, "PAGE", 1)
    for turn in (TURN, replace(TURN, conversation="d"), replace(TURN, number=2, text="oggi")):
        store.commit(read(store, turn), {}, turn, None)
    first, second = dimmi.export(database)
    assert [first[key] for key in ("bot", "conversation", "user", "rating")] == ["shop", "c'; --", "u1", None]
    assert [(turn["role"], turn["text"]) for turn in first["turns"]] == [
        ("user", TURN.text),
        ("bot", "Ciao.\nQuando?"),
        ("user", "oggi"),
        ("bot", "Ciao.\nQuando?"),
    ]
    user, bot = second["turns"]
    assert (user["intent"], user["time"], user["slots"][0]["value"]) == ("trip", TURN.time, "Forlì")
    assert (list(bot["nodes"]), bot["outcome"], bot["version"]) == (["trip", "when"], "answered", "v1")


def test_reading_makes_no_database(database, tmp_path):
    with pytest.raises(dimmi.DimmiError, match=r"no such database|holds no dimmi log"):
        list(dimmi.export(database))
    assert not list(tmp_path.iterdir())


def test_a_database_of_a_newer_dimmi_is_refused(tmp_path):
    Store(tmp_path / "log.db").close()
    with closing(sqlite3.connect(tmp_path / "log.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(dimmi.DimmiError, match="Upgrade dimmi"):
        Store(tmp_path / "log.db")


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ("", "name is empty"),
        ("mysql:///log", "sqlite:///PATH"),
        ("{folder}/none/log.db", "unable to open"),
        ("{folder}/notes.txt", "not a database"),
    ],
)
def test_a_wrong_location_says_why(tmp_path, location, words):
    (tmp_path / "notes.txt").write_text("These are notes, and must stay as they are.")
    with pytest.raises(dimmi.DimmiError, match=words):
        Store(location.format(folder=tmp_path))


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("none?sslmode=disable", r': database "none" does not exist\.$'),
        ("postgres?sslmode=require", "refuses SSL"),
        ("postgres?sslmode=verify-full", "refuses SSL"),
        ("postgres?sslmode=requir", 'Did you mean "require"'),
        ("postgres?colour=red", 'unknown option "colour"'),
    ],
)
def test_a_wrong_postgresql_url_says_why_and_hides_the_password(postgresql, rest, words):
    with pytest.raises(dimmi.DimmiError, match=words) as error:
        Store(f"{postgresql.replace('@', ':sesame@')}/{rest}")
    assert "sesame" not in str(error.value)
