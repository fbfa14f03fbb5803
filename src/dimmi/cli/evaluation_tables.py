"""An evaluation for a terminal. The summary comes last, where it stays on the screen."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from dimmi.cli.output import printable
from dimmi.evaluation.figures import cell, extent, headline, other_errors, slot_faults
from dimmi.evaluation.results import Evaluation
from dimmi.evaluation.rows import Prediction
from dimmi.pages import shortened

SHOWN, SCORES_SHOWN = 10, 25
PIPE_WIDTH = 120
WORDS = {"Intent", "Slot", "Label", "Labels", "Taken for", "Read as", "Example", "Text", "Bin"}
"""The columns that are not numbers."""


def print_evaluation(result: Evaluation) -> None:
    console = Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)
    with console.capture() as printed:
        console.print(Group(*_scores(result), *_rows(result), *_summary(result)))
    print(*map(str.rstrip, printed.get().splitlines()), sep="\n")


def _scores(result: Evaluation) -> Iterator[RenderableType]:
    for name, scores in (("Intent", result.intents), ("Slot", result.slots)):
        yield from _table(
            f"{name}s, weakest first",
            (name, "Support", "Precision", "Recall", "F1"),
            ((s.name, f"{s.support:,}", cell(s.precision), cell(s.recall), cell(s.f1)) for s in scores),
            len(scores),
            SCORES_SHOWN,
        )
    yield from _table(
        "Confusions",
        ("Count", "Label", "Taken for", "Example"),
        ((f"{c.count:,}", c.intent, c.predicted, c.example) for c in result.confusions),
        len(result.confusions),
    )
    yield from _table(
        "Calibration",
        ("Bin", "Rows", "Confidence", "Accuracy"),
        (
            (f"{b.low} to {b.high}", f"{b.rows:,}", cell(b.confidence), cell(b.accuracy))
            for b in result.reliability
        ),
        len(result.reliability),
    )
    tenths, outside = result.thresholds[::2], bool(result.out_of_scope)
    yield from _table(
        "Answering only from a threshold",
        ("Threshold", "Coverage", "Precision", "Out of scope rejected")[: 3 + outside],
        (
            (f"{t.threshold}", cell(t.coverage), cell(t.precision), cell(t.out_of_scope_rejected))[
                : 3 + outside
            ]
            for t in tenths
        ),
        len(tenths),
    )


def _rows(result: Evaluation) -> Iterator[RenderableType]:
    def described(row: Prediction) -> tuple[str, ...]:
        read = [
            f"{row.top}{' (rejected)' if row.rejected else ''}",
            *(slot_faults(row) if result.slots else ()),
        ]
        return row.row.example.text, row.row.label, "\n".join(read[:5]), f"{row.confidence:.2f}"

    others = "Other errors" if result.mislabelled else "Errors"
    for title, rows in (("Likely mislabelled", result.mislabelled), (others, other_errors(result))):
        yield from _table(title, ("Text", "Label", "Read as", "Confidence"), map(described, rows), len(rows))
    yield from _table(
        "Duplicates",
        ("Count", "Text", "Labels"),
        ((f"{len(d.rows):,}", d.text, ", ".join(d.labels)) for d in result.duplicates),
        len(result.duplicates),
    )


def _summary(result: Evaluation) -> Iterator[RenderableType]:
    yield Text(printable(extent(result)), "bold")
    figures = Table.grid(Column(), Column(justify="right", style="bold"), Column(style="dim"), padding=(0, 2))
    for figure in headline(result):
        figures.add_row(figure.name, figure.value, figure.note)
    yield figures
    if advice := result.advice:
        steps = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 1))
        for number, each in enumerate(advice, 1):
            steps.add_row(
                f"{number}.", Text.assemble(printable(each.finding), " ", (printable(each.remedy), "dim"))
            )
        yield Group("", Text("What to fix", "bold"), steps)


def _table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], total: int, most: int = SHOWN
) -> Iterator[RenderableType]:
    if not total:
        return
    columns = (Column(name, justify="left" if name in WORDS else "right", overflow="fold") for name in header)
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in islice(rows, most):
        # As Text, so that Rich does not read a user's brackets as markup.
        table.add_row(*(Text(printable(shortened(text, 200))) for text in row))
    more = f" ({most} of {total:,}; --json has all)" if total > most else ""
    yield Group(Text.assemble((title, "bold"), (more, "dim")), table, "")
