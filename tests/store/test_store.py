import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import dimmi
from dimmi.bot.graph import Graph, Vertex
from dimmi.store import conversations, tables
from dimmi.store.conversations import LeaseError, Store
from dimmi.store.database import connect, unsynced
from dimmi.store.log import read_conversations, read_graphs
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


def lease(store, turn=TURN, message=None):
    return store.lease(turn.bot, turn.conversation, 0, message)


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    engine = connect(database)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == tables.REVISION
    engine.dispose()


def test_sqlite_has_a_write_ahead_log_and_waits_on_the_disk_again_after_a_lease(tmp_path):
    engine, full = connect(tmp_path / "log.db"), 2
    with pytest.raises(sa.exc.DBAPIError), unsynced(engine) as connection:
        connection.exec_driver_sql("INSERT INTO secrets VALUES (NULL, NULL)")
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == full
    engine.dispose()


def test_a_turn_its_state_and_its_graph_come_back_as_they_were(store, database):
    graph = Graph([Vertex("trip", (1,), waits=False), Vertex("when", (1, 1), form=True, jump="trip")])
    for _ in range(2):
        store.keep_graph("shop", "v1", graph)
    store.commit(lease(store), {"at": "when"}, TURN, "m1")
    held = lease(store, message="m1")
    assert (held.turns, held.state, held.answered) == (1, {"at": "when"}, TURN)
    store.release(held)
    assert lease(store, message="m2").answered is None
    assert list(read_conversations(database)) == [[TURN]]
    assert read_graphs(database)["shop", "v1"].vertices == graph.vertices


def test_a_conversation_has_one_writer(store):
    held = lease(store)
    with pytest.raises(LeaseError, match="busy"):
        lease(store)
    assert lease(store, replace(TURN, bot="other")).turns == 0
    store.release(held)
    assert lease(store).token != held.token


def test_a_writer_whose_lease_ran_out_can_write_nothing(store, database, monkeypatch):
    monkeypatch.setattr(conversations, "LEASE_SECONDS", -1)
    slow, heir = lease(store), lease(store)
    with pytest.raises(LeaseError):
        store.commit(slow, {}, TURN, None)
    with pytest.raises(LeaseError):
        store.begin_action(slow, "key", "pay", 1)
    store.release(slow)
    store.commit(heir, {}, replace(TURN, text="heir"), None)
    assert [[turn.text for turn in turns] for turns in read_conversations(database)] == [["heir"]]


def test_a_running_action_extends_the_lease(store, monkeypatch):
    monkeypatch.setattr(conversations, "LEASE_SECONDS", -1)
    store.begin_action(lease(store), "key", "pay", 300)
    with pytest.raises(LeaseError):
        lease(store)


def test_state_and_turn_are_committed_together_or_not_at_all(store):
    store.commit(lease(store), {"at": "first"}, TURN, "m1")
    held = lease(store)
    with pytest.raises(sa.exc.DBAPIError):
        store.commit(held, {"at": "second"}, replace(TURN, number=2), "m1")
    store.release(held)
    held = lease(store)
    assert (held.turns, held.state) == (1, {"at": "first"})


def test_stores_that_open_a_new_database_at_once_agree(database):
    def name(_):
        with closing(Store(database)) as store, closing(Store("sqlite://")) as other:
            return store.pseudonym("ada"), other.pseudonym("ada")

    with ThreadPoolExecutor(4) as pool:
        shared, own = zip(*pool.map(name, range(4)), strict=True)
    assert (len(set(shared)), len(set(own))) == (1, 4)


def test_export_has_one_conversation_a_line_in_the_exchange_format(store, database):
    for turn in (TURN, replace(TURN, conversation="d"), replace(TURN, number=2, text="oggi")):
        store.commit(lease(store, turn), {}, turn, None)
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
