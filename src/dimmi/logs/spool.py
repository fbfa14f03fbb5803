"""Bring the rows of each conversation together, however many rows there are and in whatever order."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from dimmi.logs.table import KEY

PART = 100_000
"""About how many rows a part has."""
HELD = 500_000
"""Rows in memory, past which they go to disk."""
FAN = 64
MAX_SPLITS = 3


def whole_conversations(frames: Iterable[pl.DataFrame], folder: Path) -> Iterator[pl.DataFrame]:
    """The same rows in parts that split no conversation. Rows of one conversation keep their order."""
    return _gathered(_buckets(frames, folder, 0), PART)


def _buckets(frames: Iterable[pl.DataFrame], folder: Path, level: int) -> Iterator[pl.DataFrame]:
    files: dict[int, list[Path]] = {}
    spill = Path(tempfile.mkdtemp(dir=folder))
    for number, run in enumerate(_gathered(frames, HELD)):
        if number == 0 and run.height < (HELD if level else PART):
            yield run
            break
        hashes = run.select(pl.col(KEY[0]).hash(level) ^ pl.col(KEY[1]).hash(level + FAN)).to_series()
        buckets = run.with_columns(bucket=hashes % FAN).partition_by(
            "bucket", as_dict=True, include_key=False
        )
        for (bucket,), rows in buckets.items():
            files.setdefault(bucket, []).append(path := spill / f"{bucket}-{number}")
            rows.write_ipc(path, compression="lz4")
    for _, paths in sorted(files.items()):
        runs = map(_taken, paths)
        # No further split can part one endless conversation.
        yield from _buckets(runs, folder, level + 1) if level < MAX_SPLITS else [_together(runs)]
    shutil.rmtree(spill)


def _gathered(frames: Iterable[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    """Frames joined until they have so many rows. Only the last may have fewer."""
    held: list[pl.DataFrame] = []
    count = 0
    for frame in frames:
        held.append(frame)
        if (count := count + frame.height) >= rows:
            joined, held, count = _together(held), [], 0
            yield joined
    if count:
        yield _together(held)


def _together(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")


def _taken(path: Path) -> pl.DataFrame:
    rows = pl.read_ipc(path.read_bytes())
    path.unlink()
    return rows
