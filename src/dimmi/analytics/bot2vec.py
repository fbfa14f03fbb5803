"""The network that tells which bot had a conversation. Its output weights are the bots' vectors."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy import sparse

from dimmi.nlu.arrays import Floats, Ints, unit

DROPOUT = 0.5
LEARNING_RATE = 0.001
BATCH = 128
EPOCHS = 20
STEPS = 400, 2000
"""The fewest and the most, whatever the size of the log."""

Layer = tuple[Any, Any]


@dataclass(frozen=True, slots=True)
class Shape:
    hidden: tuple[int, ...]
    joint: int = 0
    """Bot2Vec-C's first layer, whose output is joined by how the two halves of the input interact."""


STRUCTURE = Shape(hidden=(100, 20))
CONTENT = Shape(hidden=(64, 64), joint=128)
"""The paper's is Shape(hidden=(1000, 100), joint=5000)."""


def train_vectors(counts: sparse.csr_array, bots: Ints, shape: Shape) -> Floats:
    """A unit vector for each bot (Herzig et al. 2019, 3.1 and 5.2). `bots` is each row's bot, ascending."""
    random = np.random.default_rng(0)
    sizes = np.bincount(bots)
    starts = np.cumsum(sizes) - sizes
    # Counts grow with a conversation's length and a graph's size; their logarithms keep the largest in reach.
    inputs = counts.log1p()
    layers = _initial(inputs.shape[1], len(sizes), shape, random)
    optimizer = optax.adam(LEARNING_RATE)

    def loss(layers: list[Layer], batch: Any, answers: Any, kept: list[Any]) -> Any:
        logits = _logits(layers, batch, kept, shape)
        return optax.softmax_cross_entropy_with_integer_labels(logits, answers).mean()

    @jax.jit
    def step(layers: list[Layer], state: Any, *batch: Any) -> Any:
        updates, state = optimizer.update(jax.grad(loss)(layers, *batch), state)
        return optax.apply_updates(layers, updates), state

    state = jax.jit(optimizer.init)(layers)
    for _ in range(np.clip(EPOCHS * len(bots) // BATCH, *STEPS)):
        # Bots are drawn evenly, or a busy bot's vector would mostly say that it is busy.
        answers = random.integers(len(sizes), size=BATCH)
        batch = inputs[starts[answers] + random.integers(sizes[answers])].toarray()
        kept = [random.random((BATCH, len(bias)), np.float32) >= DROPOUT for _, bias in layers[:-1]]
        layers, state = step(layers, state, batch, answers, kept)
    vectors = np.asarray(layers[-1][0]).T
    # Softmax ignores what all the vectors share, so that part means nothing.
    return unit(vectors - vectors.mean(axis=0))


def _initial(inputs: int, bots: int, shape: Shape, random: np.random.Generator) -> list[Layer]:
    sizes = [(inputs, shape.joint)] if shape.joint else []
    sizes += pairwise((inputs + shape.joint, *shape.hidden))
    weights = [random.normal(0, np.sqrt(2 / sum(size)), size) for size in sizes]
    # The vectors start at zero, so that nothing in them is left over from a random draw.
    weights.append(np.zeros((shape.hidden[-1], bots)))
    return [(matrix.astype(np.float32), np.zeros(matrix.shape[1], np.float32)) for matrix in weights]


def _logits(layers: list[Layer], batch: Any, kept: list[Any], shape: Shape) -> Any:
    units = batch
    for index, ((matrix, bias), keep) in enumerate(zip(layers[:-1], kept, strict=True)):
        units = jax.nn.relu(units @ matrix + bias) * keep / (1 - DROPOUT)
        if shape.joint and index == 0:
            user, bot = jnp.split(batch, 2, axis=1)
            units = jnp.concatenate([units, (user - bot) ** 2, user * bot], axis=1)
    matrix, bias = layers[-1]
    return units @ matrix + bias
