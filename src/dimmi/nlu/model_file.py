"""A model's folder: JSON and safetensors. Reading it runs no code."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from dimmi.errors import DimmiError
from dimmi.files import read_text, replacing
from dimmi.nlu.data import Entities
from dimmi.nlu.facts import Facts
from dimmi.nlu.heads import restore_heads
from dimmi.nlu.languages import Languages
from dimmi.nlu.model import Model
from dimmi.nlu.network import Arrays, Network

FORMAT = 1
SETTINGS, WEIGHTS = "model.json", "weights.safetensors"


def is_model(folder: Path) -> bool:
    return (folder / SETTINGS).is_file() and (folder / WEIGHTS).is_file()


def check_target(folder: Path) -> None:
    """A model may replace an earlier model or an empty folder, and nothing else."""
    if folder.exists() and not (
        folder.is_dir() and {p.name for p in folder.iterdir()} in (set(), {SETTINGS, WEIGHTS})
    ):
        raise DimmiError(
            f"{folder} holds something other than a model, which would be lost. Choose a new folder."
        )


def save_model(model: Model, folder: Path) -> None:
    check_target(folder)
    network, arrays = model.network.dump() if model.network else (None, {})
    settings = {
        "format": FORMAT,
        "intents": model.intents,
        "learnt_dialogues": model.learnt_dialogues,
        "network": network,
        **{part: asdict(getattr(model, part)) for part in ("entities", "languages", "facts")},
    }
    with replacing(folder) as new:
        new.mkdir()
        (new / SETTINGS).write_text(json.dumps(settings, separators=(",", ":")), encoding="ascii")
        (new / WEIGHTS).write_bytes(
            save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        )


def read_model(folder: Path) -> Model:
    if not is_model(folder):
        raise DimmiError(f"{folder}: not a model. `dimmi train SOURCE -o {folder}` makes one.")
    try:
        settings = json.loads(read_text(folder / SETTINGS))
        if settings["format"] > FORMAT:
            raise DimmiError(
                f"{folder}: this model has format {settings['format']}, which needs a newer dimmi."
            )
        network = settings["network"]
        return Model(
            intents=tuple(settings["intents"]),
            entities=Entities(**settings["entities"]),
            languages=Languages(tuple(settings["languages"]["codes"]), settings["languages"]["evidence"]),
            facts=Facts(**settings["facts"]),
            network=network and _restore(network, load((folder / WEIGHTS).read_bytes())),
            learnt_dialogues=settings["learnt_dialogues"],
        )
    except (ValueError, LookupError, TypeError, SafetensorError) as error:
        raise DimmiError(
            f"{folder}: the model is damaged ({type(error).__name__}: {error}). Train it again."
        ) from None


def _restore(settings: Mapping[str, Any], arrays: Arrays) -> Network:
    if settings["kind"] == "thesis":
        from dimmi.nlu.thesis.network import restore_thesis

        return restore_thesis(settings, arrays)
    return restore_heads(settings, arrays)
