"""One trained network with its bots' vectors, and what it needs to place another bot among them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from dimmi.analytics.fleet.inputs import Inputs, fit_reading, read_inputs
from dimmi.analytics.fleet.network import Design, last_hidden
from dimmi.analytics.fleet.spaces import Basis
from dimmi.analytics.fleet.terms import Terms
from dimmi.logs.graphs import Graphs
from dimmi.nlu.arrays import Arrays, Floats, unit
from dimmi.nlu.blas import one_thread
from dimmi.nlu.recurrent import NUMPY

NEGATIVES = 4096
"""The conversations that are kept to place bots against, as the last hidden layer saw them."""
PER_BOT = 4, 128
POSITIVES = 256
PENALTY = 3.0
"""On the square of a placed row. It stands in for the dropout that the trained rows had."""
LIMIT = 600
"""On a logit, so that its exponential is a finite number above zero."""


@dataclass(frozen=True, slots=True, eq=False)
class Embedding:
    basis: Basis
    design: Design
    terms: Terms
    bots: tuple[str, ...]
    arrays: Arrays
    """The weights, whose `rows` are the output layer. For placing, each bot's `negatives` and `anchors`.

    An anchor is the vector that a bot of the model gets when it is placed itself. A fitted row is not quite the
    trained one, so placed bots are compared with anchors: a bot that has not changed is then at a cosine of 1.
    """

    def vectors(self) -> Floats:
        return unit(self.arrays["rows"].T)

    def place(self, turns: pl.DataFrame, graphs: Graphs) -> dict[str, Floats]:
        """A vector for each bot that the network can read, with the network frozen."""
        return self._place(read_inputs(self.design, self.terms, turns, graphs))

    def ready_to_place(self, inputs: Inputs) -> "Embedding":
        """`inputs` are those that it was trained on."""
        count = int(np.clip(NEGATIVES // len(self.bots), *PER_BOT))
        negatives = np.array([self._hidden(inputs, bot, count) for bot in range(len(self.bots))])
        ready = replace(self, arrays={**self.arrays, "negatives": negatives})
        return replace(
            ready, arrays={**ready.arrays, "anchors": np.array(list(ready._place(inputs).values()))}
        )

    def _place(self, inputs: Inputs) -> dict[str, Floats]:
        with one_thread():
            odds = self._odds(self.arrays["negatives"])
            return {
                bot: unit(self._fit_row(bot, self._hidden(inputs, number, POSITIVES), odds))
                for number, bot in enumerate(inputs.bots)
            }

    def _odds(self, units: Floats) -> Any:
        """The softmax's terms, for each conversation and saved bot."""
        return np.exp(
            (units @ self.arrays["rows"] + self.arrays["row_bias"]).clip(-LIMIT, LIMIT), dtype=float
        )

    def _hidden(self, inputs: Inputs, bot: int, count: int) -> Any:
        return last_hidden(NUMPY, self.design, self.arrays, inputs.batch(inputs.some(bot, count)), {})

    def _fit_row(self, bot: str, own: Floats, odds: Any) -> Floats:
        """One more row of the softmax, which is a logistic regression against the sum of the other rows."""
        from scipy.optimize import minimize

        # A new week of a bot takes the old one's place, rather than learning how it differs from that.
        others = np.array([name != bot for name in self.bots])
        negatives = self.arrays["negatives"][others].reshape(-1, own.shape[1])
        units = np.vstack([own, negatives])
        rivals = np.log(np.append(self._odds(own) @ others, (odds @ others)[others]))
        # Each bot weighs the same, as in training.
        signs = np.repeat([-1, 1], [len(own), len(negatives)])
        weights = np.where(signs < 0, 1 / len(own), 1 / self.arrays["negatives"].shape[1])

        def loss(fitted: Any) -> tuple[float, Any]:
            row, bias = fitted[:-1], fitted[-1]
            errors = signs * (units @ row.astype(np.float32) + bias - rivals)
            slopes = weights * signs * expit(errors)
            value = weights @ np.logaddexp(0, errors) + PENALTY * row @ row / 2
            return value, np.append(slopes.astype(np.float32) @ units + PENALTY * row, slopes.sum())

        best: Floats = minimize(loss, np.zeros(own.shape[1] + 1), jac=True, method="L-BFGS-B").x[:-1]
        return best.astype(np.float32)


def fit_embedding(
    basis: Basis, design: Design, turns: pl.DataFrame, graphs: Graphs, placing: bool
) -> Embedding | None:
    """None unless two bots have what the design reads."""
    design, terms = fit_reading(design, turns, graphs)
    inputs = read_inputs(design, terms, turns, graphs)
    if len(inputs.bots) < 2:
        return None
    from dimmi.analytics.fleet.training import train_network  # JAX takes a second to load.

    arrays = train_network(design, inputs)
    # Softmax ignores what all the rows share, so that part means nothing.
    arrays["rows"] -= arrays["rows"].mean(axis=1, keepdims=True)
    trained = Embedding(basis, design, terms, inputs.bots, arrays)
    return trained.ready_to_place(inputs) if placing else trained
