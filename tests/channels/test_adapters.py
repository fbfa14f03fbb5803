"""Each platform's own forms, against recorded payloads and the vendors' libraries."""

import json
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from dimmi.channels.accounts import CHANNELS
from dimmi.channels.platform import Address
from dimmi.turn import Button, Reply

from .doubles import ENVIRONMENT, SECRET, TOKEN

AIOGRAM = Path(__file__).parents[2] / ".venv/aiogram/bin/python"
HOSTILE = "<b>x</b> <!everyone> *a* _b_ `c` [d](https://e.example) &amp;"

RECORDED = {
    "telegram/message": {"text": "Ciao", "locale": "en"},
    "telegram/command_message": {"start": True, "locale": "en"},
    "telegram/location": {"location": {"latitude": 41.899977, "longitude": 12.501028}, "locale": "it"},
    "telegram/callback_query": {"button": "thedata", "locale": "it"},
    "telegram/callback_query_inaccessible_message": {"button": "thedata", "locale": "it"},
    "telegram/callback_query_without_message": {"button": "thedata", "locale": "it"},
    "slack/app-mention": {"text": "Test"},
    "slack/message-im": {"text": "hello hello"},
    "slack/block-actions-button": {"button": "Show Info"},
    "slack/block-actions-select": {"button": "greet"},
    "messenger/text": {"text": "What is Vercel?"},
    "messenger/postback": {"button": 'chat:{"a":"hello"}'},
    "messenger/quick-reply": {"button": "PAYLOAD_QUICK_REPLY"},
    "messenger/location-legacy": {"location": {"latitude": 12.34, "longitude": 43.21}},
    "whatsapp/message-text": {"text": "Body Text"},
    "whatsapp/message-unsupported": {"text": ""},
    "whatsapp/callback_button-button": {"button": "callback_data"},
    "whatsapp/callback_selection-callback": {"button": "callback_data"},
    "whatsapp/message-current_location": {"location": {"latitude": 12.25089, "longitude": 43.90539}},
    "whatsapp/message-chosen_location": {"location": {"latitude": 37.4611978, "longitude": -122.2164385}},
    "teams/personal-message": {"text": "Hey"},
    "teams/channel-mention": {"text": "Hey"},
    "teams/card-submit": {"button": "info"},
}
"""The other recorded payloads are no messages."""


