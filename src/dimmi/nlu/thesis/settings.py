"""The settings of the thesis's network, as `--network` and a bot's `network:` give them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from dimmi.errors import DimmiError, suggest

KIND = "thesis"
TRAINABLE, CONTEXTUAL = "trainable", "contextual"

_SWITCH = {"yes": True, "no": False, "true": True, "false": False, "on": True, "off": False}
_CHOICES: dict[str, Mapping[str, object]] = {
    "cell": {"lstm": "lstm", "gru": "gru"},
    "turn_cell": {"lstm": "lstm", "gru": "gru", "no": None},
    "attention": _SWITCH,
    "agent_words": _SWITCH,
    "reject": _SWITCH,
}
_RANGES = {"size": (4, 1024), "epochs": (1, 1000), "vocabulary": (1, 10_000_000), "seed": (0, 2**32 - 1)}


@dataclass(frozen=True, slots=True)
class Settings:
    inputs: str = TRAINABLE
    """Or CONTEXTUAL, or the path of a file of word vectors."""
    cell: str = "lstm"
    attention: bool = True
    turn_cell: str | None = None
    """The cell that joins a sentence's intent to the previous one."""
    agent_words: bool = False
    """Whether the bot's last words are read before the user's."""
    reject: bool = True
    size: int = 100
    epochs: int | None = None
    """None suits the number to the examples."""
    vocabulary: int = 50_000
    """How many of a file's first vectors a model keeps, beside those that its examples use."""
    seed: int = 0


def read_settings(network: Mapping[str, str], *, dialogues: bool) -> Settings:
    """With `dialogues` among the examples, the multi-turn parts are on unless they are switched off."""
    given = {name.strip(): value.strip() for name, value in network.items() if name or value}
    if "kind" not in given:
        raise DimmiError(f'network: its kind is missing. Add "kind: {KIND}".')
    if (kind := given.pop("kind")) != KIND:
        raise DimmiError(
            f'network: there is no kind "{kind}". Write "{KIND}" first, as in "{KIND},cell=gru", '
            "or leave the network out for the default."
        )
    values = {name: _value(name, text) for name, text in given.items()}
    multi_turn = {"turn_cell": values.get("cell", Settings().cell), "agent_words": True}
    if dialogues:
        return Settings(**multi_turn | values)
    if name := next(filter(values.get, multi_turn), None):
        raise DimmiError(
            f'network: "{name}" is learnt from conversations, and these examples hold none. '
            'Train on rows that share a "dialogue", or leave the setting out.'
        )
    return Settings(**values)


def _value(name: str, text: str) -> Any:
    if name in _CHOICES:
        if text.lower() not in _CHOICES[name]:
            raise DimmiError(f'network: {name} cannot be "{text}". {suggest(text, _CHOICES[name])}')
        return _CHOICES[name][text.lower()]
    if name in _RANGES:
        least, most = _RANGES[name]
        if not (text.isdecimal() and len(text) <= len(str(most)) and least <= int(text) <= most):
            raise DimmiError(
                f'network: {name} cannot be "{text}". Write a whole number from {least} to {most}.'
            )
        return int(text)
    if name != "inputs":
        names = [field.name for field in fields(Settings)]
        raise DimmiError(f'network: there is no setting "{name}". {suggest(name, names)}')
    if text in (TRAINABLE, CONTEXTUAL):
        return text
    if not (path := Path(text).expanduser()).is_file():
        raise DimmiError(
            f'network: inputs is "{text}", and there is no such file. Write {TRAINABLE}, {CONTEXTUAL}, '
            "or the path of a GloVe or word2vec text file."
        )
    return str(path)
