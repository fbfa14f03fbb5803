"""Calls to a platform, and the ways in which one fails."""

import asyncio
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dimmi import __version__

if TYPE_CHECKING:
    import httpx

TIMEOUT = 15.0


class CallError(Exception):
    """The same call may work later: the platform is down or busy, or the token needs mending."""

    def __init__(self, why: str, wait: float | None = None, *, whole_account: bool = False) -> None:
        super().__init__(why[:300])
        self.wait, self.whole_account = wait, whole_account


class RefusedError(CallError):
    """This message will never be taken."""


class ClosedError(RefusedError):
    """Nothing can be written to this chat until its user writes again."""


class LateError(RefusedError):
    """The window has closed."""


class MovedError(CallError):
    def __init__(self, room: str) -> None:
        super().__init__("the chat has a new id", 0)
        self.room = room


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: dict[str, Any]
    """Empty for a proxy's page of HTML."""
    retry_after: float | None

    def failure(self, why: object, *, whole_account: bool = True) -> CallError:
        """What the status means, where the platform's own codes say nothing more."""
        said = f"HTTP {self.status} {why or ''}".strip()
        if self.status in (400, 413, 422) and self.body:
            return RefusedError(said)
        return CallError(said, self.retry_after, whole_account=whole_account and self.status == 429)


class Calls:
    """One pool of connections. No redirect is followed: it would carry a token to another address."""

    @cached_property
    def _client(self) -> "httpx.AsyncClient":
        import httpx

        return httpx.AsyncClient(headers={"User-Agent": f"dimmi/{__version__}"}, timeout=None)

    async def __call__(
        self, method: str, url: str, *, token: str | None = None, seconds: float = TIMEOUT, **content: Any
    ) -> Response:
        import httpx

        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            async with asyncio.timeout(seconds):
                response = await self._client.request(method, url, headers=headers, **content)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            # Only its kind: its words may hold the URL, and Telegram's URLs hold the token.
            raise CallError(f"no answer ({type(error).__name__})") from None
        body = None
        with suppress(ValueError):
            body = response.json()
        wait = _seconds(response.headers.get("retry-after", ""))
        return Response(response.status_code, body if isinstance(body, dict) else {}, wait)

    async def close(self) -> None:
        if client := vars(self).pop("_client", None):
            await client.aclose()


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds or a date (RFC 9110, 10.2.3)."""
    with suppress(ValueError):
        return max(0, seconds) if math.isfinite(seconds := float(retry_after)) else None
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
