"""Train the rereader in JAX."""

from collections.abc import Sequence

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import JAX, dropout_mask, glorot, new_gru
from dimmi.nlu.intents.lessons import Batch, Lessons, surprise
from dimmi.nlu.intents.rereader import Rereader, logits
from dimmi.nlu.recurrent import Array, Parameters

WIDTH = 96
STATE = 64
BATCH = 32
DROPOUT = 0.3
WORD_DROPOUT = 0.15


def fit_rereader(words: Sequence[Floats], lessons: Lessons) -> tuple[Rereader, Rereader]:
    """Also gives the rereader as it was before it saw the probes."""
    chance, intents, width = np.random.default_rng(0), lessons.labels.max() + 1, words[0].shape[1]
    length = min(int(np.quantile([len(each) for each in words], 0.97)) + 1, 48)
    initial = {
        "project": glorot(chance, width, WIDTH),
        **new_gru(chance, WIDTH, STATE),
        "attend": np.zeros((2 * STATE, 1), np.float32),
        "intents": glorot(chance, 2 * STATE, intents),
        "intent_bias": np.zeros(intents, np.float32),
    }

    def batch_of(rows: Ints) -> Batch:
        vectors, real = np.zeros((length, BATCH, width), np.float16), np.zeros((length, BATCH), np.float32)
        for place, row in enumerate(rows):
            vectors[: len(words[row]), place], real[: len(words[row]), place] = words[row][:length], 1
        whole_words = dropout_mask(chance, (length, BATCH, 1), WORD_DROPOUT)
        return {
            "vectors": vectors,
            "real": real,
            "kept_inputs": dropout_mask(chance, vectors.shape, DROPOUT) & whole_words,
            "kept_words": dropout_mask(chance, (length, BATCH, WIDTH), DROPOUT),
            "kept": dropout_mask(chance, (BATCH, 2 * STATE), DROPOUT),
        }

    weights, before = lessons.teach(
        _loss, initial, batch_of, size=BATCH, epochs=2, rate=5e-3, decay=60, task="Learning word order"
    )
    return Rereader(weights), Rereader(before)


def _loss(weights: Parameters, batch: Batch) -> Array:
    vectors = batch["vectors"].astype(np.float32) * batch["kept_inputs"] / (1 - DROPOUT)
    kept = [batch[mask] / (1 - DROPOUT) for mask in ("kept_words", "kept")]
    return surprise(logits(JAX, weights, vectors, batch["real"], kept), batch["labels"])
