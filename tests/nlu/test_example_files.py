import pytest

from dimmi import DimmiError
from dimmi.training import read_dataset

CLEAN = [("vado a Forlì, oggi", "trip"), ("no", "no"), ("00184", "trip")]


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_dataset(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        'text,intent\n"vado a Forlì, oggi",trip\nno,no\n00184,trip\n',
        "\ufeffIntent;Text\r\ntrip;vado a Forlì, oggi\r\n;\r\nno;no\r\nTrip;00184\r\n",
        "Our examples\n\nUtterance\tLabel\tNotes\nvado a Forlì, oggi\ttrip\nno\tno\t?\n00184\ttrip.".encode(
            "utf-16"
        ),
    ],
    ids=["clean", "European spreadsheet", "UTF-16 with a title"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert [(e.text, e.intent) for e in read(tmp_path, "examples.csv", content).examples] == CLEAN


def test_marks_in_a_cell_are_slots(tmp_path):
    [example] = read(tmp_path, "e.csv", r"text,intent" "\n" r"\[1\] fly to [NYC](city:New York),fly").examples
    assert example.text == "[1] fly to NYC"
    assert [(s.start, s.end, s.slot, s.value) for s in example.slots] == [(11, 14, "city", "New York")]


def test_oos_and_null_are_counterexamples(tmp_path):
    content = '{"text": "a", "intent": "oos"}\n{"text": "b", "intent": null}\n{"text": "c", "intent": "x"}'
    assert [example.intent for example in read(tmp_path, "e.jsonl", content).examples] == [None, None, "x"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("e.csv", "hello,greet\n", "e.csv:1: no row names the columns"),
        ("e.csv", "text,intent\nhello, you,greet\n", "e.csv:2: more cells than columns"),
        ("e.csv", "text,intent\nhello,\n", "e.csv:2"),
        ("e.csv", "text,intent\n", "no examples"),
        ("e.csv", "text,intent\n,greet\n,bye\n", "no examples"),
        ("e.jsonl", '{"text": "a", "intent": "x"}\n{"text": "b"', "e.jsonl:2: this line is not JSON"),
        (
            "e.jsonl",
            '{"text": "a", "intent": "x", "slots": [{"start": 0, "end": 5, "slot": "s"}]}',
            "start and end",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, name, content, message):
    with pytest.raises(DimmiError, match=message):
        read(tmp_path, name, content)


def test_a_table_may_have_a_column_of_slots(tmp_path):
    content = 'text,intent,slots\nto [Rome](city),a,\nto Rome,a,"[{""start"":3,""end"":7,""slot"":""city""}]"'
    marked, counted = read(tmp_path, "e.csv", content).examples
    assert marked == counted
    assert [slot.value for slot in marked.slots] == ["Rome"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('"text": "👍🏽 to Rome now", "slots": [{"start": 8, "end": 12, "slot": "c"}]', "not UTF-16"),
        ('"text": "to Rome", "entities": [{"start": 3, "end": 7, "entity": "c"}]', '"entities" is not read'),
        ('"text": "to [Rome] (city)"', "mark is not whole"),
    ],
)
def test_a_slot_that_would_be_lost_or_shifted_gets_a_warning(tmp_path, caplog, fields, words):
    read(tmp_path, "e.jsonl", f'{{"text": "👍 [1]", "intent": "a"}}\n{{{fields}, "intent": "a"}}')
    [warning] = caplog.messages
    assert "e.jsonl:2" in warning
    assert words in warning
