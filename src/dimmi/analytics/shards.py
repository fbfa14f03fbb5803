"""A log too large for memory, as tables of whole conversations that functions are mapped over."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.logs.table import KEY as KEY
from dimmi.logs.table import changes

LOT = pl.col("conversation").hash(seed=0).alias("lot")
"""A conversation's place in the draw for a sample, whichever shard it is in."""

T = TypeVar("T")


@dataclass(frozen=True)
class Shards:
    """Each part is a table of turns in the order of bot, conversation and number, or its Parquet file."""

    parts: Sequence[Path | pl.DataFrame]
    cluster: Executor | None = None
    """Other machines. Without them the work runs on threads, as Polars and NumPy release the GIL."""
    at_once: int = 2
    """How many parts are in memory at a time."""

    def map(
        self, function: Callable[..., T], *args: Any, columns: Sequence[str] | None = None
    ) -> Iterator[T]:
        """`function(turns, *args)` of each part, in order. It must pickle and be pure: it may run twice."""
        pending: deque[Future[T]] = deque()
        with nullcontext(self.cluster) if self.cluster else ThreadPoolExecutor(self.at_once) as executor:
            for part in self.parts:
                # The file travels with its task, so that workers need no disk in common.
                sent = part.read_bytes() if self.cluster and isinstance(part, Path) else part
                pending.append(executor.submit(_apply, function, sent, columns, args))
                if len(pending) > self.at_once:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    @property
    def bots(self) -> list[str]:
        return self._lots["bot"].to_list()

    def sample(self, per_bot: int, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The turns of up to `per_bot` conversations of each bot: the same ones however the log is split."""
        cuts = self._lots.select("bot", cut=pl.col("lot").list.head(per_bot).list.last())
        return pl.concat(self.map(_drawn, cuts, columns=columns)).sort(KEY, maintain_order=True)

    @cached_property
    def _lots(self) -> pl.DataFrame:
        return pl.concat(self.map(_lots, columns=KEY)).group_by("bot").agg(pl.col("lot").sort()).sort("bot")


def _apply(
    function: Callable[..., T], part: Path | bytes | pl.DataFrame, columns: Sequence[str] | None, args: Any
) -> T:
    turns = part.lazy() if isinstance(part, pl.DataFrame) else pl.scan_parquet(part, glob=False)
    return function(turns.select(columns or pl.all()).collect(), *args)


def _lots(turns: pl.DataFrame) -> pl.DataFrame:
    return detached(turns.filter(opens()).select("bot", LOT))


def _drawn(turns: pl.DataFrame, cuts: pl.DataFrame) -> pl.DataFrame:
    return detached(turns.filter(pl.col("bot").replace_strict(cuts["bot"], cuts["cut"]) >= LOT))


def detached(table: pl.DataFrame) -> pl.DataFrame:
    """A copy to keep. Rows taken from a shard still point into its text, and would hold all of it in memory."""
    return pl.read_ipc(table.write_ipc(None).getvalue())


def opens() -> pl.Expr:
    """True on the first turn of each conversation."""
    return changes(*KEY)


def by_conversation(turns: pl.DataFrame) -> sparse.csr_array:
    """A row for each conversation, with a 1 at each of its turns. A product with it sums over turns."""
    starts = np.flatnonzero(turns.select(opens()).to_series())
    # With 64-bit indices, SciPy would copy the other side's into that width at every product.
    places, ends = np.arange(len(turns), dtype=np.int32), np.append(starts, len(turns)).astype(np.int32)
    return sparse.csr_array((np.ones(len(turns), np.float32), places, ends), shape=(len(starts), len(turns)))
