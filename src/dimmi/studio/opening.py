"""Start a studio on this machine."""

import logging
from collections.abc import Iterable
from pathlib import Path

from fastapi import FastAPI

from dimmi.environment import hide_likely_secrets
from dimmi.runtime.runtime import Runtime
from dimmi.server.app import create_app
from dimmi.server.listening import listen
from dimmi.server.service import Service
from dimmi.server.serving import PRELOADED
from dimmi.server.settings import Settings
from dimmi.studio.app import mount

logger = logging.getLogger(__name__)


def open_studio(
    bots: str | Path | Iterable[str | Path], *, port: int = 8001, database: str | Path = "dimmi.db"
) -> None:
    """Serve the studio's pages and the bots' API on loopback, until interrupted."""
    folders = [bots] if isinstance(bots, str | Path) else list(bots)
    settings = Settings(port=port, database=database)
    hide_likely_secrets()

    def make_app() -> FastAPI:
        service = Service(Runtime(folders, database, preload=PRELOADED, public_url=""), settings)
        app = create_app(service)
        mount(app, service, local=True)
        return app

    def announce(address: str) -> None:
        logger.info("The studio is at %s/ (Ctrl-C stops it).", address)

    listen(make_app, host=settings.host, port=port, announce=announce)
