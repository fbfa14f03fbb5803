import re

from playwright.sync_api import expect

MESSAGE = "👍🏽 in Forli\u0300 my cans went mute, tell ada@example.com"
"""An emoji of four UTF-16 units and a combining accent come before the slot."""


def say(page, text):
    page.goto("./?bot=inbox")
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")
    return page.locator(".turn", has_text=text[:20]).last


def send(studio, conversation, text):
    studio.post(
        "/api/bots/inbox/messages", json={"conversation": conversation, "text": text}
    ).raise_for_status()


def open_message(page, words):
    """By its corner, as the middle of one that is open already is a button."""
    page.locator(".message", has_text=words).click(position={"x": 6, "y": 6})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_misunderstood_message_is_corrected_by_keyboard_and_then_understood(page, studio):
    file = studio.folders["inbox"] / "intents.yml"
    original = file.read_text(encoding="utf-8")
    expect(say(page, MESSAGE)).not_to_have_attribute("data-intent", "technical_problem")

    page.goto("inbox?bot=inbox&q=cans")
    expect(page.locator(".current textarea")).to_have_value(MESSAGE)
    press(page, "e", "End", *["Shift+ArrowLeft"] * len(", tell ada@example.com"), "Backspace")
    press(page, *["ArrowLeft"] * len("went mute"), *["Shift+ArrowLeft"] * len("cans "), "Enter")
    expect(page.get_by_role("button", name="device", exact=True)).to_be_focused()
    press(page, "Enter", "ArrowDown", "Enter", "i", *"techn", "Enter")
    expect(page.locator("#draft mark")).to_have_text("cans")

    press(page, "r")
    example = "    👍🏽 in Forli\u0300 my [cans](device:headset) went mute"
    expect(page.locator(".diff .added")).to_have_text([f"+{example}"], timeout=120_000)
    assert file.read_text(encoding="utf-8") == original
    file.write_text(f"{original}# Mine.\n", encoding="utf-8")
    press(page, "p")
    expect(page.locator("#review .toast")).to_contain_text("have changed")
    file.write_text(original, encoding="utf-8")
    press(page, "p")
    expect(page.get_by_text("1 example published")).to_be_visible()
    assert file.read_text(encoding="utf-8") == original.replace(
        "  book_repair:", f"{example}\n  book_repair:"
    )
    turn = say(page, "my cans went mute")
    expect(turn).to_have_attribute("data-intent", "technical_problem")
    expect(turn).to_contain_text("Which model are you using?")

    page.goto("inbox?bot=inbox")
    page.get_by_role("button", name="Roll back").click()
    page.get_by_role("button", name="Take out of the draft").click()
    expect(page.locator("#draft li")).to_have_count(0)
    assert file.read_text(encoding="utf-8") == original


def test_a_finger_marks_a_word_and_chooses_an_intent(browser, studio):
    send(studio, "finger", "my earphones keep crackling")
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=studio.url, **phone) as context:
        page = context.new_page()
        page.goto("inbox?bot=inbox&q=my+earphones+keep+crackling")
        (box := page.locator(".current textarea")).tap()
        box.evaluate("box => box.setSelectionRange(4, 11)")
        page.get_by_role("button", name="device", exact=True).tap()
        expect(page.locator(".current .words mark")).to_have_text("earphones")
        sizes = page.locator(".current .words > *").evaluate_all(
            "all => all.map(e => getComputedStyle(e).font)"
        )
        assert sizes[0] == sizes[1]
        page.locator(".current").get_by_label("Another intent").fill("technical_problem")
        expect(page.locator(".marker")).to_have_count(0)
        page.get_by_role("button", name="Teach", exact=True).tap()
        expect(page.locator("#draft mark")).to_have_text("earphones")
        page.get_by_role("button", name="Take out of the draft").tap()
        expect(page.locator("#draft li")).to_have_count(0)


def test_a_cluster_starts_an_intent_on_a_phone_and_hostile_text_stays_text(page, studio, hostile):
    for number, text in enumerate([hostile, "is it still under warranty", "how long is the warranty"]):
        send(studio, f"{hostile}{number}", text)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("inbox?bot=inbox")
    open_message(page, "onerror")
    press(page, "o")
    expect(page.locator("#draft li p")).to_have_text(hostile)
    press(page, "u")
    expect(page.locator(".current textarea")).to_have_value(hostile)
    press(page, "s")
    expect(page.locator(".message", has_text="onerror")).to_have_count(0)

    open_message(page, "still under")
    page.locator(".current textarea").dblclick(position={"x": 160, "y": 20})
    page.get_by_label("Another slot").fill("cover")
    press(page, "Enter")
    page.get_by_role("button", name="New intent").click()
    expect(page.get_by_label("Name of the new intent")).to_have_value(re.compile("warranty"))
    page.get_by_label("Name of the new intent").fill("warranty")
    page.get_by_label("The bot's reply").fill("Two years.")
    page.get_by_role("button", name="Create intent").click()
    expect(page.locator("#draft li small")).to_have_text(["warranty · new"] * 2)
    expect(page.locator("#draft mark")).to_have_text("warranty")
    assert page.locator("#owned").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    press(page, "u")
    expect(page.locator("#draft li")).to_have_count(0)


def test_a_name_that_is_typed_before_its_form_has_come_presses_no_key(page, studio):
    send(studio, "hasty", "do you sell boxes")
    page.goto("inbox?bot=inbox&q=do+you+sell+boxes")
    expect(page.locator(".current textarea")).to_have_value("do you sell boxes")
    held = []
    page.route("**/inbox/cluster*", lambda route: held.append(route))
    with page.expect_request("**/inbox/cluster*"):
        press(page, "n")
    press(page, *"boxes")
    held[0].continue_()
    expect(page.get_by_label("Name of the new intent")).to_be_focused()
    expect(page.locator(".current textarea").first).to_have_value("do you sell boxes")
    expect(page.locator("#draft li")).to_have_count(0)
