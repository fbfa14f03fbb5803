"""The time, in one place so that a test or a replay can set it. Call it as `clock.now()`."""

import time


def now() -> float:
    return time.time()
