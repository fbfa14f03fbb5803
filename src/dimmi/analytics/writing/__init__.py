"""All that an analysis writes: the report, its tables and a digest for the terminal."""

from dimmi.analytics.writing.digest import render_digest
from dimmi.analytics.writing.outputs import OUTPUTS, REPORT, write_report

__all__ = ["OUTPUTS", "REPORT", "render_digest", "write_report"]
