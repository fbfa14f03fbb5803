"""Recurrent layers, written once for NumPy, which serves, and JAX, which trains."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

Array = Any
"""A NumPy array or a JAX one."""
Parameters = Mapping[str, Array]
Step = Callable[[Any, tuple[Array, ...]], tuple[Any, Array]]


@dataclass(frozen=True, slots=True)
class Backend:
    xp: ModuleType
    scan: Callable[[Step, Any, tuple[Array, ...]], tuple[Any, Array]]


def _loop(step: Step, carry: Any, sequences: tuple[Array, ...]) -> tuple[Any, Array]:
    outputs = []
    for inputs in zip(*sequences, strict=True):
        carry, output = step(carry, inputs)
        outputs.append(output)
    return carry, np.array(outputs)


NUMPY = Backend(np, _loop)


def gru(xp: ModuleType, state: Array, inputs: Array, recurrent: Array) -> Array:
    """One step of Cho et al. 2014. `inputs` is already projected to three times the state's size."""
    size = state.shape[-1]
    fed_back = state @ recurrent
    gates = 0.5 + 0.5 * xp.tanh(inputs[..., size:] + fed_back[..., size:])
    candidate = xp.tanh(inputs[..., :size] + gates[..., :size] * fed_back[..., :size])
    return candidate + gates[..., size:] * (state - candidate)


def lstm(xp: ModuleType, state: Array, inputs: Array, recurrent: Array) -> Array:
    """One step of Hochreiter and Schmidhuber 1997. The state is the output, then the memory.

    As in `gru`, a gate is the sigmoid of twice its sum: one tanh, whose factor the weights absorb.
    """
    size = state.shape[-1] // 2
    summed = inputs + state[..., :size] @ recurrent
    gates = 0.5 + 0.5 * xp.tanh(summed[..., size:])
    admit, retain, reveal = gates[..., :size], gates[..., size : 2 * size], gates[..., 2 * size :]
    memory = retain * state[..., size:] + admit * xp.tanh(summed[..., :size])
    return xp.concatenate([reveal * xp.tanh(memory), memory], axis=-1)


@dataclass(frozen=True, slots=True)
class Cell:
    step: Callable[[ModuleType, Array, Array, Array], Array]
    inputs: int
    states: int
    """The sizes of a step's inputs and of its state, as multiples of its output, with which the state begins."""


GRU, LSTM = Cell(gru, 3, 1), Cell(lstm, 4, 2)


def bidirectional(backend: Backend, x: Array, joined: Array, weights: Parameters, cell: Cell = GRU) -> Array:
    """A cell each way over (time, row, features), as one loop.

    A row may hold several sentences: `joined` is 0 at the first word of each and 1 elsewhere.
    """
    xp, (_, size, half) = backend.xp, weights["recurrent"].shape
    projected = linear(x, weights["gates"]) + weights["gate_bias"]
    inputs = xp.stack([projected[..., :half], projected[::-1, :, half:]], axis=1)
    keep = xp.stack([joined, xp.concatenate([joined[:1], joined[:0:-1]])], axis=1)[..., None]

    def step(state: Array, now: tuple[Array, ...]) -> tuple[Array, Array]:
        state = cell.step(xp, state * now[1], now[0], weights["recurrent"])
        return state, state[..., :size]

    _, states = backend.scan(step, xp.zeros((2, x.shape[1], cell.states * size), x.dtype), (inputs, keep))
    return xp.concatenate([states[:, 0], states[::-1, 1]], axis=-1)


def linear(x: Array, matrix: Array) -> Array:
    """As one product: NumPy would otherwise make one for each step of time."""
    return (x.reshape(-1, x.shape[-1]) @ matrix).reshape(*x.shape[:-1], -1)
