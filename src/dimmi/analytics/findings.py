"""What went wrong in a conversation, turn by turn. Each conversation is judged on its own, in linear time."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from dimmi.logs import cues
from dimmi.logs.conversation import reply_text
from dimmi.turn import Turn

STEM_LETTERS = 5
SAME_REQUEST = 0.7
"""The cosine of two messages' sets of stems from which the second counts as the first said again."""
REPLY_MEMORY = 3
SHORT_REPLY_WORDS = 3
UNSEEN = 0.1
"""The chance of a trouble that leaves no sign. With it, silence ranks worse than thanks."""


class Trouble(Enum):
    """Each kind, with the chance that it alone ruins a conversation. These are judgements, not fitted."""

    THUMBS_DOWN = "the user gave negative feedback", 0.5
    ERROR = "the bot failed with an error", 0.45
    ANGER = "the user was frustrated", 0.45
    PERSON = "the user asked for a person", 0.3
    CORRECTION = "the user said the bot got it wrong", 0.3
    LEFT = "the user left after a failure", 0.25
    FALLBACK = "the bot did not understand", 0.22
    REPEAT = "the bot repeated itself", 0.2
    REPHRASE = "the user had to ask again", 0.2
    REFUSAL = "the bot said that it could not help", 0.22
    GARBLED = "the bot's reply was garbled", 0.3
    SILENCE = "the bot gave no reply", 0.15
    CONFUSION = "the user did not understand the bot", 0.25
    OFF_TOPIC = "the reply seems beside the point", 0.15
    WORDING = "worded like egregious conversations", 0.0
    SHAPE = "like egregious conversations in length and pattern", 0.0
    BOT = "this bot's conversations often go wrong", 0.0

    def __init__(self, description: str, weight: float) -> None:
        self.description, self.weight = description, weight


LEARNED = tuple(trouble.name for trouble in Trouble if not trouble.weight)
"""Reasons that a trained detector gives where no trouble shows."""


@dataclass(frozen=True, slots=True)
class Reason:
    turn: int
    trouble: Trouble

    def __str__(self) -> str:
        return f"turn {self.turn}: {self.trouble.description}"


@dataclass(frozen=True, slots=True)
class Findings:
    reasons: tuple[Reason, ...]
    ended_well: bool
    """The user was pleased after the last trouble."""

    @property
    def score(self) -> float:
        """The chance that at least one trouble ruined the conversation, halved by a happy ending."""
        unharmed = (1 - UNSEEN) * math.prod(1 - reason.trouble.weight for reason in self.reasons)
        return (1 - unharmed) / (2 if self.ended_well else 1)


def examine(turns: Sequence[Turn]) -> Findings:
    reasons: list[Reason] = []
    ended_well = False
    replies = [cues.plain(reply_text(turn)).split() for turn in turns]
    asked: frozenset[str] = frozenset()
    for index, turn in enumerate(turns):
        troubles = list(_of_the_user(turn))
        asked, before = _stems(turn.text), asked
        if _same_request(before, asked):
            troubles.append(Trouble.REPHRASE)
        pleased = (turn.feedback or 0) > 0 or (not troubles and cues.sounds_pleased(turn.text))
        if failure := _of_the_bot(turn, replies[index], replies[max(index - REPLY_MEMORY, 0) : index]):
            troubles.append(failure)
            if index == len(turns) - 1 and not pleased:
                troubles.append(Trouble.LEFT)
        ended_well = pleased or (ended_well and not troubles)
        reasons += [Reason(turn.number, trouble) for trouble in troubles]
    return Findings(tuple(reasons), ended_well)


def _of_the_user(turn: Turn) -> Iterator[Trouble]:
    if cues.ANGER(turn.text):
        yield Trouble.ANGER
    if cues.CORRECTION(turn.text):
        yield Trouble.CORRECTION
    if cues.PERSON(turn.text):
        yield Trouble.PERSON
    if (turn.feedback or 0) < 0:
        yield Trouble.THUMBS_DOWN


def _of_the_bot(turn: Turn, words: list[str], earlier: Sequence[list[str]]) -> Trouble | None:
    if turn.outcome == "error":
        return Trouble.ERROR
    if turn.outcome == "fallback" or (turn.outcome is None and cues.sounds_like_fallback(reply_text(turn))):
        return Trouble.FALLBACK
    # "Anything else?" may well come back after a while, but not twice running.
    if words and words in (earlier if len(words) > SHORT_REPLY_WORDS else earlier[-1:]):
        return Trouble.REPEAT
    return None


def _stems(text: str) -> frozenset[str]:
    words = re.findall(r"\w+", cues.plain(text))
    return frozenset(word[:STEM_LETTERS] for word in words if word not in cues.FILLER)


def _same_request(first: frozenset[str], second: frozenset[str]) -> bool:
    # One word said twice is more often an answer to two questions than a request made again.
    shared = len(first & second)
    return shared > 1 and shared >= SAME_REQUEST * math.sqrt(len(first) * len(second))
