"""How fast each format is read into shards, and how fast traffic is simulated.

python benchmarks/logs.py [CONVERSATIONS] [FORMAT...]

The log is simulated traffic of the support template, copied under other ids and with a number in each message.
"""

import sqlite3
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import polars as pl
from measure import DIMMI, run, save

import dimmi
from dimmi.logs.values import as_json
from dimmi.store.database import connect

SEED = 2000
BOTS = 92
READ = """if True:
    import sys, dimmi.logs.reading
    with dimmi.logs.reading.open_logs(sys.argv[1]) as log:
        assert log.conversations == int(sys.argv[2])
"""
PLAIN = ("bot", "conversation", "time", "text", "reply", "nodes", "intent", "user")


def copies(seed, count):
    for copy in range(count // SEED):
        yield seed.with_columns(
            bot=pl.lit(f"bot-{copy % BOTS}"),
            conversation=pl.col("conversation") + f"-{copy}",
            text=pl.col("text") + f" {copy}",
        )


def messages(turns):
    sides = [
        turns.select("bot", "conversation", "number", pl.col("time") + late, role=pl.lit(role), text=said)
        for role, said, late in (("user", "text", 0), ("bot", "reply", 0.4))
    ]
    return pl.concat(sides).sort("conversation", "time").drop("number")


def dated(rows):
    return rows.with_columns(pl.from_epoch((pl.col("time") * 1000).cast(pl.Int64), "ms"))


def transcripts(turns):
    return messages(turns).group_by("bot", "conversation").agg(turns=pl.struct("role", "text"))


def write_text(path, parts, shape):
    with path.open("wb") as file:
        for number, part in enumerate(map(shape, parts)):
            part.write_csv(file, include_header=not number) if path.suffix == ".csv" else part.write_ndjson(
                file
            )


def write_store(path, parts):
    connect(path).dispose()
    with sqlite3.connect(path) as database:
        for part in parts:
            replies = as_json(
                part.select(
                    pl.concat_list(pl.struct(text="reply", buttons=pl.lit([], pl.List(pl.String))))
                ).to_series()
            )
            rows = part.select(
                "bot",
                "conversation",
                "number",
                "text",
                "outcome",
                "intent",
                "confidence",
                "version",
                "user",
                "time",
                "channel",
            ).with_columns(
                replies=replies,
                nodes=as_json(part["nodes"]),
                scheduled=False,
                **dict.fromkeys(("slots", "entities", "ranking", "actions"), pl.lit("[]")),
            )
            database.executemany(
                f"INSERT INTO turns ({', '.join(rows.columns)}) VALUES ({', '.join('?' * rows.width)})",
                rows.rows(),
            )


FORMATS = {
    "by-time.parquet": lambda path, parts: pl.concat(parts).sort("time").write_parquet(path),
    "turns.parquet": lambda path, parts: pl.concat(parts).write_parquet(path),
    "turns.csv": lambda path, parts: write_text(
        path, parts, lambda t: dated(t.select(PLAIN).with_columns(as_json(t["nodes"])))
    ),
    "messages.csv": lambda path, parts: write_text(path, parts, lambda t: dated(messages(t))),
    "turns.jsonl": lambda path, parts: write_text(path, parts, lambda t: t.select(PLAIN)),
    "transcripts.jsonl": lambda path, parts: write_text(path, parts, transcripts),
    "store.db": write_store,
}


def write(path, seed, count):
    FORMATS[path.name](path, copies(seed, count))


def main(count=1_300_000, *formats):
    figures, count = {}, int(count) // SEED * SEED
    with tempfile.TemporaryDirectory() as scratch:
        dimmi.init(bot := Path(scratch, "support"))
        seed = dimmi.simulate(bot, conversations=SEED, nlu="meant")
        for name in (name for name in FORMATS if name in formats or not formats):
            # In another process, as a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1, get_context("spawn")) as writer:
                writer.submit(write, path := Path(scratch, name), seed, count).result()
            size = {
                "conversations": count,
                "turns": count // SEED * seed.height,
                "mb": path.stat().st_size // 10**6,
            }
            figures[name] = size | run([sys.executable, "-c", READ, path, str(count)])
            print(name, figures[name], flush=True)
            path.unlink()
        simulated = count // 130
        for nlu in (nlu for nlu in ("meant", "own") if nlu in formats or not formats):
            if nlu == "own":
                dimmi.load(bot)
            command = [
                DIMMI,
                "simulate",
                bot,
                "-n",
                str(simulated),
                "--nlu",
                nlu,
                "-o",
                Path(scratch, f"{nlu}.parquet"),
            ]
            figures[nlu] = {"conversations": simulated} | run(command)
            print(nlu, figures[nlu], flush=True)
    save("logs", figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
