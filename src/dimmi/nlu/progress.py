"""Progress bars on standard error, for a person at a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], task: str, total: int) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    from rich import console, progress

    return progress.track(items, task, total, console=console.Console(stderr=True), transient=True)
