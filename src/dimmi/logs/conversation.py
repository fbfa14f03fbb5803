"""A conversation as Python objects, for the readers and tools that take one turn at a time."""

from dataclasses import dataclass
from datetime import UTC, datetime

from dimmi.turn import Turn

SIMULATED = "simulated"


@dataclass(frozen=True, slots=True)
class Conversation:
    turns: tuple[Turn, ...]
    """In order, and never empty."""
    egregious: bool | None = None
    """The label, if someone gave one. Ratings and votes are never read, so they cannot become features."""
    domain: str | None = None
    production: bool | None = None
    """Whether it was with a real user rather than a tester, if someone said."""


def seconds(time: datetime | None) -> float | None:
    """Unix time. A log that names no zone is in UTC."""
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else None


def reply_text(turn: Turn) -> str:
    return "\n".join(reply.text for reply in turn.replies)
