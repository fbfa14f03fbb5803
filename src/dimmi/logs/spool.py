"""Bring the rows of each conversation together, however many rows there are and in whatever order."""

import shutil
import tempfile
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import polars as pl

from dimmi.logs.table import KEY

PART = 100_000
"""About how many rows a part has."""
HELD = 500_000
"""Rows in memory, past which they go to disk."""
FAN = 64
MAX_SPLITS = 3


class ScatteredError(Exception):
    """A conversation goes on after its part was given out."""


def as_they_come(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows in parts that split no conversation, if each conversation's rows are near each other."""
    seen, held = pl.Series(dtype=pl.UInt64), list[pl.DataFrame]()
    for run in chain(_gathered(frames, PART), [None]):
        if held:
            part = held.pop()
            keys = _hashes(part, 0)
            if run is not None:  # The conversations that go on in the next run move there.
                later = keys.is_in(_hashes(run, 0).implode())
                run, part, keys = (
                    _together([part.filter(later), run]),
                    part.filter(~later),
                    keys.filter(~later),
                )
            if seen.is_in((keys := keys.unique()).implode()).any() or (run is not None and run.height > HELD):
                raise ScatteredError
            seen.append(keys)
            if part.height:
                yield part
        if run is not None:
            held.append(run)


def by_way_of_disk(frames: Iterable[pl.DataFrame], folder: Path) -> Iterator[pl.DataFrame]:
    """The same rows in parts that split no conversation, wherever its rows are. They keep their order."""
    return _gathered(_buckets(frames, folder, 0), PART)


def _buckets(frames: Iterable[pl.DataFrame], folder: Path, level: int) -> Iterator[pl.DataFrame]:
    files: dict[int, list[Path]] = {}
    spill = Path(tempfile.mkdtemp(dir=folder))
    for number, run in enumerate(_gathered(frames, HELD)):
        if number == 0 and run.height < (HELD if level else PART):
            yield run
            break
        buckets = run.with_columns(bucket=_hashes(run, level) % FAN).partition_by(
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


def _hashes(rows: pl.DataFrame, level: int) -> pl.Series:
    return rows[KEY[0]].hash(level) ^ rows[KEY[1]].hash(level + FAN)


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


def ahead(frames: Iterator[pl.DataFrame]) -> Generator[pl.DataFrame]:
    """Makes each frame on another thread while the caller works on the one before."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, frames, None)
        while (frame := coming.result()) is not None:
            coming = thread.submit(next, frames, None)
            yield frame


def _taken(path: Path) -> pl.DataFrame:
    rows = pl.read_ipc(path.read_bytes())
    path.unlink()
    return rows
