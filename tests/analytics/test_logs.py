import gzip
import json
from datetime import date

import pytest

from dimmi.analytics import analyze
from dimmi.errors import DimmiError
from dimmi.logs.sources import read_logs

DAY = 86_400


def said(log):
    return {
        c.id: [(t.text, *(reply.text for reply in t.replies)) for t in c.turns] for c in log.conversations
    }


@pytest.mark.parametrize("identity", ["number", "time"])
def test_overlapping_pages_give_every_turn_once(tmp_path, write_log, identity):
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
    write_log([line("b", 1, 2), json.dumps(line("c", 1))[:40]], "pages/3.jsonl")
    write_log([line("a", 2, 3, 4)], "pages/4.jsonl")
    write_log([line("c", 1)], "pages/5.jsonl")

    analysis = analyze(tmp_path / "pages", tmp_path / "out")

    replies = [[turn.replies[0].text for turn in score.conversation.turns] for score in analysis.scores]
    assert replies == [["r1", "r2", "r3", "r4", "r5"], ["r1", "r2"], ["r1"]]
    assert analysis.repeated_turns == 3
    assert analysis.skipped_lines == (f"{tmp_path / 'pages' / '3.jsonl'}:2",)
    assert [time.date() for time in analysis.summary.period] == [date(1970, 1, 2), date(1970, 1, 6)]
    page = analysis.report.read_text(encoding="utf-8")
    assert all(fact in page for fact in ("3 duplicate turns", "3.jsonl:2", "1970-01-02 to 1970-01-06"))


def test_a_conversation_exported_again_later_keeps_its_longer_form(write_log, chat):
    log = read_logs(
        [write_log([chat("a", "yes", "Sure?", "yes"), chat("a", "yes", "Sure?", "yes", "Done.")])]
    )
    assert said(log) == {"a": [("yes", "Sure?"), ("yes", "Done.")]}


def test_a_conversation_without_messages_is_kept(write_log, chat):
    log = read_logs([write_log([chat("a"), chat("b"), chat("b", "hi")])])
    assert said(log) == {"a": [("",)], "b": [("hi",)]}


def test_roles_need_not_alternate(write_log):
    spoken = [("bot", "Hi"), ("user", "a"), ("User", "b"), ("assistant", "1"), ("bot", "2"), ("user", None)]
    line = {"conversation": 7, "turns": [{"role": role, "text": text} for role, text in spoken]}
    assert said(read_logs([write_log([line])])) == {"7": [("", "Hi"), ("a",), ("b", "1", "2"), ("",)]}


def test_an_id_and_text_or_nodes_are_enough(tmp_path):
    path = tmp_path / "help.desk.jsonl.gz"
    path.write_bytes(
        gzip.compress(b'{"conversation": "a", "text": "hi"}\n{"conversation": "a", "nodes": ["x"]}')
    )
    [conversation] = read_logs([path]).conversations
    assert conversation.bot == "help.desk"
    assert [(turn.number, turn.text, turn.nodes) for turn in conversation.turns] == [
        (1, "hi", ()),
        (2, "", ("x",)),
    ]


def test_a_json_array_reads_like_json_lines(tmp_path, chat):
    path = tmp_path / "log.json"
    path.write_text(json.dumps([chat("a", "hi", "Hello")], indent=2), encoding="utf-16")
    assert said(read_logs([path])) == {"a": [("hi", "Hello")]}


def test_flow_charts_beside_a_log_become_graphs_and_tell_fallbacks(tmp_path, write_log):
    chart = {
        "graph": {"hello": "ask", "ask": "done", "no": "ask", "ping": "pong", "pong": "ping"},
        "replies": {"done": "Anything else?", "lost": "Sorry, I don't understand."},
    }
    write_log([{"shop": chart}], "logs/charts.json")
    write_log(
        [{"conversation": "a", "nodes": [node]} for node in ("ask", "lost", "other")], "logs/shop.jsonl"
    )
    log = read_logs([tmp_path / "logs"])
    vertices = log.graphs["shop", None].vertices
    assert {name: vertex.coordinate for name, vertex in vertices.items()} == {
        "hello": (1,),
        "ask": (1, 1),
        "done": (1, 1, 1),
        "no": (2,),
        "lost": (3,),
        "ping": (4,),
        "pong": (4, 1),
    }
    assert (vertices["no"].jump, vertices["pong"].jump) == ("ask", "ping")
    assert [turn.outcome for turn in log.conversations[0].turns] == ["answered", "fallback", None]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['{"conversation": "a", "text": "hi"}', '{"text": "hi"}'], r'log.jsonl:2: "conversation".*required'),
        (['{"conversation": "a", "turns": [{"role": "cat"}]}'], r'log.jsonl:1: "turns\[0\].role"'),
        (['{"conversation": "a", "turns": [{"content": "hi"}]}'], r'log.jsonl:1: no turn here has "text"'),
        (['{"conversation": "a", "text": "hi", "time": "noon"}'], r'log.jsonl:1: "time"'),
        (["[1]"], "log.jsonl:1: Input should be a JSON object"),
        (["conversation,text", "a,hi"], "log.jsonl:1: no line of this file is JSON"),
        ([], "No conversations in .*log.jsonl"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(tmp_path, write_log, lines, message):
    with pytest.raises(DimmiError, match=message):
        analyze(write_log(lines), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_without_bots_is_refused(tmp_path, write_log, chat):
    with pytest.raises(DimmiError, match="no bots here"):
        analyze(write_log([chat("a", "hi")]), tmp_path / "out", bots=tmp_path)


def test_public_logs_are_read_whole_with_their_flow_charts(data):
    folder = data / "conversations"
    log = read_logs([folder / "star.jsonl.gz"], bots=folder / "star_graphs.json")
    turns = [turn for conversation in log.conversations for turn in conversation.turns]
    # The counts that the data's own description gives.
    assert (len(log.graphs), len(log.conversations), sum(bool(t.replies) for t in turns)) == (
        24,
        4152,
        29_028,
    )
    assert sum(bool(turn.nodes) for turn in turns) == 24_651
