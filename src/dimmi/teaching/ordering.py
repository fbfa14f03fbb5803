"""The order in which to label messages, so that each label teaches most."""

from collections.abc import Iterator

import numpy as np

from dimmi.nlu.arrays import Floats, unit

CANDIDATES = 1000
"""How many of the most doubtful messages compete."""
REACH = 0.2
"""The fall in cosine over which what a label says of a neighbour shrinks by e. Chosen on development splits."""


def teaching_order(doubts: Floats, times: Floats, vectors: Floats, examples: Floats) -> Iterator[int]:
    """The rows of messages, given the doubt about each, how often it came, and the vectors of the bot's examples.

    Each is the doubtful message that is closest to the most doubt which no example and no earlier choice
    is as close to. So a common kind of trouble comes before a lone oddity, and no kind comes twice in a row.
    """
    if not len(doubts):
        return
    # All messages to one bot have much in common, which says nothing of how they differ.
    centre = np.concatenate([vectors, examples]).mean(axis=0)
    vectors, examples = unit(vectors - centre), unit(examples - centre)
    closeness = np.exp((vectors @ vectors.T - 1) / REACH)
    covered = np.exp(((vectors @ examples.T).max(axis=1, initial=-1) - 1) / REACH)
    weights = doubts * times
    gains = np.maximum(closeness - covered, 0) @ weights * doubts
    # A gain can only fall, so only the best is worked out again.
    while gains[best := int(gains.argmax())] >= 0:
        gains[best] = np.maximum(closeness[best] - covered, 0) @ weights * doubts[best]
        if gains.argmax() == best:
            covered, gains[best] = np.maximum(covered, closeness[best]), -1
            yield best
