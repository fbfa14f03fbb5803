"""Turns an address into a system that is kept fresh, on its server's terms."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from dimmi_bikes import web
from dimmi_bikes.feeds.area import FRESH_SECONDS
from dimmi_bikes.feeds.citybikes import read_network
from dimmi_bikes.feeds.gbfs import read_gbfs
from dimmi_bikes.feeds.kept import Kept
from dimmi_bikes.feeds.settings import FeedSettings
from dimmi_bikes.feeds.stations import Snapshot, System

Source = Kept[Snapshot]
# Feeds give a `ttl` of 0, and Paris one of an hour for counts that change by the minute.
LEAST_TTL, MOST_TTL, CITYBIKES_TTL = 30, 60, 120
CITYBIKES_RATE = web.Rate(300, 3600)


def getter(settings: FeedSettings, via: str, citybikes: bool) -> Callable[..., Any]:
    def get(url: str, keep: float = 0) -> Any:
        headers = {"Client-Identifier": "dimmi-bikes"}  # Urban Sharing asks for it.
        if (key := os.environ.get("CITYBIKES_KEY")) and _server(url) == _server(settings.citybikes):
            headers["x-api-key"] = key
        rate = CITYBIKES_RATE if citybikes and "x-api-key" not in headers else None
        return web.fetch_json(url, headers=headers, keep=keep, rate=rate, timeout=15, via=via)

    return get


def open_source(settings: FeedSettings, url: str, via: str, name: str = "") -> Source:
    native = "/v2/networks/" in url
    citybikes = native or _server(url).endswith(".citybik.es")
    system = System(name, None, "CityBikes", "https://citybik.es") if citybikes else System(name)
    read = partial(read_network if native else read_gbfs, url, getter(settings, via, citybikes))

    def load() -> tuple[Snapshot, float]:
        snapshot = read(settings.silent_minutes * 60, system)
        if source.value and source.value.docked and not snapshot.entries:
            raise web.Unavailable("its stations have all vanished")
        return snapshot, CITYBIKES_TTL if citybikes else min(max(snapshot.ttl, LEAST_TTL), MOST_TTL)

    parts = urlsplit(url)  # The rest of an address may hold a key, which must stay out of the log.
    source: Source = Kept(name or f"{parts.hostname}{parts.path}", load, warm=FRESH_SECONDS)
    return source


def _server(url: str) -> str:
    return urlsplit(url).netloc
