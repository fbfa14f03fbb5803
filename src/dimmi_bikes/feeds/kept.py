"""A value from the network that is renewed in the background, and outlives its server's failures."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from dimmi_bikes import clock
from dimmi_bikes.feeds.fields import MALFORMED
from dimmi_bikes.web import Unavailable

T = TypeVar("T")
RETRY_SECONDS = 30


class Kept(Generic[T]):
    """`load` gives the value and the seconds until it is due again. It is warm for `warm` seconds."""

    def __init__(self, name: str, load: Callable[[], tuple[T, float]], warm: float) -> None:
        self.name, self._load, self._warm = name, load, warm
        self.value: T | None = None
        self.down = False
        self._due = self._warm_until = 0.0
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def renew(self, always_wait: bool) -> threading.Thread | None:
        """Starts a renewal if one is due and none is running. Gives it if an answer should wait for it."""
        with self._lock:
            if clock.now() >= self._due and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
                self._thread.start()
            return self._thread if always_wait or clock.now() >= self._warm_until else None

    def _run(self) -> None:
        lasts: float = RETRY_SECONDS
        try:
            self.value, lasts = self._load()
            self.down = False
        except (Unavailable, *MALFORMED) as error:
            if not self.down:
                reason = (
                    error if isinstance(error, Unavailable) else f"not a feed that can be read ({error!r})"
                )
                logging.getLogger(__name__).warning("No data from %s: %s", self.name, reason)
            self.down = True
        finally:
            # After a failure too, so that a dead server does not hold up every answer.
            self._due, self._warm_until = clock.now() + lasts, clock.now() + self._warm


def renew(values: Sequence[Kept[Any]], deadline: float, always_wait: bool = False) -> None:
    """Renews side by side, waiting until a `time.monotonic` deadline for those that are cold."""
    for thread in [value.renew(always_wait) for value in values]:
        if thread:
            thread.join(max(deadline - time.monotonic(), 0))
