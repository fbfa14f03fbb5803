"""The kinds of trouble that a score gives as its reasons."""

from enum import Enum


class Trouble(Enum):
    """Each kind, with the chance that it alone ruins a conversation. These are judgements, not fitted."""

    THUMBS_DOWN = "the user gave negative feedback", 0.5
    ERROR = "the bot failed with an error", 0.45
    ANGER = "the user was frustrated", 0.45
    PERSON = "the user asked for a person", 0.3
    CORRECTION = "the user said the bot got it wrong", 0.3
    GARBLED = "the bot's reply was garbled", 0.3
    CONFUSION = "the user did not understand the bot", 0.25
    FALLBACK = "the bot did not understand", 0.22
    REFUSAL = "the bot said that it could not help", 0.22
    REPEAT = "the bot repeated itself", 0.2
    REPHRASE = "the user had to ask again", 0.2
    LEFT = "the user left after a failure", 0.15
    SILENCE = "the bot gave no reply", 0.15
    OFF_TOPIC = "the reply seems beside the point", 0.15
    WORDING = "worded like egregious conversations", 0.0
    SHAPE = "like egregious conversations in length and pattern", 0.0
    BOT = "this bot's conversations often go wrong", 0.0

    def __init__(self, description: str, weight: float) -> None:
        self.description, self.weight = description, weight


LEARNED = tuple(trouble.name for trouble in Trouble if not trouble.weight)
"""Reasons that a trained detector gives where no trouble shows."""
