"""What to fix: how each bot is used, where its conversations are lost, and what would save the most."""

from dimmi.analytics.advice.advising import Advice, BotAdvice, advise
from dimmi.analytics.advice.tallies import Tally, tally

__all__ = ["Advice", "BotAdvice", "Tally", "advise", "tally"]
