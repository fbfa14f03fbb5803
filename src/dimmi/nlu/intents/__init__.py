"""The intent head: scores for each intent, a calibrated confidence, and whether a message is in scope."""

from dimmi.nlu.intents.head import IntentHead, Verdict

__all__ = ["IntentHead", "Verdict"]
