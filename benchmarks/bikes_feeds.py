"""CPU time of reading a feed and of warm searches, on Paris's stations and on a made-up fleet of 20,000 bikes.

python benchmarks/bikes_feeds.py
"""

import json
import random
import statistics
import threading
import time
import tracemalloc
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import DATA

from dimmi_bikes import clock, web
from dimmi_bikes.feeds import Feeds, FeedSettings
from dimmi_bikes.geometry import Point

RECORDED = 1_645_640_933
chance = random.Random(0)


def somewhere():
    return Point(chance.uniform(48.82, 48.89), chance.uniform(2.27, 2.41))


def write_feed(folder, files):
    folder.mkdir()
    files["gbfs"] = {"data": {"feeds": [{"name": name, "url": f"{name}.json"} for name in files]}}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))


def microseconds(search):
    times = []
    for start, end in [(somewhere(), somewhere()) for _ in range(1000)]:
        begun = time.thread_time()
        search(start, end)
        times.append((time.thread_time() - begun) * 1e6)
    return {"median": round(statistics.median(times)), "p95": round(statistics.quantiles(times, n=20)[-1])}


def measure(url):
    feeds, begun = Feeds(FeedSettings(feeds=url)), time.process_time()
    feeds.refresh()
    figures = {"read_ms": round((time.process_time() - begun) * 1000)}
    figures["nearest_us"] = microseconds(lambda start, _: feeds.around(start).nearest(start))
    figures["trip_us"] = microseconds(lambda start, end: feeds.around(start).pair(start, end))
    tracemalloc.start()
    again = Feeds(FeedSettings(feeds=url))
    while not again.areas():
        again.refresh()
    figures["kept_mb"] = round(tracemalloc.get_traced_memory()[0] / 1e6, 1)
    tracemalloc.stop()
    return figures


if __name__ == "__main__":
    clock.now = lambda: RECORDED
    SimpleHTTPRequestHandler.log_message = lambda *_: None
    with TemporaryDirectory() as folder:
        recorded = (DATA / "geo/gbfs/feeds/paris-velib").glob("s*.json")
        write_feed(Path(folder, "paris"), {path.stem: json.loads(path.read_bytes()) for path in recorded})
        bikes = [{"bike_id": f"{i:032x}", **somewhere()._asdict()} for i in range(20_000)]
        write_feed(Path(folder, "floating"), {"free_bike_status": {"data": {"bikes": bikes}}})
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        web.fetch(address)  # The client's own start is no part of a reading.
        for name in ("paris", "floating"):
            print(name, json.dumps(measure(f"{address}/{name}/gbfs.json")))
