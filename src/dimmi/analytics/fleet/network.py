"""The network that tells which bot had a conversation (Herzig et al. 2019, sections 3.1 and 5.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dimmi.analytics.fleet.spaces import Basis
from dimmi.nlu.recurrent import Array, Backend, Parameters, bidirectional, linear

DROPOUT = 0.5


@dataclass(frozen=True, slots=True)
class Design:
    hidden: tuple[int, ...]
    terms: int = 0
    """The size of the vocabulary, if the network reads words."""
    joint: int = 0
    """Bot2Vec-C's first layer, whose output is joined by how the two halves of the input interact."""
    state: int = 0
    """Each way, of a GRU that reads the turns. Without one the input is the whole conversation's sum."""
    bins: tuple[int, ...] | None = ()
    """Of each section, if the network reads paths. None asks for them to be fitted from the fleet."""
    blurred: bool = False
    """Dropout on the input too, so that a few fixed replies are not enough to know a bot by."""


DEFAULT: Mapping[Basis, Design] = {
    "structure": Design((100, 20), bins=None),
    "content": Design((256,), terms=2000, blurred=True),
    "sequence": Design((128,), terms=1000, state=48, bins=None, blurred=True),
}
PAPER: Mapping[Basis, Design] = {
    **DEFAULT,
    "structure": Design((100, 20), bins=(108, 10, 6, 17, 8, 4, 1)),
    "content": Design((1000, 100), terms=5000, joint=5000),
}


def layer_sizes(design: Design, width: int) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each fully connected layer that is hidden, in order."""
    sizes = {}
    if design.joint:
        sizes["joint"], width = (width, design.joint), design.joint + width
    if design.state:
        sizes["turn"], width = (width, 2 * design.state), 2 * design.state
    for number, units in enumerate(design.hidden):
        sizes[f"hidden{number}"], width = (width, units), units
    return sizes


def last_hidden(
    backend: Backend, design: Design, weights: Parameters, batch: Sequence[Array], kept: Parameters
) -> Array:
    """The layer under the bots' vectors. `kept` has each layer's dropout mask, and is empty after training.

    The batch is (conversation, input), or (turn, conversation, input) with a mask of the turns that exist.
    """
    xp = backend.xp

    def thinned(name: str, values: Array) -> Array:
        return values * kept[name] / (1 - DROPOUT) if name in kept else values

    def layer(name: str, inputs: Array) -> Array:
        return thinned(name, xp.maximum(linear(inputs, weights[name]) + weights[f"{name}_bias"], 0))

    units = thinned("input", batch[0])
    if design.joint:
        user, bot = xp.split(units, 2, axis=1)
        units = xp.concatenate([layer("joint", units), (user - bot) ** 2, user * bot], axis=1)
    if design.state:
        present = batch[1]
        states = bidirectional(backend, layer("turn", units), present, weights)
        units = (states * present[..., None]).sum(axis=0) / present.sum(axis=0)[:, None]
    for number in range(len(design.hidden)):
        units = layer(f"hidden{number}", units)
    return units
