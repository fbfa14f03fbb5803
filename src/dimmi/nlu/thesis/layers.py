"""The forward pass, for NumPy and for JAX. Sections and figures are those of Mensio 2018."""

from types import ModuleType

import numpy as np

from dimmi.nlu.recurrent import GRU, LSTM, Array, Backend, Cell, Parameters, bidirectional, linear
from dimmi.nlu.tags import FORBIDDEN
from dimmi.nlu.thesis.batches import Batch

CELLS = {"lstm": LSTM, "gru": GRU}


def encode(backend: Backend, cell: Cell, weights: Parameters, batch: Batch, kept: Array = 1) -> Array:
    """(time, row, 2 x size): each word in its sentence. In training, `kept` is the inputs' dropout mask."""
    if "words" in weights:
        x = weights["words"][batch.inputs]
    else:
        x = linear(batch.inputs.astype(np.float32), weights["project"])
    x = x * kept + batch.by_agent[..., None] * weights["agent"]
    return bidirectional(backend, x, batch.joined, weights, cell)


def intent_scores(xp: ModuleType, weights: Parameters, batch: Batch, encoded: Array) -> Array:
    """(sentence, intent), from the last state of each direction (Figure 2.20)."""
    size = encoded.shape[-1] // 2
    states = encoded.reshape(-1, 2 * size)
    final = xp.concatenate([states[batch.last, :size], states[batch.first, size:]], axis=-1)
    return final @ weights["intents"] + weights["intent_bias"]


def after_turn(xp: ModuleType, cell: Cell, weights: Parameters, scores: Array, previous: Array) -> Array:
    """One step of a cell whose input is a sentence's scores and whose state is the previous intent (4.2.3)."""
    size = scores.shape[-1]
    state = xp.tile(_one_hot(xp, previous, size), cell.states)
    inputs = scores @ weights["turn_gates"] + weights["turn_bias"]
    # A cell's output lies between -1 and 1, from which alone a softmax could never be sure.
    return cell.step(xp, state, inputs, weights["turn_recurrent"])[..., :size] * weights["turn_gain"]


def tag_scores(
    backend: Backend, cell: Cell, weights: Parameters, batch: Batch, encoded: Array, moves: Array = None
) -> Array:
    """(time, row, tag), from the aligned decoder. Each step is fed the tag that the last one chose (Figure 3.2).

    `moves` has a row for each such tag, which is added to the scores.
    """
    xp, rows, (size, tags) = backend.xp, encoded.shape[1], weights["tags"].shape
    aligned = linear(encoded, weights["aligned"]) + weights["aligned_bias"]
    if attends := "keys" in weights:
        memory = encoded.transpose(1, 0, 2)
        keys, sentences = linear(memory, weights["keys"]), batch.sentence.T

    def context(output: Array, sentence: Array) -> Array:
        """Additive attention (Figure 2.18), over the words of the same sentence."""
        energy = (xp.tanh(keys + (output @ weights["query"])[:, None]) * weights["energy"]).sum(axis=-1)
        energy = xp.where(sentences == sentence[:, None], energy, FORBIDDEN)
        shares = xp.exp(energy - energy.max(axis=-1, keepdims=True))
        return ((shares / shares.sum(axis=-1, keepdims=True))[:, None] @ memory)[:, 0]

    def step(before: tuple[Array, Array], now: tuple[Array, ...]) -> tuple[tuple[Array, Array], Array]:
        inputs, joined, sentence = now
        state, tag = before[0] * joined[:, None], xp.where(joined > 0, before[1], 0)
        fed = _one_hot(xp, tag, tags) @ weights["labels"]
        if attends:
            fed = xp.concatenate([fed, context(state[:, :size], sentence)], axis=-1)
        state = cell.step(xp, state, inputs + fed @ weights["fed"], weights["decoder"])
        scores = (
            state[:, :size] @ weights["tags"] + weights["tag_bias"] + (0 if moves is None else moves[tag])
        )
        return (state, scores.argmax(axis=-1)), scores

    start = xp.zeros((rows, cell.states * size), np.float32), xp.zeros(rows, np.int32)
    return backend.scan(step, start, (aligned, batch.joined, batch.sentence))[1]


def _one_hot(xp: ModuleType, numbers: Array, size: int) -> Array:
    """All zeros for a negative number."""
    return (numbers[..., None] == xp.arange(size)).astype(np.float32)
