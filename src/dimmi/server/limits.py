"""Quick refusals of too much and too often."""

import math
import time
from collections import OrderedDict

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 256_000
MAX_HEAD = 64_000
MAX_BUCKETS = 100_000


class Buckets:
    """A token bucket for each key, which holds a minute's allowance."""

    def __init__(self) -> None:
        self._full_at: OrderedDict[object, float] = OrderedDict()

    def take(self, key: object, per_minute: int) -> None:
        now, buckets = time.monotonic(), self._full_at
        while buckets and (len(buckets) > MAX_BUCKETS or next(iter(buckets.values())) < now):
            buckets.popitem(last=False)
        full_at = max(buckets.get(key, now), now) + 60 / per_minute
        if (wait := full_at - now - 60) > 1e-6:
            detail = f"The limit is {per_minute:,} a minute. Wait, and send this again."
            raise HTTPException(429, detail, {"Retry-After": str(math.ceil(wait))})
        buckets[key] = full_at
        buckets.move_to_end(key)


class BodyLimit:
    """Refuses a large body as soon as a route asks for it, or as soon as it has grown too large."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        announced, size = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def counted() -> Message:
            nonlocal size
            if announced <= MAX_BODY:
                message = await receive()
                if (size := size + len(message.get("body", b""))) <= MAX_BODY:
                    return message
            raise HTTPException(413, f"A request may have at most {MAX_BODY:,} bytes.")

        return await self.app(scope, counted, send)
