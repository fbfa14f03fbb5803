"""Train and load models, for a bot's folder or a file of examples."""

from dimmi.training.models import load, models_of, train
from dimmi.training.sources import read_dataset

__all__ = ["load", "models_of", "read_dataset", "train"]
