"""The files of an analysis, written all or none."""

from pathlib import Path

from dimmi.analytics.results import Analysis
from dimmi.analytics.writing import tables
from dimmi.analytics.writing.report import render_report
from dimmi.replacing import replacing_in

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
    # A spreadsheet would not finish a move that was killed, so the old files leave first, and the report comes last.
    with replacing_in(output, [*TABLES, REPORT], gone=OUTPUTS) as new:
        new[REPORT].write_text(render_report(analysis), encoding="utf-8")
        for name, table in TABLES.items():
            tables.write_table(table(analysis), new[name])
