"""Find the examples whose words say least about their intent."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from dimmi.nlu.arrays import Ints
from dimmi.nlu.data import Example

SHARE = 0.15
"""On two public sets, this share held 99% and 83% of the examples that cross-validation got wrong."""
MOST = 20_000
"""Examples that are looked at. Tuning reads fewer still."""


def hardest(examples: Sequence[Example]) -> Ints:
    """Their numbers: those to whose own intent a linear model of the words gives the lowest score."""
    numbers = np.random.default_rng(0).permutation(len(examples))[:MOST].astype(np.int32)
    texts = [examples[number].text for number in numbers]
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|\S", min_df=2).fit_transform(texts)
    intents = np.unique([str(examples[number].intent) for number in numbers], return_inverse=True)[1]
    own = intents[:, None] == np.arange(intents.max() + 1)
    scores = Ridge(3).fit(words, own).predict(words).reshape(own.shape)
    chosen: Ints = numbers[scores[own].argsort(kind="stable")[: int(SHARE * len(numbers))]]
    return chosen
