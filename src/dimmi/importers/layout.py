"""Lay a draft out as the files of a bot's folder."""

from collections.abc import Iterator, Mapping
from typing import Any

from dimmi.bot.saving import COMMENT, Lines, Noted, dump_yaml
from dimmi.bot.schema import BotFile
from dimmi.importers.draft import Draft

MAX_INLINE = 60
"""Examples or entities with more lines than this get a file of their own, so that the dialog is in view."""

_PARTS = {"intents.yml": ("intents", "out_of_scope"), "entities.yml": ("entities", "patterns")}
_SWITCHES = {
    "repair": "Only what the original had. `true` turns on cancelling, corrections, digressions, asking which of two "
    'intents was meant, "say that again", "start over" and a hand-off after repeated failures.',
    "disclose": "`true` has the bot say that it is automated, at the start and when asked.",
}
_WEBHOOK = "Not called until you have checked its address and set this to `true`."


def files_of(draft: Draft) -> dict[str, str]:
    tree = {key: value for key, value in draft.tree.items() if value not in (None, {}, [])}
    if "intents" in tree:
        tree["intents"] = {name: _examples(examples) for name, examples in tree["intents"].items()}
    if "out_of_scope" in tree:
        tree["out_of_scope"] = _examples(tree["out_of_scope"])
    if "entities" in tree:
        tree["entities"] = {name: _values(values) for name, values in tree["entities"].items()}
    for key, comment in _SWITCHES.items():
        if tree.get(key) is not True:
            tree[key] = Noted(tree.get(key, False), comment)
    if hosted := sorted(draft.host_variables - tree.get("variables", {}).keys()):
        tree["variables"] = tree.get("variables", {}) | dict.fromkeys(hosted)
    for name, webhook in tree.get("webhooks", {}).items():
        if name != COMMENT:
            webhook["enabled"] = Noted(False, _WEBHOOK)

    files = {name: data if isinstance(data, str) else dump_yaml(data) for name, data in draft.files.items()}
    placed = set(_comments([tree, *draft.files.values()]))
    for name, keys in _PARTS.items():
        text = dump_yaml({key: tree[key] for key in keys if key in tree})
        if text.count("\n") > MAX_INLINE and name not in files:
            files[name] = text
            tree = {key: value for key, value in tree.items() if key not in keys}
            tree["include"] = [*tree.get("include", ()), name]
    unplaced = [comment for loss in dict.fromkeys(draft.losses) if (comment := loss.as_loss()) not in placed]
    order = {key: rank for rank, key in enumerate(BotFile.model_fields)} | {"dialog": 1000}
    tree = dict(sorted(tree.items(), key=lambda item: order.get(item[0], 999)))
    tree[COMMENT] = [*tree.get(COMMENT, ()), *_needs(draft), *unplaced]
    return {"bot.yml": dump_yaml(tree), **files}


def _needs(draft: Draft) -> Iterator[str]:
    if draft.host_variables:
        yield f"Variables that the host application must supply: {', '.join(sorted(draft.host_variables))}."
    for name, where in draft.environment.items():
        yield f"Set the environment variable {name} to the credential at {where}."


def _examples(examples: Any) -> Any:
    if isinstance(examples, list | tuple):
        return Lines(examples) or None
    if not isinstance(examples, Mapping) or COMMENT in examples:
        return examples
    blocks = {language: Lines(lines) for language, lines in examples.items()}
    return blocks.get("") if blocks.keys() <= {""} else blocks


def _values(values: Any) -> Any:
    bare = isinstance(values, Mapping) and values and not any(values.values())
    return Lines(values) if bare else values


def _comments(data: Any) -> Iterator[str]:
    pending = [data]
    while pending:
        if isinstance(value := pending.pop(), Mapping):
            yield from value.get(COMMENT, ())
            pending += value.values()
        elif isinstance(value, list | tuple):
            pending += value
