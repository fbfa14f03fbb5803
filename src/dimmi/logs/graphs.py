"""Where graphs come from when a log has none: bot folders, exports, and flow charts in JSON."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dimmi.bot.graph import Graph
from dimmi.errors import DimmiError
from dimmi.logs.charts import holds_charts, read_charts
from dimmi.pages import some
from dimmi.records import file_format, read_json

if TYPE_CHECKING:
    from dimmi.bot.bot import Bot

logger = logging.getLogger(__name__)

Graphs = dict[tuple[str, str | None], Graph]
"""By bot and version. The graph under no version serves the turns whose own version has none."""

CHOICES = "Give --bots a bot's folder, another platform's export, flow charts in JSON, or a folder of these."


def graph_of(bot: str, version: str | None, graphs: Graphs) -> Graph | None:
    return graphs.get((bot, version)) or graphs.get((bot, None))


def read_bots(path: Path) -> Graphs:
    """The graphs of a bot, of another platform's export, of flow charts, or of a folder of any of these."""
    from dimmi.bot.loading import bot_file

    if not path.exists():
        raise DimmiError(f"{path}: no such file or folder. {CHOICES}")
    if file_format(path) == ".json" and holds_charts(read_json(path)):
        return read_charts(path)
    inside = sorted(each for each in path.iterdir() if each.name[0] != ".") if path.is_dir() else []
    if not bot_file(path) and (folders := [each for each in inside if each.is_dir() and bot_file(each)]):
        return {key: graph for folder in folders for key, graph in read_bots(folder).items()}
    try:
        bot = read_or_import(path)
    except DimmiError as error:
        if bot_file(path) or not path.is_dir():
            raise
        return _of_each(path, inside, error)
    return dict.fromkeys([(bot.name, bot.version), (bot.name, None)], bot.graph)


def read_or_import(path: Path) -> "Bot":
    """A bot's folder, or an export, which is imported in passing and named after its file."""
    from dimmi.bot.loading import bot_file, read_bot
    from dimmi.importers.importing import read_export

    return read_bot(path) if bot_file(path) and (path.is_dir() or path.stem == "bot") else read_export(path)


def holds_graphs(value: Any) -> bool:
    """Whether a JSON file among the logs is flow charts or a Watson skill."""
    return isinstance(value, dict) and (
        "dialog_nodes" in value or ("conversation" not in value and holds_charts(value))
    )


def _of_each(folder: Path, inside: Sequence[Path], error: DimmiError) -> Graphs:
    graphs: Graphs = {}
    others = []
    for each in (each for each in inside if each.is_dir() or file_format(each) in (".json", ".zip")):
        try:
            graphs |= read_bots(each)
        except DimmiError:
            others.append(each.name)
    if not graphs:
        raise DimmiError(f"{folder}: no bots here. {CHOICES}\n{error}")
    if others:
        logger.warning("Passed over in %s, as not bots that can be imported: %s.", folder, some(others))
    return graphs
