"""Keep NumPy's matrix products on the calling thread.

A message's products take microseconds. On a busy machine, BLAS threads wait for each other for milliseconds.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy  # noqa: F401 (it loads the library that the controller looks for)
from threadpoolctl import ThreadpoolController

_libraries = ThreadpoolController().select(user_api="blas").lib_controllers
_lock, _before = threading.Lock(), list[int]()
_inside = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the whole process's, so the last thread to leave gives the host program its own back."""
    global _inside
    with _lock:
        if (_inside := _inside + 1) == 1:
            _before[:] = [library.get_num_threads() for library in _libraries]
            for library in _libraries:
                library.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            if (_inside := _inside - 1) == 0:
                for library, threads in zip(_libraries, _before, strict=True):
                    library.set_num_threads(threads)
