import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

PARKING = ("where can I park my zeppelin", "can I park my zeppelin there", "is there room to park a zeppelin")


@pytest.fixture(scope="module")
def logged(studio, hostile):
    def say(conversation, *texts):
        for text in texts:
            body = {"conversation": conversation, "text": text}
            studio.post("/api/bots/logged/messages", json=body).raise_for_status()

    say("calm", "when are you open")
    for number, text in enumerate(PARKING):
        say(f"park-{number}", text)
    say("odd", hostile, hostile)
    with closing(sqlite3.connect(studio.database)) as database, database:
        database.execute("UPDATE turns SET outcome = 'fallback', confidence = 0 WHERE text LIKE '%zeppelin%'")
        database.execute(
            "UPDATE turns SET conversation = ?1, intent = ?1, channel = ?1, feedback = -1"
            " WHERE bot = 'logged' AND conversation = 'odd'",
            [hostile],
        )
    studio.get("/fleet")  # Which is all that it takes to start the analysis.


def test_judges_search_and_label_by_keyboard(page, logged, hostile):
    page.goto("conversations?bot=logged")
    expect(page.locator("#total")).to_have_text("5 conversations")
    expect(page.locator("#pane .bubble.user").first).to_have_text(hostile)
    expect(page.locator("#turn-1 .chip.bad").first).to_have_text("The user gave negative feedback")
    expect(page.locator("#turn-1 .offers .chip").first).to_have_text("Something is broken")
    page.locator("#pane h2 a").click()
    expect(page.locator(".alone .bubble.user")).to_have_count(2)
    assert page.locator("#owned").count() == 0
    page.goto("conversations?bot=logged&order=newest")
    assert page.locator("#owned").count() == 0
    page.keyboard.type("/Zeppelin park\n")
    expect(page.locator("#total")).to_have_text("3 conversations")
    expect(page.locator("#pane mark").last).to_have_text("zeppelin")
    page.keyboard.type("efep")
    expect(page.locator(".hit .chip")).to_have_text(["Egregious", "Fine", "Egregious"])
    expect(page.locator("[data-key=p]")).to_have_attribute("aria-pressed", "true")
    with page.expect_navigation():
        page.locator("#judge").fill(hostile[:40])
        page.keyboard.press("Enter")
    page.keyboard.type("eeeu")
    expect(page.locator(".judges")).to_contain_text("Judges agree on 1 of 2, κ = 0.00")
    expect(page.locator(".hit .chip")).to_have_text(["Egregious", "Disputed", "Egregious"])


def test_a_fix_leads_to_its_conversations_and_to_the_inbox(page, logged, studio, eventually):
    eventually(lambda: "Analysed" in (status := studio.get("/analysis").text) and "<progress" not in status)
    if "zeppelin" not in studio.get("/fleet?bot=logged&view=bot").text:  # That one began before these turns.
        studio.post("/analysis")
    page.set_viewport_size({"width": 390, "height": 800})
    eventually(lambda: "zeppelin" in studio.get("/fleet?bot=logged&view=bot").text)
    page.goto("fleet?bot=logged&view=bot")
    assert (page.locator("#owned").count(), page.evaluate("document.documentElement.scrollWidth")) == (0, 390)
    assert page.locator(".drawing a[href*='node=']").count()
    fix = page.locator("details.fix", has_text="zeppelin").first
    assert "zeppelin" in fix.get_by_text("Teach it in the inbox").get_attribute("href")
    fix.evaluate("fix => fix.open = true")
    fix.get_by_text("Read the 3 conversations").click()
    expect(page.locator("#total")).to_have_text("3 conversations")
    page.locator(".hit").first.click()
    expect(page.locator(".alone .bubble.user")).to_contain_text("zeppelin")
    page.goto("conversation?bot=logged&id=calm")
    page.locator("#save").click()
    expect(page.locator(".toast")).to_contain_text("Saved as tests/")


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("conversations?since=yesterday", 422, "since"),
        ("conversations?bot=nobody", 200, "No conversations yet"),
        ("conversations?q=%00%22(&page=99999999999999999999", 200, "No conversation matches"),
        ("conversation?id=nothing", 404, "forgotten"),
        ("fleet?view=bot&bot=no%00body", 200, "what to fix first"),
    ],
)
def test_odd_addresses_get_plain_answers(studio, path, status, words):
    response = studio.get(path)
    assert (response.status_code, words in response.text) == (status, True)
