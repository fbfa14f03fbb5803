"""Call ONNX Runtime, and let no thread be inside it when Python exits.

Python ends a daemon thread by unwinding it, which there aborts the process.
"""

import atexit
import os
import threading
import time

import onnxruntime

from dimmi.nlu.arrays import Floats

_inside: set[int] = set()
_exiting: list[int] = []
"""The thread that ends the program, once it does."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_inside.clear)


def run(session: onnxruntime.InferenceSession, x: Floats) -> Floats:
    thread = threading.get_ident()
    try:
        _inside.add(thread)
        if _exiting and thread not in _exiting:
            raise SystemExit
        result: Floats = session.run(None, {"x": x})[0]
        return result
    finally:
        _inside.discard(thread)


@atexit.register
def _wait_for_threads() -> None:
    _exiting.append(threading.get_ident())
    while _inside:
        time.sleep(0.001)
