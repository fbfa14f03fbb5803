"""Read any logs into shards of the turn table."""

import logging
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from dimmi.errors import DimmiError
from dimmi.logs.batch import Job
from dimmi.logs.conversation import Conversation
from dimmi.logs.finding import find_sources
from dimmi.logs.graphs import Graphs, read_bots
from dimmi.logs.layout import Layout, comparable
from dimmi.logs.matching import Matcher
from dimmi.logs.merging import merged
from dimmi.logs.platforms import with_events_read
from dimmi.logs.sources import graphs_in, read_sources
from dimmi.logs.spool import ScatteredError, ahead, as_they_come, by_way_of_disk
from dimmi.logs.table import KEY, conversations_of
from dimmi.pages import counted, some

logger = logging.getLogger(__name__)

Sources = str | Path | Sequence[str | Path]


@dataclass(frozen=True, slots=True)
class Log:
    shards: tuple[Path, ...]
    """Parquet files of the turn table. Each has whole conversations, sorted by bot, id and number."""
    graphs: Graphs
    """Under the names that the log has for its bots."""
    bots: tuple[str, ...]
    conversations: int
    turns: int
    period: tuple[float, float] | None
    """The first and the last time, in Unix seconds."""
    repeated_turns: int
    skipped_lines: tuple[str, ...]
    stores: tuple[str | Path, ...] = ()
    """The sources that are dimmi's own databases."""

    def each(self, bot: str | None = None) -> Iterator[Conversation]:
        """Every conversation, or those of one bot, as Python objects, with no more than a shard in memory."""
        for shard in self.shards:
            turns = pl.read_parquet(shard, glob=False)
            yield from conversations_of(turns if bot is None else turns.filter(bot=bot))

    def __str__(self) -> str:
        days = dict.fromkeys(f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}" for time in self.period or ())
        parts = (
            f"Read {counted(self.conversations, 'conversation')} of {counted(len(self.bots), 'bot')}, "
            f"with {counted(self.turns, 'turn')}{', dated ' * bool(days)}{' to '.join(days)}.",
            self.repeated_turns and f"Left out {counted(self.repeated_turns, 'repeated turn')}.",
            self.skipped_lines
            and f"Skipped {counted(len(self.skipped_lines), 'unreadable line')}: {some(self.skipped_lines)}.",
        )
        return " ".join(str(part) for part in parts if part)


@contextmanager
def open_logs(
    sources: Sources, bots: str | Path | None = None, layout: Layout | None = None, *, detailed: bool = False
) -> Iterator[Log]:
    """The logs in files, folders or databases. The shards last as long as the block.

    `bots` supplies graphs that the logs lack. `detailed` keeps what a replay needs, and nodes as they were logged.
    """
    sources = [sources] if isinstance(sources, str | Path) else sources
    with tempfile.TemporaryDirectory(prefix="dimmi-logs-") as folder:
        job = Job(layout or Layout(), Path(folder), detailed)
        found = list(find_sources(sources, job.folder))
        graphs = {} if detailed else graphs_in(found) | (read_bots(Path(bots)) if bots else {})
        try:
            with closing(ahead(read_sources(found, job))) as frames:
                log = _sharded(as_they_come(frames), graphs, job)
        except ScatteredError:
            job = replace(job, skipped=[])
            with closing(ahead(read_sources(found, job))) as frames:
                log = _sharded(by_way_of_disk(frames, job.folder), graphs, job)
        if unused := [
            name for name, column in job.layout.columns.items() if column and name not in job.mapped
        ]:
            raise DimmiError(
                f'No log has a column "{job.layout.columns[unused[0]]}" to take "{unused[0]}" from.'
            )
        if not log.conversations:
            names = ", ".join(
                str(source) if "://" not in str(source) else "the database" for source in sources
            )
            raise DimmiError(
                f"No conversations in {names or 'an empty list of logs'}. Give a log that has some; "
                "skills and flow charts go beside the log of their bots."
            )
        logger.log(logging.WARNING if log.skipped_lines else logging.INFO, "%s", log)
        yield replace(log, stores=tuple(source.database for source in found if source.kind == "store"))


def _sharded(parts: Iterator[pl.DataFrame], graphs: Graphs, job: Job) -> Log:
    matcher, shards = Matcher(graphs), list[Path]()
    bots, times = set[str](), list[float]()
    conversations = turns = repeated = 0
    for part in parts:
        rows, events = with_events_read(part, job)
        table, copies = merged(rows)
        if not job.detailed:
            table = matcher.matched(_without_reminders(table))
        table.write_parquet(
            shard := job.folder / f"{len(shards)}.parquet", compression="lz4", statistics=False
        )
        shards.append(shard)
        bots.update(table["bot"].unique())
        times += filter(None, table.select(first=pl.min("time"), last=pl.max("time")).row(0))
        conversations += table.select(KEY).n_unique()
        turns, repeated = turns + table.height, repeated + copies + events
    matcher.warn()
    spellings = Counter(map(comparable, bots))
    if alike := sorted(bot for bot in bots if spellings[comparable(bot)] > 1):
        logger.warning("These names are nearly the same, and count as different bots: %s.", some(alike))
    used = {key: graph for key, graph in graphs.items() if key[0] in bots}
    period = (min(times), max(times)) if times else None
    return Log(
        tuple(shards), used, tuple(sorted(bots)), conversations, turns, period, repeated, tuple(job.skipped)
    )


def _without_reminders(turns: pl.DataFrame) -> pl.DataFrame:
    """A scheduled message answers no user."""
    if "scheduled" not in turns.columns:
        return turns
    return turns.filter(~pl.col("scheduled").str.contains("true").fill_null(False)).drop("scheduled")
