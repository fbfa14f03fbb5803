"""What `dimmi check` reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dimmi.bot.parts import Path

Level = Literal["error", "warning", "note"]
"""An error stops the bot from loading. A warning is very likely a mistake, and a note may well be meant."""
Rule = Literal[
    "invalid",
    "unreachable",
    "shadowed",
    "loop",
    "no-fallback",
    "unknown-name",
    "unknown-value",
    "same-sentence",
    "odd-example",
    "unused-intent",
    "no-examples",
]


class Finding(NamedTuple):
    """A problem that does not know its line yet."""

    rule: Rule
    path: Path
    message: str
    node: str | None = None
    level: Level = "warning"


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int | None
    level: Level
    rule: Rule
    message: str
    """What is wrong, and how to mend it."""
    node: str | None = None

    def __str__(self) -> str:
        return (
            f"{self.file}{f':{self.line}' if self.line else ''}: {self.level}: {self.message} [{self.rule}]"
        )
