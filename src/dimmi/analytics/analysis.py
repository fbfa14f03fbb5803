"""The whole analysis: read the logs into shards, score and tally each, compare the bots, and write."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import polars as pl

from dimmi.analytics.advice import Advice, Tally, advise, tally
from dimmi.analytics.cluster import connect
from dimmi.analytics.fleet.bot2vec import NEEDS, Bot2Vec
from dimmi.analytics.fleet.comparison import compare_bots, production_verdicts
from dimmi.analytics.fleet.spaces import Space
from dimmi.analytics.judges import labels_in
from dimmi.analytics.results import Analysis
from dimmi.analytics.scoring import Detector, fit_detector, score
from dimmi.analytics.shards import KEY, Shards
from dimmi.analytics.tries import without_tries
from dimmi.analytics.writing import OUTPUTS, REPORT, write_report
from dimmi.errors import DimmiError
from dimmi.logs.graphs import Graphs
from dimmi.logs.layout import Layout
from dimmi.logs.reading import Log, Sources, open_logs
from dimmi.pages import counted

logger = logging.getLogger(__name__)


def analyze(
    logs: Sources,
    output: str | Path,
    *,
    bots: str | Path | None = None,
    labels: str | Path | None = None,
    layout: Layout | None = None,
    encoder: str | None = None,
    masked: bool = True,
    vectors: Bot2Vec | None = None,
    scheduler: str | None = None,
) -> Analysis:
    """Score the conversations of files, folders or databases, compare their bots, and write a report.

    `bots` supplies graphs that the logs lack, and `labels` has judges' verdicts on conversations.
    `scheduler` is the address of a Dask scheduler, whose workers then do the work on each shard.
    """
    output, labels = Path(output), Path(labels) if labels else None
    _check_output(output, [*([logs] if isinstance(logs, str | Path) else logs), *filter(None, [labels])])
    with _opened(logs, bots, layout, scheduler) as (log, shards):
        stored = labels_in(log.stores)
        verdicts = production_verdicts(shards, labels, stored)
        detector = fit_detector(shards, labels, encoder, stored)
        shards, tries = without_tries(shards)
        if tried := sum(each.n_unique([*KEY]) for each in tries):
            logger.info("Left out %s from the studio's Try page.", counted(tried, "conversation"))
        logger.info("Scoring %s...", counted(log.conversations - tried, "conversation"))
        advice = score_and_advise(shards, detector, log.graphs, masked)
        fleet = compare_bots(shards, (vectors or Bot2Vec()).spaces(shards, log.graphs), verdicts)
    analysis = Analysis(output / REPORT, advice, detector, fleet, log.repeated_turns, log.skipped_lines)
    write_report(analysis, output)
    return analysis


def embed_bots(
    logs: Sources,
    *,
    bots: str | Path | None = None,
    layout: Layout | None = None,
    vectors: Bot2Vec | None = None,
    scheduler: str | None = None,
) -> tuple[Space, ...]:
    """The bots' vectors alone, without the rest of `analyze`."""
    with _opened(logs, bots, layout, scheduler) as (log, shards):
        if spaces := (vectors or Bot2Vec()).spaces(without_tries(shards)[0], log.graphs):
            return spaces
    raise DimmiError(NEEDS)


def score_and_advise(shards: Shards, detector: Detector, graphs: Graphs, masked: bool = True) -> Advice:
    tallies = list(shards.map(_tallied, detector, graphs, masked))
    return advise(tallies, shards, graphs, detector.encoder, masked)


@contextmanager
def _opened(
    logs: Sources, bots: str | Path | None, layout: Layout | None, scheduler: str | None
) -> Iterator[tuple[Log, Shards]]:
    with ExitStack() as stack:
        # First, so that a wrong address is told before a long log is read.
        cluster = stack.enter_context(connect(scheduler)) if scheduler else ()
        log = stack.enter_context(open_logs(logs, bots, layout))
        yield log, Shards(log.shards, *cluster)


def _tallied(turns: pl.DataFrame, detector: Detector, graphs: Graphs, masked: bool) -> Tally:
    return tally(turns, score(turns, detector), graphs, masked)


def _check_output(output: Path, inputs: Sequence[str | Path]) -> None:
    if any(folder.is_file() for folder in (output, *output.parents)):
        raise DimmiError(f"{output}: a file is in the way. Give -o a folder.")
    read = {Path(path).resolve() for path in inputs}
    for target in (output / name for name in OUTPUTS):
        if target.is_dir() or target.resolve() in read:
            raise DimmiError(
                f"{target}: the analysis would write over this. Rename it, or choose another -o."
            )
