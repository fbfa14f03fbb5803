"""Save and read a fleet's model, which holds no conversation's text."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from dimmi.analytics.fleet.bins import COUNTERS
from dimmi.analytics.fleet.embedding import Embedding
from dimmi.analytics.fleet.model import FleetModel
from dimmi.analytics.fleet.network import Design, layer_sizes
from dimmi.analytics.fleet.spaces import Basis
from dimmi.analytics.fleet.terms import Terms
from dimmi.nlu.arrays import prefixed, under
from dimmi.nlu.model_folder import ModelFolder

FORMAT = 1
FOLDER = ModelFolder(
    "fleet's model", "dimmi bot2vec LOGS --save-model", FORMAT, "fleet.json", "fleet.safetensors"
)


class Network(BaseModel):
    design: Design
    terms: Terms
    bots: tuple[str, ...]


class Settings(BaseModel):
    networks: Mapping[Basis, Network]
    domains: Mapping[str, str]


def save_model(model: FleetModel, folder: Path) -> None:
    networks = {e.basis: Network(design=e.design, terms=e.terms, bots=e.bots) for e in model.embeddings}
    arrays = {name: array for e in model.embeddings for name, array in prefixed(e.basis, e.arrays).items()}
    FOLDER.write(folder, Settings(networks=networks, domains=model.domains).model_dump(), arrays)


def read_model(folder: Path) -> FleetModel:
    with FOLDER.reading(folder) as (document, arrays):
        settings = Settings.model_validate(document)
        embeddings = (
            Embedding(basis, network.design, network.terms, network.bots, under(basis, arrays))
            for basis, network in settings.networks.items()
        )
        return FleetModel(tuple(map(_checked, embeddings)), settings.domains)


def _checked(embedding: Embedding) -> Embedding:
    design = embedding.design
    width = COUNTERS * sum(design.bins or ()) + 2 * len(embedding.terms.vocabulary)
    shapes = layer_sizes(design, width) | {"anchors": (len(embedding.bots), design.hidden[-1])}
    if any(embedding.arrays[name].shape != shape for name, shape in shapes.items()):
        raise ValueError(f"{FOLDER.weights} and {FOLDER.settings} are of different models")
    return embedding
