"""The encoder in JAX, for training: what `encoder_graph` builds, over rows packed with several sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from dimmi.nlu.encoder_checkpoint import DENSE, Affine, Checkpoint
from dimmi.nlu.recurrent import Array, Parameters
from dimmi.nlu.words import MAX_PIECES

PADDING = -1


class Packed(NamedTuple):
    tokens: Array
    """(row, place, width): rows of the token table."""
    places: Array
    """(row, place): each piece's place in its own sentence."""
    owners: Array
    """(row, place): the number of each piece's sentence, or PADDING."""


def pack(checkpoint: Checkpoint, rows: Sequence[Sequence[Sequence[int]]]) -> Packed:
    """Each row is some sentences, as token numbers, of at most MAX_PIECES in all."""
    tokens, places = np.zeros((2, len(rows), MAX_PIECES), np.int32)
    owners, number = np.full_like(places, PADDING), 0
    for row, sentences in enumerate(rows):
        used = 0
        for sentence in sentences:
            span = row, slice(used, used := used + len(sentence))
            tokens[span], places[span], owners[span] = sentence, range(len(sentence)), number
            number += 1
    return Packed(checkpoint.tokens[tokens], places, owners)


def frozen_weights(checkpoint: Checkpoint) -> Any:
    """For `states`, as an argument: compiled in as constants, they would be copied several times over."""
    return jax.device_put([{part: layer[part].weight for part in DENSE} for layer in checkpoint.layers])


def states(checkpoint: Checkpoint, frozen: Any, adapters: Parameters, packed: Packed) -> list[Array]:
    """(row, place, width) before the first layer and after each, as `checkpoint.tuned(adapters)` gives them."""
    shape = packed.tokens.shape
    bias = jnp.where(packed.owners[:, None, :, None] == packed.owners[:, None, None, :], 0.0, -1e9)
    if checkpoint.distances is not None:
        bias += checkpoint.distances

    def norm(x: Array, affine: Affine) -> Array:
        return jax.nn.standardize(x, epsilon=checkpoint.epsilon) * affine.weight + affine.bias

    def dense(x: Array, number: int, part: str) -> Array:
        change = x @ adapters[f"{number}.{part}.down"] @ adapters[f"{number}.{part}.up"]
        return x @ frozen[number][part] + change + checkpoint.layers[number][part].bias

    x = packed.tokens + jnp.asarray(checkpoint.places)[packed.places]
    found = [x := norm(x.reshape(-1, shape[-1]), checkpoint.embedded)]
    for number, layer in enumerate(checkpoint.layers):
        query, key, value = jnp.unstack(
            dense(x, number, "attend").reshape(*shape[:2], 3, checkpoint.heads, -1), axis=2
        )
        attended = jax.nn.dot_product_attention(query, key, value, bias).reshape(x.shape)
        x = norm(x + dense(attended, number, "mix"), layer["mixed"])
        x = norm(x + dense(jax.nn.gelu(dense(x, number, "widen")), number, "narrow"), layer["narrowed"])
        found.append(x)
    return [x.reshape(shape) for x in found]
