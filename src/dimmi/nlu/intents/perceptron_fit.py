"""Train the perceptron in JAX."""

from collections.abc import Iterator, Sequence

import jax
import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import dropout_mask, fit, glorot
from dimmi.nlu.intents.perceptron import Perceptron, bag, logits, rows_of
from dimmi.nlu.intents.terms import Terms
from dimmi.nlu.recurrent import Array, Parameters

HIDDEN = 96
MAX_TERMS = 16_000
BATCH = 256
EPOCHS = 8
MIN_STEPS = 400
RATE = 1e-2
DECAY = 150
"""Over all steps, so that a longer training is not held back more."""
DROPOUT = 0.3
INPUT_DROPOUT = 0.2
SMOOTHING = 0.1
WITHHELD = 0.7
"""The part of training that does without the probes, so that their scores can calibrate the model."""


def fit_perceptron(
    vectors: Floats, terms: Sequence[Terms], labels: Ints, importance: Floats, probes: Ints
) -> tuple[Perceptron, Perceptron]:
    """`vectors` are centred. Also gives the perceptron as it was before it saw the probes."""
    chance, intents = np.random.default_rng(0), labels.max() + 1
    codes, counts = np.unique(
        np.concatenate([c for each in terms for c in each.values()]), return_counts=True
    )
    vocabulary = np.sort(codes[np.argsort(-counts, kind="stable")[: min(MAX_TERMS, (counts > 1).sum() + 1)]])
    rows, amounts = _padded([rows_of(vocabulary, each) for each in terms], chance)
    initial = {
        "terms": np.zeros((len(vocabulary), HIDDEN), np.float32),
        "hidden_bias": np.zeros(HIDDEN, np.float32),
        **{f"stage_{stage}": glorot(chance, vectors.shape[2], HIDDEN) / 2 for stage in (0, 1)},
        "intents": glorot(chance, HIDDEN, intents),
        "intent_bias": np.zeros(intents, np.float32),
    }
    steps = max(MIN_STEPS, EPOCHS * len(labels) // BATCH)
    withheld, before = int(WITHHELD * steps), []
    every = np.arange(len(labels)).repeat(importance.round().astype(int))

    def batches() -> Iterator[dict[str, Array]]:
        for examples, count in ((every[~np.isin(every, probes)], withheld), (every, steps - withheld)):
            order = np.concatenate(
                [chance.permutation(examples) for _ in range(count * BATCH // len(examples) + 1)]
            )
            for batch in order[: count * BATCH].reshape(count, BATCH):
                yield {
                    "vectors": vectors[batch]
                    * dropout_mask(chance, (BATCH, *vectors.shape[1:]), INPUT_DROPOUT),
                    "rows": rows[batch],
                    "amounts": amounts[batch] * dropout_mask(chance, (BATCH, rows.shape[1]), INPUT_DROPOUT),
                    "kept": dropout_mask(chance, (BATCH, HIDDEN), DROPOUT),
                    "labels": labels[batch],
                }

    def keep(done: int, weights: Parameters) -> None:
        if done == withheld:
            before.append({name: np.array(value) for name, value in weights.items()})

    weights = fit(
        _loss,
        initial,
        batches(),
        steps=steps,
        rate=RATE,
        decay=DECAY / steps,
        task="Learning intents",
        watch=keep,
    )
    return Perceptron(vocabulary, weights), Perceptron(vocabulary, before[0])


def _loss(weights: Parameters, batch: dict[str, Array]) -> Array:
    """Cross-entropy at both stages. A counterexample's label is no intent's, so it is taught to favour none."""
    lexical = bag(weights, batch["rows"], batch["amounts"] / (1 - INPUT_DROPOUT))
    vectors = [batch["vectors"][:, stage] / (1 - INPUT_DROPOUT) for stage in (0, 1)]
    targets = (1 - SMOOTHING) * jax.nn.one_hot(batch["labels"], len(weights["intent_bias"]))
    targets += (1 - targets.sum(axis=1, keepdims=True)) / targets.shape[1]
    early, late = (
        jax.nn.log_softmax(logits(weights, lexical, vectors[:stages], batch["kept"] / (1 - DROPOUT)))
        for stages in (1, 2)
    )
    return -(targets * (early / 2 + late)).sum(axis=1).mean()


def _padded(bags: Sequence[tuple[Ints, Floats]], chance: np.random.Generator) -> tuple[Ints, Floats]:
    """All of one length. The few longest lose some terms, as dropout would make them."""
    width = int(np.quantile([len(rows) for rows, _ in bags], 0.95)) + 1
    all_rows, all_amounts = np.zeros((len(bags), width), np.int32), np.zeros((len(bags), width), np.float32)
    for number, (rows, amounts) in enumerate(bags):
        kept = chance.permutation(len(rows))[:width] if len(rows) > width else slice(None)
        all_rows[number, : len(rows)], all_amounts[number, : len(rows)] = rows[kept], amounts[kept]
    return all_rows, all_amounts
