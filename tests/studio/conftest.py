from urllib.parse import urlsplit

import pytest

import dimmi

BOTS = ("support", "inbox", "logged")
"""Copies of the support bot: one for the tests of each page, which may edit it."""


@pytest.fixture(scope="session")
def studio(tmp_path_factory, serving):
    """A client of one `dimmi studio`, with its `url`, `database` and `folders` by bot."""
    root = tmp_path_factory.mktemp("studio")
    folders = {name: root / name for name in BOTS}
    for folder in folders.values():
        dimmi.init(folder)
    with serving(folders.values(), root / "log.db", command="studio") as client:
        client.headers["X-Dimmi-Studio"] = "1"
        client.url, client.database, client.folders = str(client.base_url), root / "log.db", folders
        yield client


@pytest.fixture(scope="module")
def browser(chromium):
    """Not for the whole session: while Playwright runs, it holds the thread's event loop."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, studio):
    """A tab for `page.goto("inbox?bot=inbox")`. It may reach no other host, break no policy and open no alert."""
    with browser.new_context(base_url=studio.url, viewport={"width": 1360, "height": 850}) as context:
        tab, faults = context.new_page(), []
        tab.set_default_timeout(30_000)
        tab.on("request", lambda r: urlsplit(r.url).hostname in (None, "127.0.0.1") or faults.append(r.url))
        tab.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        tab.on("pageerror", lambda error: error.name != "Error" and faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield tab
        assert faults == []


@pytest.fixture(scope="session")
def hostile():
    """Text that would make an element with the id "owned", or fill a template, wherever it was not kept as text."""
    return """"'></textarea></title></script><img id=owned src=x onerror=alert(1)> {{ 7*7 }} 👩‍👩‍👧"""
