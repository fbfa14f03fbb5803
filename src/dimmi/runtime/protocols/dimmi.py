"""A `Call` as JSON, answered by a `Result` as JSON."""

from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.schema import Webhook
from dimmi.dialogue.results import Result
from dimmi.runtime.actions import RESULT, Call
from dimmi.runtime.protocols import require_success

_SENT = "action node key text intent slots variables arguments contexts asking corrected memory".split()


def request(call: Call, bot: Bot, webhook: Webhook) -> dict[str, Any]:
    return {
        "bot": bot.name,
        "conversation": call.message.conversation,
        "user": call.message.user,
        "language": call.heard.language,
        "now": call.now.isoformat(timespec="seconds"),
        **{name: getattr(call, name) for name in _SENT},
    }


def result(status: int, body: Any, call: Call, bot: Bot, webhook: Webhook) -> Result:
    require_success(status)
    if isinstance(body, dict) and (unknown := body.keys() - Result.__dataclass_fields__.keys()):
        raise ValueError(f'its answer has the key "{min(unknown)[:60]}". Put variables under "variables"')
    return RESULT.validate_python({} if body is None else body)
