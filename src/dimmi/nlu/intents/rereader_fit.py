"""Train the rereader in JAX."""

from collections.abc import Sequence

import numpy as np
import optax

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import JAX, dropout_mask, glorot, new_gru
from dimmi.nlu.intents.lessons import Batch, Lessons, surprise
from dimmi.nlu.intents.rereader import Rereader, logits, read
from dimmi.nlu.recurrent import Array, Parameters, linear

WIDTH = 96
STATE = 64
BATCH = 32
DROPOUT = 0.3
WORD_DROPOUT = 0.15
ROLE_WEIGHT = 2.0


def fit_rereader(
    words: Sequence[Floats], roles: Sequence[Ints], lessons: Lessons
) -> tuple[Rereader, Rereader]:
    """Also gives the rereader as it was before it saw the probes.

    It learns each word's slot (`roles`, 0 for none) too, which teaches it that a title is not the request.
    """
    chance, intents, width = np.random.default_rng(0), lessons.labels.max() + 1, words[0].shape[1]
    length = min(int(np.quantile([len(each) for each in words], 0.97)) + 1, 48)
    initial = {
        "project": glorot(chance, width, WIDTH),
        **new_gru(chance, WIDTH, STATE),
        "attend": np.zeros((2 * STATE, 1), np.float32),
        "intents": glorot(chance, 2 * STATE, intents),
        "roles": glorot(chance, 2 * STATE, np.concatenate(roles).max() + 1),
        "intent_bias": np.zeros(intents, np.float32),
    }

    def batch_of(rows: Ints) -> Batch:
        vectors, real = np.zeros((length, BATCH, width), np.float16), np.zeros((length, BATCH), np.float32)
        slots = np.zeros((length, BATCH), np.int32)
        for place, row in enumerate(rows):
            span = slice(len(words[row])), place
            vectors[span], slots[span], real[span] = words[row][:length], roles[row][:length], 1
        whole_words = dropout_mask(chance, (length, BATCH, 1), WORD_DROPOUT)
        return {
            "vectors": vectors,
            "real": real,
            "roles": slots,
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
    real, states = (
        batch["real"],
        read(JAX, weights, vectors, batch["real"], batch["kept_words"] / (1 - DROPOUT)),
    )
    intents = surprise(logits(JAX, weights, states, real, batch["kept"] / (1 - DROPOUT)), batch["labels"])
    roles = optax.softmax_cross_entropy_with_integer_labels(linear(states, weights["roles"]), batch["roles"])
    return intents + ROLE_WEIGHT * (roles * real).sum() / real.sum()
