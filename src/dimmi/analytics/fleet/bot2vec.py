"""A user's choices about bot vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from dimmi.analytics.fleet.model import USUAL, FleetModel, fit_model
from dimmi.analytics.fleet.model_file import FOLDER, read_model, save_model
from dimmi.analytics.fleet.network import DEFAULT
from dimmi.analytics.fleet.spaces import Space
from dimmi.analytics.shards import Shards
from dimmi.errors import DimmiError, suggest
from dimmi.logs.graphs import Graphs

NEEDS = (
    "Vectors need two bots: with text for content, with nodes and graphs (--bots) for structure. "
    "One bot can be placed among others with --model."
)


@dataclass(frozen=True)
class Bot2Vec:
    """Its mistakes are told when it is made, before a long log is read."""

    bases: Sequence[str] = ()
    """Of "structure", "content" and "sequence". Without any, the first two."""
    paper: bool = False
    """The bins, vocabulary and layers of Herzig et al. 2019, section 5.2."""
    save: str | Path | None = None
    """A folder to keep the trained networks in."""
    model: str | Path | None = None
    """A folder that `save` made. The bots are placed on it, and nothing is trained."""

    def __post_init__(self) -> None:
        if unknown := [basis for basis in self.bases if basis not in DEFAULT]:
            raise DimmiError(f'There is no basis "{unknown[0]}". {suggest(unknown[0], DEFAULT)}')
        if self._saved and (self.save or self.paper or self.bases):
            raise DimmiError("A saved model is used as it is. Leave out --save-model, --paper and --basis.")
        if self.save:
            FOLDER.check_target(Path(self.save))

    @cached_property
    def _saved(self) -> FleetModel | None:
        return read_model(Path(self.model)) if self.model else None

    def spaces(self, shards: Shards, graphs: Graphs) -> tuple[Space, ...]:
        if self._saved:
            if spaces := self._saved.place(shards, graphs):
                return spaces
            raise DimmiError(
                f"{self.model}: this model can read nothing in these logs. "
                "Structure needs nodes and graphs (--bots), and content words that the model knows."
            )
        model = fit_model(shards, graphs, self.bases or USUAL, self.paper, placing=bool(self.save))
        if self.save:
            if not model.embeddings:
                raise DimmiError(f"There is no model to save. {NEEDS}")
            save_model(model, Path(self.save))
        return model.spaces()
