"""A conversation as term counts, the user's beside the bot's (Herzig et al. 2019, section 3.2)."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from dimmi.logs.conversation import Conversation, reply_text
from dimmi.logs.cues import plain
from dimmi.turn import Turn

TERMS = 2000
URL = r"(?:https?://|www\.)\S+|(?<![\w.-])[\w.-]+\.(?:com|org|net|io|it|eu)\b\S*"
MARKUP = r"</?[a-z][^<>]*>|&#?\w+;|\]\([^()\s]*\)"
INTRODUCTION = r"\b(?:i am|i['’]m|my name is|sono|mi chiamo) (?-i:[A-Z][a-z]+)"
HIDDEN = re.compile(f"{MARKUP}|{URL}|{INTRODUCTION}", re.IGNORECASE)
# Chinese and Japanese have no spaces, so there each character is a term.
WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")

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


def count_terms(conversations: Sequence[Conversation], size: int = TERMS) -> tuple[Terms, sparse.csr_array]:
    """The terms that the most conversations use, and each conversation's counts of them."""
    split = splitter({conversation.bot for conversation in conversations})
    # Splitting is most of the cost, so every term is counted in one pass and the rare ones dropped after.
    seen: dict[str, int] = {}

    def numbered(texts: Iterable[str]) -> list[int]:
        return [seen.setdefault(term, len(seen)) for text in texts for term in split(text)]

    asked = [numbered(turn.text for turn in c.turns) for c in conversations]
    replied = [numbered(map(reply_text, c.turns)) for c in conversations]
    sides = tally(asked, len(seen)), tally(replied, len(seen))
    uses = np.bincount((sides[0] + sides[1]).indices, minlength=len(seen))
    popular = np.argsort(-uses, kind="stable")[:size]
    names = list(seen)
    vocabulary = {names[number]: column for column, number in enumerate(popular)}
    return Terms(split, vocabulary), sparse.hstack([side[:, popular] for side in sides], format="csr")


def splitter(bots: Iterable[str]) -> Splitter:
    """Splits a text into terms, leaving out what would give a bot away: names, URLs and markup."""
    # Every name is hidden from every bot. Otherwise a word's absence would tell which bot it is.
    # They are looked up by first word, so that a text costs the same in a fleet of any size.
    names: dict[str, list[list[str]]] = {}
    for words in sorted(filter(None, (WORD.findall(plain(bot)) for bot in bots)), key=len, reverse=True):
        for spelling in (words, ["".join(words)]):
            names.setdefault(spelling[0], []).append(spelling)

    @lru_cache(maxsize=1 << 14)
    def split(text: str) -> list[str]:
        words = WORD.findall(plain(HIDDEN.sub(" ", text)))
        for start, word in enumerate(words):
            for name in names.get(word, ()):
                if words[start : start + len(name)] == name:
                    words[start : start + len(name)] = [""] * len(name)
        return [word for word in words if word and not word.isdigit()]

    return split


def tally(rows: Iterable[Sequence[int]], width: int) -> sparse.csr_array:
    """How often each row names each column."""
    columns = [np.array(row, np.int32) for row in rows]
    ends = np.cumsum([0, *map(len, columns)])
    counts = sparse.csr_array(
        (np.ones(ends[-1], np.float32), np.concatenate(columns), ends), shape=(len(columns), width)
    )
    counts.sum_duplicates()
    return counts
