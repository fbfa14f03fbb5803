"""The files of an analysis, written all or none."""

from contextlib import ExitStack
from pathlib import Path

from dimmi.analytics.results import Analysis
from dimmi.analytics.writing import tables
from dimmi.analytics.writing.report import render_report
from dimmi.files import replacing

REPORT = "report.html"
TABLES = {
    "fixes.csv": tables.fixes,
    "bots.csv": tables.bots,
    "usage.csv": tables.usage,
    "nodes.csv": tables.nodes,
    "topics.csv": tables.topics,
    "conversations.csv": tables.conversations,
    "statistics.csv": tables.statistics,
    "vectors.csv": tables.vectors,
}
OUTPUTS = (REPORT, *TABLES)


def write_report(analysis: Analysis, output: Path) -> None:
    """No file takes its place until all of them are written."""
    with ExitStack() as moves:
        moves.enter_context(replacing(output / REPORT)).write_text(render_report(analysis), encoding="utf-8")
        for name, table in TABLES.items():
            tables.write_table(table(analysis), moves.enter_context(replacing(output / name)))
