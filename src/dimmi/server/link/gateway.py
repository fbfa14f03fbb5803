"""Start a gateway: the channels and their mail, with no bot and no model."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request

from dimmi.channels.accounts import addresses, read_accounts
from dimmi.errors import DimmiError, suggest
from dimmi.server.access import TOKEN_VARIABLE, Tokens
from dimmi.server.base import base_app
from dimmi.server.channels import mount
from dimmi.server.host import Host
from dimmi.server.journal import start_log
from dimmi.server.link import notices
from dimmi.server.link.cores import Cores
from dimmi.server.listening import listen
from dimmi.server.settings import Settings
from dimmi.store.database import connect

logger = logging.getLogger(__name__)


def gateway(channels: str | Path, languages: Iterable[str] = (), **options: Any) -> None:
    """Hold the channels until interrupted. A language, such as `desk:it`, has cores of its own."""
    settings = Settings(**{"database": "gateway.db", **options})
    start_log(settings.log)
    accounts = read_accounts(channels)
    apart: dict[str, list[str]] = {bot: [] for bot in accounts}
    for written in languages:
        bot, _, code = written.rpartition(":")
        if bot not in accounts or not code:
            raise DimmiError(f"--language {written}: write BOT:CODE. {suggest(bot, accounts)}")
        apart[bot].append(code.lower())
    if not Tokens():
        raise DimmiError(f"Cores need a token. Set {TOKEN_VARIABLE} to a long random secret.")

    def make_app() -> FastAPI:
        host = Host(connect(settings.database), settings)
        app, cores = base_app(host), Cores(host, apart)
        cores.hub = mount(app, host, accounts, cores.answer)
        host.loops.append(partial(notices.watch, host, cores.pass_on))
        app.add_api_websocket_route("/cores/{bot}", cores.hold)

        @app.get("/cores")
        async def list_cores(request: Request) -> list[dict[str, str | int]]:
            """How many cores each bot and language has."""
            host.admit(request)
            desks = (desk for each in cores.desks.values() for desk in each.values())
            return [{"bot": d.bot, "language": d.language, "cores": len(d.links)} for d in desks]

        return app

    def announce(address: str) -> None:
        logger.info("The gateway is at %s. Cores dial ws%s.", address, address.removeprefix("http"))
        for line in addresses(accounts, address):
            logger.info("%s", line)

    listen(make_app, host=settings.host, port=settings.port, announce=announce)
