import json
from itertools import product

import pytest

import dimmi
from dimmi.logs.reading import open_logs


def logged(path):
    with open_logs(path, detailed=True) as log:
        return list(log.each())


def watson(conversation, number, text, intent, nodes, reply, at="root", entities=(), **variables):
    system = {"dialog_stack": [{"dialog_node": at}], "dialog_request_counter": number - 1}
    return {
        "request": {"input": {"text": text}, "context": {"system": system, **variables}},
        "response": {
            "intents": [{"intent": intent, "confidence": 0.9}],
            "entities": list(entities),
            "output": {"text": ["", reply], "nodes_visited": nodes},
            "context": {"conversation_id": conversation, "system": {"dialog_request_counter": number}},
        },
    }


def write(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def test_an_edit_shows_in_the_turns_that_it_changes_and_no_action_runs(shop, tmp_path, dimmi_cli):
    database = tmp_path / "log.db"
    with dimmi.Runtime([shop()], database) as runtime:
        for text in ("a large pizza", "Order it", "opening hours"):
            runtime.send("shop", dimmi.Message(conversation="1", text=text))
    same = shop()
    assert dimmi.replay(same, database).changes == ()
    assert not (same / "actions.py.called").exists()
    export = tmp_path / "export.jsonl"
    export.write_text("".join(json.dumps(line) + "\n" for line in dimmi.export(database)))
    shown = dimmi_cli(
        "replay", shop("A {{ size }} one?", "Just {{ size }}?"), export, "--strict", code=1
    ).stdout
    assert "you> a large pizza\n  replies:\n    - A large one?\n    + Just large?" in shown
    assert "same nodes: 3 of 3" in shown
    assert "same replies: 2 of 3" in shown


def test_what_an_action_said_and_that_it_failed_come_from_the_log(shop, tmp_path):
    folder, database = shop(), tmp_path / "log.db"
    (folder / "actions.py").write_text(
        "import dimmi\n"
        "def bake(call):\n"
        "    assert call.message.conversation == 'works'\n"
        "    return dimmi.Result(replies=('The oven is off.',), jump='fallback')\n"
    )
    with dimmi.Runtime([folder], database) as runtime:
        for conversation, text in product(("works", "fails"), ("a large pizza", "Order it")):
            runtime.send("shop", dimmi.Message(conversation=conversation, text=text))
    failed, worked = (each.turns[1] for each in logged(database))
    assert (failed.outcome, worked.nodes) == ("error", ("ordered", "fallback"))
    assert dimmi.replay(shop(), database, nlu="logged").same == {"nodes": 4, "outcome": 4, "replies": 4}


def test_a_watson_turn_runs_from_its_logged_place_and_variables(shop, tmp_path):
    size = {"entity": "size", "value": "small", "location": [3, 8]}
    page = [
        watson("a", 2, "👍 tiny!", "order", ["node_1"], "A <b>small</b> one?", entities=[size]),
        watson("b", 7, "k", "yes", ["node_2"], "Ready in 9 minutes.", at="node_1", size="large", minutes=9),
        watson("c", 2, "open?", "hours", ["node_3"], "Always, for you.", member=True),
        *(
            watson("d", n, "open?", "hours", ["node_3"], r)
            for n, r in enumerate(["From noon.", "After lunch."], 2)
        ),
        watson("e", 2, "menu", "menu", ["node_9"], "Here it is."),
    ]
    log = write(tmp_path / "page.json", {"logs": page, "pagination": {}})
    result = dimmi.replay(shop(), log, nlu="logged")
    assert (result.turns, result.same) == (6, {"nodes": 5, "replies": 5})
    [change] = result.changes
    assert (change.differences[0].expected, change.differences[0].actual) == (("node_9",), ("fallback",))
    assert change.causes == ("the bot has no node node_9", "the bot has no intent menu")
    [turn] = logged(log)[0].turns
    assert turn.text[turn.entities[0].start : turn.entities[0].end] == "tiny!"


def test_a_watson_v2_record_is_read(tmp_path):
    output = {
        "generic": [{"response_type": "option", "title": "Size?", "options": [{"label": "Big"}]}],
        "intents": [{"intent": "order", "confidence": 0.1}],
        "entities": [{"entity": "sys-number", "value": "2", "interpretation": {"numeric_value": 2}}],
        "debug": {"nodes_visited": [{"dialog_node": "node_1", "title": "Order"}]},
    }
    record = {"session_id": "s", "request": {"input": {"text": "two"}}, "response": {"output": output}}
    [turn] = logged(write(tmp_path / "v2.json", [record]))[0].turns
    assert (turn.conversation, turn.intent, turn.nodes) == ("s", None, ("node_1",))
    assert (str(turn.replies[0]), turn.entities[0].value, turn.entities[0].entity) == (
        "Size? [Big]",
        2,
        "number",
    )


def test_a_rasa_tracker_supplies_intents_and_the_results_of_actions(shop, tmp_path):
    def user(text, intent, *entities):
        return {
            "event": "user",
            "text": text,
            "parse_data": {"intent": {"name": intent}, "entities": entities},
        }

    events = [
        {"event": "action", "name": "action_listen"},
        user("big", "order", {"entity": "size", "value": "large", "start": 0, "end": 3}),
        {
            "event": "bot",
            "text": "A large one?",
            "data": {"buttons": [{"title": "Order it", "payload": "/yes"}]},
        },
        user("/yes", "yes"),
        {"event": "action", "name": "bake"},
        {"event": "slot", "name": "minutes", "value": 7},
        {"event": "bot", "text": "It is in the oven.", "data": {"buttons": None}},
        {"event": "action", "name": "utter_ready"},
        {"event": "bot", "text": "Ready in 7 minutes."},
        {"event": "session_started"},
        user("hello", "nlu_fallback"),
    ]
    tracker = write(tmp_path / "tracker.json", {"sender_id": "ada", "events": events})
    bot = shop('do: bake, say: "Ready in {{ minutes }} minutes."', "do: [bake, utter_ready]")
    with (bot / "bot.yml").open("a") as file:
        file.write("responses:\n  utter_ready: Ready in {{ minutes }} minutes.\n")
    result = dimmi.replay(bot, tracker, nlu="logged")
    assert (result.conversations, result.same, result.changes) == (2, {"actions": 1, "replies": 2}, ())
    streamed = [event | {"sender_id": "ada", "timestamp": time} for time, event in enumerate(events, 1)]
    assert dimmi.replay(bot, write(tmp_path / "events.json", streamed[::-1]), nlu="logged") == result


def test_logs_without_intents_need_the_bots_own_model(shop, tmp_path):
    lines = [
        {"bot": bot, "conversation": "1", "text": "order a pizza", "replies": ["Which size?"]} for bot in "ab"
    ]
    log = write(tmp_path / "log.json", lines)
    assert dimmi.replay(shop(), log, of="b").same == {"replies": 1}
    with pytest.raises(dimmi.DimmiError, match="no intents"):
        dimmi.replay(shop(), log, nlu="logged")


def test_real_foreign_logs_are_read_whole(data):
    car = logged(data / "bots/watson_logs/car-dashboard/logs.json.gz")
    assert (len(car), sum(len(each.turns) for each in car)) == (73, 99)
    [mood] = logged(data / "bots/rasa_trackers/tracker_moodbot.json")
    assert [(t.intent, t.actions[0].name) for t in mood.turns] == [
        ("greet", "utter_greet"),
        ("mood_great", "utter_happy"),
    ]


def test_a_scheduled_message_is_not_replayed_as_the_users(write_bot, tmp_path):
    code = "import dimmi\ndef nudge(call):\n    return dimmi.Result(later=dimmi.Later(seconds=5, replies='Hello?'))"
    folder = write_bot("dialog: [{do: nudge, say: Ready, then: [{say: Go}]}]", {"actions.py": code})
    with dimmi.Runtime(folder, tmp_path / "log.db") as runtime:
        runtime.send("bot", dimmi.Message(conversation="1", text="hi"), at=1000)
        assert len(runtime.send_due(1010)) == 1
        runtime.send("bot", dimmi.Message(conversation="1", text="yes"), at=1020)
    assert dimmi.replay(folder, tmp_path / "log.db").changes == ()
