import pytest
from playwright.sync_api import expect

import dimmi


def say(page, text):
    turns = page.locator(".turn").count()
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")
    page.locator(".turn").nth(turns).wait_for()


def lit(page):
    return expect(page.locator("#canvas .lit .name"))


@pytest.fixture
def edit(studio):
    """Replaces words in the bot's file, until the test ends."""
    file = studio.folders["support"] / "bot.yml"
    text = file.read_text()
    yield lambda old, new: file.write_text(text.replace(old, new))
    file.write_text(text)


def test_a_conversation_shows_its_reasons_and_is_saved_as_a_test(studio, page):
    page.goto("")
    say(page, "my battery is not charging")
    lit(page).to_have_text(["technical_problem", "battery_problem", "offer_repair"])
    page.get_by_role("button", name="Yes", exact=True).click()
    lit(page).to_have_text(["book_repair", "repair_wanted"])
    say(page, "next Tuesday")
    say(page, "my name is Ada")
    expect(page.get_by_label("Variables")).to_contain_text('name"Ada"')

    page.reload()
    page.locator(".verdict").first.click()
    lit(page).to_have_text(["technical_problem", "battery_problem", "offer_repair"])
    expect(page.locator(".rank.won")).to_contain_text("technical_problem")
    expect(page.get_by_label("Path")).to_contain_text(
        'hd_problem needs slots.device == "hard disk", but the slot device is "battery"'
    )
    expect(page.get_by_label("Variables")).not_to_contain_text("Ada")

    page.get_by_role("button", name="Save as test").click()
    expect(page.locator(".toast")).to_contain_text("tests/my-battery-is-not-charging.yml")
    [result] = dimmi.run_tests(studio.folders["support"], only="my battery").results
    assert (result.passed, result.turns[-1].nodes) == (True, ("book_repair", "booked"))


def test_a_mistake_is_shown_in_place_and_a_good_edit_reloads(page, edit, hostile):
    page.goto("")
    edit("intent: goodbye\n", f"intent: goodbye\n    jump: nowhere  # {hostile}\n")
    expect(page.get_by_role("alert")).to_contain_text('"nowhere", which does not exist')
    expect(page.locator("#mistake .wrong")).to_contain_text(hostile)
    say(page, "goodbye")
    expect(page.locator(".turn")).to_contain_text("have a good day")

    edit("have a good day", "come again")
    expect(page.locator("#stale")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".turn")).to_contain_text("come again")


def test_hostile_text_stays_text_and_fits_a_phone(page, edit, hostile):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("")
    page.locator("#welcome .bubble").wait_for()
    name = "<img id=owned src=x> \"'"
    quoted = "'" + name.replace("'", "''") + "'"
    edit(
        "dialog:\n",
        f"dialog:\n  - {{name: {quoted}, set: {{said: '{{{{ text }}}}'}}, say: '**{{{{ said }}}}**'}}\n",
    )
    expect(page.locator(".toast")).to_contain_text("reloaded")
    say(page, hostile)
    expect(page.locator(".turn .bubble")).to_have_text([hostile, hostile])
    page.get_by_role("button", name="Why", exact=True).click()
    page.get_by_label("Path").get_by_role("link", name=name).click()
    expect(page.locator("#source h2")).to_have_text(name)
    assert page.locator("#owned").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_graph_is_searched_folded_and_walked_by_keyboard(page):
    page.goto("?node=echo_test")
    picked = expect(page.locator("#canvas .picked .name"))
    picked.to_have_text("echo_test")
    page.get_by_label("Find a node").fill("half an hour")
    picked.to_have_text("charge_headset")
    page.locator("#canvas").focus()
    for key, name in [("ArrowRight", "charging_helped"), ("Enter", "solved"), ("ArrowLeft", "echo_test")]:
        page.keyboard.press(key)
        picked.to_have_text(name)
    expect(page.locator("#canvas .picked .box")).to_be_in_viewport()
    page.keyboard.press("Space")
    expect(page.locator("#canvas .picked .fold")).to_have_text("+2")
    expect(page.locator("[data-name=solved]")).to_have_count(0)
