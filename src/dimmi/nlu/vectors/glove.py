"""Fit GloVe's weighted least squares (Pennington et al. 2014, equation 8).

The paper descends the gradient a pair at a time. With the context vectors held still, though, each word's vector is a
small linear problem, which a few steps of conjugate gradients solve on blocks that stay in the processor's cache.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from dimmi.environment import cores
from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.progress import track

X_MAX, ALPHA = 10, 0.75
RIDGE = 5.0
"""A rare word has fewer pairs than its vector has numbers, and would fit them exactly."""
SOLVER_STEPS = 3
BLOCK = 2**18
"""The numbers in a block of context vectors."""


def fit_glove(counts: csr_array, *, size: int, epochs: int) -> Floats:
    """Each word's vector plus its context vector."""
    # The table of words and that of contexts. A vector's last number is its bias.
    tables = np.random.default_rng(0).standard_normal((2, counts.shape[0], size + 1), np.float32) / size**0.5
    tables[..., -1] = 0
    blocks = list(_blocks(np.diff(counts.indptr), max(BLOCK // size, 1)))
    with threadpool_limits(1), ThreadPoolExecutor(cores()) as pool:
        for step in track(range(2 * epochs), "Fitting vectors", 2 * epochs):
            # The counts are symmetric, so the same rows serve both tables.
            list(pool.map(partial(_improve, counts, tables[step % 2], tables[1 - step % 2]), blocks))
    vectors: Floats = tables[0, :, :size] + tables[1, :, :size]
    return vectors


def _blocks(lengths: Ints, pairs: int) -> Iterator[Ints]:
    """Rows of about the same length together, so that padding them to the longest wastes little."""
    order, start = np.argsort(-lengths, kind="stable").astype(np.int32), 0
    while start < len(order):
        end = start + max(pairs // max(int(lengths[order[start]]), 1), 1)
        yield order[start:end]
        start = end


def _improve(counts: csr_array, table: Floats, others: Floats, rows: Ints) -> None:
    starts, ends = counts.indptr[rows, None], counts.indptr[rows + 1, None]
    places = starts + np.arange((ends - starts).max())
    real, places = places < ends, np.minimum(places, counts.nnz - 1)
    seen, contexts = counts.data[places], others.take(counts.indices[places], axis=0)
    weights, targets = real * np.minimum(seen / X_MAX, 1) ** ALPHA, np.log(seen) - contexts[..., -1]
    contexts[..., -1] = 1
    ridge = np.append(np.full(table.shape[1] - 1, RIDGE, np.float32), np.float32(1e-3))

    def predict(vectors: Floats) -> Any:
        return (contexts @ vectors[..., None])[..., 0]

    def gather(errors: Floats) -> Any:
        return ((weights * errors)[:, None] @ contexts)[:, 0]

    vectors = table[rows]
    direction = residual = gather(targets - predict(vectors)) - ridge * vectors
    left = _dot(residual, residual)
    for _ in range(SOLVER_STEPS):
        bent = gather(predict(direction)) + ridge * direction
        length = left / _dot(direction, bent)
        vectors, residual = vectors + length * direction, residual - length * bent
        before, left = left, _dot(residual, residual)
        direction = residual + left / before * direction
    table[rows] = vectors


def _dot(a: Floats, b: Floats) -> Floats:
    """Of each row. Never quite zero, as a row that is already solved divides by it."""
    products: Floats = np.vecdot(a, b)[:, None] + np.float32(1e-12)
    return products
