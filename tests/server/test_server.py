"""The real program, over real sockets."""

import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import dimmi

ECHO = """
    disclose: false
    welcome: Hi.
    dialog:
      - {name: place, when: message.location, say: "{{ message.location.latitude }}"}
      - {name: slow, when: text == "slow", do: slow, say: "Call {{ calls }}"}
      - name: echo
        set: {count: "{{ count + 1 }}"}
        say: "{{ count }} {{ text }} {{ plan }}"
        buttons: [{label: Gold, value: g, set: {plan: gold}}]
"""
ACTIONS = """
    import itertools, time
    calls = itertools.count(1)
    def slow(call):
        time.sleep(0.2)
        return {"calls": next(calls)}
"""
TOKEN = {"Authorization": "Bearer sesame"}
PATH = "/api/bots/echo/messages"


@pytest.fixture(scope="module")
def bots(write_bot):
    return [
        write_bot(ECHO, {"actions.py": ACTIONS}, "echo"),
        write_bot("disclose: false\ndialog: [{say: Ciao}]", name="caffè 2"),
    ]


@pytest.fixture(scope="module")
def client(serving, bots, tmp_path_factory):
    with serving(bots, tmp_path_factory.mktemp("server") / "log.db", DIMMI_TOKEN="sesame") as client:
        yield client


@pytest.fixture
def post(client, request):
    """Posts a message to a conversation of this test's own."""

    def send(headers=None, **fields):
        return client.post(PATH, json={"conversation": request.node.name[:200], **fields}, headers=headers)

    return send


def said(response):
    assert response.status_code == 200, response.text
    return response.json()["replies"][-1]["text"]


def test_the_server_listens_on_loopback_and_its_health_is_open_to_all(client):
    assert client.base_url.host == "127.0.0.1"
    assert client.get("/health", headers={"X-Forwarded-For": "192.0.2.1"}).json() == {"status": "ok"}


def test_an_answer_has_replies_intent_nodes_and_outcome(post):
    assert post(text="<b>é</b>").json() == {
        "replies": [
            {"text": "Hi.", "buttons": []},
            {"text": "1 <b>é</b>", "buttons": [{"label": "Gold", "value": "g"}]},
        ],
        "intent": None,
        "confidence": 0,
        "slots": [],
        "nodes": ["echo"],
        "outcome": "answered",
        "turn": 1,
    }
    assert said(post(button="g", user="ada", time_zone="Europe/Rome", language="it")) == "2 Gold gold"
    assert said(post(location={"latitude": 45.07, "longitude": 7.69})) == "45.07"


def test_each_bot_has_its_own_path(client):
    message = {"conversation": 7, "text": "a"}
    assert [bot["name"] for bot in client.get("/api/bots").json()] == ["echo", "caffè 2"]
    assert said(client.post("/api/bots/caffè 2/messages", json=message)) == "Ciao"
    lost = client.post("/api/bots/eco/messages", json=message)
    assert (lost.status_code, lost.json()) == (404, {"detail": 'There is no bot "eco". Did you mean "echo"?'})


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.1"},
        {"X-Real-IP": "192.0.2.1"},
        {"Via": "1.1 proxy"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "shop.example"},
        {"Authorization": "Bearer wrong"},
    ],
    ids=str,
)
def test_a_caller_who_is_not_direct_needs_the_token(client, post, headers):
    assert post(headers, text="a").status_code == 401
    assert client.get("/api/bots", headers=headers).status_code == 401
    assert said(post(headers | TOKEN, text="a")) == "1 a"


def test_a_page_of_the_server_itself_needs_no_token(client, post):
    assert said(post({"Origin": str(client.base_url), "Sec-Fetch-Site": "same-origin"}, text="a")) == "1 a"


def test_a_proxy_that_adds_no_header_is_known_by_its_protocol(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(b"GET /api/bots HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert b" 401 " in connection.recv(100)


def test_only_a_holder_of_the_token_sends_and_reads_variables(post):
    assert post(text="a", variables={"plan": "gold"}).status_code == 403
    assert post(TOKEN, text="a", variables={"plan": "gold"}).json()["variables"] == {
        "plan": "gold",
        "count": 1,
    }
    assert "variables" not in post(text="a").json()


def test_a_number_that_json_lacks_is_unset(client):
    body = '{"conversation": "nan", "text": "a", "variables": {"x": 1e999}}'
    assert client.post(PATH, content=body, headers=TOKEN).json()["variables"]["x"] is None


def test_a_message_sent_again_during_its_action_has_one_answer(post):
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda _: post(text="slow", id="event-1"), range(3)))
    assert {answer.text for answer in answers} == {answers[0].text}
    assert [said(answers[0]), said(post(text="slow", id="event-2"))] == ["Call 1", "Call 2"]


