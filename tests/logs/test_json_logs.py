import gzip
import json

import pytest

from dimmi.errors import DimmiError
from dimmi.logs import json_text


def chat(conversation, *texts, **fields):
    turns = [{"role": ("user", "bot")[index % 2], "text": text} for index, text in enumerate(texts)]
    return {"conversation": conversation, "turns": turns, **fields}


def test_a_conversation_exported_again_later_keeps_its_longer_form(write_log, read):
    path = write_log([chat("a", "yes", "Sure?", "yes"), chat("a", "yes", "Sure?", "yes", "Done.")])
    assert read(path).said == {"a": [("yes", "Sure?"), ("yes", "Done.")]}


def test_a_conversation_without_messages_is_kept(write_log, read):
    assert read(write_log([chat("a"), chat("b"), chat("b", "hi")])).said == {
        "a": [("", "")],
        "b": [("hi", "")],
    }


def test_roles_need_not_alternate(write_log, read):
    spoken = [("bot", "Hi"), ("user", "a"), ("User", "b"), ("assistant", "1"), ("bot", "2"), ("user", None)]
    found = read(
        write_log([{"conversation": 7, "turns": [{"role": role, "text": text} for role, text in spoken]}])
    )
    assert found.said == {"7": [("", "Hi"), ("a", ""), ("b", "1\n2"), ("", "")]}
    assert found.turns["replies"].to_list() == [1, 0, 2, 0]


def test_an_id_and_text_or_nodes_are_enough(tmp_path, read):
    path = tmp_path / "help.desk.jsonl.gz"
    path.write_bytes(
        gzip.compress(b'{"conversation": "a", "text": "hi"}\n{"conversation": "a", "nodes": ["x"]}')
    )
    rows = read(path).turns.select("bot", "number", "text", "nodes").rows()
    assert rows == [("help.desk", 1, "hi", []), ("help.desk", 2, "", ["x"])]


def test_the_log_of_a_language_model_needs_no_options(write_log, read):
    spoken = [("system", "Be brief."), ("user", "weather?"), ("tool", "{}"), ("assistant", "Sunny.")]
    line = {"id": "x", "messages": [{"role": role, "content": text} for role, text in spoken]}
    assert read(write_log([line])).said == {"x": [("weather?", "Sunny.")]}


def test_transcripts_may_lack_ids_and_send_their_text_in_parts(write_log, read):
    turns = [{"from": "human", "value": [{"type": "text", "text": "hi"}]}, {"from": "gpt", "value": "Hello"}]
    found = read(write_log([{"conversations": turns}] * 2))
    assert found.said == {f"log.jsonl:{line}": [("hi", "Hello")] for line in (1, 2)}


def test_a_scheduled_message_is_no_turn_of_the_user(write_log, read):
    line = chat("a", "remind me", "I will", "", "It is time")
    line["turns"][-1]["scheduled"] = True
    assert read(write_log([line])).said == {"a": [("remind me", "I will")]}


def test_inner_objects_are_found_or_named_by_their_path(write_log, read):
    line = {
        "session": {"id": 5},
        "message": {"text": "hi"},
        "out": {"words": "Hello"},
        "intent": {"name": "greet"},
    }
    found = read(write_log([line]), columns={"reply": "out.words"})
    assert (found.said, found.turns["intent"].item()) == ({"5": [("hi", "Hello")]}, "greet")


@pytest.mark.parametrize("text", ['C:\\new\t"x"\r\n', "[1, 2]", '["a"] or not', "👍🏽 Forlì", "NaN", " "])
def test_text_stays_as_it_was_written(write_log, read, text):
    loose = {"conversation": "b", "text": text, "replies": [f"({text})"]}
    assert read(write_log([chat("a", text, text), loose])).said == {
        "a": [(text, text)],
        "b": [(text, f"({text})")],
    }


def test_a_label_on_one_late_line_is_not_missed(write_log, read):
    lines = [chat(n, "hi", "Hello") for n in range(500)]
    lines[333]["egregious"] = True
    assert read(write_log(lines)).turns.drop_nulls("egregious")["conversation"].to_list() == ["333"]


@pytest.mark.parametrize("wrap", [lambda lines: lines, lambda lines: {"conversations": lines, "next": None}])
def test_a_json_document_is_read_a_block_at_a_time(tmp_path, read, monkeypatch, wrap):
    monkeypatch.setattr(json_text, "BLOCK", 70)
    path = tmp_path / "log.json"
    path.write_text(
        json.dumps(wrap([chat(n, f"hi {n}", "Hello") for n in range(9)]), indent=2), encoding="utf-16"
    )
    assert read(path).said == {str(n): [(f"hi {n}", "Hello")] for n in range(9)}


def test_a_json_array_that_was_cut_keeps_its_whole_items(write_log, read):
    path = write_log([json.dumps([chat("a", "hi"), chat("b", "hello there")], indent=1)[:-22]], "log.json")
    found = read(path)
    assert (list(found.said), len(found.log.skipped_lines)) == (["a"], 1)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['{"conversation": "a", "text": "hi"}', '{"text": "hi"}'], r'log.jsonl:2: "conversation".*needs'),
        (
            ['{"conversation": "a", "turns": [{"role": "cat", "text": "x"}]}'],
            r'log.jsonl:1: "role" is "cat".*--role',
        ),
        (['{"conversation": "a", "turns": [{"words": "hi"}]}'], r'log.jsonl:1: no message here has "text"'),
        (['{"conversation": "a", "text": "hi", "time": "noon"}'], r'log.jsonl:1: "time" is "noon"'),
        (['{"conversation": "a", "text": "hi", "egregious": "very"}'], r'log.jsonl:1: "egregious" is "very"'),
        (
            ['{"who": "a", "text": "hi"}'],
            r'log.jsonl:1: nothing is known as "conversation" among "who", "text"',
        ),
        (["conversation,text", "a,hi"], "log.jsonl:1: this line and 1 more cannot be read"),
        ([], "No conversations in .*log.jsonl"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(write_log, read, lines, message):
    with pytest.raises(DimmiError, match=message):
        read(write_log(lines))
