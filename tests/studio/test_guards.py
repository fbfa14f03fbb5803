import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

import dimmi
from dimmi.studio.app import PAGES

TOKEN, LIMITED = "the-token-of-the-server", "a-token-for-one-bot-only"
ROUTES = [(min(route.methods), route.path) for page in PAGES for route in page.router.routes]
REMIND = """
import dimmi

def remind(call):
    return dimmi.Result(later=[dimmi.Later(replies="A reminder.")])
"""
PAGE = {"Accept": "text/html"}


@contextmanager
def site(answer):
    """A second server on loopback. `answer(handler)` gives a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response_only(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def mounted(serving, write_bot, tmp_path_factory):
    bot = write_bot(
        "encoder: none\ndialog: [{name: all, do: remind, say: Heard.}]",
        {"actions.py": REMIND},
        name="private",
    )
    tokens = {"DIMMI_TOKEN": TOKEN, "DIMMI_BOT_TOKENS": f"private={LIMITED}"}
    with serving(
        [bot], tmp_path_factory.mktemp("db") / "log.db", "--studio", "--workers=2", **tokens
    ) as client:
        client.headers["X-Dimmi-Studio"] = "1"
        yield client


def test_a_studio_also_has_health_and_the_bots_api(studio):
    assert studio.get("/health").json() == {"status": "ok"}
    answer = studio.post("/api/bots/support/messages", json={"conversation": "api", "text": "hello"})
    assert answer.json()["intent"] == "greet"
    assert studio.get("/", params={"bot": "suport"}, headers=PAGE).status_code == 404


@pytest.mark.parametrize("header", [{"Host": "rebound.example"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_no_route_answers_under_another_name_or_through_a_proxy(studio, header):
    answers = [studio.request(method, path, headers=PAGE | header) for method, path in ROUTES]
    assert {answer.status_code for answer in answers} == {403}
    assert not any("support" in answer.text for answer in answers)


def test_half_an_emoji_is_refused(studio):
    body, kind = r'{"refused": {"greet": "\ud83d"}}', {"Content-Type": "application/json"}
    assert studio.post("/try/graph", content=body, headers=kind).status_code == 422


def test_no_route_takes_a_post_without_the_studios_header(studio):
    posts = [httpx.post(studio.url + path, trust_env=False, verify=False) for m, path in ROUTES if m != "GET"]
    assert {answer.status_code for answer in posts} == {403}


def test_another_site_can_neither_drive_nor_read_nor_frame_the_studio(studio, page):
    attempt = """async (studio) => {
      const body = JSON.stringify({conversation: "forged", text: "hello"}), read = [];
      for (const path of ["/try/say", "/api/bots/support/messages"])
        for (const options of [
          {mode: "no-cors", body: new Blob([body])},
          {body, headers: {"Content-Type": "application/json", "X-Dimmi-Studio": "1"}},
        ]) await fetch(studio + path, {method: "POST", ...options}).then((r) => r.ok && read.push(path), () => {});
      await fetch(studio).then(() => read.push("/"), () => {});
      const frame = Object.assign(document.createElement("iframe"), {src: studio});
      await new Promise((loaded) => (frame.onload = loaded, document.body.append(frame)));
      return read;
    }"""
    html = f'<a href="{studio.url}">studio</a>'.encode()
    with (
        site(lambda _: (200, [("Content-Type", "text/html")], html)) as other,
        page.context.new_page() as tab,
    ):
        tab.goto(other)
        assert tab.evaluate(attempt, studio.url) == []
        assert tab.frames[1].locator(".topbar").count() == 0
        assert "forged" not in {each["conversation"] for each in dimmi.export(studio.database)}
        tab.get_by_role("link").click()
        expect(tab.get_by_label("Message", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Cookie": "dimmi_studio=9999999999.00"}, 401),
        ({"Authorization": f"Bearer {LIMITED}"}, 403),
    ],
)
def test_a_mounted_studio_needs_the_servers_own_token_even_on_loopback(mounted, headers, status):
    answers = [mounted.request(method, f"/studio{path}", headers=PAGE | headers) for method, path in ROUTES]
    assert {answer.status_code for answer in answers} == {status}
    assert not any("private" in answer.text for answer in answers)


def test_a_browser_signs_in_under_a_prefix_with_two_workers(mounted, page):
    def proxy(request):
        if not request.path.startswith("/tools/bots/"):
            return 404, [], b""
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        address = f"{mounted.base_url}{request.path.removeprefix('/tools/bots')}"
        answer = httpx.request(
            request.command,
            address,
            headers=dict(request.headers),
            content=body,
            trust_env=False,
            verify=False,
        )
        return answer.status_code, answer.headers.multi_items(), answer.content

    with site(proxy) as outside:
        page.goto(f"{outside}/tools/bots/studio")
        page.get_by_label("DIMMI_TOKEN").fill(LIMITED)
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text("not this server's")
        page.get_by_label("DIMMI_TOKEN").fill(TOKEN)
        page.keyboard.press("Enter")
        page.locator("#canvas .node").wait_for()
        page.get_by_label("Message", exact=True).fill("hello")
        page.keyboard.press("Enter")
        expect(page.locator(".turn")).to_contain_text(["Heard.", "A reminder."])
        [cookie] = page.context.cookies()
        assert (cookie["path"], cookie["httpOnly"]) == ("/tools/bots/studio", True)
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_server_without_a_token_refuses_to_mount_the_studio(monkeypatch):
    monkeypatch.delenv("DIMMI_TOKEN", raising=False)
    with pytest.raises(dimmi.DimmiError, match="--studio needs a token"):
        dimmi.serve(["bot"], studio=True)


def test_the_studio_is_a_function_of_the_package(tmp_path):
    with pytest.raises(dimmi.DimmiError, match="not a bot"):
        dimmi.open_studio(tmp_path, port=0)
