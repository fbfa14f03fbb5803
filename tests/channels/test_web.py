"""The widget's socket, and the widget itself in a browser."""

import json
import secrets
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets import ConnectionClosed
from websockets.sync.client import connect

import dimmi


@pytest.fixture
def visitor():
    return secrets.token_hex(24)


@contextmanager
def visit(client, visitor, after=0, **options):
    with connect(
        str(client.base_url.copy_with(scheme="ws", path="/channels/shop/web")), proxy=None, **options
    ) as socket:
        socket.send(json.dumps({"type": "hello", "visitor": visitor, "after": after}))
        yield socket


def frame(socket):
    return json.loads(socket.recv(30))


def until(socket, last):
    """The items that come, up to the answer that holds `last`."""
    items = []
    while not any(last in reply["text"] for item in items for reply in item.get("replies", ())):
        items += frame(socket)["items"]
    return items


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        until(socket, "never said")
    return closed.value.rcvd.code


def test_a_visitor_who_comes_back_gets_what_they_missed_and_no_second_answer(client, visitor):
    with visit(client, visitor) as socket:
        socket.send('{"id": "a", "text": "one", "time_zone": "Mars/Olympus"}')
        seen = until(socket, "one")
        socket.send('{"id": "b", "text": "remind"}')
        until(socket, "Noted")
    with visit(client, visitor, after=seen[-1]["number"]) as socket:
        socket.send('{"id": "b", "text": "remind"}')
        missed = until(socket, "table")
    assert missed[0]["said"] == {"id": "b", "text": "remind"}
    assert [item["replies"][0]["text"] for item in missed[1:]] == ["Noted.", "Your table is ready."]


def test_a_visitor_reads_and_writes_only_their_own_conversation(client, visitor):
    with visit(client, visitor) as own, visit(client, visitor[::-1]) as other:
        own.send(json.dumps({"id": "a", "text": f"private {visitor[:8]}"}))
        until(own, "private")
        [logged] = [each for each in dimmi.export(client.database) if visitor[:8] in str(each)]
        assert frame(other) == {"type": "items", "items": []}
        for field in (
            {"conversation": logged["conversation"]},
            {"user": "x"},
            {"variables": {"admin": True}},
        ):
            other.send(json.dumps({"id": "a", "text": "hello", **field}))
            assert frame(other)["type"] == "refused"
        other.send('{"id": "a", "feedback": -1, "turn": 1}')
        other.send('{"id": "b", "text": "hello"}')
        assert "private" not in str(until(other, "hello"))
    with visit(client, logged["conversation"].removeprefix("web:")) as guesser:
        assert frame(guesser)["items"] == []
    assert logged in dimmi.export(client.database)
    assert not [
        path for path in client.database.parent.glob("log.db*") if visitor.encode() in path.read_bytes()
    ]


def test_only_listed_sites_may_connect(client, visitor):
    with visit(client, visitor, origin="https://shop.example") as socket:
        assert frame(socket)["type"] == "items"
    url = str(client.base_url.copy_with(scheme="ws", path="/channels/shop/web"))
    with connect(url, proxy=None, origin="https://other.example") as socket:
        assert close_code(socket) == 4403


def test_too_much_and_too_often_are_refused(client, visitor):
    with visit(client, "guessable") as socket:
        assert close_code(socket) == 4400
    for nonsense in (b"bytes", "{", "[]", "[" * 100_000):
        with visit(client, visitor) as socket:
            socket.send(nonsense)
            assert close_code(socket) == 4400
    with visit(client, visitor) as socket:
        frame(socket)
        socket.send(json.dumps({"id": "long", "text": "x" * 10_001}))
        assert frame(socket)["detail"] == "text: String should have at most 10000 characters"
        for n in range(20):
            socket.send(json.dumps({"id": str(n), "text": "again"}))
        socket.send('{"type": "ping"}')
        assert close_code(socket) == 4429


@pytest.fixture
def site(tmp_path):
    """Another origin, whose folder is `tmp_path`."""
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with HTTPServer(("127.0.0.1", 0), partial(handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_visitor_chats_by_keyboard_on_a_phone_through_a_restart(serve_shop, site, chromium, tmp_path):
    database, web, errors = tmp_path / "log.db", {"origins": [site]}, []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 360, "height": 700},
            geolocation={"latitude": 45.07, "longitude": 7.69},
            permissions=["geolocation"],
        )
        page.on("pageerror", lambda error: errors.append(error))
        log, shows = (
            page.get_by_role("log"),
            partial(expect(page.get_by_role("log")).to_contain_text, timeout=30_000),
        )

        def write(text):
            page.get_by_role("textbox").fill(text)
            page.keyboard.press("Enter")

        with serve_shop(database, web=web) as client:
            port = client.base_url.port
            policy = f"default-src 127.0.0.1:{port} ws://127.0.0.1:{port}; require-trusted-types-for 'script'"
            (tmp_path / "index.html").write_text(
                f'<!doctype html><html lang="en"><meta http-equiv="Content-Security-Policy" content="{policy}">'
                f'<script src="http://127.0.0.1:{port}/channels/shop/widget.js" data-title="Shop"></script>'
            )
            page.goto(site)
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            assert page.get_by_role("dialog", name="Shop").is_visible()
            expect(page.get_by_role("textbox")).to_be_focused()
            page.get_by_role("button", name="Opening hours").click()
            expect(log.get_by_role("link", name="the map")).to_have_attribute(
                "href", "https://shop.example/a_b_c?x=1&y=2"
            )
            page.get_by_role("button", name="Bad answer").click()
            write("where")
            page.get_by_role("button", name="Share my location").click()
            shows("At 45.07")
            write("<img src=x> **b** " + "w" * 300)
            shows("Said: <img src=x> **b** www")
            assert page.locator(".scroll").evaluate("node => node.scrollWidth") == 360
        expect(page.get_by_role("status")).to_contain_text("Reconnecting")
        write("while away")
        with serve_shop(database, "--port", str(port), web=web):
            shows("Said: while away")
            before = log.inner_text()
            page.reload()
            page.get_by_role("button", name="Open the chat").click()
            shows("Said: while away")
            assert log.inner_text() == before
            assert (before.count("Welcome."), before.count("while away"), log.locator("img").count()) == (
                1,
                2,
                0,
            )
            assert page.get_by_role("button", name="Bad answer", pressed=True).count() == 1
            page.keyboard.press("Escape")
            expect(page.get_by_role("button", name="Open the chat")).to_be_focused()
    assert [turn["feedback"] for turn in next(dimmi.export(database))["turns"][1::2]] == [-1, *[None] * 4]
    assert not errors
