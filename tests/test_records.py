import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
        ('text,intent\n"caffè, please" ,order\n\ufeffintent,text\nsize,a "big" one; now\n', "24"),
        ('| text | intent |\n|---|---|\n| caffè, please | order |\n| a "big" one; now | size |', "34"),
        (
            '{"Utterance": "caffè, please", "intent": "order"}\n{"text": "a \\"big\\" one; now", "intent": "size"}',
            "12",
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
        ("rows.csv", 'text,intent\n"open,a\nb,b\nsay "ok",c\n', "rows.csv:2: a quote opens here"),
        ("rows.csv", "text,intent\n#NAME?,a\n", "rows.csv:2: a spreadsheet has put #NAME"),
        ("rows.csv", "text,intent,more,more\n", 'rows.csv:1: two columns are named "more"'),
        (
            "rows.jsonl",
            '{"text": "a", "intent": "b", "intent": "c"}',
            'rows.jsonl:1: "intent" is given twice',
        ),
        ("rows.json", "[" * 100_000, "rows.json:1: nested too deeply"),
        ("rows.xlsx", "PK", "Save its sheet as CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_a_row_that_would_be_lost_or_misread_is_an_error(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(DimmiError, match=message):
        read(tmp_path / name)


def test_a_cell_that_only_starts_with_a_quotation_keeps_it(tmp_path):
    (tmp_path / "rows.tsv").write_text('text\tintent\n"yes" I said\t"a"\n')
    assert read(tmp_path / "rows.tsv") == [("2", '"yes" I said', "a")]


def test_whatever_a_csv_writer_saves_is_read_back(tmp_path):
    cell = st.text('aè ,;|\t"\n', max_size=6).map(lambda text: text.strip() or "a")

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.tuples(cell, cell), max_size=4), st.sampled_from(",;\t|"), st.booleans())
    def check(rows, delimiter, quoted):
        csv.writer(saved := io.StringIO(), delimiter=delimiter, quoting=int(quoted)).writerows(
            [COLUMNS, *rows]
        )
        (tmp_path / "rows.csv").write_bytes(saved.getvalue().encode())
        assert [row[1:] for row in read(tmp_path / "rows.csv")] == rows

    check()
