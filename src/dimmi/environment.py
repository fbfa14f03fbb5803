"""What the process is given: its cores, and its secrets, which are kept out of the log."""

import logging
import os
import re
import traceback
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dimmi.files import read_text

SHORTEST_HIDDEN = 6
"""Blanking a shorter value would garble ordinary words and numbers."""

_SECRET_NAME = re.compile(r"(^|_)(TOKEN|SECRET|PASSWORD|KEY)S?(_|$)")
_hidden: tuple[str, ...] = ()
_make_record = logging.getLogRecordFactory()


def secret(name: str) -> str | None:
    """The variable's value, or else the content of the file that NAME_FILE names."""
    value = os.environ.get(name, "").strip()
    if not value and (file := os.environ.get(f"{name}_FILE")):
        value = read_text(Path(file)).strip()
    hide(value)
    return value or None


def hide(value: str | None) -> None:
    """Blank a value in every log line and traceback of this process."""
    global _hidden
    if value and len(value) >= SHORTEST_HIDDEN and value not in _hidden:
        _hidden = tuple(sorted({*_hidden, value, quote(value, safe="")}, key=len, reverse=True))
        logging.setLogRecordFactory(_without_secrets)


def hide_likely_secrets() -> None:
    """Those that actions and their libraries read for themselves."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name.upper()) and not name.endswith("_FILE"):
            hide(value.strip())


def blanked(text: str) -> str:
    for value in _hidden:
        text = text.replace(value, "[hidden]")
    return text


def _without_secrets(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = _make_record(*arguments, **options)
    try:
        message = record.getMessage()
    except (TypeError, ValueError):  # Another library's slip, which must not raise in its caller.
        message = str(record.msg)
    if (clean := blanked(message)) != message:
        record.msg, record.args = clean, ()
    if record.exc_info:
        trace = "".join(traceback.format_exception(*record.exc_info)).rstrip()
        if (clean := blanked(trace)) != trace:
            record.exc_info, record.exc_text = None, clean
    return record


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
