"""The baselines of Table 5.6: a CRF labels each word with an intent, and the words vote."""

import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite
from sklearn.decomposition import PCA

from dimmi.nlu.encoder import ENGLISH, load_encoder
from dimmi.nlu.words import split_words

ITERATIONS = 100
COMPONENTS = 50


def crf_accuracy(train, test, features):
    """The percentage of `test` that is right. `features` is "words" or "vectors"."""
    describe = _vectors(train) if features == "vectors" else lambda word: {f"word={word}": 1.0}

    def sequence(example):
        return [describe(word.text) for word in split_words(example.text)]

    trainer, tagger = pycrfsuite.Trainer("lbfgs", {"max_iterations": ITERATIONS}, False), pycrfsuite.Tagger()
    for example in train:
        trainer.append(words := sequence(example), [example.intent] * len(words))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder) / "crf"))
        with tagger.open(path):
            votes = [Counter(tagger.tag(sequence(example))) for example in test]
    right = sum(
        max(vote, key=vote.get, default=None) == each.intent for vote, each in zip(votes, test, strict=True)
    )
    return round(100 * right / len(test), 2)


def _vectors(train):
    """Static pretrained vectors that every installation has: the encoder's, of each word alone."""
    encoder = load_encoder(ENGLISH)
    words = sorted({word.text for example in train for word in split_words(example.text)})
    reduced = PCA(COMPONENTS, random_state=0).fit(encoder.sentences(words))

    @cache
    def describe(word):
        [vector] = reduced.transform(encoder.sentences([word])).astype(np.float64)
        return {str(place): value for place, value in enumerate(vector)}

    return describe
