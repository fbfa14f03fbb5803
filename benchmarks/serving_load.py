"""Start servers and put load on them, the same way for every contender."""

import asyncio
import json
import os
import random
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from measure import DIMMI

TOKEN = "the-token-of-a-benchmark"
LOST = (OSError, asyncio.IncompleteReadError)


class Client:
    """One kept-alive connection. It is this bare because it shares the cores with what it measures."""

    def __init__(self, port):
        self.port, self.streams = port, None

    async def post(self, path, body, headers=""):
        content = json.dumps(body).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n"
        head += f"{headers}Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        try:
            reader, writer = self.streams = self.streams or await asyncio.open_connection(
                "127.0.0.1", self.port
            )
            writer.write(head.encode() + content)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(head.partition(b"content-length:")[2].partition(b"\r")[0] or 0)
            return int(head[9:12]), await reader.readexactly(length)
        except LOST:
            self.close()
            raise

    async def answer(self, path, body):
        status, answer = await self.post(path, body)
        assert status == 200, (status, answer)
        return answer

    async def first_answer(self, path, body, patience=300):
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            with suppress(*LOST):
                if (await self.post(path, body))[0] == 200:
                    return
            await asyncio.sleep(0.01)
        raise SystemExit("The server did not start.")

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


async def flat_out(port, visitors, seconds):
    """Each visitor, an endless source of requests, sends its next as soon as it has an answer. Gives their number."""
    deadline, answered = time.perf_counter() + seconds, count()

    async def visit(visitor):
        client = Client(port)
        while time.perf_counter() < deadline:
            await client.answer(*next(visitor))
            next(answered)
        client.close()

    await asyncio.gather(*map(visit, visitors))
    return next(answered)


async def at_rate(port, visitors, per_second, seconds):
    """Poisson arrivals that do not wait for the server. A latency counts from when its request was due."""
    free, latencies, tasks, draw = asyncio.Queue(), [], [], random.Random(0)
    for visitor in visitors:
        free.put_nowait((Client(port), visitor))

    async def send(due):
        client, visitor = taken = await free.get()
        await client.answer(*next(visitor))
        latencies.append(time.perf_counter() - due)
        free.put_nowait(taken)

    due = began = time.perf_counter()
    while (due := due + draw.expovariate(per_second)) < began + seconds:
        await asyncio.sleep(due - time.perf_counter())
        tasks.append(asyncio.create_task(send(min(due, time.perf_counter()))))
    await asyncio.gather(*tasks)
    while not free.empty():
        free.get_nowait()[0].close()
    return sorted(latencies)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def dimmi_serve(bots, database, port, *options, log=subprocess.DEVNULL):
    command = [DIMMI, "serve", *bots, "--db", database, "--port", port, "--rate", 0, *options]
    return running(command, env=os.environ | {"DIMMI_TOKEN": TOKEN}, stderr=log)


def family(pid):
    """A process and its descendants."""
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(each for some in children for child in some for each in family(int(child)))]


def cpu_seconds(pid):
    fields = (Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in family(pid))
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    """Resident memory, in which a page that workers share counts for each."""
    pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in family(pid))
    return round(pages * os.sysconf("SC_PAGESIZE") / 2**20)


@contextmanager
def postgresql(folder):
    """A throw-away server with its default durability. Gives its URL, and a function that runs pg_ctl on it."""
    programs, port = max(Path("/usr/lib/postgresql").glob("*/bin")), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    Path(folder).chmod(0o777)

    def run(program, *arguments):
        command = [programs / program, "-D", f"{folder}/pg", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def control(*arguments):
        run("pg_ctl", *arguments, "--log", os.devnull, "-o", f"-h 127.0.0.1 -p {port} -k ''")

    run("initdb", "--no-sync", "--auth=trust", "--username=dimmi", "--encoding=UTF8", "--no-locale")
    control("start")
    try:
        yield f"postgresql://dimmi@127.0.0.1:{port}/postgres", control
    finally:
        with suppress(subprocess.CalledProcessError):  # It may be stopped already.
            control("stop", "--mode=immediate")
