import time

import pytest

from dimmi.review.analyst import Analyst
from dimmi.store.conversations import Store
from dimmi.turn import Reply, Turn


@pytest.fixture
def store(database):
    opened = Store(database)
    yield opened
    opened.close()


@pytest.fixture
def talk(store):
    """Logs a turn: `talk("c1", "hello", outcome="fallback")`."""

    def log(conversation, text, reply="Done.", bot="shop", **facts):
        place = store.read(bot, conversation)
        facts = {"time": time.time(), "outcome": "answered", "user": store.pseudonym(conversation)} | facts
        store.commit(
            place, {}, Turn(bot, conversation, place.turns + 1, text, (Reply(reply),), **facts), None
        )

    return log


@pytest.fixture
def analyst(store):
    own = Analyst(store.engine)
    yield own
    own.close()
