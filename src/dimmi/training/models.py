"""Train and load models. A bot's model is kept in the cache under a digest of what it learns from."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from dimmi import __version__
from dimmi.bot.bot import Bot
from dimmi.bot.examples import dataset_of
from dimmi.bot.loading import bot_file, read_bot
from dimmi.errors import DimmiError
from dimmi.files import cache_folder, drop_unused
from dimmi.nlu.data import Dataset
from dimmi.nlu.model import Model
from dimmi.nlu.model_file import FOLDER, FORMAT, read_model, save_model
from dimmi.training.sources import is_bot, read_dataset

logger = logging.getLogger(__name__)

_TRAINER = threading.Lock()
"""One training at a time, or a server whose bots all get their first message at once would run out of memory."""


def train(
    source: str | Path,
    output: str | Path | None = None,
    *,
    language: str | Sequence[str] | None = None,
    encoder: str | None = None,
    effort: str | None = None,
    network: str | None = None,
) -> Model:
    """Train on a bot's folder, a JSON Lines file or a CSV, and write the model to `output` if given."""
    from dimmi.nlu.learning import learn

    dataset = read_dataset(source, language=language, encoder=encoder, effort=effort, network=network)
    if not is_bot(Path(source)) and all(example.intent is None for example in dataset.examples):
        raise DimmiError(f"{source}: every example is out of scope. Add some that have an intent.")
    if output is not None:
        FOLDER.check_target(Path(output))
    model = learn(dataset)
    if output is not None:
        save_model(model, Path(output))
    if is_bot(Path(source)):
        keep(model, dataset)
    return model


def load(path: str | Path) -> Model:
    """The model in a folder, or a bot's own, which is trained first if need be."""
    return models_of([read_bot(path)])[0] if bot_file(path) else read_model(Path(path))


def models_of(bots: Sequence[Bot]) -> list[Model]:
    """Each bot's model. Training happens in another process, so that this one stays small and without JAX."""
    datasets = [dataset_of(bot) for bot in bots]
    folders = [_folder_for(dataset) for dataset in datasets]
    models = {folder: model for folder in set(folders) if (model := _cached(folder))}
    missing = {folder: number for number, folder in enumerate(folders) if folder not in models}
    if missing:
        logger.info("Training %s...", ", ".join(bots[number].name for number in missing.values()))
        job = b"\n".join(as_json().dump_json(datasets[number]) for number in missing.values())
        with _TRAINER:
            done = subprocess.run(
                [sys.executable, "-P", "-m", "dimmi.training"], input=job, stdout=subprocess.PIPE
            )
        if done.returncode:
            raise DimmiError(
                done.stdout.decode().strip() or f"Training stopped with status {done.returncode}."
            )
        models |= {folder: read_model(folder) for folder in missing}
    return [models[folder] for folder in folders]


def _cached(folder: Path) -> Model | None:
    """None also for a damaged model, which training replaces."""
    with suppress(OSError):  # A cache may be read-only, as in a container's image.
        os.utime(folder)
    try:
        return read_model(folder)
    except DimmiError:
        return None


def keep(model: Model, dataset: Dataset) -> None:
    folder = _folder_for(dataset)
    if not _cached(folder):
        shutil.rmtree(folder, ignore_errors=True)
        save_model(model, folder)
    drop_unused(folder.parent)


def drop(dataset: Dataset) -> None:
    shutil.rmtree(_folder_for(dataset), ignore_errors=True)


@cache
def as_json() -> TypeAdapter[Dataset]:
    return TypeAdapter(Dataset)


def _folder_for(dataset: Dataset) -> Path:
    content = f"{__version__} {FORMAT} ".encode() + as_json().dump_json(dataset)
    return cache_folder() / "models" / hashlib.sha256(content).hexdigest()[:24]
