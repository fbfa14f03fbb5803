"""Start the server."""

import logging
import os
import socket
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import uvicorn

from dimmi.errors import DimmiError
from dimmi.runtime.runtime import Runtime
from dimmi.server.access import TOKEN_VARIABLE, is_loopback
from dimmi.server.app import create_app

log = logging.getLogger(__name__)


def serve(
    bots: Iterable[str | Path],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    database: str | Path = "dimmi.db",
) -> None:
    """Answer over HTTP until interrupted. Port 0 takes any free port."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if not token and not is_loopback(host):
        raise DimmiError(f"Callers on {host} need a token. Set {TOKEN_VARIABLE} to a long random secret.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Bound before any training, so that a port in use is reported at once.
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise DimmiError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port."
            ) from None
        with Runtime(bots, database) as runtime:
            # Forwarded headers stay as they came: `admit` reads them as the sign of a proxy.
            config = uvicorn.Config(
                create_app(runtime, token), proxy_headers=False, log_config=None, access_log=False, ws="none"
            )
            listener.listen(config.backlog)
            address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            for name in runtime.bots:
                log.info("POST %s/api/bots/%s/messages", address, quote(name))
            uvicorn.Server(config).run([listener])
