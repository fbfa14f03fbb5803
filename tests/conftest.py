import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

DATA = Path(os.environ.get("DIMMI_DATA", Path(__file__).parents[2] / "shared" / "data"))
LONGEST = ("bikes", "channels", "studio", "nlu", "server", "analytics", "authoring", "runtime", "importers")
"""These folders start first, so that both processes end at about the same time."""

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin on the other process's core.
# A shell starts a background job deaf to Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup`, a folder's tests run in one process, and so share its servers and trained models."""

    def folder_of(item):
        folder = os.path.relpath(item.path, Path(__file__).parent).partition(os.sep)[0]
        return "bikes" if folder == "cli" else folder  # The demo trains the bike bot too.

    for item in items:
        item.add_marker(pytest.mark.xdist_group(folder_of(item)))
    items.sort(key=lambda item: (*LONGEST, folder_of(item)).index(folder_of(item)))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Each process trains its own models. What is slow to get and cannot go stale comes from the user's cache."""
    from dimmi.files import cache_folder

    cache = tmp_path_factory.mktemp("cache")
    for shared in (cache_folder() / name for name in ("encoders", "programs", "towns")):
        shared.mkdir(parents=True, exist_ok=True)
        (cache / shared.name).symlink_to(shared)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIMMI_CACHE", str(cache))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets. CI must have it; elsewhere its tests skip."""
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no data sets at {DATA}; set DIMMI_DATA")
    return DATA


@pytest.fixture(scope="session")
def dimmi_cli():
    """Runs the real program: `dimmi_cli("parse", model, stdin="...")`. `code` is the exit status to expect."""

    def run(*arguments, stdin="", code=0, **options):
        command = [sys.executable, "-m", "dimmi", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == code, done.stderr
        assert code == 0 or "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def chromium():
    """The path of a browser. CI must have one; elsewhere its tests skip."""
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not browser:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on PATH")
    return browser


@pytest.fixture
def open_page(chromium):
    """Opens a file in a real Chromium at a phone's width. It must fit, fetch nothing, and run only its own script."""
    from playwright.sync_api import sync_playwright

    def open_file(path):
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("main script, img").count() == 0
        assert (requests, messages) == ([path.as_uri()], [])
        return page

    # For one test only: while Playwright runs, it holds the thread's event loop.
    with sync_playwright() as playwright:
        yield open_file


@pytest.fixture(scope="session")
def write_bot(tmp_path_factory):
    """Writes a bot's folder: `write_bot(yaml, {"actions.py": code}, name="shop")`."""

    def write(yaml, files=None, name="bot"):
        folder = tmp_path_factory.mktemp("bots") / name
        folder.mkdir()
        for file, text in {"bot.yml": yaml, **(files or {})}.items():
            (folder / file).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def postgresql():
    """The URL, less a database's name, of a throw-away PostgreSQL server on loopback."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--no-sync", "--auth=trust", "--username=dimmi", "--encoding=UTF8", "--no-locale")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield f"postgresql://dimmi@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty database. A test that takes it runs on both kinds."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/log.db"
    import sqlalchemy as sa

    location = f"{request.getfixturevalue('postgresql')}/postgres"
    url = sa.make_url(location).set(drivername="postgresql+pg8000")
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE")
        connection.exec_driver_sql("CREATE SCHEMA public")
    return location


@pytest.fixture(scope="session")
def eventually():
    """Gives a check's first true result: `eventually(lambda: ...)`."""

    def wait(check):
        deadline = time.monotonic() + 60
        while not (result := check()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return result

    return wait


@pytest.fixture(scope="session")
def serving(eventually):
    """Runs `dimmi serve`: `with serving(bots, database, *options, VARIABLE=...) as client`.

    The client has the server's `process`, and `log()` for what it has printed.
    """

    @contextmanager
    def serve(bots, database, *options, command="serve", **variables):
        command = [sys.executable, "-m", "dimmi", command, *bots, "--port", "0", "--db", database, *options]
        environment = os.environ | {"DIMMI_TOKEN": ""} | variables
        with (
            tempfile.NamedTemporaryFile() as errors,
            subprocess.Popen(command, env=environment, stderr=errors) as process,
        ):
            log = Path(errors.name).read_text
            try:
                eventually(lambda: "http://" in log() or process.poll() is not None)
                address = re.search(r"http://[^/]+", log())
                assert address, log()
                with httpx.Client(base_url=address[0], trust_env=False, timeout=60, verify=False) as client:
                    client.process, client.log = process, log
                    yield client
            finally:
                process.terminate()
            process.wait()
            assert "Exception in ASGI" not in log()
            assert "background job failed" not in log()

    return serve


@pytest.fixture
def write_log(tmp_path):
    """Writes JSON Lines. A line that is already a string goes in as it is."""

    def write(lines, name="log.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
        path.write_text(text, encoding="utf-8")
        return path

    return write
