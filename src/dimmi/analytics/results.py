"""What an analysis found."""

from dataclasses import dataclass
from pathlib import Path

from dimmi.analytics.advice import Advice
from dimmi.analytics.fleet.comparison import Fleet
from dimmi.analytics.scoring import Detector


@dataclass(frozen=True, slots=True)
class Analysis:
    report: Path
    advice: Advice
    """How the fleet and each bot are used, and what to fix."""
    detector: Detector
    fleet: Fleet
    repeated_turns: int
    """Copies that overlapping logs held, and that were counted once."""
    skipped_lines: tuple[str, ...]
