"""What to train on: a bot, a JSON Lines file or a CSV."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from dimmi.bot.examples import dataset_of
from dimmi.bot.loading import bot_file, read_bot
from dimmi.errors import DimmiError, suggest
from dimmi.nlu.data import Dataset, Effort
from dimmi.nlu.example_files import read_examples
from dimmi.nlu.languages import language_code


def is_bot(source: Path) -> bool:
    return source.is_dir() or bot_file(source) is not None


def read_dataset(
    source: str | Path,
    *,
    language: str | Sequence[str] | None = None,
    encoder: str | None = None,
    effort: str | None = None,
    network: str | None = None,
) -> Dataset:
    """The examples of a source. The other arguments overrule a bot's own settings.

    `network` is a kind and its settings, as in "thesis,cell=gru".
    """
    source = Path(source)
    dataset = dataset_of(read_bot(source)) if is_bot(source) else Dataset(read_examples(source), languages=())
    try:
        given = tuple(
            map(language_code, language.split(",") if isinstance(language, str) else language or ())
        )
    except ValueError as error:
        raise DimmiError(str(error)) from None
    # Examples that name no language are in the first.
    unnamed = ("en",) if any(example.language is None for example in dataset.examples) else ()
    named = [example.language for example in dataset.examples if example.language]
    languages = tuple(dict.fromkeys((*(given or dataset.languages or unnamed), *named)))
    if effort not in (None, *get_args(Effort)):
        raise DimmiError(f'There is no effort "{effort}". {suggest(str(effort), get_args(Effort))}')
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    if network:
        kind, *settings = network.split(",")
        dataset = replace(
            dataset, network={"kind": kind, **dict(setting.partition("=")[::2] for setting in settings)}
        )
    chosen = cast(Effort, effort or dataset.effort)
    return replace(dataset, languages=languages, encoder=encoder or dataset.encoder, effort=chosen)
