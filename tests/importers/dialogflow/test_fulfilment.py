"""The shapes here are those of WebhookRequest and WebhookResponse in Dialogflow ES's reference, version 2."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import dimmi


class Fulfilment(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.seen = self.path, self.headers["Authorization"], self.headers["X-Key"]
        status, body = self.server.answers.pop(0) if self.server.answers else (200, {})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Fulfilment) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def bot(export, bring, server):
    server.calls, server.answers = [], []
    url = f"http://127.0.0.1:{server.server_port}/hook?code=s3cret"
    webhook = {"url": url, "username": "ada", "password": "s3cret", "headers": {"X-Key": "s3cret", "": ""}}
    agent = export(defaultTimezone="Europe/Rome", webhook=webhook)
    day, who = agent.required("day", "@sys.date", "When?"), agent.required("text", "@sys.person", "Who?")
    extras = {"name": "extras", "dataType": "@sys.number", "isList": True}
    agent.intent(
        "book",
        "book a table",
        "Booked.",
        parameters=[day, who, extras],
        opens={"Booking": 2},
        webhookUsed=True,
    )
    agent.intent("status", "how is my booking", "Table #booking.table.", needs=["booking"], webhookUsed=True)
    agent.intent("full", "", "Full until #full.until.", events=[{"name": "FULL"}])
    agent.intent("unknown", "", "Pardon?", fallbackIntent=True)
    return bring(agent.files)


@pytest.fixture
def book(bot, converse, monkeypatch):
    """Makes a booking with the webhook enabled, and gives the conversation."""
    for name in bot.report.environment:
        monkeypatch.setenv(name, name.lower())
    (bot.folder / "bot.yml").write_text(bot.text.replace("enabled: false", "enabled: true"))
    with dimmi.Runtime(bot.folder) as runtime:
        yield lambda: booked(converse(runtime))


def booked(say):
    say("book a table"), say("tomorrow")
    say.replies = say("Ada")
    return say


def test_an_imported_webhook_has_no_credentials_and_is_not_called(bot, server, converse):
    assert "s3cret" not in bot.text + str(bot.report)
    with dimmi.Runtime(bot.folder) as runtime:
        assert (booked(converse(runtime)).replies, server.calls) == (["Booked."], [])


def test_the_request_is_dialogflows(book, server):
    session = f"projects/bot/agent/sessions/{book().conversation}"
    (call,) = server.calls
    parameters = {"day": "2027-03-02T12:00:00+01:00", "text": {"name": "Ada"}, "extras": []}
    assert call.pop("responseId")
    assert 0 <= call["queryResult"].pop("intentDetectionConfidence") <= 1
    (context,) = call["queryResult"].pop("outputContexts")
    assert call == {
        "session": session,
        "originalDetectIntentRequest": {"payload": {}},
        "queryResult": {
            "queryText": "Ada",
            "languageCode": "en",
            "action": "do.book",
            "parameters": parameters,
            "allRequiredParamsPresent": True,
            "fulfillmentText": "Booked.",
            "fulfillmentMessages": [{"text": {"text": ["Booked."]}}],
            "intent": {"name": "projects/bot/agent/intents/book", "displayName": "book"},
        },
    }
    assert (context["name"], context["lifespanCount"]) == (f"{session}/contexts/booking", 2)
    assert context["parameters"].items() >= (parameters | {"text.original": "Ada"}).items()
    assert server.seen == ("/hook?code=bot_code", "Basic bot_login", "bot_x_key")


@pytest.mark.parametrize(
    ("answer", "replies"),
    [
        ((200, {"fulfillmentText": "{{ 7*7 }}"}), ["{{ 7*7 }}"]),
        ((200, {"fulfillmentText": "a", "fulfillmentMessages": [{"text": {"text": ["b"]}}]}), ["b"]),
        ((200, {"fulfillment_messages": [{"card": {"title": "Table 4"}}]}), ["Table 4"]),
        (
            (
                200,
                {"fulfillmentText": "a", "followupEventInput": {"name": "full", "parameters": {"until": 9}}},
            ),
            ["Full until 9."],
        ),
        ((200, {}), ["Booked."]),
        ((200, []), ["Booked."]),
        ((500, {"fulfillmentText": "a"}), ["Booked."]),
    ],
)
def test_the_answer_takes_the_place_of_the_intents_reply_unless_it_fails(book, server, answer, replies):
    server.answers.append(answer)
    assert book().replies == replies


def test_a_webhook_keeps_values_in_a_context_and_ends_it(book, server):
    name = "projects/bot/agent/sessions/0/contexts/booking"
    kept = {"name": name, "lifespanCount": 5, "parameters": {"table": 7}}
    server.answers += [
        (200, {"outputContexts": [kept]}),
        (200, {"outputContexts": [{"name": name, "lifespanCount": 0}]}),
    ]
    say = book()
    assert say("how is my booking") == ["Table 7."]
    (context,) = server.calls[1]["queryResult"]["outputContexts"]
    assert (context["lifespanCount"], context["parameters"]["table"]) == (4, 7)
    assert context["parameters"]["text"] == {"name": "Ada"}
    assert say("how is my booking") == ["Pardon?"]
