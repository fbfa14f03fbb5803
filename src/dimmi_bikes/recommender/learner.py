"""Keep a bot's `Crowd` up to date, without making any answer wait for it."""

import threading
import time

import dimmi
from dimmi_bikes.recommender.crowd import Crowd

TRIPS, OPINIONS = "taste_trip", "taste_opinion"
RECORDS = 10_000
"""So many of the latest of each kind are learnt from."""
REST_SECONDS, REST_FACTOR = 30, 100
"""The pause after learning is the longer of this, and so many times what it took."""


class Learner:
    def __init__(self) -> None:
        self._nobody = Crowd()
        self._learnt: tuple[object, Crowd] = None, self._nobody
        self._due = 0.0
        self._busy = threading.Lock()

    def crowd(self, call: dimmi.Call, wait: float = 0) -> Crowd:
        """What was learnt before anyone's erasure is dropped, since it may hold something of theirs."""
        erasure = call.last_erasure()
        if self._learnt[0] != erasure:
            self._learnt, self._due = (erasure, self._nobody), 0
        if time.monotonic() >= self._due and self._busy.acquire(blocking=False):
            learning = threading.Thread(target=self._learn, args=(call, erasure), daemon=True)
            learning.start()
            learning.join(wait)
        stamp, crowd = self._learnt
        return crowd if stamp == erasure else self._nobody

    def _learn(self, call: dimmi.Call, erasure: object) -> None:
        began = time.thread_time()
        try:
            records = [*call.records(OPINIONS, limit=RECORDS), *call.records(TRIPS, limit=RECORDS)]
            records.sort(key=lambda record: record.time or 0, reverse=True)
            self._learnt = erasure, Crowd((record.user, record.value) for record in reversed(records))
        finally:
            self._due = time.monotonic() + max(REST_SECONDS, REST_FACTOR * (time.thread_time() - began))
            self._busy.release()
