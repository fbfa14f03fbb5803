import gzip
import json
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter

import dimmi
from dimmi.errors import DimmiError

SAID = {"007": [("ciao, è tardi?", 'Say "no"\nplease'), ("ok", "Bye")], "8": [("hi", "Hello")]}
PAIRS = [(name, *pair) for name, pairs in SAID.items() for pair in pairs]
MESSAGES = [
    (name, role, text) for name, *pair in PAIRS for role, text in zip(("User", "Bot"), pair, strict=True)
]
LISTS = [[{"speaker": role, "content": text} for of, role, text in MESSAGES if of == name] for name in SAID]
SHAPES = {
    "message": pl.DataFrame(MESSAGES, schema=["Session ID", "Sender", "Message"], orient="row"),
    "exchange": pl.DataFrame(PAIRS, schema=["chatId", "user_input", "Bot Response"], orient="row"),
    "sides": pl.DataFrame(PAIRS, schema=["conversation", "user", "bot"], orient="row"),
    "transcript": pl.DataFrame(
        {
            "id": list(SAID),
            "transcript": ["\n".join(f"{m['speaker']}: {m['content']}" for m in each) for each in LISTS],
        }
    ),
    "json": pl.DataFrame({"conversation_id": list(SAID), "conversation": list(map(json.dumps, LISTS))}),
    "python": pl.DataFrame({"conversation_id": list(SAID), "messages": list(map(repr, LISTS))}),
}
TEN = 1_801_389_600
"""10:00 UTC on 31 January 2027."""


def saved(table, path):
    kind = path.name.split(".")[1]
    {
        "csv": table.write_csv,
        "xlsx": table.write_excel,
        "parquet": table.write_parquet,
        "jsonl": table.write_ndjson,
    }[kind](plain := path.with_name(f"plain.{kind}"))
    path.write_bytes(gzip.compress(plain.read_bytes()) if path.suffix == ".gz" else plain.read_bytes())
    return path


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "xlsx", "xlsx.gz", "parquet", "parquet.gz", "jsonl"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_reads_alike_in_every_format(tmp_path, read, shape, ending):
    found = read(saved(SHAPES[shape], tmp_path / f"shop.{ending}"))
    assert (found.said, found.log.bots) == (SAID, ("shop",))


def test_parquet_may_nest_its_messages(tmp_path, read):
    assert read(saved(pl.DataFrame({"id": list(SAID), "turns": LISTS}), tmp_path / "a.parquet")).said == SAID


def test_a_file_as_an_italian_excel_saves_it(tmp_path, read):
    rows = [
        "sep=;",
        "Chat di gennaio;;;;;;",
        ";;;;;;",
        "Conversazione ;Data;Ora;Domanda;Risposta;Confidence;Egregious",
        "1;01/02/2027;10:00;città?;Torino;0,75;VERO",
        ";;;;;;",
        '2;31/01/2027;10:00;"a;b";Sì;n/a;',
        "Totale;;;;;0,75;",
    ]
    (path := tmp_path / "LOG.CSV").write_bytes("\r\n".join(rows).encode("utf-16"))
    found = read(path)
    assert found.turns.select("text", "time", "confidence", "egregious").rows() == [
        ("città?", TEN + 86_400, 0.75, True),
        ("a;b", TEN, None, None),
    ]
    assert found.log.skipped_lines == (f"{path}:8",)


