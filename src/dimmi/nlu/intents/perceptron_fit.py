"""Train the perceptron in JAX."""

from collections.abc import Sequence

import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import dropout_mask, glorot
from dimmi.nlu.intents.lessons import Batch, Lessons, surprise
from dimmi.nlu.intents.perceptron import Perceptron, bag, logits, rows_of
from dimmi.nlu.intents.terms import Terms
from dimmi.nlu.recurrent import Array, Parameters

HIDDEN = 96
MAX_TERMS = 16_000
BATCH = 256
DROPOUT = 0.3
INPUT_DROPOUT = 0.2


def fit_perceptron(
    vectors: Floats, terms: Sequence[Terms], lessons: Lessons
) -> tuple[Perceptron, Perceptron]:
    """`vectors` are centred. Also gives the perceptron as it was before it saw the probes."""
    chance, intents = np.random.default_rng(0), lessons.labels.max() + 1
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

    def batch_of(batch: Ints) -> Batch:
        return {
            "vectors": vectors[batch] * dropout_mask(chance, (BATCH, *vectors.shape[1:]), INPUT_DROPOUT),
            "rows": rows[batch],
            "amounts": amounts[batch] * dropout_mask(chance, (BATCH, rows.shape[1]), INPUT_DROPOUT),
            "kept": dropout_mask(chance, (BATCH, HIDDEN), DROPOUT),
        }

    weights, before = lessons.teach(
        _loss, initial, batch_of, size=BATCH, epochs=8, rate=1e-2, decay=150, task="Learning intents"
    )
    return Perceptron(vocabulary, weights), Perceptron(vocabulary, before)


def _loss(weights: Parameters, batch: Batch) -> Array:
    lexical = bag(weights, batch["rows"], batch["amounts"] / (1 - INPUT_DROPOUT))
    vectors = [batch["vectors"][:, stage] / (1 - INPUT_DROPOUT) for stage in (0, 1)]
    early, late = (
        surprise(logits(weights, lexical, vectors[:stages], batch["kept"] / (1 - DROPOUT)), batch["labels"])
        for stages in (1, 2)
    )
    return early / 2 + late


def _padded(bags: Sequence[tuple[Ints, Floats]], chance: np.random.Generator) -> tuple[Ints, Floats]:
    """All of one length. The few longest lose some terms, as dropout would make them."""
    width = int(np.quantile([len(rows) for rows, _ in bags], 0.95)) + 1
    all_rows, all_amounts = np.zeros((len(bags), width), np.int32), np.zeros((len(bags), width), np.float32)
    for number, (rows, amounts) in enumerate(bags):
        kept = chance.permutation(len(rows))[:width] if len(rows) > width else slice(None)
        all_rows[number, : len(rows)], all_amounts[number, : len(rows)] = rows[kept], amounts[kept]
    return all_rows, all_amounts
