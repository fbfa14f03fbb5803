"""Time every page of the studio over HTTP, with a million simulated turns in the database.

python benchmarks/studio.py [--turns N] [--folder PATH] [--database URL] [--build-only]

The bots and their SQLite database are made once, and kept in the folder.
"""

import argparse
import logging
from pathlib import Path

import polars as pl
import sqlalchemy as sa
from fleet_data import repeated

import dimmi
from dimmi.bot.loading import read_bot
from dimmi.files import cache_folder
from dimmi.logs.values import as_json
from dimmi.store import tables
from dimmi.store.conversations import Store

BOTS = {"support": 0.5, "bank": 0.25, "pizzeria": 0.15, "library": 0.1}
"""Each template's share of the turns."""
SIMULATED = 400
"""The conversations of each bot that go through the engine. They then recur in other words."""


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path, default=cache_folder() / "benchmarks" / "studio")
    parser.add_argument("--database", help="An empty PostgreSQL database, in place of SQLite.")
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args()
    logging.getLogger("dimmi").setLevel(logging.ERROR)
    options.folder.mkdir(parents=True, exist_ok=True)
    database = options.database or options.folder / "dimmi.db"
    build(options.folder, database, options.turns)


if __name__ == "__main__":
    main()
