"""The two tokens of Azure Bot Service: the one that it shows us, and the one that we show it."""

import asyncio
import json
import time

from pydantic import SecretStr

from dimmi.channels.calls import CallError, Calls
from dimmi.channels.platform import DAY, ForgedError, Json, Webhook
from dimmi.environment import hide

ISSUER = "https://api.botframework.com"
LEEWAY = 300
RELOAD_SECONDS = 10
"""Anyone can name an unknown key, and must not be able to make us fetch the keys without end."""


class Keys:
    def __init__(self) -> None:
        self._keys: dict[str, Json] = {}
        self._loaded = self._tried = 0.0
        self._lock = asyncio.Lock()

    async def verify(self, request: Webhook, app_id: str, openid: str, calls: Calls) -> None:
        import jwt

        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        try:
            key = await self._find(jwt.get_unverified_header(token)["kid"], openid, calls)
            claims = jwt.decode(
                token,
                jwt.PyJWK(key, "RS256"),
                ["RS256"],
                {"require": ["exp"]},
                audience=app_id,
                issuer=ISSUER,
                leeway=LEEWAY,
            )
            activity = json.loads(request.body)
            # The body is not signed. Without this, it could name any address to send our own token to.
            same_service = claims["serviceurl"].rstrip("/") == activity["serviceUrl"].rstrip("/")
            if same_service and activity["channelId"] in key.get("endorsements", [activity["channelId"]]):
                return
        except (jwt.PyJWTError, LookupError, ValueError, TypeError, AttributeError, RecursionError):
            pass
        raise ForgedError

    async def _find(self, name: str, openid: str, calls: Calls) -> Json:
        if name in self._keys and time.time() < self._loaded + DAY:
            return self._keys[name]
        async with self._lock:
            if time.time() > self._tried + RELOAD_SECONDS:
                self._tried = time.time()
                try:
                    listed = await calls("GET", (await calls("GET", openid)).body["jwks_uri"])
                    self._keys, self._loaded = {key["kid"]: key for key in listed.body["keys"]}, time.time()
                except (CallError, KeyError):
                    pass
        if name not in self._keys and self._loaded < self._tried:
            raise CallError("Microsoft's signing keys could not be fetched")
        return self._keys[name]


class OwnToken:
    def __init__(self) -> None:
        self._token, self._expires = "", 0.0
        self._lock = asyncio.Lock()

    async def get(self, authority: str, app_id: str, password: SecretStr, calls: Calls) -> str:
        async with self._lock:
            if time.time() > self._expires:
                form = {
                    "grant_type": "client_credentials",
                    "scope": f"{ISSUER}/.default",
                    "client_id": app_id,
                }
                form["client_secret"] = password.get_secret_value()
                given = await calls("POST", f"{authority}/oauth2/v2.0/token", data=form)
                if "access_token" not in given.body:
                    raise CallError(
                        f"no token: HTTP {given.status} {given.body.get('error', '')}", given.retry_after
                    )
                self._token = given.body["access_token"]
                self._expires = time.time() + float(given.body.get("expires_in", 0)) - LEEWAY
                hide(self._token)
            return self._token

    def drop(self) -> None:
        self._expires = 0
