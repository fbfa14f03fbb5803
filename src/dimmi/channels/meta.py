"""What Messenger and WhatsApp share: the Graph API's signature, handshake and errors."""

from typing import ClassVar

from dimmi.channels.calls import CallError, Calls, ClosedError, LateError, RefusedError
from dimmi.channels.platform import DAY, Json, Platform, Secret, Url, Webhook, digest, require

_THROTTLED = {4, 17, 32, 613, 80006, 80007, 130429, 131048}
_PAIR_THROTTLED = 131056
_PASSING = {1, 2, 102, 190, 131000, 131016, 131057}
"""Meta's own trouble, or a token to renew."""
_LATE = {131047, 2018278}
_GONE = {551, 1545041}


class Meta(Platform):
    window: ClassVar[float | None] = DAY

    token: Secret
    app_secret: Secret
    verify_token: Secret
    api: Url = "https://graph.facebook.com/v26.0"

    async def verify(self, request: Webhook, calls: Calls) -> None:
        if not request.body and request.query.get("hub.mode") == "subscribe":
            require(request.query.get("hub.verify_token"), self.verify_token.get_secret_value())
        else:
            require(
                request.headers.get("x-hub-signature-256"), f"sha256={digest(self.app_secret, request.body)}"
            )

    def handshake(self, request: Webhook) -> str | None:
        return None if request.body else request.query["hub.challenge"]

    async def _post(self, calls: Calls, sender: str, body: Json) -> Json:
        url = f"{self.api}/{sender}/messages"
        response = await calls("POST", url, token=self.token.get_secret_value(), json=body)
        if not isinstance(error := response.body.get("error"), dict):
            if response.status == 200:
                return response.body
            raise response.failure(None)
        # The codes say what happened. The status is 400 for nearly everything.
        codes = {error.get("code"), error.get("error_subcode")}
        why = f"code {error.get('code')}: {error.get('message')}"
        if codes & _LATE:
            raise LateError(why)
        if codes & _GONE:
            raise ClosedError(why)
        if codes & _THROTTLED or response.status == 429:
            raise CallError(why, response.retry_after, whole_account=_PAIR_THROTTLED not in codes)
        if codes & {*_PASSING, _PAIR_THROTTLED} or response.status >= 500:
            raise CallError(why, response.retry_after)
        raise RefusedError(why)
