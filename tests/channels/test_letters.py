"""The inbox and outbox in the database, on both kinds."""

import time
from functools import partial

import pytest

from dimmi.store import letters, tables
from dimmi.store.database import connect
from dimmi.store.erasing import expire
from dimmi.store.letters import Lane
from dimmi.store.writing import transact

ONE, TWO = Lane("bot", "one", "inbox"), Lane("bot", "two", "inbox")


@pytest.fixture
def do(database):
    def run(function, *arguments, **options):
        return transact(engine, lambda connection: function(connection, *arguments, **options))

    engine = run.engine = connect(database)
    run.claim = partial(run, letters.claim, "inbox", ["account"], 10)
    yield run
    engine.dispose()


def test_a_lane_gives_one_letter_at_a_time_and_a_lapsed_holder_cannot_finish_it(do):
    added = [
        do(letters.add, lane, "account", key, key)
        for lane, key in [(ONE, "a"), (ONE, "b"), (ONE, "a"), (TWO, "a")]
    ]
    assert added == [True, True, False, True]
    first, other = do.claim()
    assert (first.lane, first.body, other.lane, do.claim()) == (ONE, "a", TWO, [])
    do(lambda connection: connection.execute(tables.lanes.update().filter_by(conversation="one"), {"due": 1}))
    [again] = do.claim()
    assert (again.body, do(letters.finish, first, None), do(letters.finish, again, None)) == (
        "a",
        False,
        True,
    )
    [second] = do.claim()
    do(letters.postpone, second, time.time() + 100, failed=False)
    assert (second.body, do.claim(), do(letters.backlog)) == ("b", [], {"inbox": 2, "outbox": 0})
    do(letters.hasten, "bot")
    assert [letter.body for letter in do.claim()] == ["b"]


def test_old_letters_go_only_once_they_are_done_unless_retention_says_so(do):
    for key in "ab":
        do(letters.add, ONE, "account", key, key)
    do(letters.finish, *do.claim(), None)
    do(lambda connection: connection.execute(tables.letters.update(), {"time": 1}))
    do(letters.drop_old)
    assert [row.key for row in do(letters.latest, ONE, 10)] == ["b"]
    assert sum(expire(do.engine, 2)) == 1
    assert (do.claim(), do(letters.backlog)["inbox"]) == ([], 0)