def test_a_workbook_may_have_notes_merged_ids_and_real_dates(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Exported on Monday")
        sheet, date = book.add_worksheet(), book.add_format({"num_format": "dd/mm/yy hh:mm"})
        sheet.write_row(2, 1, ["conversation", "role", "text", "time"])
        sheet.merge_range(3, 1, 4, 1, 12)
        for row, cells in enumerate([("user", 42), ("bot", "Noted")], 3):
            sheet.write_row(row, 2, cells)
            sheet.write_datetime(row, 4, datetime.fromisoformat("2027-01-31 10:00"), date)
    found = read(tmp_path / "log.xlsx")
    assert (found.said, found.turns["time"].item()) == ({"12": [("42", "Noted")]}, TEN)


@pytest.mark.parametrize(
    "time",
    [
        *(
            "2027-01-31T10:00:00Z",
            "2027-01-31 11:00:00.000+0100",
            "2027-01-31 10:00:00 UTC",
            "31.01.27 10:00",
        ),
        *("1/31/27 10:00 AM", "31 Jan 2027 10:00", "January 31, 2027, 10:00:00 am", "2027/01/31 10:00"),
        *(
            "Sun, 31 Jan 2027 10:00:00 GMT",
            "31-01-2027 10.00.00",
            20270131100000,
            TEN,
            TEN * 1000,
            TEN * 10**9,
            46418 + 10 / 24,
        ),
    ],
)
def test_times_may_be_written_in_any_usual_way(write_log, read, time):
    assert (
        read(write_log(["conversation,text,reply,time", f'a,hi,yo,"{time}"'], "log.csv")).turns["time"].item()
        == TEN
    )


def test_an_ambiguous_date_is_never_guessed(write_log, read, monkeypatch):
    rows = ["conversation,time,text,reply", *(f"{n},01/02/2027 10:00,hi,yo" for n in range(60))]
    with pytest.raises(DimmiError, match=r'log.csv:2: "01/02/2027 10:00" could have.*--dates day-first'):
        read(write_log(rows, "log.csv"))
    assert read(write_log(rows, "log.csv"), dates="day-first").log.period[0] == TEN + 86_400
    monkeypatch.setattr("dimmi.logs.delimited.BLOCK", 20)
    assert read(write_log([*rows, "z,01/31/2027 10:00,hi,yo"], "log.csv")).log.period == (
        TEN - 29 * 86_400,
        TEN,
    )


def test_other_names_are_mapped_by_options(write_log, read):
    rows = ["ref,chi,parole,time", "1,Mario,ciao,soon", "1,Eva,Salve,later", "1,Operator,Eccomi,"]
    columns = {"conversation": "REF", "role": "chi", "text": "parole", "time": ""}
    found = read(
        write_log(rows, "log.csv"), columns=columns, roles={"mario": "user", "Eva": "bot"}, bot="eva"
    )
    assert found.turns.select("bot", "text", "reply", "handoff").rows() == [
        ("eva", "ciao", "Salve\nEccomi", True)
    ]
    with pytest.raises(DimmiError, match='No log has a column "typo"'):
        read(write_log(["conversation,text", "1,hi"], "log.csv"), columns={"intent": "typo"})


def test_stray_quotes_swallow_no_rows(write_log, read):
    rows = ["conversation,text,reply", '1,a 5" screen,ok', '2,"cut here', '3,"a, b",ok', '4,"yes" I said,ok']
    found = read(path := write_log([*rows, *(f"{n},hi,ok" for n in range(5, 9))], "log.csv"))
    assert found.turns["text"].to_list()[:3] == ['a 5" screen', "a, b", '"yes" I said']
    assert found.log.skipped_lines == (f"{path}:3",)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["conversation,text", '1,"two\nlines"', "1.23457E+15,hi"], "log.csv:4: .*has rounded this id"),
        (["conversation,text", "1,hi", ",again"], "log.csv:3: .*needs its conversation's id"),
        (["ref,words", "1,hi"], 'nothing is known as "conversation" among "ref", "words".*--column'),
        (["conversation,words", "1,hi"], 'nothing is known as "text"'),
        (["conversation,text,Text", "1,a,b"], 'two columns are named "text"'),
        (["conversation,text", *["1,a,b"] * 3], "log.csv:2: this line and 2 more cannot be read"),
        (["id,transcript", "1,Mario: ciao"], "log.csv:2: .*--role NAME=bot"),
        (["conversation,text,time", "1,a,31/01/2027", "1,b,01/31/2027"], 'log.csv:3: "time" is "01/31/2027"'),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(write_log, read, rows, message):
    with pytest.raises(DimmiError, match=message):
        read(write_log(rows, "log.csv"))


def test_a_folder_may_hold_other_files(tmp_path, write_log, read, caplog):
    write_log(["conversation,text,reply", "1,hi,yo"], "logs/shop.csv")
    write_log(["conversation,egregious", "1,true"], "logs/labels.csv")
    write_log([{"setting": 1}], "logs/settings.json")
    assert read(tmp_path / "logs").said == {"1": [("hi", "yo")]}
    assert "labels.csv" in caplog.text


def test_the_store_and_its_export_give_the_same_table(write_bot, write_log, read, database):
    bot = write_bot(
        "encoder: none\ndialog: [{name: all, say: [One, {text: Two, handoff: true}]}]\ndisclose: false"
    )
    with dimmi.Runtime([bot], database) as runtime:
        for number, text in enumerate(["hi", 'a\\b "c"']):
            runtime.send("bot", dimmi.Message(conversation="c", text=text, user="ada"), at=TEN + number)
    stored = read(database)
    assert stored.turns.select("text", "reply", "replies", "nodes", "handoff").rows() == [
        (text, "One\nTwo", 2, ["all"], True) for text in ("hi", 'a\\b "c"')
    ]
    assert stored.turns.equals(read(write_log(dimmi.export(database))).turns)
    assert [list(graph.vertices) for graph in stored.log.graphs.values()] == [["all"]]


def test_the_commands_take_the_layout(write_log, write_bot, dimmi_cli):
    log = write_log(["ref;who;words;when", "1;Mario;hi;01/02/2027", "1;Eva;Hello;01/02/2027"], "log.csv")
    columns = [f"--column={pair}" for pair in ("conversation=ref", "role=who", "text=words", "time=when")]
    options = [*columns, "--role=Mario=user", "--role=Eva=bot", "--dates=day-first"]
    bot = write_bot("encoder: none\ndisclose: false\ndialog: [{say: Hello}]")
    assert json.loads(dimmi_cli("replay", bot, log, "--json", *options).stdout)["same"] == {"replies": 1}
    done = dimmi_cli("analyze", log, "-o", log.with_name("out"), "--encoder=none", "--bot-name=eva", *options)
    assert "dated 2027-02-01" in done.stderr
    assert "eva" in (log.with_name("out") / "bots.csv").read_text(encoding="utf-8")
