"""Put the rows of overlapping, unordered pages in order, keeping every turn once.

Besides fields of the turn table, a row has its `source` (a file or a database), and may have:

- `opens`: false for a message of the bot alone, which belongs to the turn before it;
- `piece`: the transcript of its source that it is from, whose order and repeats are true;
- `place`: its line, if it is from no transcript;
- `message`: the log's own id for it.
"""

import polars as pl

from dimmi.logs.table import APART, DETAILS, KEY, LABELS, changes, completed

_CHAT = pl.col("chat")
_ROW = pl.int_range(pl.len())
_PAGE = ("chat", "source", "piece")
_OPTIONAL = {"piece": pl.Int64(), "place": pl.Int64(), "message": pl.String(), "opens": pl.Boolean()}


def merged(rows: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """The turn table of some whole conversations, and how many turns were copies."""
    lacking = {name: pl.lit(None, kind) for name, kind in _OPTIONAL.items() if name not in rows.columns}
    rows = rows.with_columns(**lacking)
    extra = rows.select("source", *_OPTIONAL)
    extra = extra.with_columns(pl.col("opens").fill_null(True), pl.col("place").fill_null(_ROW))
    rows = _sorted(completed(rows).hstack(extra).rechunk(), *KEY, "number")
    rows = rows.with_columns(chat=changes(*KEY).cum_sum().set_sorted())
    labelled = [name for name in LABELS if rows[name].null_count() < rows.height]
    rows = rows.with_columns(pl.col(name).max().over(_CHAT) for name in labelled)
    plain = pl.col("opens") & pl.col("number").is_not_null() & changes("chat", "number")
    copies = 0
    if not rows.select(plain.all()).item():
        opened = int(rows["opens"].sum())
        rows = _once(_in_order(rows))
        copies = opened - int(rows["opens"].sum())
        rows = _numbered(_users_first(rows))
    # A log that counts from 0 has not lost its first turn.
    if (rows["number"] == 0).any():
        rows = rows.with_columns(pl.col("number") + (pl.col("number").min().over(_CHAT) == 0))
    return completed(rows), copies


def folded(rows: pl.DataFrame, within: str) -> pl.DataFrame:
    """Each message of the user opens a turn, and so does a bot that speaks first."""
    if rows["opens"].all():
        return rows
    rows = rows.with_columns(turn=(pl.col("opens") | changes(within)).cum_sum().set_sorted())
    first = rows.filter(changes("turn"))
    answers = rows.filter(~pl.col("opens"))
    # A field that no message of the bot has is that of the turn's first row.
    differing = [
        c.name for c in answers if c.null_count() < len(c) and c.name not in (*KEY, within, "opens", "turn")
    ]
    joined = rows.group_by("turn", maintain_order=True).agg(map(_joined, differing)).drop("turn")
    return first.with_columns(*joined, opens=True).drop("turn")


def _joined(name: str) -> pl.Expr:
    column = pl.col(name)
    if name == "nodes":
        return column.list.explode(keep_nulls=False, empty_as_null=False)
    if name == "reply" or name in DETAILS:
        return column.filter(column != "").str.join("\n" if name == "reply" else APART)
    if name == "replies":
        return column.sum().clip(upper_bound=30_000).cast(pl.Int16)
    if name == "handoff" or name in LABELS:
        return column.max()
    return (
        column.last(ignore_nulls=True) if name in ("outcome", "feedback") else column.first(ignore_nulls=True)
    )


def _position(*names: str) -> pl.Expr:
    """Counts from 0 in each run of equal values, much faster than a window does."""
    return _ROW - pl.when(changes(*names) | (_ROW == 0)).then(_ROW).forward_fill()


def _sorted(rows: pl.DataFrame, *keys: str | pl.Expr) -> pl.DataFrame:
    order = rows.select(pl.arg_sort_by(keys, maintain_order=True)).to_series()
    return rows if order.is_sorted() else rows[order]


def _in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """By time where every page has it, else by number, else as the pages came."""
    time, number = pl.col("time"), pl.col("number")
    # A page from before the first message holds one empty turn, which the later pages replace.
    spoken = (pl.col("text") != "") | (pl.col("reply") != "") | (pl.col("nodes").list.len() > 0)
    rows = rows.with_columns(spoken=spoken | time.is_not_null() | number.is_not_null())
    rows = rows.with_columns(pl.col("spoken").any().over(_PAGE))
    rows = rows.filter(pl.col("spoken") | ~pl.col("spoken").any().over(_CHAT))
    rows = _sorted(rows, *_PAGE, "place").with_columns(page=changes(*_PAGE).cum_sum().set_sorted())
    # In an export that has the newest first, messages of the same second are the wrong way round too.
    step = pl.when(~changes("chat", "source", "piece") & pl.col("piece").is_null()).then(time.diff().sign())
    backwards, opens = pl.col("step").sum().over("source") < 0, pl.col("opens")
    rows = rows.with_columns(step=step).with_columns(
        place=pl.when(backwards).then(-_ROW).otherwise(_ROW),
        begun=pl.when(backwards).then(opens.last().over("page")).otherwise(opens.first().over("page")),
        numbered=number.is_not_null().all().over(_CHAT),
        timed=(time.is_not_null().all().over(_CHAT)),
    )
    rows = rows.with_columns(
        number=pl.when("numbered").then(number),
        # A transcript's own order outranks its clock.
        tick=pl.when("timed").then(
            pl.when(pl.col("piece").is_null()).then(time).otherwise(time.cum_max().over("page"))
        ),
    )
    tick = pl.col("tick")
    sides = pl.when("numbered").then(~opens)
    # Within a tick, the page that began earlier has the earlier rows.
    pages = (tick.min().over("page"), ~pl.col("begun") & pl.col("timed"), tick.max().over("page"), "page")
    return _sorted(rows, "chat", "number", sides, tick, *pages, "place")


def _once(rows: pl.DataFrame) -> pl.DataFrame:
    """Of the copies of a row, the fullest: a page exported later may hold a reply that an earlier one lacks."""
    time, loose, unknown = pl.col("time"), pl.col("piece").is_null(), pl.col("message").is_null()
    marked = pl.col("numbered") | ~unknown
    moment = pl.when(pl.col("timed") & unknown).then(
        pl.when(marked).then(time.floor()).otherwise(time.round(3))
    )
    position = pl.when(~marked & ~pl.col("timed")).then(_position("page"))
    spot = pl.struct("chat", "number", "message", "opens", moment=moment, position=position).hash()
    rows = rows.with_columns(spot=spot, words=pl.when("opens").then("text").otherwise("reply"))
    if rows["spot"].n_unique() == rows.height:
        return rows
    rows = _uncut(rows).with_columns(key=pl.struct("spot", "words").hash())
    # Within one page, the same words at the same time are a copy unless the clock is too coarse to tell.
    stopped = (time.n_unique() == 1) & (pl.col("text").filter("opens").n_unique() > 1)
    coarse = (time % 60 == 0).all().over("source") | stopped.over("page")
    repeat = pl.when(~marked & (~loose | coarse)).then(pl.int_range(pl.len()).over("page", "key"))
    rows = rows.with_columns(key=pl.struct("key", repeat=repeat.fill_null(0)).hash()).with_row_index("order")
    fullness = [
        pl.col("text").str.len_bytes(),
        "replies",
        pl.col("reply").str.len_bytes(),
        pl.col("nodes").list.len(),
        pl.col("feedback").is_not_null(),
    ]
    return (
        rows.with_columns(pl.col("order").min().over("key"))
        .sort(fullness, descending=True, maintain_order=True)
        .unique("key", keep="first")
        .sort("order")
    )


def _uncut(rows: pl.DataFrame) -> pl.DataFrame:
    """Words that end too early, as in a row that was cut in its last cell, count as those of its whole copy."""
    words = pl.col("words")
    longest = (
        rows.select("spot", whole=words, of="source")
        .sort(pl.col("whole").str.len_bytes())
        .unique("spot", keep="last")
    )
    exact = pl.col("numbered") | (pl.col("timed") & (pl.col("time") % 60 != 0))
    cut = exact & (pl.col("source") != pl.col("of")) & pl.col("whole").str.starts_with(words)
    rows = rows.join(longest, on="spot", how="left", maintain_order="left")
    return rows.with_columns(words=pl.when(cut).then("whole").otherwise(words))


def _users_first(rows: pl.DataFrame) -> pl.DataFrame:
    """Where a bot always replies within its clock's tick, a reply that pages put before its message follows it."""
    if rows["opens"].all():
        return rows
    rows = rows.with_columns(moment=changes("chat", "tick").cum_sum().set_sorted())
    paired = (
        pl.col("opens").sum().over("moment").eq(1).all().over(_CHAT) & pl.col("timed") & ~pl.col("numbered")
    )
    late = paired & pl.col("opens").last().over("moment") & ~pl.col("opens")
    return _sorted(rows, "moment", late)


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """The log's own numbers stay if they count turns. A counter that started again gives way to the clock."""
    twice = (pl.col("opens") & pl.col("numbered") & ~changes("chat", "number")).any().over(_CHAT)
    rows = rows.with_columns(twice=twice, own=pl.col("numbered") & pl.col("opens").all().over(_CHAT) & ~twice)
    if rows["twice"].any():
        rows = _sorted(rows, "chat", pl.when("twice").then("tick"))
    turns = folded(completed(rows).hstack(rows.select("chat", "opens", "own")), "chat")
    return turns.with_columns(number=pl.when("own").then("number").otherwise(_position("chat") + 1))
