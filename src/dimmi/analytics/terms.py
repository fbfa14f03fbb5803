"""A conversation as term counts, the user's beside the bot's (Herzig et al. 2019, section 3.2)."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from dimmi.analytics.conversation import Conversation, reply_text
from dimmi.analytics.cues import plain
from dimmi.turn import Turn

TERMS = 2000
URL = r"(?:https?://|www\.)\S+|(?<![\w.-])[\w.-]+\.(?:com|org|net|io|it|eu)\b\S*"
MARKUP = r"</?[a-z][^<>]*>|&#?\w+;|\]\([^()\s]*\)"
INTRODUCTION = r"\b(?:i am|i['’]m|my name is|sono|mi chiamo) (?-i:[A-Z][a-z]+)"
# Chinese and Japanese have no spaces, so there each character is a term.
TERM = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")

Splitter = Callable[[str], list[str]]


@dataclass(frozen=True, slots=True)
class Terms:
    split: Splitter
    vocabulary: dict[str, int]

    def columns(self, turn: Turn) -> list[int]:
        """The column of each term of a turn. The bot's terms come after all of the user's."""
        known = self.vocabulary
        return [
            offset + known[term]
            for offset, text in ((0, turn.text), (len(known), reply_text(turn)))
            for term in self.split(text)
            if term in known
        ]

    def counts(self, conversations: Sequence[Conversation]) -> sparse.csr_array:
        rows = ([column for turn in c.turns for column in self.columns(turn)] for c in conversations)
        return tally(rows, 2 * len(self.vocabulary))


def fit_terms(conversations: Sequence[Conversation], size: int = TERMS) -> Terms:
    """The terms that the most conversations use."""
    split = splitter({conversation.bot for conversation in conversations})
    uses: Counter[str] = Counter()
    for conversation in conversations:
        texts = (text for turn in conversation.turns for text in (turn.text, reply_text(turn)))
        uses.update({term for text in texts for term in split(text)})
    popular = sorted(uses, key=lambda term: (-uses[term], term))[:size]
    return Terms(split, {term: column for column, term in enumerate(popular)})


def splitter(bots: Iterable[str]) -> Splitter:
    """Splits a text into terms, leaving out what would give a bot away: names, URLs and markup."""
    # Every name is hidden from every bot. Otherwise a word's absence would tell which bot it is.
    words = sorted((re.findall(r"[^\W_]+", bot) for bot in bots), key=lambda name: (-len(name), name))
    names = [r"\b" + r"[\W_]?".join(name) + r"\b" for name in words if name]
    hidden = re.compile("|".join([MARKUP, URL, INTRODUCTION, *names]), re.IGNORECASE)
    return lru_cache(maxsize=1 << 17)(lambda text: TERM.findall(plain(hidden.sub(" ", text))))


def tally(rows: Iterable[Sequence[int]], width: int) -> sparse.csr_array:
    """How often each row names each column."""
    columns = [np.array(row, np.int32) for row in rows]
    ends = np.cumsum([0, *map(len, columns)])
    counts = sparse.csr_array(
        (np.ones(ends[-1], np.float32), np.concatenate(columns), ends), shape=(len(columns), width)
    )
    counts.sum_duplicates()
    return counts
