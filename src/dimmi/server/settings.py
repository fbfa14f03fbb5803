"""What an operator may set."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dimmi.errors import DimmiError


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
    public_url: str | None = None
    """Where users reach this server, for actions' tracked links and pictures."""
    log: Literal["text", "json"] = "text"
    rasa_origins: tuple[str, ...] = ()
    """The sites whose pages may call Rasa's REST channel without a token."""
    studio: bool = False
    """Whether the studio is at /studio/, for those who have the server's own token."""
    gateway: str | None = None
    """A gateway to dial, in place of opening a port."""
    language: str | None = None
    """The one language that these cores take from the gateway."""
    trust_network: bool = False
    """Whether the link may go to another machine without TLS."""

    def __post_init__(self) -> None:
        if self.retention_days is not None and not self.retention_days > 0:
            raise DimmiError("--retention needs more than 0 days. Leave it out to keep everything.")
        if self.gateway is not None and (self.channels or self.rasa_origins):
            raise DimmiError(
                "A core has no port. Give the channels to `dimmi gateway`, or leave --gateway out."
            )
        if self.gateway is not None and self.studio:
            raise DimmiError(
                "A core has no port. Run `dimmi studio` on its database, and leave --studio out."
            )
        if self.language and self.gateway is None:
            raise DimmiError("--language is for a core. Add --gateway, or leave it out.")
        if self.public_url is not None and not re.fullmatch(r"https?://[^/?#\s]+[^?#\s]*", self.public_url):
            raise DimmiError("--public-url needs this server's address, such as https://bot.example.com.")
        if self.public_url and self.gateway is not None:
            raise DimmiError("A core has no port for links and pictures. Leave --public-url out.")
        for origin in self.rasa_origins:
            if not re.fullmatch(r"\*|https?://[^/*\sA-Z]+", origin):
                raise DimmiError(
                    f'--rasa-origin {origin}: write it as https://shop.example, or "*" for anyone.'
                )
