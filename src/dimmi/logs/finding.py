"""Find the logs among files, folders and database URLs, and tell what kind each is."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dimmi.errors import DimmiError
from dimmi.files import is_gzip, open_bytes, open_text
from dimmi.logs.graphs import holds_graphs
from dimmi.logs.json_text import LOOKED_AT, read_values
from dimmi.logs.rasa import holds_rasa_log
from dimmi.logs.watson import holds_watson_log
from dimmi.records import file_format, loaded
from dimmi.unicode import encodable

FORMATS = ".jsonl .ndjson .json .csv .tsv .xlsx .xlsm .xls .ods .parquet .pq .db .sqlite .sqlite3".split()
"""What a folder is searched for. A file that is named may have any ending."""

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
_JSON_KINDS = {"graphs": holds_graphs, "watson": holds_watson_log, "rasa": holds_rasa_log}


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """As the user knows it. A database's URL is its name."""
    path: Path
    """Where it can be read from, more than once."""
    kind: str
    named: bool
    """False if it was only found in a folder, and so may be no log."""

    @property
    def database(self) -> str | Path:
        return self.name if "://" in self.name else self.path

    @property
    def bot(self) -> str:
        """A file's name, without what tells the pages of one export apart. If that is all, its folder's name."""
        file = Path(re.sub(r"(?i)\.gz$", "", self.name))
        return encodable(_PAGE.sub("", file.stem) or file.absolute().parent.name)


def find_sources(given: Sequence[str | Path], scratch: Path) -> Iterator[Source]:
    for number, (place, named) in enumerate(each for source in given for each in _expand(source)):
        if isinstance(place, str):
            yield Source(place, Path(), "store", named)
        else:
            yield Source(str(place), *_opened(place, scratch / f"copy-{number}{file_format(place)}"), named)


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


def _opened(path: Path, spare: Path) -> tuple[Path, str]:
    """What a file holds, by its first bytes, and where it is. A pipe or a gzipped binary is copied to `spare`."""
    plain = path
    with open_bytes(path) as file:
        kind = next((kind for sign, kind in _SIGNS.items() if file.peek(16).startswith(sign)), None)
        if (kind and is_gzip(path)) or not path.is_file():
            with (plain := spare).open("wb") as copy:
                shutil.copyfileobj(file, copy)
    if kind == "workbook" and file_format(path) == ".zip":
        raise DimmiError(f"{path}: this is an archive. Unpack it, and give the folder.")
    if kind:
        return plain, kind
    if file_format(path) in (".parquet", ".pq", ".xlsx") and path.stat().st_size:
        raise DimmiError(
            f"{path}: this is not the kind of file that its name says. Rename it or export it again."
        )
    with open_text(plain) as text:
        braced = re.match(r"\s*(\[\s*)?\{", text.read(200))
    if not braced and file_format(path) not in (".json", ".jsonl", ".ndjson"):
        return plain, "table"
    starts = (text for values in read_values(plain, [], 200_000) for text in values["json"].head(LOOKED_AT))
    first = next((value for text in starts if isinstance(value := loaded(text), dict)), None)
    return plain, next((kind for kind, holds in _JSON_KINDS.items() if holds(first)), "json")
