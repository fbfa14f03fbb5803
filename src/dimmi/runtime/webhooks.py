"""Actions on other servers."""

import http.client
import json
import logging
import os
import re
import time
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import to_json

from dimmi import __version__
from dimmi.bot.bot import Bot
from dimmi.bot.schema import Webhook
from dimmi.dialogue.results import Result
from dimmi.environment import hide
from dimmi.errors import DimmiError
from dimmi.runtime.actions import Action, ActionError, Call

logger = logging.getLogger(__name__)

MAX_ANSWER = 1_000_000
"""Bytes."""

_REFERENCE = re.compile(r"\$\{(\w+)\}")


def load_webhooks(bot: Bot) -> dict[str, Action]:
    """An action for each name that an enabled webhook serves."""
    actions: dict[str, Action] = {}
    for name, webhook in bot.file.webhooks.items():
        if not webhook.enabled:
            logger.warning('%s: the webhook "%s" is not called until it has `enabled: true`.', bot.name, name)
            continue
        where = f'{bot.folder or bot.name}: the webhook "{name}"'
        filled = {key: _resolved(getattr(webhook, key), where) for key in ("url", "headers", "body")}
        webhook, seconds = webhook.model_copy(update=filled), webhook.timeout or bot.file.action_timeout
        if not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", webhook.url):
            raise DimmiError(
                f"{where} needs a `url` such as https://host/path. A password goes in `headers`."
            )
        if not all(value.isprintable() and value.isascii() for value in webhook.headers.values()):
            raise DimmiError(f"{where} has a header with a line break or a letter that is not ASCII.")
        action = Action(partial(_call, bot, webhook, seconds), seconds)
        actions |= dict.fromkeys((name, *webhook.actions), action)
    return actions


def _resolved(value: Any, where: str) -> Any:
    def lookup(reference: re.Match[str]) -> str:
        if reference[1] not in os.environ:
            raise DimmiError(
                f"{where} needs the environment variable {reference[1]}. Set it, or `enabled: false`."
            )
        hide(value := os.environ[reference[1]])
        return value

    if isinstance(value, dict):
        return {key: _resolved(item, where) for key, item in value.items()}
    if isinstance(value, list):
        return [_resolved(item, where) for item in value]
    return _REFERENCE.sub(lookup, value) if isinstance(value, str) else value


def _call(bot: Bot, webhook: Webhook, seconds: float, call: Call) -> Result:
    protocol = import_module(f"dimmi.runtime.protocols.{webhook.protocol}")
    request = protocol.request(call, bot, webhook)
    try:
        status, answer = _post(webhook, {**request, **webhook.body}, call.key, seconds)
        result: Result = protocol.result(status, _parsed(answer), call, bot, webhook)
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ActionError(f"its webhook failed: {error or type(error).__name__}") from None
    return result


def _post(webhook: Webhook, body: Any, key: str, seconds: float) -> tuple[int, bytes]:
    """No redirect is followed: it would carry the headers' secrets to an address that the owner never saw."""
    url, deadline = urlsplit(webhook.url), time.monotonic() + seconds
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    own = {"Content-Type": "application/json", "User-Agent": f"dimmi/{__version__}", "Idempotency-Key": key}
    headers = {name.title(): value for name, value in (own | webhook.headers).items()}
    connection = kind(url.netloc, timeout=seconds)
    try:
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        connection.request("POST", target, to_json(body, inf_nan_mode="null"), headers)
        response, answer = connection.getresponse(), b""
        while chunk := response.read1(65_536):
            if len(answer := answer + chunk) > MAX_ANSWER or time.monotonic() > deadline:
                raise ValueError(f"its answer is too slow, or longer than {MAX_ANSWER:,} bytes")
        return response.status, answer
    finally:
        connection.close()


def _parsed(answer: bytes) -> Any:
    try:
        return json.loads(answer) if answer.strip() else None
    except (ValueError, RecursionError):
        return answer.decode(errors="replace")