@pytest.fixture
def adapters(doubles, monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    return {name: CHANNELS[name](**double.settings) for name, double in doubles.items()}


@pytest.fixture
def recorded(data):
    folder = data / "geo/webhooks"
    return {
        f"{path.parent.name}/{path.stem}": json.loads(path.read_bytes()) for path in folder.glob("*/*.json")
    }


@pytest.fixture
def bodies(client, user, texts):
    """What a platform is sent for some texts, less the welcome."""

    def say(double, *words):
        for text in ("hello", *words, "the end"):
            double.say(client, user, text)
        texts(double, user, "the end")
        shown = double.to(user)
        return [
            message.body for message in shown[[("hello" in each.text) for each in shown].index(True) + 1 : -1]
        ]

    return say


def test_recorded_payloads_are_read(adapters, recorded):
    read = {}
    for name, payload in recorded.items():
        adapter = adapters[name.partition("/")[0]]
        for heard in filter(None, map(adapter.hear, adapter.events(payload))):
            read[name] = heard.content.model_dump(exclude_defaults=True)
    assert read == RECORDED


def test_a_slack_mention_is_answered_in_its_thread_and_a_press_there_goes_on(
    client, doubles, recorded, texts
):
    slack = doubles["slack"]
    for name in ("app-mention", "block-actions-button"):
        assert slack.deliver(client, recorded[f"slack/{name}"]).status_code == 200
    assert texts(slack, "C00FAKECHAN1", "Info") == ["Welcome.", "Said: Test", "Said: Show Info"]
    assert {message.body["thread_ts"] for message in slack.to("C00FAKECHAN1")} == {"1767326125.870439"}


def test_slack_does_not_make_the_bot_answer_itself(adapters, doubles):
    for more in ({"bot_id": "B1"}, {"subtype": "message_changed"}, {"channel_type": "channel"}):
        event = doubles["slack"].text(1, "hello")
        event["event"] |= more
        assert adapters["slack"].hear(event) is None


def test_slack_gives_addresses_back_as_they_were_typed(adapters, doubles):
    event = doubles["slack"].text(1, "")
    event["event"]["text"] = "<mailto:a@b.it|a@b.it> &amp;lt; <https://b.it/?a=1&amp;b=2>"
    assert adapters["slack"].hear(event).content.text == "a@b.it &lt; https://b.it/?a=1&b=2"


def test_handshakes_are_answered_and_an_old_slack_signature_is_not(client, doubles):
    slack, body = doubles["slack"], b'{"type": "url_verification", "challenge": "abc"}'
    assert client.post(slack.path, content=body, headers=slack.signed(body, SECRET)).text == "abc"
    assert (
        client.post(slack.path, content=body, headers=slack.signed(body, SECRET, age=310)).status_code == 403
    )
    asked = {"hub.mode": "subscribe", "hub.challenge": "42", "hub.verify_token": SECRET}
    for meta in (doubles["messenger"], doubles["whatsapp"]):
        assert client.get(meta.path, params=asked).text == "42"
        assert client.get(meta.path, params=asked | {"hub.verify_token": "no"}).status_code == 403
        assert client.post(meta.path, params=asked, json=meta.text(1, "unsigned")).status_code == 403


def test_a_batch_is_read_whole_past_a_broken_event(client, doubles, user, texts):
    messenger = doubles["messenger"]
    entries = [messenger.text(user, text)["entry"][0] for text in ("one", "broken", "two")]
    del entries[1]["messaging"][0]["sender"]
    assert messenger.deliver(client, {"object": "page", "entry": entries}).status_code == 200
    assert texts(messenger, user, "two") == ["Welcome.", "Said: one", "Said: two"]


def test_a_whatsapp_user_without_a_phone_number_is_answered(client, doubles, user, texts):
    whatsapp, event = doubles["whatsapp"], doubles["whatsapp"].text(user, "hello")
    value = event["entry"][0]["changes"][0]["value"]
    del value["messages"][0]["from"]
    value["contacts"] = [{"user_id": f"IT.{user}"}]
    whatsapp.deliver(client, event)
    assert texts(whatsapp, f"IT.{user}", "hello")
    assert "to" not in whatsapp.to(f"IT.{user}")[0].body


def test_teams_takes_only_a_token_made_for_this_bot_and_this_service(client, doubles, user):
    teams = doubles["teams"]

    def status(event, **claims):
        return client.post(teams.path, json=event, headers=teams.signed(b"", SECRET, **claims)).status_code

    event = teams.text(user, "hello")
    wrongs = [{"aud": "other"}, {"iss": "https://other.example"}, {"exp": time.time() - 400}, {"kid": "two"}]
    assert [status(event, **claims) for claims in [*wrongs, {"serviceurl": None}]] == [403] * 5
    assert status(event | {"serviceUrl": f"{teams.url}/elsewhere/"}) == 403
    assert status(event | {"channelId": "webchat"}) == 403
    assert status(event, exp=time.time() - 200) == 200


def test_teams_keeps_its_token_until_it_is_refused(client, doubles, user, texts):
    teams = doubles["teams"]
    teams.say(client, user, "one")
    texts(teams, user, "one")
    teams.tokens.clear()
    teams.say(client, user, "three")
    texts(teams, user, "Three")
    assert len(teams.tokens) == 1


def test_telegram_gets_styles_beside_the_text(bodies, doubles):
    styled, echo, where = bodies(doubles["telegram"], "styled", HOSTILE, "where")
    assert styled["text"] == "😀 Open daily, see the map or ask\n\nCall: +39011"
    assert styled["entities"] == [
        {"type": "bold", "offset": 3, "length": 4},
        {"type": "italic", "offset": 8, "length": 5},
        {"type": "text_link", "offset": 19, "length": 7, "url": "https://shop.example/a_b_c?x=1&y=2"},
        {"type": "code", "offset": 30, "length": 3},
    ]
    assert (echo["text"], echo["entities"]) == (
        f"Said: {HOSTILE}",
        [{"type": "bold", "offset": 0, "length": 5}],
    )
    assert "parse_mode" not in echo
    assert where["reply_markup"]["keyboard"][0][0]["request_location"]


def test_slack_gets_rich_text(bodies, doubles):
    styled, echo = (
        body["blocks"][0]["elements"][0]["elements"] for body in bodies(doubles["slack"], "styled", HOSTILE)
    )
    assert {"type": "link", "url": "https://shop.example/a_b_c?x=1&y=2", "text": "the map"} in styled
    assert echo == [
        {"type": "text", "text": "Said:", "style": {"bold": True}},
        {"type": "text", "text": f" {HOSTILE}"},
    ]


def test_messenger_gets_bare_text(bodies, doubles):
    styled, where = (body["message"] for body in bodies(doubles["messenger"], "styled", "where"))
    assert styled["attachment"]["payload"] == {
        "template_type": "button",
        "text": "😀 Open daily, see the map (https://shop.example/a_b_c?x=1&y=2) or ask\n\nCall: +39011",
        "buttons": [
            {"type": "web_url", "title": "Our site", "url": "https://shop.example"},
            {"type": "postback", "title": "Thanks", "payload": "Thanks"},
        ],
    }
    assert where == {"text": "Where are you?"}


def test_whatsapp_gets_its_own_signs_and_none_of_a_users(bodies, doubles):
    styled, echo = bodies(doubles["whatsapp"], "styled", "*a* _b_ a_b_c@d.it 2*3*4 https://e.it/_f_")
    assert styled["interactive"]["body"]["text"] == (
        "😀 *Open* _daily_, see the map (https://shop.example/a_b_c?x=1&y=2) or `ask`\n\n"
        "Our site: https://shop.example\nCall: +39011"
    )
    assert echo["text"]["body"] == "*Said:* ∗a∗ ˍbˍ a_b_c@d.it 2*3*4 https://e.it/_f_"


def test_whatsapp_is_sent_what_pywa_would_send(adapters):
    from pywa import WhatsApp, types

    theirs = []

    def record(request):
        theirs.append(json.loads(request.content))
        return httpx.Response(
            200, json={"contacts": [{"input": "39", "wa_id": "39"}], "messages": [{"id": "1"}]}
        )

    pywa = WhatsApp("77", TOKEN, session=httpx.Client(transport=httpx.MockTransport(record)))
    rows = [types.SectionRow(title, title.lower()) for title in "ABCD"]
    pywa.send_message("39", "Pick", buttons=[types.Button("A", "a")])
    pywa.send_message("39", "Pick", buttons=types.SectionList("Choose", [types.Section(None, rows)]))
    pywa.request_location("39", "Where?")
    pywa.send_image("39", "https://shop.example/a.png")
    buttons = tuple(Button(title, title.lower()) for title in "ABCD")
    replies = [Reply("Pick", buttons[:1]), Reply("Pick", buttons), Reply("Where?", location=True)]
    replies.append(Reply("", image="https://shop.example/a.png"))
    ours = [
        part.body for reply in replies for part in adapters["whatsapp"].fit(reply, Address("39", None, {}))
    ]
    for body in theirs:
        for section in body.get("interactive", {}).get("action", {}).get("sections", ()):
            del section["title"]  # Needed only with several sections.
    assert ours == [{"type": body["type"], body["type"]: body[body["type"]]} for body in theirs]


def test_teams_gets_activities_that_microsofts_models_read(bodies, doubles):
    from microsoft_agents.activity import Activity

    sent = bodies(doubles["teams"], "styled", HOSTILE, "picture")
    styled, card, echo, *_ = activities = [Activity.model_validate(body) for body in sent]
    assert [each.model_dump(by_alias=True, exclude_none=True) for each in activities] == sent
    assert '<b>Open</b> <i>daily</i>, see <a href="https://shop.example/a_b_c?x=1&amp;y=2">' in styled.text
    assert [action["title"] for action in card.attachments[0].content["body"][0]["actions"]] == [
        "Our site",
        "Thanks",
    ]
    assert (echo.text_format, echo.text[:33]) == ("xml", "<b>Said:</b> &lt;b&gt;x&lt;/b&gt;")


@pytest.mark.slow
@pytest.mark.skipif(not AIOGRAM.exists(), reason="`make test-slow` installs aiogram")
def test_telegram_is_sent_only_fields_that_aiogram_knows(bodies, doubles):
    bodies(doubles["telegram"], "styled", "where", "picture", "long")
    check = """if True:
        import json, sys, aiogram.methods, pydantic
        def unknown(value):
            if isinstance(value, pydantic.BaseModel):
                return [*value.model_extra, *unknown([each for _, each in value])]
            return [name for each in value for name in unknown(each)] if isinstance(value, list) else []
        for method, body in json.load(sys.stdin):
            print(method, *unknown(getattr(aiogram.methods, method[0].upper() + method[1:])(**body)))
    """
    calls = json.dumps(doubles["telegram"].calls)
    printed = subprocess.run([AIOGRAM, "-c", check], input=calls, capture_output=True, text=True, check=True)
    assert set(printed.stdout.splitlines()) - {"answerCallbackQuery"} == {"sendMessage", "sendPhoto"}
