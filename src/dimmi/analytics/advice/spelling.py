"""Mend slips of the keyboard from the log's own words. An encoder takes "thakns" for a new subject."""

from collections import Counter
from collections.abc import Callable, Iterable

from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

SHORTEST = 4
COMMONER = 3
"""How many times as common a word must be to correct another, unless the encoder knows it whole."""
MAX_WORDS = 2000


def corrections(sentences: Iterable[str], is_word: Callable[[str], bool]) -> dict[str, str]:
    """For each word that looks like a slip, the likeliest word one edit away."""
    counts = Counter(word for sentence in sentences for word in sentence.split() if word.isalpha())
    words = sorted(counts, key=lambda word: (-counts[word], word))
    suspects = [word for word in words if len(word) >= SHORTEST and not is_word(word)][:MAX_WORDS]
    models = [word for word in words[:MAX_WORDS] if len(word) >= SHORTEST]
    close = cdist(suspects, models, scorer=OSA.distance, score_cutoff=1, dtype="uint8") == 1
    found: dict[str, str] = {}
    for row, column in zip(*close.nonzero(), strict=True):
        slip, word = suspects[row], models[column]
        if slip[0] == word[0] and (is_word(word) or counts[word] >= COMMONER * counts[slip]):
            found.setdefault(slip, word)
    return found
