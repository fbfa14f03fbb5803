"""A gateway and its cores, each a real process."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path

import httpx
import pytest
import yaml
from websockets.sync.client import connect

import dimmi
from dimmi.store.database import connect as open_database

from .conftest import FAST
from .doubles import ENVIRONMENT

TOKENS = {"DIMMI_TOKEN": "", "DIMMI_BOT_TOKENS": "shop=of-the-shop,other=of-another"}


@pytest.fixture
def start(tmp_path, eventually):
    """Runs the program until its log has some words. No log may end up with a secret or a traceback."""
    logs = []

    def run(*arguments, until, **variables):
        logs.append(log := tmp_path / f"{len(logs)}.log")
        command = [sys.executable, "-m", "dimmi", *map(str, arguments)]
        with log.open("w") as errors:
            process = subprocess.Popen(command, env=os.environ | variables, stderr=errors, cwd=tmp_path)
        stack.enter_context(process)
        stack.callback(process.terminate)
        process.log = log.read_text
        eventually(lambda: until in process.log() or process.poll() is not None)
        assert until in process.log()
        return process

    with ExitStack() as stack:
        yield run
    assert not [word for word in ("Traceback", "of-the-shop") for log in logs if word in log.read_text()]


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def public(port):
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False) as client:
        yield client


@pytest.fixture
def gateway(start, port, doubles, tmp_path):
    channels = {"telegram": doubles["telegram"].settings | FAST, "web": {}}
    (tmp_path / "channels.yml").write_text(yaml.safe_dump({"shop": channels}))
    command, variables = ("gateway", "channels.yml", "--port", port), TOKENS | ENVIRONMENT
    return lambda *options: start(*command, *options, until="Cores dial", NO_PROXY="127.0.0.1", **variables)


@pytest.fixture
def core(start, port, shop):
    def run(*options, bot=shop, token="of-the-shop", until="is connected"):
        address = f"ws://127.0.0.1:{port}"
        return start("serve", bot, "--gateway", address, *options, until=until, DIMMI_GATEWAY_TOKEN=token)

    return run


@pytest.fixture
def telegram(doubles):
    return doubles["telegram"]


def run_out(database, table, column):
    """Spares a test the seconds for which the leases of a dead process last."""
    engine = open_database(database)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE {table} SET {column} = 0 WHERE {column} > 0")
    engine.dispose()


def stored(database):
    with closing(sqlite3.connect(database)) as connection:
        return "\n".join(connection.iterdump())


@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)
def test_nothing_is_lost_or_doubled_when_either_side_is_killed(
    gateway, core, public, telegram, user, texts, eventually, tmp_path, database
):
    front, calls = gateway(), tmp_path / "calls"
    telegram.say(public, user, "early")
    back = core("--db", database)
    for text in (f"act {calls}", "late"):
        telegram.say(public, user, text)
    eventually(lambda: calls.exists() and calls.read_text())
    back.kill()
    run_out(database, "conversations", "leased_until")
    telegram.say(public, user, "remind")
    back = core("--db", database, "--workers", "2")
    keys = eventually(lambda: len(lines := calls.read_text().split()) == 2 and lines)
    assert keys[0] == keys[1]
    front.kill()  # The core finishes the turn, and has nobody to tell.
    front.wait()
    run_out(tmp_path / "gateway.db", "lanes", "due")
    calls.rename(tmp_path / "done")
    gateway()
    assert texts(telegram, user, "Your table")[1:] == [
        "Said: early",
        f"Done: act {calls}",
        "Said: late",
        "Noted.",
        "Your table is ready.",
    ]
    assert not calls.exists()
    assert [len(each["turns"]) for each in dimmi.export(database)] == [2 * 5]
    back.terminate()
    assert back.wait() == 0


@pytest.mark.slow
def test_twenty_deaths_of_the_core_under_load_lose_and_double_nothing(
    gateway, core, public, telegram, user, texts, tmp_path
):
    users, numbers = [user + n * 10**7 for n in range(1, 11)], range(100)
    gateway()
    for start in numbers[::5]:
        back = core()
        for number, each in product(range(start, start + 5), users):
            telegram.say(public, each, f"<{number}>")
        back.kill()
    core()
    for each in users:
        assert texts(telegram, each, "<99>") == ["Welcome.", *(f"Said: <{number}>" for number in numbers)]
    assert [len(each["turns"]) for each in dimmi.export(tmp_path / "dimmi.db")] == [2 * 100] * 10


@pytest.mark.slow
def test_scheduled_messages_and_erasures_wait_for_the_other_side(
    gateway, core, public, telegram, user, texts, eventually, tmp_path
):
    front, back = gateway(), core()
    here, there = tmp_path / "gateway.db", tmp_path / "dimmi.db"
    telegram.say(public, user + 10**6, "my first secret")
    telegram.say(public, user, "my second secret")
    telegram.say(public, user, "remind")
    texts(telegram, user, "Noted.")
    front.terminate()
    assert front.wait() == 0
    eventually(lambda: any("Your table" in str(each) for each in dimmi.export(there)))
    dimmi.forget(f"telegram:{user + 10**6}", there)
    assert "first secret" in stored(here)
    gateway()
    assert texts(telegram, user, "Your table").count("Your table is ready.") == 1
    eventually(lambda: "first secret" not in stored(here))

    back.terminate()
    assert back.wait() == 0
    dimmi.forget(f"telegram:{user}", here)
    assert "second secret" in stored(there)
    telegram.say(public, user, "anew")
    core()
    assert texts(telegram, user, "anew")[-2:] == ["Welcome.", "Said: anew"]
    assert "secret" not in (stored(here) + stored(there)).replace("secrets", "")


def test_a_conversation_stays_with_the_cores_of_its_first_language(gateway, core, write_bot, port, public):
    def reply(visitor, text, **hints):
        with connect(f"ws://127.0.0.1:{port}/channels/shop/web", proxy=None) as widget:
            widget.send(json.dumps({"type": "hello", "visitor": visitor * 32}))
            widget.send(json.dumps({"id": text, "text": text, **hints}))
            return next(
                found[1] for _ in range(9) if (found := re.search(rf"(\w+):\W+{text}", widget.recv(60)))
            )

    gateway("--language", "shop:it")
    italian = write_bot("{name: shop, dialog: [{say: 'Detto: {{ text }}'}]}")
    core(), core("--language", "it", "--db", "it.db", bot=italian)
    assert reply("a", "uno", locale="it-CH") == reply("a", "two", locale="en") == "Detto"
    assert reply("b", "trois", locale="fr") == reply("b", "quattro", locale="it") == "Said"
    assert [each["cores"] for each in public.get("/cores").json()] == [1, 1]


def test_a_core_needs_the_token_of_its_bot_and_the_database_of_its_peers(gateway, core):
    gateway()
    core(token="of-another", until="Check its address and DIMMI_GATEWAY_TOKEN")
    core("--db", "gateway.db", until="each need a database of their own")
    core()
    core("--db", "laptop.db", until="A core of shop with another database is connected")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_gateway_loads_no_model_and_a_core_opens_no_port(gateway, core):
    def listens(process):
        rows = [
            line.split()
            for kind in ("tcp", "tcp6")
            for line in Path(f"/proc/net/{kind}").read_text().splitlines()
        ]
        files = {str(file.resolve().name) for file in Path(f"/proc/{process.pid}/fd").iterdir()}
        return bool(files & {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"})

    front, back = gateway(), core()
    assert (listens(front), listens(back)) == (True, False)
    assert ["numpy" in Path(f"/proc/{each.pid}/maps").read_text() for each in (front, back)] == [False, True]


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("ws://chat.example", "in the clear"),
        ("chat.example", "such as wss://"),
        ("ws://localhost", "Set DIMMI_GATEWAY"),
    ],
)
def test_a_link_that_is_unsafe_or_incomplete_is_refused(shop, monkeypatch, address, why):
    monkeypatch.delenv("DIMMI_GATEWAY_TOKEN", raising=False)
    with pytest.raises(dimmi.DimmiError, match=why):
        dimmi.serve([shop], gateway=address)
