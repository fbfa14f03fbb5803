"""The analysis of a database, which keeps what it finds there as soon as each part is ready."""

import io
import logging
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import sqlalchemy as sa

from dimmi.analytics.analysis import score_and_advise
from dimmi.analytics.fleet.bot2vec import Bot2Vec
from dimmi.analytics.fleet.comparison import compare_bots, production_verdicts
from dimmi.analytics.judges import labels_in
from dimmi.analytics.meanings import choose_encoder
from dimmi.analytics.results import Analysis
from dimmi.analytics.scoring import fit_detector
from dimmi.analytics.shards import KEY, Shards
from dimmi.analytics.writing.report import render_live
from dimmi.errors import DimmiError
from dimmi.logs.reading import open_logs
from dimmi.nlu.encoder import NONE, load_encoder
from dimmi.review.analyst import ABOUT, PAGE, SCORES, STAGES, WORDS, About, log_size
from dimmi.review.index import COLUMNS, scores_of, words_of
from dimmi.store import findings

logger = logging.getLogger(__name__)

SAMPLE = 200
"""The conversations of each bot that tell its language."""


def analyse(engine: sa.Engine, database: str, run: float) -> None:
    """It stops early if someone is forgotten meanwhile."""
    for stage, bodies in zip([*STAGES[1:], None], _steps(engine, database, run), strict=True):
        if not findings.keep(
            engine, run, bodies | {findings.RUN: (stage or STAGES[-1]).encode()}, last=not stage
        ):
            return


def _steps(engine: sa.Engine, database: str, run: float) -> Iterator[dict[str, bytes]]:
    """What each of the STAGES gives."""
    with engine.connect() as connection:
        size = log_size(connection)
    with open_logs(database) as log:
        shards, stored = Shards(log.shards, at_once=1), labels_in(log.stores)
        words = pl.concat(shards.map(words_of, columns=COLUMNS))
        yield {WORDS: _parquet(words)}
        words = words.select(*KEY, scored="turns")
        detector = fit_detector(shards, None, _encoder(shards), stored)
        yield {}
        advice = score_and_advise(shards, detector, log.graphs)
        yield {SCORES: _parquet(scores_of(advice).join(words, KEY))}
        spaces = Bot2Vec().spaces(shards, log.graphs)
        fleet = compare_bots(shards, spaces, production_verdicts(shards, None, stored))
    pages = render_live(Analysis(Path(), advice, detector, fleet, log.repeated_turns, log.skipped_lines))
    about = About(size=size, seconds=time.time() - run, auc=detector.auc, labelled=detector.labelled)
    yield {PAGE + bot: page.encode() for bot, page in pages.items()} | {
        ABOUT: about.model_dump_json().encode()
    }


def _encoder(shards: Shards) -> str:
    """A machine that cannot download one still gets an analysis."""
    try:
        load_encoder(name := choose_encoder(shards.sample(SAMPLE)))
    except DimmiError as error:
        logger.error("The studio analyses without a sentence encoder. %s", error)
        return NONE
    return name


def _parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(file := io.BytesIO(), statistics=False)
    return file.getvalue()
