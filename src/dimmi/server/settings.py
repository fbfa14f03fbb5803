"""What an operator may set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The options of `dimmi serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    """0 takes any free port."""
    database: str | Path = "dimmi.db"
    workers: int = 1
    rate: int = 600
    """Messages a minute in one conversation. 0 is no limit."""
    idle_minutes: float = 30
    retention_days: float | None = None
    channels: str | Path | None = None
    """The file that puts bots on chat platforms and the web."""
    log: Literal["text", "json"] = "text"
