"""From logs to a report: which bots are alike, and which conversations went wrong."""

from dimmi.analytics.analysis import analyze
from dimmi.analytics.results import Analysis

__all__ = ["Analysis", "analyze"]
