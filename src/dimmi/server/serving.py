"""Start the server."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI

from dimmi.errors import DimmiError
from dimmi.runtime.bots import name_of
from dimmi.runtime.runtime import Runtime
from dimmi.server.access import TOKEN_VARIABLE, Tokens, is_loopback
from dimmi.server.app import create_app
from dimmi.server.journal import start_log
from dimmi.server.listening import listen
from dimmi.server.service import Service
from dimmi.server.settings import Settings
from dimmi.store.database import IN_MEMORY

logger = logging.getLogger(__name__)

PRELOADED = 8
"""Bots that are loaded at the start, where a mistake in one stops the server."""


def serve(bots: Iterable[str | Path], **options: Any) -> None:
    """Answer over HTTP until interrupted. The options are the fields of `Settings`."""
    settings, folders = Settings(**options), list(map(Path, bots))
    start_log(settings.log)
    if not Tokens() and not is_loopback(settings.host):
        raise DimmiError(
            f"Callers on {settings.host} need a token. Set {TOKEN_VARIABLE} to a long random secret."
        )
    if settings.studio and not Tokens().admin:
        raise DimmiError(
            f"--studio needs a token to sign in with. Set {TOKEN_VARIABLE} to a long random secret."
        )
    if settings.workers > 1 and str(settings.database) in (IN_MEMORY, ":memory:", "sqlite:///:memory:"):
        raise DimmiError("Workers cannot share a database in memory. Give --db a file or a URL.")

    address = (settings.public_url or "") if settings.gateway is None else None

    def make_service() -> Service:
        runtime = Runtime(
            folders,
            settings.database,
            preload=PRELOADED,
            workers=settings.workers,
            public_url=address,
        )
        return Service(runtime, settings)

    if settings.gateway is not None:
        from dimmi.server.link.core import run_core

        return run_core(make_service, settings)

    def make_app() -> FastAPI:
        app = create_app(service := make_service())
        if settings.studio:
            from dimmi.studio.app import mount

            mount(app, service, local=False)
        return app

    def announce(address: str) -> None:
        for folder in folders[:PRELOADED]:
            logger.info("POST %s/api/bots/%s/messages", address, quote(name_of(folder)))
        if len(folders) > PRELOADED:
            logger.info("%d more bots load at their first message.", len(folders) - PRELOADED)
        if settings.studio:
            logger.info("The studio is at %s/studio/", address)
        if settings.channels:
            from dimmi.channels.accounts import addresses, read_accounts

            for line in addresses(read_accounts(settings.channels), address):
                logger.info("%s", line)

    return listen(
        make_app, host=settings.host, port=settings.port, workers=settings.workers, announce=announce
    )
