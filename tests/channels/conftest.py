import itertools
from contextlib import ExitStack

import pytest
import yaml

from .doubles import DOUBLES, ENVIRONMENT

SHOP = """
    disclose: false
    welcome: {text: Welcome., buttons: [{label: Opening hours, text: styled}]}
    dialog:
      - {name: place, when: message.location, say: "At {{ message.location.latitude }}"}
      - {name: act, when: 'text[:4] == "act "', do: act, say: "Done: {{ text }}"}
      - {name: remind, when: text == "remind", do: remind, say: Noted.}
      - {name: forget, when: text == "forget me", do: forget, say: Forgotten.}
      - {name: long, when: text == "long", do: long}
      - {name: three, when: text == "three", say: [One, Two, Three]}
      - {name: where, when: text == "where", say: {text: "Where are you?", location: true}}
      - {name: picture, when: text == "picture", say: {text: Our shop, image: "https://shop.example/a.png"}}
      - name: styled
        when: text == "styled"
        say: "😀 **Open** *daily*, see [the map](https://shop.example/a_b_c?x=1&y=2) or `ask`"
        buttons: [{label: Our site, url: "https://shop.example"}, {label: Call, url: "tel:+39011"}, Thanks]
      - {name: echo, say: "**Said:** {{ text }}"}
"""
ACTIONS = """
    import pathlib, time
    import dimmi

    def act(call):
        '''"act FILE" notes its call in that file, and waits until the file is renamed.'''
        with (path := pathlib.Path(call.text[4:])).open("a") as calls:
            print(call.key, file=calls)
        while path.exists():
            time.sleep(0.02)

    def remind(call):
        return dimmi.Result(later=[dimmi.Later(seconds=1, replies=["Your table is ready."])])

    def forget(call):
        return dimmi.Result(forget=True)

    def long(call):
        text = " ".join(f"Sentence {n} has 😀 & more." for n in range(500))
        values = [*(f"{'è' * 40} {n}" for n in range(109)), "è" * 1100]
        buttons = [dimmi.Button(f"The station by the river, number {n}", v) for n, v in enumerate(values)]
        return dimmi.Result(replies=[dimmi.Reply(text, tuple(buttons))])
"""
FAST = {"rate": 1000, "chat_rate": 1000}

_users = itertools.count(390_000_001)


@pytest.fixture
def user():
    return next(_users)


@pytest.fixture(scope="session")
def shop(write_bot):
    return write_bot(SHOP, {"actions.py": ACTIONS}, "shop")


@pytest.fixture(scope="session")
def serve_shop(serving, shop, tmp_path_factory):
    """`with serve_shop(database, telegram={...}) as client` runs the real program with those channels."""

    def serve(database, *options, **channels):
        path = tmp_path_factory.mktemp("channels") / "channels.yml"
        path.write_text(yaml.safe_dump({"shop": channels}))
        return serving([shop], database, "--channels", path, *options, **ENVIRONMENT, NO_PROXY="127.0.0.1")

    return serve


@pytest.fixture(scope="session")
def doubles():
    with ExitStack() as stack:
        yield {name: stack.enter_context(kind()) for name, kind in DOUBLES.items()}


@pytest.fixture(scope="session")
def client(serve_shop, doubles, tmp_path_factory):
    """One server on every channel. Its log must hold no secret in the end."""
    channels = {name: double.settings | FAST for name, double in doubles.items()}
    channels["whatsapp"]["template"] = "reminder"
    channels["web"] = {"origins": "https://shop.example", "messages_per_minute": 20}
    database = tmp_path_factory.mktemp("channels") / "log.db"
    with serve_shop(database, **channels) as client:
        client.database = database
        yield client
        assert not [
            secret for secret in [*ENVIRONMENT.values(), "issued-", "Traceback"] if secret in client.log()
        ]


@pytest.fixture(params=DOUBLES)
def double(request, doubles):
    return doubles[request.param]


@pytest.fixture
def texts(eventually):
    """What a user has been shown, once the last of it is `last`."""

    def wait(double, user, last):
        eventually(lambda: any(last in message.text for message in double.to(user)))
        return [message.text.replace("*Said:*", "Said:") for message in double.to(user) if message.text]

    return wait
