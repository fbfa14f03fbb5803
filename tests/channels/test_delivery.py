"""Slow actions, crashes, several workers, and the platforms' rates."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest

from .conftest import FAST
from .doubles import SECRET, TOKEN, Slack, Telegram, WhatsApp


@pytest.mark.slow
def test_an_action_takes_6_seconds_and_slack_sends_the_event_again(client, doubles, user, tmp_path, texts):
    slack, calls = doubles["slack"], tmp_path / "calls"
    event = slack.text(user, f"act {calls}")
    assert slack.deliver(client, event).status_code == 200
    slack.say(client, -user, "meanwhile")
    assert texts(slack, -user, "meanwhile")
    for _ in range(2):
        time.sleep(3.2)
        assert slack.deliver(client, event).status_code == 200
    assert not slack.to(user)
    with closing(sqlite3.connect(client.database)) as connection:  # Its lease was renewed.
        assert (
            connection.execute("SELECT max(due) FROM lanes WHERE box = 'inbox'").fetchone()[0] > time.time()
        )
    calls.rename(tmp_path / "done")
    slack.say(client, user, "after")
    assert texts(slack, user, "after") == ["Welcome.", f"Done: act {calls}", "Said: after"]
    assert len((tmp_path / "done").read_text().split()) == 1
    assert not calls.exists()


def test_a_kill_between_acknowledgement_and_answer_loses_nothing(serve_shop, tmp_path, eventually, texts):
    database, calls = tmp_path / "log.db", tmp_path / "calls"
    with Slack() as slack:
        slack.failures["2"] = [None, None, *[(503, "")] * 99]
        with serve_shop(database, slack=slack.settings | FAST) as client:
            slack.say(client, 1, f"act {calls}")
            slack.say(client, 1, "next")
            slack.say(client, 2, "three")
            eventually(lambda: calls.exists() and calls.read_text() and len(slack.tries) > 2)
            assert client.get("/api/channels").json() == {"inbox": 2, "outbox": 1}
            client.process.kill()
        slack.failures.clear()
        with closing(sqlite3.connect(database)) as connection, connection:  # As if the leases had run out.
            connection.execute("UPDATE lanes SET due = due - 60")
            connection.execute("UPDATE conversations SET leased_until = 0")
        with serve_shop(database, slack=slack.settings | FAST):
            eventually(lambda: len(calls.read_text().split()) == 2)
            assert len(set(calls.rename(tmp_path / "done").read_text().split())) == 1
            assert texts(slack, 1, "next") == ["Welcome.", f"Done: act {calls}", "Said: next"]
            assert texts(slack, 2, "Three") == ["Welcome.", "One", "Two", "Three"]


def test_workers_share_the_order_the_rates_and_one_poller(serve_shop, database, texts, eventually):
    users, words = range(1, 7), [f"word {n}" for n in range(4)]
    with Telegram() as telegram, WhatsApp() as whatsapp:
        del telegram.settings["secret"]
        telegram.updates = [telegram.text(user, word) for word in words for user in users]
        channels = {
            "telegram": telegram.settings | FAST,
            "whatsapp": whatsapp.settings | {"rate": 25, "chat_rate": 5},
        }
        with serve_shop(database, "--workers", "2", **channels) as client, ThreadPoolExecutor(6) as pool:
            client.headers["Connection"] = "close"  # Each request may then reach either worker.
            began = time.time()

            def talk(user):
                for event in [whatsapp.text(user, word) for word in words]:
                    assert {whatsapp.deliver(client, event).status_code for _ in range(2)} == {200}

            list(pool.map(talk, users))
            for double in (telegram, whatsapp):
                for user in users:
                    assert texts(double, user, "word 3") == ["Welcome.", *(f"Said: {word}" for word in words)]
            eventually(lambda: not telegram.updates)
            assert telegram.deliver(client, telegram.text(1, "no webhook")).status_code == 403
    assert telegram.most_polling == 1
    assert all(message.time - began >= n / 25 for n, message in enumerate(whatsapp.shown))
    assert all(b.time - a.time >= 1 / 5 for user in users for a, b in pairwise(whatsapp.to(user)))


def test_telegram_is_given_its_webhook(serve_shop, tmp_path, eventually):
    with Telegram() as telegram:
        settings = telegram.settings | {"public_url": "https://bots.example/"}
        with serve_shop(tmp_path / "log.db", telegram=settings):
            [(method, asked)] = eventually(lambda: telegram.calls)
    assert (method, asked["url"]) == ("setWebhook", "https://bots.example/channels/shop/telegram")
    assert asked["secret_token"] == SECRET


def test_retry_after_holds_the_whole_account_back(client, doubles, user, texts, eventually):
    slack = doubles["slack"]
    slack.failures[str(user)] = [slack.throttled]
    slack.say(client, user, "first")
    refused = eventually(lambda: next((when for room, when in slack.tries if room == str(user)), None))
    with closing(sqlite3.connect(client.database)) as connection:
        eventually(lambda: connection.execute("SELECT 1 FROM lanes WHERE tries").fetchall() or slack.to(user))
    slack.say(client, -user, "another")
    texts(slack, -user, "another")
    assert slack.to(-user)[0].time >= refused + 1


def test_a_refused_image_goes_as_its_address(client, doubles, user, texts):
    telegram = doubles["telegram"]
    telegram.failures[str(user)] = [
        None,
        (400, {"ok": False, "description": "failed to get HTTP URL content"}),
    ]
    telegram.say(client, user, "picture")
    assert texts(telegram, user, "Our shop") == ["Welcome.", "https://shop.example/a.png", "Our shop"]


def test_a_user_who_blocked_the_bot_is_left_alone_until_they_write(client, doubles, user, texts, eventually):
    telegram = doubles["telegram"]
    blocked = {"ok": False, "error_code": 403, "description": "Forbidden: bot was blocked by the user"}
    telegram.failures[str(user)] = [(403, blocked)]
    telegram.say(client, user, "remind")
    eventually(lambda: "closed until its user writes" in client.log())
    assert [room for room, _ in telegram.tries].count(str(user)) == 1
    telegram.say(client, user, "back")
    assert texts(telegram, user, "back") == ["Said: back"]


def test_a_group_that_moved_gets_its_answer(client, doubles, user, texts):
    telegram, event = doubles["telegram"], doubles["telegram"].text(user, "@shop_bot hello")
    event["message"]["chat"] = {"id": -user, "type": "group"}
    telegram.failures[str(-user)] = [(400, {"ok": False, "parameters": {"migrate_to_chat_id": -100 * user}})]
    telegram.deliver(client, event)
    assert texts(telegram, -100 * user, "hello") == ["Welcome.", "Said: hello"]


def test_start_shows_the_welcome_once_and_its_buttons_work(client, doubles, user, texts, eventually):
    telegram = doubles["telegram"]
    telegram.say(client, user, "/start")
    texts(telegram, user, "Welcome.")
    telegram.deliver(client, telegram.press(user, telegram.to(user)[0].buttons["Opening hours"]))
    assert len(texts(telegram, user, "Open daily")) == 2
    eventually(lambda: ("answerCallbackQuery", {"callback_query_id": f"press {user}"}) in telegram.calls)


@pytest.mark.parametrize("double", ["messenger", "whatsapp"], indirect=True)
def test_a_message_older_than_the_window_is_dropped(client, double, user, texts):
    assert double.deliver(client, double.text(user, "old", age=86_500)).status_code == 200
    double.say(client, user, "new")
    assert texts(double, user, "new") == ["Welcome.", "Said: new"]


def test_after_24_hours_only_a_template_is_sent(client, doubles, user, tmp_path, eventually):
    messenger, whatsapp, calls = doubles["messenger"], doubles["whatsapp"], tmp_path / "calls"
    for double in (messenger, whatsapp):
        double.say(client, user, f"act {calls}")
    eventually(lambda: calls.exists() and len(calls.read_text().split()) == 2)
    with closing(sqlite3.connect(client.database, timeout=30)) as connection, connection:
        connection.execute("UPDATE chats SET time = time - 86401 WHERE address LIKE ?", [f"%{user}%"])
    calls.unlink()
    template = eventually(lambda: [message.body["template"] for message in whatsapp.to(user)])
    parameters = [{"type": "text", "text": f"Welcome. Done: act {calls}"}]
    assert template == [
        {
            "name": "reminder",
            "language": {"code": "en"},
            "components": [{"type": "body", "parameters": parameters}],
        }
    ]
    eventually(lambda: "more than 24 hours ago" in client.log())
    assert not messenger.to(user)


def test_a_token_that_a_platform_echoes_is_not_logged(client, doubles, user, texts):
    whatsapp = doubles["whatsapp"]
    whatsapp.failures[str(user)] = [
        (401, {"error": {"code": 190, "message": f"Malformed access token {TOKEN}"}})
    ]
    whatsapp.say(client, user, "hello")
    assert texts(whatsapp, user, "hello") == ["Welcome.", "Said: hello"]
    assert "code 190: Malformed access token [hidden]" in client.log()


def test_a_user_who_asks_to_be_forgotten_gets_the_reply_and_then_leaves_no_row(
    client, doubles, user, texts, eventually
):
    telegram = doubles["telegram"]
    telegram.say(client, user, "my secret")
    texts(telegram, user, "my secret")
    with closing(sqlite3.connect(client.database)) as connection:
        [conversation] = connection.execute(
            "SELECT conversation FROM turns WHERE text = 'my secret'"
        ).fetchone()
        telegram.say(client, user, "forget me")
        assert texts(telegram, user, "Forgotten.")
        assert "my secret" not in "".join(connection.iterdump())
        with connection:  # As if the minute had passed.
            connection.execute("UPDATE scheduled SET due = 0 WHERE conversation = ?", [conversation])
        eventually(lambda: conversation not in "".join(connection.iterdump()))
    telegram.say(client, user, "anew")
    assert texts(telegram, user, "anew")[-2:] == ["Welcome.", "Said: anew"]
