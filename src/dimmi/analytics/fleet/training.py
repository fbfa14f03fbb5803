"""Train the network on a fleet. Only this module needs JAX."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import optax

from dimmi.analytics.fleet.inputs import Inputs
from dimmi.analytics.fleet.network import DROPOUT, Design, last_hidden, layer_sizes
from dimmi.nlu.arrays import Floats
from dimmi.nlu.fitting import JAX, dropout_mask, fit, glorot, new_gru
from dimmi.nlu.recurrent import Parameters

RATE = 0.001
BATCH = 128
EPOCHS = 10
STEPS = 300, 1500
"""The fewest and the most, whatever the size of the log."""


def train_network(design: Design, inputs: Inputs) -> dict[str, Floats]:
    chance = np.random.default_rng(0)
    sizes = layer_sizes(design, inputs.width)
    weights = new_gru(chance, 2 * design.state, design.state) if design.state else {}
    for name, size in sizes.items():
        weights |= {name: glorot(chance, *size), f"{name}_bias": np.zeros(size[1], np.float32)}
    # The vectors start at zero, so that nothing in them is left over from a random draw.
    weights["rows"] = np.zeros((design.hidden[-1], len(inputs.bots)), np.float32)
    weights["row_bias"] = np.zeros(len(inputs.bots), np.float32)

    def loss(weights: Parameters, batch: Any) -> Any:
        conversations, kept, owners = batch
        logits = (
            last_hidden(JAX, design, weights, conversations, kept) @ weights["rows"] + weights["row_bias"]
        )
        return optax.softmax_cross_entropy_with_integer_labels(logits, owners).mean()

    def batches() -> Iterator[Any]:
        volumes = np.bincount(inputs.owners)
        starts = np.cumsum(volumes) - volumes
        dropped = {name: units for name, (_, units) in sizes.items()}
        if design.blurred:
            dropped["input"] = inputs.width
        while True:
            # Bots are drawn evenly, or a busy bot's vector would mostly say that it is busy.
            owners = chance.integers(len(volumes), size=BATCH)
            kept = {name: dropout_mask(chance, (BATCH, units), DROPOUT) for name, units in dropped.items()}
            yield inputs.batch(starts[owners] + chance.integers(volumes[owners])), kept, owners

    steps = int(np.clip(EPOCHS * len(inputs.owners) // BATCH, *STEPS))
    return fit(loss, weights, batches(), steps=steps, rate=RATE, task="Bot vectors", decay=0)
