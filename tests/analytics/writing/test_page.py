import json

from playwright.sync_api import expect

from dimmi.analytics import analyze
from dimmi.analytics.writing import report

HOSTILE = "gift vouchers <img src=x onerror=alert(1)></script>{{ 7*7 }}"
CHART = {"graph": {"<b>ask": "done"}, "replies": {"sorry": "I did not understand."}}


def test_an_owner_goes_from_the_fleet_to_a_fix_and_its_conversations(
    tmp_path, write_log, open_page, monkeypatch
):
    monkeypatch.setattr(report, "PLAIN_PAGES", 1)
    lines = [
        {
            "bot": bot,
            "conversation": f"{n}{node}",
            "text": text,
            "nodes": [node],
            "replies": [reply],
            "time": n * 1e5 + 2e9,
        }
        for bot, count in (("north", 4), ("<i>south", 3))
        for n in range(count)
        for text, node, reply in ((HOSTILE, "sorry", "What?"), ("book it", "<b>ask", "For which day?"))
    ]
    (tmp_path / "charts.json").write_text(json.dumps({"north": CHART, "<i>south": CHART}))
    result = analyze(write_log(lines), tmp_path / "out", bots=tmp_path / "charts.json", encoder="none")
    page = open_page(result.report)

    bots = page.locator("#fleet-bots")
    expect(bots.locator("tbody th")).to_have_text(["north", "<i>south"])
    bots.get_by_role("button", name="Bot").click()
    expect(bots.locator("tbody th")).to_have_text(["<i>south", "north"])

    expect(page.locator("[data-packed]")).to_have_count(1)
    page.locator("a.fix", has_text="south").filter(has_text="Rework the question").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>south")
    page.get_by_role("link", name="Show on the graph").click()
    node = page.locator(".shown .node", has_text="<b>ask")
    expect(node).to_be_in_viewport()
    expect(node).to_contain_text("3 gave up")

    fix = page.locator(".shown .fix", has_text="Add an intent")
    expect(fix.locator("pre")).to_contain_text(HOSTILE)
    fix.get_by_role("button", name="Copy").click()
    assert HOSTILE in page.evaluate("getSelection().toString()")
    fix.locator(".conversation summary").first.click()
    expect(fix.locator(".user").first).to_be_visible()
    expect(fix.locator(".user").first).to_contain_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("link", name="All bots").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 bots")
