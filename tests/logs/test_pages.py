import json
import logging
import random

import polars as pl
import pytest

from dimmi.logs import delimited, spool
from dimmi.logs.reading import open_logs

DAY = 86_400
START = 1_799_056_801
TRUTH = {f"c{c}": [("yes", f"reply {c}.{n}") for n in range(c % 4 + 1)] for c in range(12)}


def messages():
    """Conversations that run side by side. A bot replies within the second."""
    for n in range(4):
        for c, (name, turns) in enumerate(TRUTH.items()):
            for role, text in zip(("user", "bot"), turns[n] if n < len(turns) else (), strict=False):
                yield {"conversation": name, "role": role, "time": START + 100 * n + c, "text": text}


def lines_of(rows, ending):
    if ending == "jsonl":
        return list(map(json.dumps, rows))
    return [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("joined", [False, True])
def test_overlapping_unordered_pages_with_a_cut_line_give_every_turn_once(
    tmp_path, write_log, read, caplog, ending, newest_first, joined
):
    rows = list(messages())[:: -1 if newest_first else 1]
    pages = [
        lines_of(rows[start:end], ending) for start, end in ((25, 41), (0, 15), (49, 60), (10, 29), (36, 53))
    ]
    pages[1][-1] = pages[1][-1][:9]
    if joined:
        pages = [[line for page in pages for line in page]]
    for number, page in enumerate(pages, 1):
        write_log(page, f"shop/page-{number}.{ending}")
    with caplog.at_level(logging.INFO):
        found = read(tmp_path / "shop")
    assert (found.said, found.log.bots) == (TRUTH, ("shop",))
    [cut] = found.log.skipped_lines
    assert "Read 12 conversations of 1 bot, with 30 turns, dated 2027-01-04. Left out " in caplog.text
    assert f"Skipped 1 unreadable line: {cut}." in caplog.text


@pytest.mark.parametrize("identity", ["number", "time"])
def test_pages_of_transcripts_give_every_turn_once(tmp_path, write_log, read, identity):
    def line(conversation, *numbers):
        turns = []
        for n in numbers:
            user = {"role": "user", "text": "yes", "time": n * DAY}
            turns += [
                user | {"number": n} if identity == "number" else user,
                {"role": "bot", "text": f"r{n}"},
            ]
        return {"bot": "shop", "conversation": conversation, "turns": turns}

    write_log([line("a", 4, 5), line("b", 1)], "pages/1.jsonl")
    write_log([line("a", 1, 2)], "pages/2.jsonl")
    cut = write_log([line("b", 1, 2), json.dumps(line("c", 1))[:40]], "pages/3.jsonl")
    write_log([line("a", 2, 3, 4)], "pages/4.jsonl")
    write_log([line("c", 1)], "pages/5.jsonl")
    found = read(tmp_path / "pages")
    assert found.turns["reply"].to_list() == ["r1", "r2", "r3", "r4", "r5", "r1", "r2", "r1"]
    assert (found.log.repeated_turns, found.log.skipped_lines, found.log.period) == (
        3,
        (f"{cut}:2",),
        (DAY, 5 * DAY),
    )


@pytest.mark.parametrize("time", ["", "2027-01-04", "2027-01-04 10:05"])
def test_words_that_were_said_twice_stay_twice_under_a_coarse_clock(write_log, read, time):
    path = write_log(["conversation,time,text,reply", *[f"a,{time},hello?,Hi"] * 3], "log.csv")
    assert read([path, path]).said == {"a": [("hello?", "Hi")] * 3}


def test_a_row_cut_in_its_last_cell_gives_way_to_its_whole_copy(write_log, read):
    head, said = "conversation,time,role,text", f"a,{START},user,where is my order"
    pages = [
        write_log([head, said[:-6]], "page-1.csv"),
        write_log([head, said, f"a,{START + 1},bot,Here"], "page-2.csv"),
    ]
    assert read(pages).said == {"a": [("where is my order", "Here")]}


def test_rasa_events_are_joined_across_pages(tmp_path, write_log, read):
    events = [
        {"sender_id": "ada", "timestamp": START + n, "event": ("user", "bot")[n % 2], "text": text}
        for n, text in enumerate(["hi", "Hello", "bye", "Bye"])
    ]
    write_log(events[2:], "rasa/events-1.jsonl")
    write_log(events[:3], "rasa/events-2.jsonl")
    found = read(tmp_path / "rasa")
    assert (found.said, found.log.repeated_turns) == ({"ada": [("hi", "Hello"), ("bye", "Bye")]}, 1)


@pytest.mark.parametrize("scattered", [False, True])
def test_a_log_larger_than_memory_gives_shards_of_whole_conversations(write_log, monkeypatch, scattered):
    for module, name, value in (
        (spool, "PART", 20),
        (spool, "HELD", 16 if scattered else 500),
        (spool, "FAN", 3),
        (delimited, "BLOCK", 200),
    ):
        monkeypatch.setattr(module, name, value)
    rows = [f'c{c},{n},"say\n{n}",ok' for c in range(30) for n in range(1, 5)]
    rows += rows[-7:]
    if scattered:
        random.Random(0).shuffle(rows)
    with open_logs(write_log(["conversation,number,text,reply", *rows], "log.csv")) as log:
        shards = [pl.read_parquet(shard).group_by("conversation").agg("text") for shard in log.shards]
    assert len(shards) > 3
    assert pl.concat(shards)["text"].to_list() == [[f"say\n{n}" for n in range(1, 5)]] * 30
    assert (log.repeated_turns, any(shard.exists() for shard in log.shards)) == (7, False)
