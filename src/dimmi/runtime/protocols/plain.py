"""Any JSON service: it gets an action's `send`, and its answer goes `into` a variable."""

from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.schema import Webhook
from dimmi.dialogue.results import Result
from dimmi.runtime.actions import Call
from dimmi.runtime.protocols import require_success


def request(call: Call, bot: Bot, webhook: Webhook) -> dict[str, Any]:
    return dict(call.arguments)


def result(status: int, body: Any, call: Call, bot: Bot, webhook: Webhook) -> Result:
    require_success(status)
    return Result(value=body)
