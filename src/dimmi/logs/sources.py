"""Find the logs among files, folders and database URLs, and read each with its own reader."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from dimmi.errors import DimmiError
from dimmi.logs.conversation import Conversation
from dimmi.logs.exchange import SHAPE, read_exchange
from dimmi.logs.graphs import Graphs, graph_of, holds_charts, read_bots, read_charts
from dimmi.logs.merge import Piece, merge
from dimmi.logs.rasa import holds_rasa_log, read_rasa
from dimmi.logs.watson import holds_watson_log, read_watson
from dimmi.pages import some
from dimmi.records import file_format, read_objects
from dimmi.store.log import read_conversations, read_graphs
from dimmi.turn import Turn

logger = logging.getLogger(__name__)

FORMATS = (".jsonl", ".ndjson", ".json", ".db", ".sqlite", ".sqlite3")
FOREIGN = ((holds_watson_log, read_watson), (holds_rasa_log, read_rasa))


@dataclass(frozen=True, slots=True)
class Log:
    conversations: tuple[Conversation, ...]
    """By bot and id, so that the order of the sources changes nothing."""
    graphs: Graphs
    repeated_turns: int
    skipped_lines: tuple[str, ...]


def read_logs(sources: Sequence[str | Path], bots: Path | None = None, *, graphed: bool = True) -> Log:
    """`graphed=False` is for a caller that has no use for graphs, and so need not be told of missing ones."""
    graphs = read_bots(bots) if bots else {}
    skipped: list[str] = []
    pieces: dict[tuple[str, str], list[Piece]] = {}
    turns_read = 0
    for source in chain.from_iterable(map(_expand, sources)):
        for piece in _read(source, graphs, skipped):
            pieces.setdefault((piece.conversation.bot, piece.conversation.id), []).append(piece)
            turns_read += len(piece.conversation.turns)
    if not pieces:
        names = ", ".join(str(source) if "://" not in str(source) else "the database" for source in sources)
        raise DimmiError(
            f"No conversations in {names or 'an empty list of logs'}. Give a log that has some; "
            "flow charts go beside the log of their bots."
        )
    merged = (merge(pieces[key]) for key in sorted(pieces))
    conversations = tuple(replace(c, turns=tuple(_with_outcome(t, graphs) for t in c.turns)) for c in merged)
    if skipped:
        logger.warning(
            "Lines skipped because they are not whole JSON: %d, first %s.", len(skipped), skipped[0]
        )
    if graphed:
        _warn_of_missing_graphs(conversations, graphs)
    return Log(conversations, graphs, turns_read - sum(len(c.turns) for c in conversations), tuple(skipped))


def _expand(source: str | Path) -> list[str | Path]:
    if "://" in str(source):
        return [source]
    path = Path(source)
    if not path.exists():
        raise DimmiError(f"{path}: no such file or folder. Give a log, a folder of logs or a database URL.")
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.rglob("*"))
        if file_format(file) in FORMATS
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]


def _read(source: str | Path, graphs: Graphs, skipped: list[str]) -> Iterator[Piece]:
    """The pieces of conversations in one source. Its graphs and its broken lines go to the arguments."""
    if isinstance(source, str) or _is_sqlite(source):
        graphs.update(read_graphs(source).items())
        yield from (Piece(Conversation(tuple(turns)), numbered=True) for turns in read_conversations(source))
        return
    already = len(skipped)
    objects = read_objects(source, skipped)
    if (first := next(objects, None)) is None:
        # One cut line can be all that the last page has, but a file of them is another kind of file.
        if len(skipped) > already + 1:
            raise DimmiError(
                f"{skipped[already]}: no line of this file is JSON. {SHAPE} "
                "A file that is one JSON array must be named .json."
            )
    elif holds_charts(first[1]) and "conversation" not in first[1]:
        graphs.update(read_charts(source))
    else:
        reader = next((reader for holds, reader in FOREIGN if holds(first[1])), read_exchange)
        yield from reader(chain([first], objects), Path(source.name.removesuffix(".gz")).stem)


def _is_sqlite(path: Path) -> bool:
    if not path.is_file():  # Looking into a pipe would use up its first bytes.
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _with_outcome(turn: Turn, graphs: Graphs) -> Turn:
    """A log without outcomes still tells them if its graph has a sink for turns to end in."""
    graph = graph_of(turn, graphs) if turn.outcome is None and turn.nodes else None
    if graph is None or (last := graph.vertices.get(turn.nodes[-1])) is None:
        return turn
    if not any(vertex.sink for vertex in graph.vertices.values()):
        return turn
    return replace(turn, outcome="fallback" if last.sink else "answered")


def _warn_of_missing_graphs(conversations: Sequence[Conversation], graphs: Graphs) -> None:
    used = {(turn.bot, turn.version) for c in conversations for turn in c.turns if turn.nodes}
    absent = {(bot, version) for bot, version in used if (bot, version) not in graphs}
    if bare := sorted({bot for bot, _ in absent if (bot, None) not in graphs}):
        logger.warning("Nodes but no graph for %s. Give --bots to compare structure too.", some(bare))
    if changed := sorted({bot for bot, _ in absent if (bot, None) in graphs}):
        logger.warning("Some turns of %s are of another version than the graph given.", some(changed))
