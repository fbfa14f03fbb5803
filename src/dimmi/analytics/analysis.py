"""The whole analysis: read, mask, score, compare, write."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from dimmi.analytics import tables
from dimmi.analytics.detector import score_conversations
from dimmi.analytics.labels import apply_labels
from dimmi.analytics.privacy import masked
from dimmi.analytics.report import render_report
from dimmi.analytics.results import Analysis, describe_bots, summarise
from dimmi.analytics.spaces import fit_spaces
from dimmi.analytics.terms import count_terms
from dimmi.errors import DimmiError
from dimmi.files import replacing
from dimmi.logs.reading import open_logs

logger = logging.getLogger(__name__)

REPORT = "report.html"
TABLES = {
    "bots.csv": tables.bot_rows,
    "conversations.csv": tables.conversation_rows,
    "vectors.csv": tables.vector_rows,
}


def analyze(
    logs: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    bots: str | Path | None = None,
    labels: str | Path | None = None,
) -> Analysis:
    """Score the conversations of files, folders or databases, compare their bots, and write a report.

    `bots` supplies graphs that the logs lack, and `labels` says which conversations were egregious.
    """
    sources, output = [logs] if isinstance(logs, str | Path) else list(logs), Path(output)
    _check_output(output, [*sources, *filter(None, [labels])])
    with open_logs(sources, bots) as log:
        every = sorted(log.each(), key=lambda each: (each.bot, each.id))
    labelled = apply_labels(every, Path(labels)) if labels else every
    # Masked here once, so that no later step has anything to leak.
    conversations = list(map(masked, labelled))
    logger.info("Analysing %s conversations...", f"{len(conversations):,}")
    terms, counts = count_terms(conversations)
    scores, detector = score_conversations(conversations, terms, counts)
    spaces = fit_spaces(conversations, log.graphs, counts)
    analysis = Analysis(
        report=output / REPORT,
        summary=summarise(scores),
        bots=describe_bots(scores, spaces),
        scores=scores,
        spaces=spaces,
        detector=detector,
        repeated_turns=log.repeated_turns,
        skipped_lines=log.skipped_lines,
    )
    _write(analysis, output)
    return analysis


def _check_output(output: Path, inputs: Sequence[str | Path]) -> None:
    if any(folder.is_file() for folder in (output, *output.parents)):
        raise DimmiError(f"{output}: a file is in the way. Give -o a folder.")
    read = {Path(path).resolve() for path in inputs}
    for target in (output / name for name in (REPORT, *TABLES)):
        if target.is_dir() or target.resolve() in read:
            raise DimmiError(
                f"{target}: the analysis would write over this. Rename it, or choose another -o."
            )


def _write(analysis: Analysis, output: Path) -> None:
    """No file takes its place until all of them are written and closed."""
    with ExitStack() as moves, ExitStack() as files:

        def create(name: str) -> TextIO:
            path = moves.enter_context(replacing(output / name))
            # JSON can hold half of an emoji, which UTF-8 cannot.
            return files.enter_context(path.open("w", encoding="utf-8", errors="replace", newline=""))

        create(REPORT).write(render_report(analysis))
        for name, rows in TABLES.items():
            tables.write_table(rows(analysis), create(name))
