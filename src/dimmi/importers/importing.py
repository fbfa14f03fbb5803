"""Recognise an export's platform, convert it and write the bot."""

import os
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.examples import example_lines
from dimmi.bot.json_schema import with_schemas
from dimmi.errors import DimmiError
from dimmi.importers.draft import Draft, Remark
from dimmi.importers.folder import valid_bot, write_bot
from dimmi.importers.layout import files_of
from dimmi.importers.source import Source, opened
from dimmi.nlu.languages import language_code

PLATFORMS = {
    "dialogflow": "a Dialogflow ES agent",
    "watson": "a Watson Assistant dialog skill",
    "luis": "a LUIS app",
    "clu": "an Azure CLU project",
    "alexa": "an Alexa interaction model",
    "snips": "a Snips dataset",
    "rasa": "a Rasa 2 or 3 project",
    "wit": "a Wit.ai app",
    "faq": "a sheet with the columns question and answer",
}
"""Each is a module with `recognises` and `convert`. They are asked in this order, the surest signs first."""


@dataclass(frozen=True, slots=True)
class Imported:
    platform: str
    intents: int
    """With `examples`, as the platform counts them."""
    examples: int
    nodes: int
    losses: tuple[Remark, ...]
    """What the original did and this bot does not."""
    notices: tuple[Remark, ...]
    """What was carried over in another form."""
    host_variables: tuple[str, ...]
    """Variables that the bot reads and never sets."""
    confidence_conditions: tuple[Remark, ...]
    """Conditions whose thresholds were chosen for another model's scale."""
    environment: dict[str, str]
    """Environment variables to set, and where the export has each one's credential."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def import_bot(source: str | Path, folder: str | Path, *, language: str | None = None) -> Imported:
    """Write another platform's export (a file, folder or zip) as a bot. None of the export's code runs.

    `language` is for the exports that name none, such as a sheet.
    """
    draft = _draft_of(source, language)
    bot = write_bot(with_schemas(files_of(draft)), Path(folder))
    examples = sum(intent is not None for _, intent, _, _ in example_lines(bot.file))
    return Imported(
        draft.platform,
        len(bot.file.intents) if draft.intents is None else draft.intents,
        examples if draft.examples is None else draft.examples,
        len(bot.nodes),
        tuple(dict.fromkeys(draft.losses)),
        tuple(dict.fromkeys(draft.notices)),
        tuple(sorted(draft.host_variables)),
        tuple(dict.fromkeys(draft.confidence_conditions)),
        draft.environment,
    )


def read_export(source: Path) -> Bot:
    """The bot that an import would write, named after the export."""
    name = source.resolve().name if source.is_dir() else Path(source.name.removesuffix(".gz")).stem
    bot = valid_bot(files_of(_draft_of(source, None)), Path(name))
    bot.folder = None
    return bot


def _draft_of(source: str | Path, language: str | None) -> Draft:
    with opened(Path(source)) as export:
        try:
            export.language = language and language_code(language)
        except ValueError as error:
            raise DimmiError(str(error)) from None
        draft = _convert(export)
    taught = any(draft.tree.get("intents", {}).values())
    if draft.needs_examples and not taught:
        raise DimmiError(
            f"{source}: this is {PLATFORMS[draft.platform]}, but no intent has an example, so there is nothing "
            "to learn from. Add some there and export it again, with all its files."
        )
    return draft


def _convert(source: Source) -> Draft:
    for platform, description in PLATFORMS.items():
        importer = import_module(f"dimmi.importers.{platform}")
        try:
            if importer.recognises(source):
                draft: Draft = importer.convert(source)
                return draft
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            # No schema covers every corner of these formats, and a hand-edited export may hold anything.
            if os.environ.get("DIMMI_DEBUG"):
                raise
            raise DimmiError(
                f"{source.path}: this looks like {description}, but a part of it has an unexpected shape "
                f"({type(error).__name__}: {str(error)[:200]}). Export it again. DIMMI_DEBUG=1 shows the details."
            ) from None
    if source.unreadable:
        raise source.unreadable[0]
    *others, last = PLATFORMS.values()
    raise DimmiError(
        f"{source.path}: not an export that dimmi knows. It reads {', '.join(others)}, or {last}."
    )
