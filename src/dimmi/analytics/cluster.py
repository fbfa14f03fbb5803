"""Other machines to work on shards: a Dask cluster, as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from dimmi.errors import DimmiError

PATIENCE = 10
"""Seconds to wait for the scheduler, and again for its first worker."""
SHARED = ("dimmi", "polars")
"""What workers need in the same version as here. Polars draws the samples, by a hash that it may change."""


@contextmanager
def connect(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many tasks keep it busy. Those of a worker that dies are run again on another."""
    try:
        import distributed
    except ImportError:
        raise DimmiError("--scheduler needs Dask: pip install 'dimmi[dask]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DimmiError(
            f"{scheduler}: no Dask scheduler answers ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with client:
        _check_workers(client, scheduler)
        try:
            yield client.get_executor(pure=False), 2 * sum(client.nthreads().values())
        except dask.KilledWorker:
            raise DimmiError(
                f"{scheduler}: one task ended several workers. Give each about 1 GB of memory for every thread."
            ) from None


def _check_workers(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise DimmiError(f"{scheduler}: it has no workers. Start some: dask worker {scheduler}") from None
    for package in SHARED:
        for worker, theirs in client.run(version, package, on_error="return").items():
            if theirs != version(package):
                raise DimmiError(f"The worker {worker} needs {package} {version(package)}. Install it there.")
