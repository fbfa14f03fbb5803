"""A fleet model's folder: JSON and safetensors. Reading it runs no code, and it holds no conversation's text."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load, save

from dimmi.analytics.fleet.bins import COUNTERS
from dimmi.analytics.fleet.embedding import Embedding
from dimmi.analytics.fleet.model import FleetModel
from dimmi.analytics.fleet.network import Design, layer_sizes
from dimmi.analytics.fleet.spaces import Basis
from dimmi.analytics.fleet.terms import Terms
from dimmi.errors import DimmiError
from dimmi.files import read_text, replacing
from dimmi.nlu.arrays import prefixed, under

FORMAT = 1
SETTINGS, WEIGHTS = "fleet.json", "fleet.safetensors"


class Network(BaseModel):
    design: Design
    terms: Terms
    bots: tuple[str, ...]


class Settings(BaseModel):
    format: int = FORMAT
    networks: Mapping[Basis, Network]
    domains: Mapping[str, str]


def check_target(folder: Path) -> None:
    """A model may replace an earlier model or an empty folder, and nothing else."""
    if folder.exists() and not (
        folder.is_dir() and {p.name for p in folder.iterdir()} <= {SETTINGS, WEIGHTS}
    ):
        raise DimmiError(f"{folder} holds something other than a fleet's model. Choose a new folder.")


def save_model(model: FleetModel, folder: Path) -> None:
    check_target(folder)
    networks = {e.basis: Network(design=e.design, terms=e.terms, bots=e.bots) for e in model.embeddings}
    arrays = {name: array for e in model.embeddings for name, array in prefixed(e.basis, e.arrays).items()}
    with replacing(folder) as new:
        new.mkdir()
        (new / SETTINGS).write_text(
            Settings(networks=networks, domains=model.domains).model_dump_json(), "utf-8"
        )
        (new / WEIGHTS).write_bytes(
            save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        )


def read_model(folder: Path) -> FleetModel:
    if not ((folder / SETTINGS).is_file() and (folder / WEIGHTS).is_file()):
        raise DimmiError(
            f"{folder}: not a fleet's model. `dimmi bot2vec LOGS --save-model {folder}` makes one."
        )
    try:
        document = json.loads(read_text(folder / SETTINGS))
        if document["format"] > FORMAT:
            raise DimmiError(
                f"{folder}: this model has format {document['format']}, which needs a newer dimmi."
            )
        settings, arrays = Settings.model_validate(document), load((folder / WEIGHTS).read_bytes())
        embeddings = tuple(
            _checked(Embedding(basis, network.design, network.terms, network.bots, under(basis, arrays)))
            for basis, network in settings.networks.items()
        )
    except (ValueError, LookupError, TypeError, SafetensorError) as error:
        cause = "its settings are not valid" if isinstance(error, ValidationError) else error
        raise DimmiError(f"{folder}: the model is damaged ({cause}). Train it again.") from None
    return FleetModel(embeddings, settings.domains)


def _checked(embedding: Embedding) -> Embedding:
    design = embedding.design
    width = COUNTERS * sum(design.bins or ()) + 2 * len(embedding.terms.vocabulary)
    shapes = layer_sizes(design, width) | {"anchors": (len(embedding.bots), design.hidden[-1])}
    if any(embedding.arrays[name].shape != shape for name, shape in shapes.items()):
        raise ValueError(f"{WEIGHTS} and {SETTINGS} are of different models")
    return embedding
