"""The server's own log, on standard error."""

import json
import logging
from datetime import UTC, datetime

from dimmi.environment import hide_likely_secrets

turns = logging.getLogger("dimmi.turns")
"""A line for each turn, without the user's words. It is on in the JSON log only."""
turns.setLevel(logging.WARNING)


def start_log(form: str) -> None:
    """As "text" or as "json", and either way without secrets."""
    hide_likely_secrets()
    if form != "json":
        return
    handler = logging.StreamHandler()
    handler.setFormatter(_Json())
    logging.basicConfig(handlers=[handler], force=True)
    turns.setLevel(logging.INFO)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        trace = self.formatException(record.exc_info) if record.exc_info else record.exc_text
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        return json.dumps(line | ({"traceback": trace} if trace else {}))
