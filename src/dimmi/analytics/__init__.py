"""From logs to a report: which bots are alike, which conversations went wrong, and what to fix."""

from dimmi.analytics.analysis import analyze, embed_bots
from dimmi.analytics.fleet.bot2vec import Bot2Vec
from dimmi.analytics.results import Analysis

__all__ = ["Analysis", "Bot2Vec", "analyze", "embed_bots"]
