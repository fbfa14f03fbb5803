"""Time every page of the studio over HTTP, with a million simulated turns in the database.

python benchmarks/studio.py [--turns N] [--folder PATH] [--postgresql | --database URL] [--build-only]

The bots and their SQLite database are made once, and kept in the folder. --postgresql starts a throw-away server.
"""

import argparse
import html
import logging
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from uuid import uuid4

import httpx
import polars as pl
import sqlalchemy as sa
from fleet_data import repeated
from measure import DIMMI, save
from serving_load import postgresql

import dimmi
from dimmi.bot.loading import read_bot
from dimmi.files import cache_folder
from dimmi.logs.values import as_json
from dimmi.review.index import LATE_SECONDS, RECENT
from dimmi.store import tables
from dimmi.store.conversations import Store
from dimmi.store.database import connect

BOTS = {"support": 0.5, "bank": 0.25, "pizzeria": 0.15, "library": 0.1}
"""Each template's share of the turns."""
SIMULATED = 400
"""The conversations of each bot that go through the engine. They then recur in other words."""
TURNS, LABELS, REPEATS = 1_000_000, 200, 10
PAGES = {
    "Conversations": "/conversations?bot=support",
    "All bots": "/conversations",
    "A common word": "/conversations?q=the",
    "A rare word": "/conversations?q=passwrd",
    "No such word": "/conversations?q=zeppelin",
    "Words and filters": "/conversations?bot=support&q=my+order&outcome=fallback&node=anything_else&label=unjudged",
    "Page 5,000": "/conversations?page=5000",
    "Page 5,000, newest first": "/conversations?order=newest&page=5000",
    "One conversation": "/conversation?bot=support&id=simulated-7",
    "Fleet": "/fleet",
    "Fleet: a bot": "/fleet?bot=support&view=bot",
    "Inbox": "/inbox?bot=support",
    "Inbox: like a sentence": "/inbox?bot=support&q=where+can+I+park",
    "Try": "/?bot=support",
}


def build(folder, database, size):
    store = Store(database)
    with store.engine.connect() as connection:
        built = connection.scalar(sa.select(tables.turns.c.bot).limit(1))
    for name, share in BOTS.items():
        if not (folder / name).exists():
            dimmi.init(folder / name, template=name)
        if not built:
            bot = read_bot(folder / name)
            seen = dimmi.simulate(bot, conversations=SIMULATED, trouble=0.3, nlu="meant")
            turns = repeated(seen, round(share * size / len(seen) * SIMULATED * 1.01) + 1)
            store.keep_graph(seen["bot"][0], seen["version"][0], bot.graph)
            load(store.engine, turns.with_columns(pl.col("time") - 86_400))
    if not built and store.engine.name != "sqlite":  # As autovacuum would have, while such a log grew.
        with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE turns")
    store.close()


def load(engine, turns):
    """Put a turn table into the store's log."""
    reply = pl.struct(text=pl.col("reply"), buttons=pl.lit([], pl.List(pl.String))).struct.json_encode()
    ranking = pl.format('[["{}",{}]]', "intent", "confidence")
    rows = turns.with_columns(
        as_json(turns["nodes"]).fill_null("[]"),
        replies=pl.format("[{}]", reply),
        ranking=ranking.fill_null("[]"),
        scheduled=False,
        **dict.fromkeys(("slots", "entities", "actions"), pl.lit("[]")),
    ).select(name for name in tables.turns.c.keys() if name != "message")  # noqa: SIM118
    names = ", ".join(f'"{name}"' for name in rows.columns)
    with engine.begin() as connection:
        cursor = connection.connection.cursor()
        for part in rows.iter_slices(50_000):
            if engine.name == "sqlite":
                cursor.executemany(
                    f"INSERT INTO turns ({names}) VALUES (?{', ?' * (rows.width - 1)})", part.rows()
                )
            else:
                cursor.execute(
                    f"COPY turns ({names}) FROM STDIN (FORMAT csv, HEADER)", stream=[part.write_csv()]
                )


@contextmanager
def studio(bots, database):
    command = [DIMMI, "studio", *bots, "--port", "0", "--db", database]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found for line in process.stderr if (found := re.search(r"http://[^/]+", line)))
            headers = {"X-Dimmi-Studio": "1"}
            with httpx.Client(base_url=address[0], headers=headers, trust_env=False, timeout=600) as client:
                client.pid = process.pid
                yield client
        finally:
            process.terminate()
            sys.stderr.write(process.stderr.read())


