"""Find the logs among files, folders and database URLs, and read each with its own reader."""

import gzip
import logging
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from dimmi.errors import DimmiError
from dimmi.files import open_text
from dimmi.logs.batch import Batch, Job, NotALogError
from dimmi.logs.delimited import read_delimited, read_workbook
from dimmi.logs.graphs import Graphs, holds_graphs, read_bots
from dimmi.logs.json_fields import read_objects
from dimmi.logs.json_text import loaded, read_values
from dimmi.logs.platforms import rasa_rows, watson_rows
from dimmi.logs.rasa import holds_rasa_log
from dimmi.logs.rows import typed_rows
from dimmi.logs.stored import read_parquet, read_store
from dimmi.logs.watson import holds_watson_log
from dimmi.pages import some
from dimmi.records import file_format

logger = logging.getLogger(__name__)

FORMATS = ".jsonl .ndjson .json .csv .tsv .xlsx .xlsm .xls .ods .parquet .pq .db .sqlite .sqlite3".split()
"""What a folder is searched for. A file that is named may have any ending."""
MOST_SKIPPED = 0.2
"""A file with a greater share of unreadable lines is not merely cut."""

_SIGNS = {
    b"SQLite format 3\0": "store",
    b"PAR1": "parquet",
    b"PK\3\4": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_PAGE = re.compile(
    r"(?i)(?:(?:^|[-_. ]+)(?:page|part|chunk|batch|pagina)[-_. ]?\d.*|[-_. ]*\d{4}-\d\d-\d\d.*| ?\(\d+\)|^\d+"
    r"|(?:(?<=log)|(?<=logs)|(?<=export)|(?<=events))[-_. ]?\d+)$"
)


def read_sources(sources: Sequence[str | Path], graphs: Graphs, job: Job) -> Iterator[pl.DataFrame]:
    """The rows of every source, for `merging.merged`. The graphs that sources hold go to `graphs`."""
    files = [(file, named) for source in sources for file, named in _expand(source)]
    others = []
    for number, (source, named) in enumerate(files):
        earlier, count = len(job.skipped), 0
        try:
            for rows in _read(source, graphs, job):
                count += rows.height
                yield rows.with_columns(source=pl.lit(number, pl.Int32))
        except NotALogError as error:
            if named or count:
                raise
            others.append((source, error))
        if len(skipped := job.skipped[earlier:]) > max(1 + bool(count), MOST_SKIPPED * count):
            raise DimmiError(
                f"{skipped[0]}: this line and {len(skipped) - 1:,} more cannot be read. In JSON Lines each "
                "line is a whole object. In CSV each row has the header's cells, and a separator in text is quoted."
            )
    if others and len(others) == len(files):
        raise others[0][1]
    if others:
        logger.warning("Passed over, as not logs: %s.", some([str(source) for source, _ in others]))


def bot_of(path: Path) -> str:
    """A file's name, without what tells the pages of one export apart. If that is all, its folder's name."""
    stem = Path(re.sub(r"(?i)\.gz$", "", path.name)).stem
    return (_PAGE.sub("", stem) or path.absolute().parent.name).encode(errors="replace").decode()


def _expand(source: str | Path) -> list[tuple[str | Path, bool]]:
    """Each log, and whether it was named and not merely found."""
    if "://" in str(source):
        return [(source, True)]
    if not (path := Path(source)).exists():
        raise DimmiError(f"{path}: no such file or folder. Give a log, a folder of logs or a database URL.")
    if not path.is_dir():
        return [(path, True)]
    files = (
        file
        for file in path.rglob("*")
        if file_format(file) in FORMATS
        and file.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
    )
    # Page 10 comes after page 9.
    order = sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file)))
    return [(file, False) for file in order]


def _read(source: str | Path, graphs: Graphs, job: Job) -> Iterator[pl.DataFrame]:
    path, kind = (Path(), "store") if isinstance(source, str) else _opened(source, job)
    bot, name = job.layout.bot or bot_of(Path(source)), str(source)
    if kind == "store":
        from dimmi.store.log import read_graphs

        database = source if isinstance(source, str) else path
        graphs.update(read_graphs(database).items())
        yield from typed_rows(partial(read_store, database), bot, job)
    elif kind == "json":
        yield from _read_json(path, name, bot, graphs, job)
    else:
        reader = {"parquet": read_parquet, "workbook": read_workbook, "table": read_delimited}[kind]
        yield from typed_rows(partial(reader, path, name), bot, job)


def _opened(path: Path, job: Job) -> tuple[Path, str]:
    """What a file holds, by its first bytes, and where it can be read from more than once."""
    plain, zipped = path, path.suffix.lower() == ".gz"
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            kind = next((kind for sign, kind in _SIGNS.items() if file.peek(16).startswith(sign)), None)
            if (kind and zipped) or not path.is_file():
                with (plain := job.folder / f"copy{file_format(path)}").open("wb") as copy:
                    shutil.copyfileobj(file, copy)
    except (OSError, EOFError, zlib.error) as error:
        raise DimmiError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if kind:
        return plain, kind
    if file_format(path) in (".parquet", ".pq", ".xlsx") and path.stat().st_size:
        raise DimmiError(
            f"{path}: this is not the kind of file that its name says. Rename it or export it again."
        )
    with open_text(plain) as text:
        is_json = file_format(path) in (".json", ".jsonl", ".ndjson") or re.match(
            r"\s*(\[\s*)?\{", text.read(200)
        )
    return plain, "json" if is_json else "table"


def _read_json(path: Path, name: str, bot: str, graphs: Graphs, job: Job) -> Iterator[pl.DataFrame]:
    def batches(job: Job) -> Iterator[Batch]:
        return (read_objects(values, before, job) for values in read_values(path, job.skipped))

    before = f"{name}:"
    starts = (text for values in read_values(path, []) for text in values["json"].head(20))
    first = next((value for text in starts if isinstance(value := loaded(text), dict)), None)
    if holds_graphs(first):
        for key, graph in read_bots(path).items():
            graphs.setdefault(key, graph)
    elif holds_watson_log(first):
        yield from (watson_rows(values, before, bot, job) for values in read_values(path, job.skipped))
    elif holds_rasa_log(first):
        for values in read_values(path, job.skipped):
            yield from rasa_rows(values, before, bot, job)
    else:
        yield from typed_rows(batches, bot, job)
