"""What holds on every platform, through the real program."""

import re

import dimmi

from .doubles import SECRET


def turns_of(client, text):
    """The logged conversation in which a user said this."""
    return next(
        each for each in dimmi.export(client.database) if any(t["text"] == text for t in each["turns"])
    )


def test_a_message_is_answered_once_however_often_it_comes(client, double, user, texts):
    event = double.text(user, f"hello {user}")
    assert [double.deliver(client, event).status_code for _ in range(3)] == [200] * 3
    double.say(client, user, "bye")
    assert texts(double, user, "bye") == ["Welcome.", f"Said: hello {user}", "Said: bye"]
    logged = turns_of(client, f"hello {user}")
    assert logged["turns"][0]["channel"] == double.path.rpartition("/")[2]
    assert str(user) not in logged["conversation"] + logged["user"]


def test_a_forged_message_is_refused(client, double, user, texts):
    assert double.deliver(client, double.text(user, "forged"), forged=True).status_code == 403
    assert client.post(double.path, json=double.text(user, "unsigned")).status_code == 403
    assert client.get(double.path).status_code == 403
    double.say(client, user, "real")
    assert texts(double, user, "real") == ["Welcome.", "Said: real"]


def test_signed_nonsense_is_no_error_of_the_server(client, double, user):
    event = double.text(user, "x")
    bodies = [b"", "è".encode(), b"[]", b"null", b"{}", b"[" * 100_000]
    assert all(
        client.post(double.path, content=b, headers=double.signed(b, SECRET)).status_code < 500
        for b in bodies
    )
    assert all(double.deliver(client, event | {key: 5}).status_code < 500 for key in event)
    assert client.post(double.path, content=b" " * 300_000).status_code == 413


def test_odd_characters_and_a_pasted_book_get_an_answer(client, double, user, texts):
    double.say(client, user, "nul \0 half \ud83d")
    double.say(client, user, "page " * 3000)
    double.say(client, user, "end")
    assert "".join(texts(double, user, "end")).count("page") == 2000


def test_a_long_reply_with_many_long_buttons_arrives_whole_and_its_buttons_work(
    client, double, user, texts, eventually
):
    double.say(client, user, "long")
    label = eventually(
        lambda: next(
            (each for m in double.to(user) for each in m.buttons if re.search(r"^110\.|109$", each)), None
        )
    )
    buttons = {label: value for message in double.to(user) for label, value in message.buttons.items()}
    double.deliver(client, double.press(user, buttons[label]))
    shown = texts(double, user, "Said:")
    assert re.findall(r"Sentence (\d+) has 😀 & more\.", "|".join(shown)) == [str(n) for n in range(500)]
    assert len(buttons) == 111
    assert shown[-1] == "Said: The station by the river, number 109"
    assert not double.refused


def test_a_reaction_is_feedback_on_the_turn_that_it_is_about(client, double, user, texts):
    double.say(client, user, f"first {user}")
    double.say(client, user, "second")
    texts(double, user, "second")
    first = next(message for message in double.to(user) if "first" in message.text)
    double.deliver(client, double.dislike(user, first.id))
    double.say(client, user, "third")
    texts(double, user, "third")
    assert [turn["feedback"] for turn in turns_of(client, f"first {user}")["turns"][1::2]] == [-1, None, None]


def test_replies_keep_their_order_through_429_and_500_and_a_cut_connection(client, doubles, user, texts):
    for double in doubles.values():
        failures = [None, double.throttled, None, (500, "<html>Oops</html>"), None, (None, "")]
        double.failures[str(user)] = failures
        double.say(client, user, "three")
        double.say(client, user, "after")
    for name, double in doubles.items():
        assert texts(double, user, "after") == ["Welcome.", "One", "Two", "Three", "Said: after"], name
        tries = [when for room, when in double.tries if room == str(user)]
        assert tries[2] - tries[1] >= 1, name


def test_a_scheduled_message_reaches_its_user(client, doubles, user, texts):
    for double in doubles.values():
        double.say(client, user, "remind")
    for double in doubles.values():
        assert texts(double, user, "table")[-2:] == ["Noted.", "Your table is ready."]


def test_a_forgotten_user_is_in_no_table(client, doubles, user, texts, eventually):
    doubles["whatsapp"].say(client, user, f"private {user}")
    texts(doubles["whatsapp"], user, "private")
    eventually(lambda: not any(client.get("/api/channels").json().values()))
    assert dimmi.forget(f"whatsapp:{user}", client.database).keys() >= {"chats", "letters", "lanes", "turns"}
    assert not [
        path for path in client.database.parent.glob("log.db*") if str(user).encode() in path.read_bytes()
    ]