def timed(client, path, body=None):
    start = time.perf_counter()
    (client.get(path) if body is None else client.post(path, json=body)).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def say(client, path="/api/bots/support/messages"):
    return timed(client, path, {"conversation": uuid4().hex, "text": "when are you open on Sunday?"})


def spread(times):
    return {"median_ms": round(statistics.median(times), 1), "worst_ms": round(max(times), 1)}


def cpu_ms(client):
    ticks = Path(f"/proc/{client.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def analyse(client, database):
    """How long an analysis takes, and a turn while it runs. The turns then fill what each request reads afresh."""
    engine, during = connect(database), []
    for _ in range(5):
        say(client)
    before, start = [say(client) for _ in range(200)], time.perf_counter()
    client.post("/analysis").raise_for_status()
    while "<progress" in (status := client.get("/analysis").text):
        for _ in range(10):
            during.append(say(client))
            time.sleep(0.05)
    assert "failed" not in status, status
    figures = {"analysis": {"seconds": round(time.perf_counter() - start)}}
    with engine.connect() as connection:
        recent = sa.select(sa.func.count()).where(tables.turns.c.time > time.time() - LATE_SECONDS)
        for _ in range(RECENT - connection.scalar(recent)):
            say(client)
    return figures | {"a turn": spread(before), "a turn, during the analysis": spread(during)}


def measure(client):
    fix = html.unescape(
        re.search(r'href="\.(/conversations\?[^"]*fix=[^"]*)"', client.get("/fleet?view=bot").text)[1]
    )
    for number in range(LABELS):
        given = {"bot": "support", "conversation": f"simulated-{number // 2}", "verdict": number % 3 == 0}
        client.cookies["dimmi_judge"] = f"judge-{number % 2}"
        timed(client, "/labels", given)
    requests = {name: partial(timed, client, path) for name, path in ({"Behind a fix": fix} | PAGES).items()}
    requests |= {
        "Label": partial(timed, client, "/labels", given),
        "Try: a message": partial(say, client, "/try/say?bot=support"),
        "Try: the graph": partial(timed, client, "/try/graph?bot=support", {}),
    }
    figures = {}
    for name, request in requests.items():
        before, times = cpu_ms(client), [request() for _ in range(REPEATS)]
        figures[name] = spread(times) | {"cpu_ms": round((cpu_ms(client) - before) / REPEATS)}
    return figures


def after_forgetting(client, database):
    """The first search after each of several conversations is forgotten."""
    times, cpu = [], 0
    for _ in range(REPEATS):
        found = re.search(r"id=(simulated-\d+)", client.get("/conversations?order=newest&page=2000").text)
        assert dimmi.forget(None, database, conversation=found[1])
        before = cpu_ms(client)
        times.append(timed(client, PAGES["A common word"]))
        cpu += cpu_ms(client) - before
    return {"After a forget": spread(times) | {"cpu_ms": round(cpu / REPEATS)}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=TURNS)
    parser.add_argument("--folder", type=Path, default=cache_folder() / "benchmarks" / "studio")
    parser.add_argument("--database", help="An empty PostgreSQL database, in place of SQLite.")
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args()
    logging.getLogger("dimmi").setLevel(logging.ERROR)
    options.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        if options.postgresql:
            options.database, _ = stack.enter_context(
                postgresql(stack.enter_context(tempfile.TemporaryDirectory()))
            )
        run(options, options.database or options.folder / "dimmi.db")


def run(options, database):
    build(options.folder, database, options.turns)
    if options.build_only:
        return
    bots = [options.folder / name for name in BOTS]
    with studio(bots, database) as client:
        figures = analyse(client, database)
    with studio(bots, database) as client:  # Anew, so that the worst times include first requests.
        figures |= measure(client) | after_forgetting(client, database)
        memory = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{client.pid}/status").read_text())[1]
        figures["server"] = {"memory_mb": int(memory) // 1024}
    for name, values in figures.items():
        print(f"{name:32}", "  ".join(f"{key} {value:>7}" for key, value in values.items()))
    if options.turns == TURNS:
        save("studio", {"postgresql" if options.database else "sqlite": figures})


if __name__ == "__main__":
    main()
