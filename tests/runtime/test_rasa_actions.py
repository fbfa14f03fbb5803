"""An imported project's actions, unchanged, on a real rasa-sdk server."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

import dimmi

PROJECT = Path(__file__).with_name("rasa_project")
NOON = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()


@pytest.fixture(scope="module")
def action_server(tmp_path_factory):
    """rasa-sdk holds back pydantic and protobuf, so it has an environment of its own."""
    python = Path(os.environ.get("RASA_SDK_PYTHON", Path(sys.prefix, "rasa-sdk/bin/python")))
    if not python.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {python}; set RASA_SDK_PYTHON")
    project = shutil.copytree(PROJECT, tmp_path_factory.mktemp("rasa") / "project")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (project / "endpoints.yml").write_text(f"action_endpoint: {{url: 'http://127.0.0.1:{port}/webhook'}}")
    command = [python, "-m", "rasa_sdk", "--actions", "actions", "--port", str(port)]
    environment = os.environ | {"SANIC_HOST": "127.0.0.1", "RASA_TELEMETRY_ENABLED": "false"}
    with subprocess.Popen(command, cwd=project, env=environment, start_new_session=True) as server:
        try:
            yield project, server, port
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # With its workers.


@pytest.fixture(scope="module")
def runtime(action_server):
    project, server, port = action_server
    folder = project.with_name("cafe")
    assert dimmi.import_bot(project, folder).losses == ()
    main = folder / "bot.yml"
    main.write_text(main.read_text().replace("enabled: false", "enabled: true"))
    with dimmi.Runtime(folder) as runtime:
        for _ in range(600):
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None
            time.sleep(0.1)
        yield runtime


@pytest.fixture
def send(runtime, request):
    def send(text, seconds=0):
        message = dimmi.Message(conversation=request.node.name, text=text)
        return runtime.send("cafe", message, at=NOON + seconds).turn

    return send


def said(turn):
    return " ".join(reply.text for reply in turn.replies)


def seen(turn):
    return turn.replies[0].payload


def test_an_action_reads_the_ranking_and_the_response_selector(send):
    report = seen(send("what time do you open in the morning"))
    message = report["message"]
    confidences = [each["confidence"] for each in message["intent_ranking"]]
    assert report["intent"] == message["intent"]["name"] == message["intent_ranking"][0]["name"] == "faq"
    assert len(confidences) > 2
    assert confidences == sorted(confidences, reverse=True)
    selector = message["response_selector"]
    assert selector["all_retrieval_intents"] == ["faq"]
    assert selector["faq"]["response"]["utter_action"] == "utter_faq/hours"
    assert selector["default"]["response"]["responses"] == report["hello"] == [{"text": "We open at nine."}]
    assert [each["intent_response_key"] for each in selector["faq"]["ranking"]] == [
        "faq/hours",
        "faq/parking",
    ]


def test_an_action_reads_ducklings_additional_info(send):
    money, moment = seen(send("pay $45 tomorrow at 8 pm"))["message"]["entities"]
    assert (money["entity"], money["text"], money["extractor"]) == (
        "amount-of-money",
        "$45",
        "DucklingEntityExtractor",
    )
    assert money["additional_info"] == {"value": 45, "type": "value", "unit": "$"}
    assert (moment["entity"], moment["text"]) == ("time", "tomorrow at 8 pm")
    assert moment["value"] == moment["additional_info"]["value"] == "2027-01-05T20:00:00.000+00:00"
    assert moment["additional_info"]["grain"] == "hour"
    [length] = seen(send("pay it for 2 hours"))["message"]["entities"]
    assert length["additional_info"]["normalized"] == {"value": 7200, "unit": "second"}
    [span] = seen(send("pay it from 5 pm to 7 pm"))["message"]["entities"]
    assert span["additional_info"]["type"] == "interval"
    assert span["value"] == {"from": "2027-01-04T17:00:00.000+00:00", "to": "2027-01-04T20:00:00.000+00:00"}


def test_an_action_reads_roles_and_events_with_their_times(send):
    send("hello")
    report = seen(send("a taxi from Pisa to Bari", seconds=90))
    assert (report["origins"], report["previous"]["parse_data"]["intent"]["name"]) == (["Pisa"], "greet")
    assert [(kind, name, at - NOON) for kind, name, at in report["events"][2:]] == [
        ("action", "action_listen", 0),
        ("user", "hello", 0),
        ("slot", "visits", 0),
        ("slot", "visits", 0),  # The validation of slots returns it again.
        ("action", "utter_hello", 0),
        ("bot", "Hello, visit 1.", 0),
        ("action", "action_listen", 90),
        ("user", "a taxi from Pisa to Bari", 90),
    ]


def test_a_session_starts_with_its_action_and_carries_slots_over(send):
    replies = [said(send("hello", seconds)) for seconds in (0, 60, 7200)]
    assert replies == ["Hello, visit 1.", "Hello, visit 1.", "Hello, visit 2."]


def test_slots_are_extracted_and_validated_outside_forms(send):
    assert seen(send("save10"))["slots"]["coupon"] == "SAVE10"
    assert seen(send("WHERE CAN I PARK"))["slots"]["shouting"] is True


def test_a_validation_refuses_extracts_and_adds_a_question(send):
    assert said(send("reserve a table for 9")) == "We seat 8 at most. How many guests?"
    assert said(send("hello")) == "Hello, visit 1. How many guests?"
    asking = send("we are 7")
    assert (said(asking), asking.replies[0].buttons[0].label) == ("Where?", "By the window")
    assert said(send("By the window")) == "Who organises it?"
    assert said(send("Ada Byron")) == "Booked: 7, window, Ada Byron."


def test_a_story_follows_the_slot_that_an_action_sets(send):
    assert [said(send("is the cake in stock")) for _ in range(2)] == ["We have it.", "Sold out."]


def test_an_action_may_speak_for_the_user_or_name_what_follows(send):
    assert said(send("speak for me")) == "Hello, visit 1."
    assert said(send("lead me on")) == "Where?"
    assert said(send("at the bar")) == "Booked: 2, bar, ."


def test_an_action_that_raises_fails_only_its_turn(send):
    send("book a table")
    assert send("raise an error").outcome == "error"
    assert said(send("4")) == "Where?"


def test_a_reminder_is_sent_unless_it_is_cancelled(send, runtime):
    send("remind me of my tea")
    send("hello", 10)
    assert runtime.send_due(NOON + 59) == []
    assert list(map(said, runtime.send_due(NOON + 61))) == ["Your tea is ready."]
    send("remind me of my tea", 100)
    send("drop the reminder", 110)
    assert runtime.send_due(NOON + 200) == []
