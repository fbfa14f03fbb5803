"""Train with `--effort best`."""

from collections.abc import Sequence

from dimmi.nlu.data import Dataset
from dimmi.nlu.encoder import ENGLISH, default_encoder, load_encoder
from dimmi.nlu.heads_fit import fit_heads
from dimmi.nlu.network import Network

LARGER = {ENGLISH: "sentence-transformers/all-mpnet-base-v2"}


def fit_best(dataset: Dataset, intents: Sequence[str]) -> Network:
    usual = default_encoder(dataset.languages)
    return fit_heads(dataset, intents, load_encoder(dataset.encoder or LARGER.get(usual, usual)))
