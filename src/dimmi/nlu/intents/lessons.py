"""What the training of the perceptron and of the rereader have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import jax
import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import fit
from dimmi.nlu.recurrent import Array, Parameters

MIN_STEPS = 400
SMOOTHING = 0.1
WITHHELD = 0.7
"""The part of training that does without the probes, so that their scores can calibrate the model."""

Weights = dict[str, Floats]
Batch = dict[str, Array]


@dataclass(frozen=True, slots=True)
class Lessons:
    labels: Ints
    importance: Floats
    """How often each example comes up."""
    probes: Ints

    def teach(
        self,
        loss: Callable[[Parameters, Batch], Array],
        initial: Parameters,
        batch_of: Callable[[Ints], Batch],
        *,
        size: int,
        epochs: float,
        rate: float,
        decay: float,
        task: str,
    ) -> tuple[Weights, Weights]:
        """The weights at the end, and as they were before they saw the probes.

        `decay` is spread over all steps, so that a longer training is not held back more.
        """
        chance, steps = np.random.default_rng(0), max(MIN_STEPS, int(epochs * len(self.labels) / size))
        withheld, before = int(WITHHELD * steps), []
        every = np.arange(len(self.labels)).repeat(self.importance.round().astype(int))

        def batches() -> Iterator[Batch]:
            for examples, count in (
                (every[~np.isin(every, self.probes)], withheld),
                (every, steps - withheld),
            ):
                rounds = [chance.permutation(examples) for _ in range(count * size // len(examples) + 1)]
                for rows in np.concatenate(rounds)[: count * size].reshape(count, size):
                    yield batch_of(rows) | {"labels": self.labels[rows]}

        def keep(done: int, weights: Parameters) -> None:
            if done == withheld:
                before.append({name: np.array(value) for name, value in weights.items()})

        weights = fit(
            loss, initial, batches(), steps=steps, rate=rate, decay=decay / steps, task=task, watch=keep
        )
        return weights, before[0]


def surprise(logits: Array, labels: Array) -> Array:
    """Cross-entropy. A counterexample's label is no intent's, so it is taught to favour none."""
    targets = (1 - SMOOTHING) * jax.nn.one_hot(labels, logits.shape[1])
    targets += (1 - targets.sum(axis=1, keepdims=True)) / targets.shape[1]
    return -(targets * jax.nn.log_softmax(logits)).sum(axis=1).mean()
