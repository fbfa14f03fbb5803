"""A value from the network that is renewed in the background, and outlives its server's failures."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from dimmi_bikes import clock
from dimmi_bikes.web import MALFORMED, Unavailable

T = TypeVar("T")
RETRY_SECONDS = 30
# Seconds that answers wait for a renewal: with nothing to say, which must be less than an action's time limit,
# and with an old value to fall back on.
PATIENCE, SHORT_PATIENCE = 6, 2


class Kept(Generic[T]):
    """`load` gives the value and the seconds until it is due again. It is warm for `warm` seconds."""

    def __init__(self, name: str, load: Callable[[], tuple[T, float]], warm: float) -> None:
        self.name, self._load, self._warm = name, load, warm
        self.value: T | None = None
        self.down = False
        self._due = self._warm_until = self._started = 0.0
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Starts a renewal, if one is due and none is running."""
        with self._lock:
            if clock.now() >= self._due and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
                self._started = time.monotonic()
                self._thread.start()

    def wait(self, deadline: float, even_if_warm: bool) -> None:
        with self._lock:
            thread = self._thread
        if thread and (even_if_warm or clock.now() >= self._warm_until):
            if not even_if_warm:
                deadline = min(deadline, self._started + (SHORT_PATIENCE if self.value else PATIENCE))
            thread.join(max(deadline - time.monotonic(), 0))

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


def renew(values: Sequence[Kept[Any]], deadline: float, even_if_warm: bool = False) -> None:
    """Renews side by side, waiting until a `time.monotonic` deadline for those that are cold."""
    for value in values:
        value.start()
    for value in values:
        value.wait(deadline, even_if_warm)
