"""The wire formats of webhooks. A webhook's `protocol` names a module here, which has two pure functions:

    request(call, bot, webhook) -> the JSON to send
    result(status, body, call, bot, webhook) -> Result

`body` is the JSON of the answer, its text if it is not JSON, or None if it is empty.
`result` raises ValueError, LookupError or TypeError to fail the action.
"""


def require_success(status: int) -> None:
    if not 200 <= status < 300:
        raise ValueError(f"it answered with status {status}")
