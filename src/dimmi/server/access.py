"""Who may talk to the server: a holder of a token, or a program on the same machine."""

import hashlib
import logging
import re
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.requests import HTTPConnection

from dimmi.environment import hide, secret
from dimmi.errors import DimmiError

logger = logging.getLogger(__name__)

SHORTEST_SAFE = 16
TOKEN_VARIABLE = "DIMMI_TOKEN"
BOT_TOKENS_VARIABLE = "DIMMI_BOT_TOKENS"

Need = Literal["local", "token", "admin"]
"""A token or a direct caller on this machine; a token that covers the bot; the server's own token."""

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip", "true-client-ip")


class Tokens:
    """Those of the environment. They are looked up by digest, whose timing tells nothing of a token."""

    def __init__(self) -> None:
        self.bots: dict[bytes, set[str]] = {}
        for pair in filter(str.strip, re.split(r"[,\n]", secret(BOT_TOKENS_VARIABLE) or "")):
            bot, _, token = map(str.strip, pair.partition("="))
            if not (bot and token):
                raise DimmiError(f"{BOT_TOKENS_VARIABLE} needs the form BOT=TOKEN,BOT=TOKEN.")
            self.bots.setdefault(_kept(token), set()).add(bot)
        self.admin = _kept(admin) if (admin := secret(TOKEN_VARIABLE)) else None

    def __bool__(self) -> bool:
        return bool(self.admin or self.bots)

    def admit(self, request: HTTPConnection, bot: str | None, need: Need, token: str | None = None) -> bool:
        """Whether the caller showed a token. Refuses one who needs a token, or has a wrong one."""
        given = _digest(token) if token is not None else _bearer(request)
        if given and given == self.admin:
            return True
        if given in self.bots:
            if need != "admin" and bot in self.bots[given]:
                return True
            raise HTTPException(
                403, "This token is limited to the conversations of some bots, and opens no more."
            )
        if given is None and need == "local" and is_local(request, bool(self)) and _is_same_site(request):
            return False
        if self:
            detail = f"Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer TOKEN`."
        elif need == "local":
            detail = f"This server has no {TOKEN_VARIABLE}, so it answers only direct local callers that send none."
        else:
            detail = (
                f"This needs a token. Start the server with {TOKEN_VARIABLE} set to a long random secret."
            )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    def limited_to(self, request: HTTPConnection) -> set[str] | None:
        """The bots of the caller's token, if it is a limited one."""
        given = _bearer(request)
        return self.bots.get(given) if given and given != self.admin else None


def address_of(request: HTTPConnection) -> str:
    """Behind a proxy of the operator's own, the address that it added last. A visitor can forge the earlier ones."""
    peer = request.client.host if request.client else ""
    with suppress(ValueError):
        if ip_address(peer).is_private:
            last = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2]
            return last.strip()[:64] or peer  # The rate limits keep it in memory.
    return peer


def is_loopback(host: str | None) -> bool:
    try:
        return (
            host in ("localhost", "127.0.0.1") or ip_address((host or "").removeprefix("::ffff:")).is_loopback
        )
    except ValueError:
        return False


def _kept(token: str) -> bytes:
    hide(token)
    if len(token) < SHORTEST_SAFE:
        _warn_of_short_tokens()
    return _digest(token)


@cache
def _warn_of_short_tokens() -> None:
    logger.warning(
        "A token of under %d characters can be guessed. Make one: openssl rand -hex 24", SHORTEST_SAFE
    )


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()


def _bearer(request: HTTPConnection) -> bytes | None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return (_digest(given) if scheme.lower() == "bearer" else b"") if scheme else None


def _is_same_site(request: HTTPConnection) -> bool:
    """False for what a browser sends on behalf of another site."""
    header, own = request.headers.get, f"http://{request.headers.get('host')}"
    return header("origin", own) == own and header("sec-fetch-site", "none") in ("none", "same-origin")


def is_local(request: HTTPConnection, has_tokens: bool) -> bool:
    """From this machine, under its own name, and not passed on by a proxy."""
    headers = dict(request.headers.items())
    host = headers.get("host", "")
    try:
        # A page whose own name resolves to 127.0.0.1 counts as same-origin; only its Host gives it away.
        named_locally = is_loopback(urlsplit(f"//{host}").hostname)
    except ValueError:
        return False
    return (
        named_locally
        and is_loopback(request.client and request.client.host)
        and not any(name.startswith(_PROXY_HEADERS) for name in headers)
        # Left at its defaults, nginx adds no header to what it passes on, and shows only by speaking HTTP/1.0.
        and not (has_tokens and request.scope.get("http_version") == "1.0")
    )
