"""Fit the network's weights in JAX, epoch by epoch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import JAX, dropout_mask, fit
from dimmi.nlu.recurrent import Array, Parameters
from dimmi.nlu.thesis.batches import NOTHING, Batch, Rows, Sentence, batch_of, pack
from dimmi.nlu.thesis.inputs import UNKNOWN
from dimmi.nlu.thesis.layers import CELLS, after_turn, encode, intent_scores, tag_scores
from dimmi.nlu.thesis.network import ThesisNetwork
from dimmi.nlu.thesis.weights import initial_weights

EPOCHS = 12
ENOUGH_STEPS = 300
MOST_STEPS = 3000
RATES = {"lstm": 0.02, "gru": 0.007}
"""At the LSTM's rate, a GRU learns little until the schedule has nearly run out."""
DECAY = 0.05
DROPOUT = 0.3
SLOT_SHARE = 2
SMOOTHING = 0.03
FORGETTING = 0.5
"""A word seen n times is read as unknown with the chance f / (f + n), or none would teach what unknown means."""
MAX_ROWS = 16

Watch = Callable[[ThesisNetwork], None]


@dataclass(frozen=True, slots=True)
class Lesson:
    sentence: Sentence
    intent: int
    tags: Ints
    """One for each input. NOTHING where there is nothing to learn."""


class _Step(NamedTuple):
    batch: Batch
    intents: Array
    tags: Array
    kept: Array


def fit_weights(network: ThesisNetwork, lessons: Sequence[Lesson], watch: Watch | None) -> ThesisNetwork:
    """`watch` is shown the network after each epoch."""
    settings, chance = network.settings, np.random.default_rng(network.settings.seed)
    initial, cell = initial_weights(network, chance), CELLS[settings.cell]
    plan = _Plan(lessons, settings.epochs, chance)

    def loss(weights: Parameters, step: _Step) -> Array:
        kept = jnp.split(step.kept / np.float32(1 - DROPOUT), [settings.size], axis=-1)
        encoded = encode(JAX, cell, weights, step.batch, kept[0]) * kept[1]
        scores = intent_scores(jnp, weights, step.batch, encoded)
        if settings.turn_cell:
            scores = after_turn(jnp, CELLS[settings.turn_cell], weights, scores, step.batch.previous)
        total = _cross_entropy(scores, step.intents, SMOOTHING)
        if network.slots:
            total += SLOT_SHARE * _cross_entropy(
                tag_scores(JAX, cell, weights, step.batch, encoded), step.tags, 0
            )
        return total

    def after_step(done: int, weights: Parameters) -> None:
        if watch and done in plan.ends:
            watch(replace(network, weights={name: np.array(value) for name, value in weights.items()}))

    steps = plan.steps(3 * settings.size, _keeping(lessons) if "words" in initial else None)
    weights = fit(
        loss,
        initial,
        steps,
        steps=len(plan.batches),
        rate=RATES[settings.cell],
        decay=DECAY,
        task="Learning",
        watch=after_step,
    )
    return replace(network, weights=weights)


def _cross_entropy(scores: Array, truth: Array, smoothing: float) -> Array:
    real, classes = truth != NOTHING, scores.shape[-1]
    wanted = jax.nn.one_hot(truth, classes) * (1 - smoothing) + smoothing / classes
    return -((wanted * jax.nn.log_softmax(scores)).sum(axis=-1) * real).sum() / jnp.maximum(real.sum(), 1)


def _keeping(lessons: Sequence[Lesson]) -> Floats:
    """For each row of a trainable table, the chance that its word is read as itself."""
    counts = np.bincount(np.concatenate([lesson.sentence.inputs for lesson in lessons]))
    return (counts / (counts + FORGETTING)).astype(np.float32)


class _Plan:
    """Which sentences go into which batch. Made beforehand, as the schedule needs the number of steps."""

    def __init__(self, lessons: Sequence[Lesson], epochs: int | None, chance: np.random.Generator) -> None:
        self.lessons, self.chance = lessons, chance
        lengths = [len(lesson.tags) for lesson in lessons]
        length = max(16, ceil(np.quantile(lengths, 0.998)))
        filled = sum(lengths) / length
        # Few examples get small batches, so that an epoch still has a dozen steps.
        width = int(np.clip(filled / 12, 2, MAX_ROWS))
        steps = ceil(filled / width)
        epochs = epochs or max(ceil(ENOUGH_STEPS / steps), min(EPOCHS, max(MOST_STEPS // steps, 5)))
        self.shape = length, width
        self.batches: list[Rows] = []
        self.ends: set[int] = set()
        for _ in range(epochs):
            rows = pack(lengths, chance.permutation(len(lengths)).tolist(), length)
            count = ceil(len(rows) / width)
            self.batches += [rows[start::count] for start in range(count)]
            self.ends.add(len(self.batches))

    def steps(self, dropped: int, keeping: Floats | None) -> Iterator[_Step]:
        """`dropped` is the number of units of each word that dropout applies to."""
        sentences = [lesson.sentence for lesson in self.lessons]
        places = max(sum(map(len, rows)) for rows in self.batches)
        for rows in self.batches:
            batch = batch_of(sentences, rows, self.shape, places)
            lessons = [self.lessons[number] for number in chain.from_iterable(rows)]
            intents, tags = np.full(places, NOTHING, np.int32), np.full(self.shape, NOTHING, np.int32)
            intents[: len(lessons)] = [lesson.intent for lesson in lessons]
            tags.T[batch.sentence.T != NOTHING] = np.concatenate(
                [each.tags[-len(tags) :] for each in lessons]
            )
            if keeping is not None:
                batch.inputs[self.chance.random(self.shape) >= keeping[batch.inputs]] = UNKNOWN
            yield _Step(batch, intents, tags, dropout_mask(self.chance, (*self.shape, dropped), DROPOUT))