def test_messages_at_once_each_get_a_turn(post):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: said(post(text="a")), range(24))) == {f"{n} a" for n in range(1, 25)}


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({}, 422, "exactly one of"),
        ({"text": "a", "button": "b"}, 422, "exactly one of"),
        ({"text": "a", "conversation": ""}, 422, "conversation: "),
        ({"text": "a", "txet": "b"}, 422, "txet: "),
        ({"text": "a", "time_zone": "Europe"}, 422, "not a time zone"),
        ({"text": "a", "time_zone": "__init__/a"}, 422, "not a time zone"),
        ({"location": {"latitude": 91, "longitude": 0}}, 422, "latitude"),
        ({"text": "a" * 10_001}, 422, "10000 characters"),
        ({"text": "a" * 300_000}, 413, "256,000 bytes"),
    ],
)
def test_a_bad_message_is_refused_with_its_reason_and_is_no_turn(post, fields, status, words):
    refusal = post(**fields)
    assert refusal.status_code == status
    assert words in refusal.json()["detail"]
    assert said(post(text="a")) == "1 a"


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b'{"conversation": "c", "text": "\\ud800"}'])
def test_a_body_that_is_no_json_object_is_refused(client, body):
    assert client.post(PATH, content=body).status_code == 422


def test_a_long_or_empty_text_is_answered(post):
    assert said(post(text="")) == "1"
    assert len(said(post(text="👍" * 10_000))) == 10_002


def test_a_caller_who_hangs_up_leaves_no_trace(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(
            f"POST {PATH} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{{".encode()
        )
    assert client.get("/health").is_success


def test_headers_without_end_are_refused(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), 30) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nCookie: ".ljust(64_001, b"a"))
        assert b"at most 64,000 bytes" in connection.makefile("rb").read()
    for _ in range(3):  # The count starts again with each request of a connection.
        assert client.get("/health", headers={"Cookie": "a" * 60_000}).is_success


def test_a_server_without_a_token_serves_local_callers_and_leaves_a_whole_log(
    serving, bots, database, tmp_path
):
    message = {"conversation": "c", "text": "a"}
    with serving(bots, database) as client:
        assert said(client.post(PATH, json=message)) == "1 a"
        for headers in ({"Via": "1.1 proxy"}, {"Authorization": "Bearer"}):
            assert client.post(PATH, json=message, headers=headers).status_code == 401
    assert not list(tmp_path.glob("*-wal"))
    [conversation] = dimmi.export(database)
    assert [(turn["text"], turn.get("channel")) for turn in conversation["turns"]] == [
        ("a", "api"),
        ("Hi.\n1 a", None),
    ]


def test_a_failing_database_is_a_503_and_the_server_recovers(serving, bots, tmp_path):
    def rename(old, new):
        with closing(sqlite3.connect(tmp_path / "log.db")) as connection:
            connection.execute(f"ALTER TABLE {old} RENAME TO {new}")

    with serving(bots, tmp_path / "log.db") as client:
        rename("turns", "away")
        assert client.post(PATH, json={"conversation": "c", "text": "a"}).status_code == 503
        rename("away", "turns")
        assert said(client.post(PATH, json={"conversation": "c", "text": "a"})) == "1 a"


def test_listening_beyond_loopback_needs_a_token(bots, monkeypatch):
    monkeypatch.delenv("DIMMI_TOKEN", raising=False)
    with pytest.raises(dimmi.DimmiError, match="Set DIMMI_TOKEN"):
        dimmi.serve(bots, host="0.0.0.0", port=0, database="sqlite://")


def test_a_port_in_use_is_a_users_mistake(bots, client):
    with pytest.raises(dimmi.DimmiError, match="Choose another --port"):
        dimmi.serve(bots, port=client.base_url.port, database="sqlite://")
