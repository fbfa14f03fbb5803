"""An imported Rasa project, called as its old clients call it."""

import json

import pytest

import dimmi

PROJECT = {
    "config.yml": """
language: en
pipeline: [{name: DucklingEntityExtractor, dimensions: [number]}, name: FallbackClassifier]
""",
    "domain.yml": """
intents: [greet, affirm, travel, admin, whoami]
entities: [role, number, {city: {roles: [from, to]}}]
slots:
  role: {type: any, initial_value: guest, mappings: [{type: from_entity, entity: role}]}
responses:
  utter_greet:
    - text: "Hello.\\n\\nShall we start?"
    - {text: Hello again., condition: [{type: slot, name: role, value: clerk}]}
  utter_ask:
    - text: Who are you?
      buttons: [{title: A clerk, payload: '/admin{"role": "clerk"}'}, {title: Nobody, payload: who am I}]
  utter_role: [{text: "You are {role}."}]
  utter_trip: [{image: "https://shop.example/map.png", custom: {zoom: 3}}]
""",
    "data/data.yml": """
nlu:
  - {intent: greet, examples: "- hello\\n- good morning\\n"}
  - {intent: affirm, examples: "- yes\\n- of course\\n"}
  - {intent: whoami, examples: "- who am I\\n- tell me my name\\n"}
  - intent: travel
    examples: |
      - 2 seats from [Rome]{"entity": "city", "role": "from"} to [Bari]{"entity": "city", "role": "to"}
      - take me to [Rome]{"entity": "city", "role": "to"}
rules:
  - {rule: a, steps: [intent: greet, action: utter_greet]}
  - {rule: b, steps: [intent: affirm, action: utter_ask]}
  - {rule: c, steps: [intent: admin, action: utter_role]}
  - {rule: d, steps: [intent: whoami, action: utter_role]}
  - {rule: e, steps: [intent: travel, action: utter_trip]}
""",
}
WEBHOOK, SITE = "/webhooks/rest/webhook", {"Origin": "https://shop.example"}
PROXIED = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture(scope="module")
def client(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rasa")
    (folder / "project" / "data").mkdir(parents=True)
    for name, text in PROJECT.items():
        (folder / "project" / name).write_text(text)
    dimmi.import_bot(folder / "project", folder / "trips")
    options = ["--rasa-origin", SITE["Origin"]]
    with serving([folder / "trips"], folder / "log.db", *options, DIMMI_TOKEN="open-sesame") as client:
        client.database = folder / "log.db"
        yield client
        assert "open-sesame" not in client.log()


@pytest.fixture
def send(client, request):
    def post(message, **options):
        response = client.post(WEBHOOK, json={"sender": request.node.name, "message": message}, **options)
        items = response.raise_for_status().json()
        assert {item.pop("recipient_id") for item in items} <= {request.node.name}
        return items

    return post


def test_a_text_is_split_at_blank_lines_and_each_attachment_is_an_item(send):
    assert send("hello") == [{"text": "Hello."}, {"text": "Shall we start?"}]
    assert send("take me to Rome") == [{"custom": {"zoom": 3}}, {"image": "https://shop.example/map.png"}]


def test_buttons_have_their_payloads_and_a_payload_presses_its_button(send):
    buttons = [
        {"title": "A clerk", "payload": '/admin{"role": "clerk"}'},
        {"title": "Nobody", "payload": "who am I"},
    ]
    assert send("/affirm") == [{"text": "Who are you?", "buttons": buttons}]
    assert send('/admin{"role":"clerk"}') == [{"text": "You are clerk."}]
    assert send("/greet") == [{"text": "Hello again."}]
    assert send("/restart") == []
    assert send("who am I") == [{"text": "You are guest."}]


@pytest.mark.parametrize(
    "typed",
    ['/admin{"role":"x"}', '/whoami{"role":"x"}', "/admin", '/admin{"a":' + "[" * 3000 + "}"],
    ids=range(4),
)
def test_a_payload_that_no_button_offered_stays_text(client, send, typed):
    send("/affirm")
    send(typed, params={"token": "open-sesame"})
    assert send("who am I") == [{"text": "You are guest."}]
    turns = [turn for each in dimmi.export(client.database) for turn in each["turns"]]
    assert {turn["intent"] for turn in turns if turn["text"] == typed} <= {None, "whoami"} != set()


def test_a_stream_has_an_item_a_line(client):
    lines = client.post(f"{WEBHOOK}?stream=true", json={"message": "hello"}).text.splitlines()
    assert json.loads(lines[1]) == {"recipient_id": "default", "text": "Shall we start?"}


def test_a_parse_has_roles_and_the_entities_of_duckling(client):
    parsed = client.post("/rasa/trips/model/parse", json={"text": "2 seats from Rome to Bari"}).json()
    assert parsed["intent"] == parsed["intent_ranking"][0] == {"name": "travel", "confidence": 1.0}
    assert [(e["entity"], e.get("role"), e["value"], e["start"]) for e in parsed["entities"]] == [
        ("city", "from", "Rome", 13),
        ("city", "to", "Bari", 21),
        ("number", None, 2, 0),
    ]
    assert client.post("/model/parse", json={"text": "xqzv plk"}).json()["intent"]["name"] == "nlu_fallback"


@pytest.mark.parametrize("path", [WEBHOOK, "/model/parse", "/status"])
def test_a_caller_who_is_not_direct_needs_the_token(client, path):
    def call(**params):
        method, body = "GET" if path == "/status" else "POST", {"message": "hello", "text": "hello"}
        return client.request(method, path, json=body, headers=PROXIED, params=params)

    assert call(token="open-sesame").status_code == 200
    assert call(token="wrong").status_code == 401
    assert call().json().items() >= {"status": "failure", "reason": "NotAuthenticated", "code": 401}.items()


def test_an_allowed_site_reaches_only_the_channel_and_only_its_own_senders(client, send):
    send("/affirm")
    send("A clerk")
    assert send("who am I", headers=SITE | PROXIED) == [{"text": "You are guest."}]
    asked = client.options(WEBHOOK, headers=SITE | {"Access-Control-Request-Method": "POST"})
    assert asked.headers["access-control-allow-origin"] == SITE["Origin"]
    assert client.post("/model/parse", json={"text": "hello"}, headers=SITE).status_code == 401
    assert (
        client.post(WEBHOOK, json={"message": "a"}, headers={"Origin": "https://b.example"}).status_code
        == 401
    )


def test_a_sender_is_a_pseudonym_in_the_log_and_can_be_forgotten(client):
    client.post(WEBHOOK, json={"sender": "ada@shop.example", "message": "hello"})
    assert "ada@" not in json.dumps(list(dimmi.export(client.database)))
    assert dimmi.forget("ada@shop.example", client.database)["turns"] == 1


@pytest.mark.parametrize("body", ["", "[]", "{}", '{"message": {}}', '{"message": "a", "sender": ""}'])
def test_a_bad_request_is_refused_in_the_form_of_rasa(client, body):
    assert client.post(WEBHOOK, content=body).json()["reason"] == "BadRequest"


def test_the_probes_of_a_rasa_server_answer(client):
    assert client.get("/webhooks/rest/", headers=PROXIED).json() == {"status": "ok"}
    assert client.get("/", headers=PROXIED).status_code == 200
    assert client.get("/status").json()["model_file"] == "trips"
