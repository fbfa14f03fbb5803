import json
import re
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

import dimmi
from dimmi.dialogue.state import Offer
from dimmi_bikes import clock, web

TIMES = ("last_updated", "lastUpdatedOther", "last_reported")


class Double(ThreadingHTTPServer):
    """Stands in for any outside service. What it was not told to serve is a 404."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.routes, self.requests = f"http://127.0.0.1:{self.server_port}", {}, []

    def serve(self, path, answer, status=200, headers=None):
        """`answer` is JSON, bytes, or a function of the request. A `path` that ends in * is a prefix."""
        self.routes[path] = answer, status, headers or {}
        return self.url + path.removesuffix("*")

    def handle_error(self, request, client_address):
        pass  # Clients hang up on answers that are too slow or too large.


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, routes = urlsplit(self.path), self.server.routes
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(
            path=url.path, query=dict(parse_qsl(url.query)), headers=self.headers, body=body
        )
        self.server.requests.append(request)
        prefixed = (
            route for path, route in routes.items() if path[-1] == "*" and url.path.startswith(path[:-1])
        )
        answer, status, headers = routes.get(url.path) or next(prefixed, (b"", 404, {}))
        answer = answer(request) if callable(answer) else answer
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def _double():
    with Double() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def double(_double):
    _double.routes, _double.requests = {}, []
    web.forget()
    return _double


@pytest.fixture
def frozen(monkeypatch):
    """Stops the bike bot's clock at a POSIX time."""
    return lambda seconds: monkeypatch.setattr(clock, "now", lambda: seconds)


def seconds_of(value):
    return datetime.fromisoformat(value).timestamp() if isinstance(value, str) else value


def shifted(file, seconds):
    def shift(row):
        for key in row.keys() & TIMES:
            moved = int(seconds_of(row[key]) + seconds)
            row[key] = datetime.fromtimestamp(moved, UTC).isoformat() if isinstance(row[key], str) else moved
        return row

    return json.loads(json.dumps(file), object_hook=shift)


@pytest.fixture
def gbfs(double, frozen):
    """Serves files as a feed and gives its discovery URL: `gbfs("name", station_status={...}, ...)`.

    The clock stops at the status's time. With `live`, for another process, the files' times move to now instead.
    """

    def serve(name, live=False, **files):
        status = files.get("station_status") or files.get("vehicle_status") or files["free_bike_status"]
        at = seconds_of(status.get("last_updated") or status["lastUpdatedOther"])
        if live:
            files = {file: shifted(content, time.time() - at) for file, content in files.items()}
        else:
            frozen(at)
        listed = {"feeds": [{"name": f, "url": double.serve(f"/{name}/{f}.json", files[f])} for f in files]}
        discovery = {key: value for key, value in status.items() if key != "data"}
        discovery["data"] = listed if status.get("version") == "3.0" else {"nb": listed}
        return double.serve(f"/{name}/gbfs.json", discovery)

    return serve


@pytest.fixture
def recorded(data, gbfs):
    """As `gbfs`, for a recorded feed, or the specification's "v2.3" or "v3.0". Keywords replace its files."""

    def serve(name, live=False, **replaced):
        folder = data / "geo/gbfs" / ("spec-examples" if name in ("v2.3", "v3.0") else "feeds") / name
        wanted = "system_information station_information station_status vehicle_types vehicle_status free_bike_status"
        paths = (folder / f"{file}.json" for file in wanted.split())
        files = {path.stem: json.loads(path.read_bytes()) for path in paths if path.exists()}
        return gbfs(name, live, **files | replaced)

    return serve


class Town:
    """A bot, its users and the clock."""

    def __init__(self, runtime, frozen):
        self.runtime, self.frozen = runtime, frozen
        self.now = datetime.fromisoformat("2027-03-22T08:00+01:00").timestamp()  # A Monday.

    def say(self, text, intent=None, user="ada", conversation=None, language="en", **slots):
        def meaning(bot, state, message):
            given = (Offer(text, text, intent, slots=slots),) if intent else ()
            return replace(state, offers=(*given, *state.offers)), message

        content = (
            {"location": {"lat": text[0], "lon": text[1]}} if isinstance(text, tuple) else {"text": text}
        )
        message = dimmi.Message(conversation=conversation or user, user=user, language=language, **content)
        self.frozen(self.now)
        if intent and not self.runtime.store.read("bot", message.conversation).turns:
            self.runtime.send("bot", message.model_copy(update={"text": ""}), at=self.now)  # The greeting.
        self.answer = self.runtime.send("bot", message, at=self.now, prepare=meaning)
        assert self.answer.turn.outcome != "error"
        return shown(self.answer.turn)

    def search(self, point, intent="search_bike", **more):
        self.say(point, **more)
        return self.say("search", intent, **more)

    def wait(self, seconds, step=60):
        """What the bot says unasked."""
        said, end = [], self.now + seconds
        while self.now < end:
            self.now = min(self.now + step, end)
            self.frozen(self.now)
            said += self.runtime.send_due(self.now)
        return said


def shown(turn):
    return " ".join(reply.text for reply in turn.replies).replace("**", "").strip()


def names_only(block):
    return "intents:\n" + "".join(f"  {name}: []\n" for name in re.findall(r"(?m)^  (\w+):", block[0]))


@pytest.fixture
def open_town(tmp_path, frozen):
    def town(public_url=None, **settings):
        folder = dimmi.init(tmp_path / "bot", "bikes")
        for path in folder.rglob("*.yml"):
            text = re.sub(r"(?ms)^out_of_scope:.*?(?=^\w|\Z)", "", path.read_text(encoding="utf-8"))
            path.write_text(re.sub(r"(?ms)^intents:.*?(?=^\w|\Z)", names_only, text), encoding="utf-8")
        (folder / "settings.yml").write_text(json.dumps(settings))
        return Town(stack.enter_context(dimmi.Runtime(folder, public_url=public_url)), frozen)

    with ExitStack() as stack:
        yield town
