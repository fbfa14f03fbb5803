"""Tracked links and pictures."""

import pytest
from playwright.sync_api import sync_playwright

import dimmi

BOT = """
    disclose: false
    dialog:
      - {name: clicked, when: false, say: "You opened {{ slots.what }}."}
      - {do: offer, say: {text: Here., image: "{{ image }}", buttons: [{label: Open, url: "{{ link }}"}]}}
"""
ACTIONS = """
    import struct, zlib
    def on_load(folder):
        return b"\\x89PNG\\r\\n\\x1a\\n"
    def offer(call):
        link = call.link("https://shop.example/a?b=1&c=%C3%A8#d", "clicked", {"what": "the shop"})
        return {"link": link, "image": call.picture("draw_bar", call.text)}
    def draw_bar(width, signature):
        header = struct.pack(">2I5B", int(width), 1, 8, 0, 0, 0, 0)
        chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(bytes(int(width) + 1)), b"IEND"]
        return signature + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
"""
PUBLIC, SHOP = "https://bot.example", "https://shop.example/a?b=1&c=%C3%A8#d"
VISITOR = {"X-Forwarded-For": "203.0.113.7"}


@pytest.fixture(scope="module")
def folder(write_bot):
    return write_bot(BOT, {"actions.py": ACTIONS, "channels.txt": "bot: {web: {}}"})


@pytest.fixture(scope="module")
def client(serving, folder):
    with serving([folder], folder / "log.db", "--public-url", f"{PUBLIC}/") as client:
        yield client


def offered(client, user, text="30"):
    message = {"conversation": user, "user": user, "text": text}
    [reply] = client.post("/api/bots/bot/messages", json=message).json()["replies"]
    assert reply["image"].startswith(PUBLIC)
    return reply["buttons"][0]["url"].removeprefix(PUBLIC), reply["image"].removeprefix(PUBLIC)


def test_a_link_redirects_and_its_first_click_reaches_the_bot(client):
    link, _ = offered(client, "ada")
    for _ in range(2):
        response = client.get(link, headers=VISITOR)
        assert (response.status_code, response.headers["location"]) == (302, SHOP)
    [said] = client.get("/api/bots/bot/conversations/ada/scheduled?wait=30").json()
    assert said["replies"][0]["text"] == "You opened the shop."
    assert client.get("/api/bots/bot/conversations/ada/scheduled?after=2&wait=0.6").json() == []


def test_a_changed_link_leads_nowhere(client):
    link, _ = offered(client, "bob")
    path = link.partition("?")[0]
    changed = [
        link.replace("shop.example", "other.example"),
        f"{link}&to=//other.example",
        path,
        link.replace(path, path[:36]),
    ]
    assert [client.get(each).status_code for each in changed] == [404] * 4


def test_a_picture_is_drawn_when_fetched_and_goes_with_its_user(client, folder):
    link, image = offered(client, "eve")
    response = client.get(image, headers=VISITOR)
    assert (response.headers["content-type"], response.content[16:20]) == ("image/png", (30).to_bytes(4))
    assert client.get(offered(client, "eve", "not a width")[1]).status_code == 500
    dimmi.forget("eve", folder / "log.db")
    assert [client.get(image).status_code, client.get(link).headers["location"]] == [404, SHOP]
    assert client.get("/api/bots/bot/conversations/eve/scheduled?wait=0.6").json() == []


def test_without_a_public_address_links_are_plain_and_the_widget_shows_pictures(
    serving, folder, tmp_path, chromium
):
    with (
        serving([folder], tmp_path / "log.db", "--channels", folder / "channels.txt") as client,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"{client.base_url}/channels/bot/web")
        page.get_by_role("textbox").fill("30")
        page.keyboard.press("Enter")
        assert page.get_by_role("link", name="Open").get_attribute("href") == SHOP
        assert (
            page.get_by_role("img", name="Here.").evaluate("i => i.decode().then(() => i.naturalWidth)") == 30
        )
