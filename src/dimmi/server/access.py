"""Who may talk to the server: a holder of the token, or a program on the same machine."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

TOKEN_VARIABLE = "DIMMI_TOKEN"

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def admit(request: Request, token: str | None) -> bool:
    """Whether the caller holds the token. Refuses one who has no token and needs one, or has a wrong one."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token and scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode()):
        return True
    # Left at its defaults, nginx adds no header to what it passes on, and shows only by speaking HTTP/1.0.
    if scheme or not _is_direct(request) or (token and request.scope["http_version"] == "1.0"):
        detail = (
            f"Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer TOKEN`."
            if token
            else f"This server has no {TOKEN_VARIABLE}, so it answers only direct local callers that send none."
        )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return False


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address((host or "").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _is_direct(request: Request) -> bool:
    """From this machine, and neither passed on by a proxy nor sent by a browser for another site."""
    headers = request.headers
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
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )
