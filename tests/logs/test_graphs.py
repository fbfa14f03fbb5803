import pytest

import dimmi
from dimmi.errors import DimmiError

SKILL = {
    "name": "Shop",
    "language": "en",
    "intents": [{"intent": "hours", "examples": [{"text": "when are you open"}]}],
    "entities": [],
    "dialog_nodes": [
        {"dialog_node": "node_1", "title": "Hours", "conditions": "#hours", "output": {"text": "From noon."}},
        {
            "dialog_node": "node_2",
            "title": "Lost",
            "conditions": "anything_else",
            "previous_sibling": "node_1",
        },
    ],
}


def record(session, second, text, node, *generic):
    output = {"generic": generic, "debug": {"nodes_visited": [{"dialog_node": node}]}}
    return {
        "assistant_id": "assistant",
        "session_id": session,
        "request_timestamp": f"2027-01-04T10:00:{second:02}.250Z",
        "request": {"input": {"text": text}},
        "response": {"output": output},
    }


@pytest.mark.parametrize("given", ["export", "imported", "beside"])
def test_watson_pages_are_one_bot_with_the_graph_of_its_skill(tmp_path, write_log, read, given):
    records = [
        record("s", 1, "open?", "node_1", {"text": "From noon."}),
        record("s", 5, "xqzv \ud83d", "node_2"),
        record("s", 9, "a person", "node_2", {"response_type": "connect_to_agent"}),
    ]
    write_log([{"logs": records[:0:-1], "pagination": {}}], "logs/monday.json")
    write_log([{"logs": records[1::-1], "pagination": {}}], "logs/tuesday.json")
    bots = write_log([SKILL], "logs/skill.json" if given == "beside" else "skill.json")
    if given == "imported":
        dimmi.import_bot(bots, bots := tmp_path / "shop")
    found = read(tmp_path / "logs", None if given == "beside" else bots)
    assert found.turns.select("bot", "nodes", "outcome", "handoff").rows() == [
        ("monday", ["Hours"], "answered", False),
        ("monday", ["Lost"], "fallback", False),
        ("monday", ["Lost"], "fallback", True),
    ]
    assert (list(found.log.graphs["monday", None].vertices), found.log.repeated_turns) == (
        ["Hours", "Lost"],
        1,
    )


def test_flow_charts_beside_a_log_become_graphs_and_tell_fallbacks(tmp_path, write_log, read):
    chart = {
        "graph": {"hello": "ask", "ask": "done", "no": "ask", "ping": "pong", "pong": "ping"},
        "replies": {"done": "Anything else?", "lost": "Sorry, I don't understand."},
    }
    write_log([{"shop": chart}], "logs/charts.json")
    write_log(
        [{"conversation": "a", "nodes": [node]} for node in ("ask", "lost", "other")], "logs/shop.jsonl"
    )
    found = read(tmp_path / "logs")
    vertices = found.log.graphs["shop", None].vertices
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
    assert found.turns["outcome"].to_list() == ["answered", "fallback", None]


def test_a_folder_without_bots_is_refused(tmp_path, write_log, read):
    with pytest.raises(DimmiError, match="no bots here"):
        read(write_log([{"conversation": "a", "text": "hi"}]), tmp_path)


def test_public_logs_are_read_whole_with_their_flow_charts(data, read):
    found = read(data / "conversations/star.jsonl.gz", data / "conversations/star_graphs.json")
    # The counts that the data's own description gives.
    assert (len(found.log.graphs), found.log.conversations, found.turns["replies"].sum()) == (
        24,
        4152,
        29_028,
    )
    assert found.turns["nodes"].list.len().sum() == 24_651


def test_a_real_sheet_of_watson_turns_is_read_with_its_skill(data, read):
    folder = data / "bots/watson_logs/car-dashboard"
    found = read(folder / "annotated_turns.csv.gz", folder / "skill.json")
    assert found.log.turns == (found.turns["nodes"].list.len() > 0).sum() == 2455
    assert set(found.turns["nodes"].explode()) <= found.log.graphs["annotated_turns", None].vertices.keys()
