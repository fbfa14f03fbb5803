"""Actions on a server that each test starts on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import dimmi

BOT = """
    disclose: false
    webhooks:
      shop: {url: "${SHOP}/orders?v=1", headers: {X-Key: "${KEY}"}, timeout: 0.5, %s}
    dialog:
      - {do: [{action: shop, send: {item: "{{ text }}"}, %s}], say: "Got {{ order }}."}
"""


@pytest.fixture
def service(monkeypatch):
    """Answers with `service.answer`, a status and a body, or never if that is None."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers, body))
            if server.answer is None:
                over.wait()
                return
            self.send_response(server.answer[0])
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(server.answer[1]).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, over = [], threading.Event()
        monkeypatch.setenv("SHOP", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("KEY", "secret")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        over.set()
        server.shutdown()


@pytest.fixture
def order(write_bot, service):
    def turn(answer, webhook="", act=""):
        service.answer = answer
        with dimmi.Runtime([write_bot(BOT % (webhook, act))]) as runtime:
            return runtime.send("bot", dimmi.Message(conversation="c", text="tea")).turn

    return turn


def texts(turn):
    return [reply.text for reply in turn.replies]


def test_a_webhook_gets_the_call_and_answers_with_variables_and_replies(order, service):
    turn = order((200, {"variables": {"order": 7}, "replies": ["{{ 7*7 }}"]}))
    assert texts(turn) == ["{{ 7*7 }}", "Got 7."]
    [(path, headers, body)] = service.requests
    assert (path, headers["X-Key"], body["arguments"]) == ("/orders?v=1", "secret", {"item": "tea"})
    assert headers["Idempotency-Key"] == body["key"]


def test_any_json_service_gets_the_arguments_alone(order, service):
    assert texts(order((200, [1, 2]), "protocol: plain", "into: order")) == ["Got 1, 2."]
    assert service.requests[0][2] == {"item": "tea"}


@pytest.mark.parametrize(
    "answer",
    [(500, {}), (307, {}), (200, {"order": 7}), (200, "words"), (200, "x" * 1_100_000), None],
    ids=["error", "redirect", "unknown key", "no object", "too long", "hangs"],
)
def test_a_bad_answer_is_a_polite_error(order, service, answer, caplog):
    assert (order(answer).outcome, len(service.requests)) == ("error", 1)
    assert 'action "shop"' in caplog.text
    assert "secret" not in caplog.text


def test_a_backup_is_said_when_a_webhook_fails(order):
    assert texts(order((500, {}), act="backup: The shop is down.")) == ["The shop is down.", "Got ."]


def test_a_disabled_webhook_is_not_called(order, service):
    assert (order((200, {}), "enabled: false").outcome, service.requests) == ("error", [])


def test_a_missing_environment_variable_is_reported_at_the_start(order, monkeypatch):
    monkeypatch.delenv("KEY")
    with pytest.raises(dimmi.DimmiError, match="needs the environment variable KEY"):
        order((200, {}))
