import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import polars as pl
import pytest

from dimmi import DimmiError
from dimmi.analytics import analyze, cluster
from dimmi.logs import spool

DOOMED = """
import os, signal
from distributed import WorkerPlugin

class Doom(WorkerPlugin):
    started = 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 4:
            os.kill(os.getpid(), signal.SIGKILL)

async def dask_setup(worker):
    await worker.plugin_add(Doom())
"""


@pytest.fixture
def dask(tmp_path):
    """Starts `dask scheduler` or `dask worker` on loopback, and ends it after the test."""
    with ExitStack() as stack:

        def start(*arguments):
            shared = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
            command = [sys.executable, "-m", "dask", *map(str, arguments), *shared]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=environment))
            stack.callback(process.kill)
            return process

        yield start


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_writes_the_same_files(dask, traffic, tmp_path, monkeypatch):
    from distributed import Client

    dask("scheduler", "--port", 0, "--scheduler-file", file := tmp_path / "scheduler.json")
    (tmp_path / "doom.py").write_text(DOOMED)
    worker = "worker", "--scheduler-file", file, "--no-nanny", "--nthreads", 1
    doomed, steady = dask(*worker, "--preload", tmp_path / "doom.py"), dask(*worker)

    monkeypatch.setattr(spool, "PART", 100)
    fleet = pl.concat(
        traffic(bot, topic, conversations=40)
        for bot, topic in zip("abc", ["food", "food", "money"], strict=True)
    )
    angry = pl.col("text").str.contains("oven")
    fleet.with_columns(text=pl.when(angry).then(pl.lit("you are useless")).otherwise("text")).write_parquet(
        log := tmp_path / "log.parquet"
    )
    analyze(log, tmp_path / "here", encoder="none")
    with Client(scheduler_file=str(file), timeout=60) as client:
        client.wait_for_workers(2, timeout=60)
    analyze(log, tmp_path / "there", encoder="none", scheduler=json.loads(file.read_text())["address"])

    assert (doomed.poll(), steady.poll()) == (-signal.SIGKILL, None)
    here, there = (
        {f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in ("here", "there")
    )
    assert here == there


def test_an_address_with_no_scheduler_is_told_before_the_logs_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(DimmiError, match="no Dask scheduler answers"):
            analyze(
                tmp_path / "missing.jsonl",
                tmp_path / "out",
                scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}",
            )
