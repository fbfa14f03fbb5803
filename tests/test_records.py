import gzip

import pytest

from dimmi.errors import DimmiError
from dimmi.records import read_rows

COLUMNS = {"text": ("utterance",), "intent": ()}
ROWS = [("caffè, please", "order"), ('a "big" one; now', "size")]


def read(path):
    return [
        (where.rpartition(":")[2], row["text"], row["intent"])
        for where, row in read_rows(path, COLUMNS, "Two.")
    ]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('text,intent\n"caffè, please",order\n"a ""big"" one; now",size', "23"),
        (
            '\ufeffMy sheet;\r\n;\r\nIntent; Utterance\r\norder;caffè, please\r\n;\r\nsize;"a ""big"" one; now"\r\n',
            "46",
        ),
        ('text\tintent\ncaffè, please\torder\ntext\tintent\na "big" one; now\tsize\n', "24"),
    ],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saved_it(tmp_path, content, lines):
    path = tmp_path / "rows.csv.gz"
    path.write_bytes(gzip.compress(content.encode()))
    assert read(path) == [(line, *row) for line, row in zip(lines, ROWS, strict=True)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "text,intent\nhi, there,greet", "rows.csv:2: more cells than columns"),
        ("rows.csv", "hi,greet", "rows.csv:1: no row names the columns. Two."),
        ("rows.csv", "text,intent,Text\na,b,c", 'rows.csv:1: two columns are named "text"'),
        (
            "rows.csv",
            'intent,text\na,"open\nb,swallowed\n',
            "rows.csv:2: a quote opens here and is never closed",
        ),
        ("rows.jsonl", '{"text": "a", "intent": "b"}\n{"text": ', "rows.jsonl:2: this line is not JSON"),
        ("rows.jsonl", "[" * 100_000, "rows.jsonl:1: this line is not JSON"),
        ("rows.json", "[" * 100_000, "rows.json:1: this is not JSON"),
        ("rows.xlsx", "PK", "Save its sheet as CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_a_row_that_would_be_lost_or_misread_is_an_error(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(DimmiError, match=message):
        read(tmp_path / name)
