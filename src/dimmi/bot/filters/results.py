"""The two rules for every filter's result: unset gives unset, and sizes are bounded."""

import json
from collections.abc import Callable
from typing import Any

from dimmi.bot.sandbox import bound


def given(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda value, *arguments: None if value is None else function(value, *arguments)


def sized(value: Any) -> Any:
    bound(len(value if isinstance(value, str) else json.dumps(value, default=str)))
    return value
