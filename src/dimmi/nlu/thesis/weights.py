"""The network's weights before training."""

import numpy as np

from dimmi.nlu.arrays import Floats
from dimmi.nlu.fitting import glorot
from dimmi.nlu.recurrent import LSTM, Cell
from dimmi.nlu.thesis.inputs import Vocabulary
from dimmi.nlu.thesis.layers import CELLS
from dimmi.nlu.thesis.network import ThesisNetwork

LABEL_SIZE = 32
ATTENTION_SIZE = 32
WORD_SPREAD = 0.5
TURN_GAIN = 5.0


def initial_weights(network: ThesisNetwork, chance: np.random.Generator) -> dict[str, Floats]:
    settings, inputs = network.settings, network.inputs
    cell, size = CELLS[settings.cell], settings.size
    classes, tags, gates = (
        len(network.intents) + settings.reject,
        2 * len(network.slots) + 1,
        cell.inputs * size,
    )
    weights = {
        "agent": glorot(chance, 1, size),
        "gates": glorot(chance, size, 2 * gates),
        "gate_bias": np.tile(_bias(cell, size), 2),
        "recurrent": glorot(chance, 2, size, gates),
        "intents": glorot(chance, 2 * size, classes),
        "intent_bias": np.zeros(classes, np.float32),
    }
    if isinstance(inputs, Vocabulary) and inputs.vectors is None:
        weights["words"] = WORD_SPREAD * chance.standard_normal((len(inputs.words) + 1, size), np.float32)
    else:
        weights["project"] = WORD_SPREAD * chance.standard_normal(
            (inputs.of("", []).shape[1], size), np.float32
        )
    if settings.turn_cell:
        turn = CELLS[settings.turn_cell]
        weights |= {
            # It starts by passing a sentence's own scores on.
            "turn_gates": np.eye(classes, turn.inputs * classes, dtype=np.float32),
            "turn_bias": _bias(turn, classes),
            "turn_recurrent": glorot(chance, classes, turn.inputs * classes),
            "turn_gain": np.full(1, TURN_GAIN, np.float32),
        }
    if network.slots:
        weights |= {
            "labels": glorot(chance, tags, LABEL_SIZE),
            "aligned": glorot(chance, 2 * size, gates),
            "aligned_bias": _bias(cell, size),
            "fed": glorot(chance, LABEL_SIZE + 2 * size * settings.attention, gates),
            "decoder": glorot(chance, size, gates),
            "tags": glorot(chance, size, tags),
            "tag_bias": np.zeros(tags, np.float32),
        }
    if network.slots and settings.attention:
        weights |= {
            "keys": glorot(chance, 2 * size, ATTENTION_SIZE),
            "query": glorot(chance, size, ATTENTION_SIZE),
            "energy": glorot(chance, 1, ATTENTION_SIZE),
        }
    return weights


def _bias(cell: Cell, size: int) -> Floats:
    """An LSTM starts out inclined to remember."""
    bias = np.zeros(cell.inputs * size, np.float32)
    bias[2 * size : 3 * size] = cell is LSTM
    return bias
